"""The state of a Mac, and how it reacts to input. Nothing here knows of PyObjC."""
