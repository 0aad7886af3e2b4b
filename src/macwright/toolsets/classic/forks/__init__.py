"""Files with two forks and Finder information, and the ways to keep one on a computer that has neither."""
