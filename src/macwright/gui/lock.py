"""The desktop lock's name, on its own so that other toolsets can take the lock without loading a driver."""

DESKTOP_LOCK = "desktop"
"""Held by whatever types, clicks or depends on which window is in front."""
