"""The code behind the Messages tools that only read."""
