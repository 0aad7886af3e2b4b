"""A stand-in for WeChat 4.x, written from published descriptions. It shares no constants with the reader."""
