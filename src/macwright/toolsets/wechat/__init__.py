"""The WeChat toolset. It works WeChat for Mac through accessibility and pixels, and nothing else."""
