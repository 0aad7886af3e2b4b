"""What each tool asks of a Mac, and how it makes up for the faults of a Classic agent."""
