"""Calendar's events: the rows of its store, when each occurs, and the pages that list them."""
