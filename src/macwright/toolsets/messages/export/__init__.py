"""Exporting messages: as one file of JSON Lines, CSV, Markdown or HTML, or as an archive in a folder."""
