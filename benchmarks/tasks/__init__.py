"""Everyday tasks in real apps, each checked by the files or requests that it leaves."""
