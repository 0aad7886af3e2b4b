"""What an app can be told to do, from its scripting definition (sdef)."""
