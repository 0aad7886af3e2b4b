"""Lengths as Apple's frameworks count them."""


def utf16_length(text: str) -> int:
    """Unlike `len`, it counts an emoji as two."""
    return len(text.encode("utf-16-le", "surrogatepass")) // 2
