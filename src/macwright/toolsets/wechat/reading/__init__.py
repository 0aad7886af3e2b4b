"""Reading from WeChat's window: scrolling through the sidebar, opening a chat, and reading it."""
