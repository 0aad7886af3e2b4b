"""The full-text index of headers and bodies, which is private and can always be built again."""
