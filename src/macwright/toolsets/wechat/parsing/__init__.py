"""Pure functions that interpret WeChat's texts, frames and pixels. Nothing here touches its window."""
