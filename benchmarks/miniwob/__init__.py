"""MiniWoB++ in Chromium, solved by scripted policies that see only the desktop tools' output."""
