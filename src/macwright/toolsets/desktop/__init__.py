"""Observing and operating any app: by accessibility first, and by pixels where that fails."""
