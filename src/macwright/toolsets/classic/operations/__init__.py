"""What each tool asks of a Mac, and how it makes up for an agent that falls short."""
