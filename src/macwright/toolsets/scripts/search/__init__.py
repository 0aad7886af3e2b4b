"""Finding the recipe that some everyday words ask for."""
