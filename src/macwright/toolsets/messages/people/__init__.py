"""Merging handles and chat rows into people and conversations, and finding them by name."""
