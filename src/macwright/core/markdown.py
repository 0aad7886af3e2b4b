"""Keeping text as text in Markdown. It is escaped only where it would become markup."""

import re
from urllib.parse import quote

_INLINE_MARKUP = re.compile(
    r"[`\[\]]"
    r"|\\(?![^\W_])"  # A backslash is literal before a letter or a digit.
    r"|(?<! )\*|\*(?! )"
    r"|(?<![^\W_])_|_(?![^\W_])"  # An underscore is literal inside a word.
    r"|(?<![^~])~|~(?![^~])"
    r"|<(?! )"
    r"|&(?=#?\w+;)"
)
_BLOCK_MARKUP = re.compile(r"^\s*(?:\d{1,9}(?=[.)](?:\s|$))|(?=>|[-+*](?:\s|$)|#+(?:\s|$)|[-=|:][-=|:\s]*$))")
_UNSAFE_IN_ADDRESS = re.compile(r"[\x00-\x20\x7f-\x9f\u2028\u2029()<>\\|`]")


def escape_inline(text: str) -> str:
    return _INLINE_MARKUP.sub(r"\\\g<0>", text)


def escape_line_start(line: str) -> str:
    """So that the line does not become a heading, a list's item or a quotation."""
    return _BLOCK_MARKUP.sub(r"\g<0>\\", line)


def escape_address(address: str) -> str:
    return _UNSAFE_IN_ADDRESS.sub(lambda found: quote(found[0]), address)


def code_fence(code: str) -> str:
    """A fence that nothing in the code can close."""
    return "`" * max([3, *(len(run) + 1 for run in re.findall("`+", code))])
