"""The modules that the driver imports, answering from the model."""
