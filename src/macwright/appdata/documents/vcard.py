"""Making a vCard readable. It stays a vCard, since models know the format and programs may parse it."""

import quopri
import re

import webencodings

_FOLD = re.compile(r"\n[ \t]")
# In version 2.1, which Android writes, such a value goes on past any line that ends in `=`.
_QUOTED_PRINTABLE = re.compile(r"^([^:\n]{0,200}QUOTED-PRINTABLE[^:\n]{0,200}):((?:.*=\n)*.*)", re.I | re.M)
_CHARSET = re.compile(r";CHARSET=([^;]*)", re.I)
_ENCODING = re.compile(r";(?:ENCODING=)?QUOTED-PRINTABLE", re.I)
# A contact's photo, or the wallpaper that an iPhone adds, is usually hundreds of times the size of the rest.
_EMBEDDED_FILE = re.compile(
    r"^(?:[^:\n]{0,200};(?:ENCODING=B|BASE64)[^:\n]{0,200}:.*|[^:\n]{0,200}:(?:data:.*|[A-Z0-9+/=]{1000,}))$\n*",
    re.I | re.M,
)


def readable_vcard(text: str) -> str:
    """The cards with each property on one line, decoded, and without embedded files."""
    text = _QUOTED_PRINTABLE.sub(_decode_property, text)
    return _EMBEDDED_FILE.sub("", _FOLD.sub("", text))


def _decode_property(found: re.Match[str]) -> str:
    name, value = found.groups()
    charset = _CHARSET.search(name)
    encoding = webencodings.lookup(charset[1] if charset else "") or webencodings.UTF8
    decoded, _ = webencodings.decode(quopri.decodestring(value.encode()), encoding)
    return _ENCODING.sub("", _CHARSET.sub("", name)) + ":" + r"\n".join(decoded.splitlines())
