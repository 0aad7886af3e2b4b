"""Calendar and Reminders, read from their own stores."""
