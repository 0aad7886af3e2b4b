"""The command-line front end. A command imports what it needs when it runs, which keeps `--help` quick."""
