"""Speed and memory as ratios to a peer or a baseline, measured in one run. See docs/benchmarks.md."""
