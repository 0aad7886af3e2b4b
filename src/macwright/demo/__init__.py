"""Sample data and fakes of a Mac, for `--demo` and the tests. The product never falls back to them."""
