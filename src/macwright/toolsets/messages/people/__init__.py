"""From handles and chat rows to people and conversations."""
