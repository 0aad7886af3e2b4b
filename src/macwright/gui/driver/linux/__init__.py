"""The driver for Linux under X11, through xa11y, python-xlib and xclip. The tests run on it."""
