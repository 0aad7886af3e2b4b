"""The accessibility and pixel channel: observing windows, acting on them, and verifying the result."""
