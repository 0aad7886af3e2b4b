"""Sample data and stand-ins for a Mac, used by `--demo` and by tests. Never a fallback."""
