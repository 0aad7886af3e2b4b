"""Carrying one command at a time through a shared folder, on file systems that promise little."""
