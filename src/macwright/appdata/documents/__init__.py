"""Attachments as a model can read them: `text.extract_text`, and `content.show_attachment` for a tool."""
