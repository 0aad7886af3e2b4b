"""Searching the recipes with a query in everyday words."""
