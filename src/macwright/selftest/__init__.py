"""`macwright selftest`: it tries the adapters that only a Mac can run, on the computer that it is run on."""
