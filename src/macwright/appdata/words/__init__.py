"""`words`: how every search takes what people mean.

`query` parses the argument and tests texts, `folding` says which differences are ignored, and `snippets`
shows where a text matched.
"""
