"""Classic Mac OS 7 to 9, through an agent that answers commands left in a shared folder."""
