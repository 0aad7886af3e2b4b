"""The drivers, and the interface that they share. No other code knows the platform."""
