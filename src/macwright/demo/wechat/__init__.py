"""A fake of WeChat 4.x, written from published descriptions. It shares no constants with the toolset."""
