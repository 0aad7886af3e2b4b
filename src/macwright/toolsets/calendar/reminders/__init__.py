"""Reminders: the rows of each account's store, and the pages that list them."""
