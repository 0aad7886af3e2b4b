"""Comparing the observations of a window, and remembering what changes in it by itself."""
