"""Scrolling through the sidebar and a chat."""
