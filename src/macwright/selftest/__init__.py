"""`macwright selftest`: the edges that only a Mac can run, tried on the one at hand."""
