"""A sample of Mail's store, and the writer that tests and benchmarks also use."""
