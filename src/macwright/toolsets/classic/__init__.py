"""Classic Mac OS 7 to 9, through the Classic agent, which answers commands left in a shared folder."""
