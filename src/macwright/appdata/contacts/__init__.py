"""The user's contacts, and comparing names, phone numbers and email addresses."""
