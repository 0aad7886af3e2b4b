"""Recipes and tips: Markdown files that each hold one script."""
