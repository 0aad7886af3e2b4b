"""Limits on the size of a result. The command line reads them before it imports anything slow."""

DEFAULT_MAX_CHARS = 40_000
LARGEST_MAX_CHARS = 20_000_000
