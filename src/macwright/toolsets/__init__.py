"""One package per thing that an agent can work."""
