"""The tools that only read, one module for each."""
