"""Deciding whether an action had an effect, by comparing a window before and after it."""
