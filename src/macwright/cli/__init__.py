"""The terminal door. Commands import their work on first use, which keeps `--help` quick."""
