"""A simulated Classic Mac behind a real folder.

It shares no code with the host, so that a misreading of the protocol on one side shows up on the other.
"""
