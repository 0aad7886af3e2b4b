"""Runs JXA in QuickJS against a stand-in for `Application()` that is driven by real dictionaries."""
