"""The macOS driver, through PyObjC. It has never run on a Mac: the tests run it on fake frameworks."""
