"""The adapters: xa11y, and the little that it lacks on each system. No other code knows the platform."""
