"""Rendering a stream of messages as a document: JSON Lines, Markdown or HTML."""
