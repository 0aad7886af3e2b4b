"""Running a script through osascript, and interpreting its output or its error."""
