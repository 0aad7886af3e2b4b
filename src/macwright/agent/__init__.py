"""The loop behind `macwright do`. A model decides; seeing, acting and checking are plain tool calls."""
