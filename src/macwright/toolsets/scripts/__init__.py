"""AppleScript and JXA: a recipe library, free-form scripts, app dictionaries and Shortcuts."""
