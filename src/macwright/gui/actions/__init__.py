"""Finding a target, acting on it, and observing what came of that."""
