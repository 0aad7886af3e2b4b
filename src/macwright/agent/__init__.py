"""The loop behind `macwright do`, its traces, and replay.

A model only decides. Observing, acting and verifying are ordinary tool calls.
"""
