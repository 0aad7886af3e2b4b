"""Runs JXA in QuickJS against a fake for `Application()` that is driven by real dictionaries."""
