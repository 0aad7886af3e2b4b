"""A disposable index that proposes which messages may match a search."""
