"""The agent's real 68k code under unicorn, with the Toolbox served from Python.

This is a model of Mac OS as Inside Macintosh describes it, so it shares the agent's reading of that.
Offsets are written out here as numbers, and nothing is taken from the agent's headers.
"""
