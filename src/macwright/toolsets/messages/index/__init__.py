"""The search index: a cache of every message's text, which proposes the messages that may match.

The database stays the authority. Each proposal is checked against its row, and the index can be deleted.
"""
