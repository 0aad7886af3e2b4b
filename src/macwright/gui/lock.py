DESKTOP_LOCK = "desktop"
"""The name of the lock that is held by whatever types, clicks or depends on which window is in front."""
