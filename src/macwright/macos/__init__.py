"""The scripting channel: adapters for osascript and other macOS programs, and for privacy permissions."""
