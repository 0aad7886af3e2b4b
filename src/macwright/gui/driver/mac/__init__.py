"""The macOS driver, through PyObjC. It has never run on a Mac: the tests run it on fake frameworks.

Import each C function by name, at the top of its module. PyObjC loads a function when it is first named, and
if two threads do that at once, one gets a `KeyError`.
"""
