"""The archive: a folder with an index, a page for each chat, and the attachments themselves."""
