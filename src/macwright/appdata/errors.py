"""The error of every decoder of apps' data."""


class DecodeError(ValueError):
    """A blob is damaged, or is not in the format that its column promises."""
