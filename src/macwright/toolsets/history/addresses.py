"""Which addresses are one page."""

import re

_ORIGIN = re.compile(r"[a-z][\w+.-]*://(?:[^/?#]*@)?(?P<host>[^/?#:]*)[^/?#]*", re.IGNORECASE)
# A web app names its screens in the fragment, as in `#inbox/1a2b` or `#gid=0`. Those are pages of their own.
_ANCHOR = re.compile(r"[^/!?=]*?(?::~:text=.*)?")


def page_address(url: str) -> str:
    """Without an anchor within the page, and with the slash that a browser adds to a bookmark of a site."""
    base, _, fragment = url.partition("#")
    if not _ANCHOR.fullmatch(fragment):
        return url
    return f"{base}/" if base.count("/") == 2 and _ORIGIN.fullmatch(base) else base


def host_of(url: str) -> str | None:
    origin = _ORIGIN.match(url)
    return origin["host"] if origin else None
