"""Rendering results on a terminal."""
