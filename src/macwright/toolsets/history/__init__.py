"""Safari's and Chrome's history, bookmarks and Reading List, read from their own files."""
