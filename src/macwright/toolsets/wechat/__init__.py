"""WeChat for Mac, through the desktop driver: accessibility and pixels, and nothing else."""
