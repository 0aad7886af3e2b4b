"""Running a script through osascript, and making sense of how it ended."""
