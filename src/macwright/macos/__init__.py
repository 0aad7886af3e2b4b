"""The thin edges that only a Mac can run."""
