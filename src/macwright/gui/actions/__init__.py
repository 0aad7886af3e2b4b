"""Acting on a target: clicking, typing, choosing menu items and arranging windows."""
