"""Observing a window: reading it into an outline with refs, or taking a screenshot of it."""
