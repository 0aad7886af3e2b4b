"""Sample browser files. They share no code with the toolset that reads them."""
