"""Sample stores of Calendar and Reminders. They share no code with the toolset that reads them."""
