"""A fake of Apple's frameworks, on which the real Mac driver runs. See README.md."""
