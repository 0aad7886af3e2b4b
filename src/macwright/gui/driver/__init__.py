"""The edge: xa11y, and the little that it lacks on each system. Nothing above here knows the platform."""
