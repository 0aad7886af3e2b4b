"""Drafts and sends: to whom, what, and the proof that it went."""
