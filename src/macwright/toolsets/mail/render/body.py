"""A message's body as Markdown, or as a snippet."""

import re
from collections.abc import Sequence
from contextlib import suppress

from macwright.appdata.words.query import Words
from macwright.appdata.words.snippets import snippet
from macwright.core.context import CallContext
from macwright.core.decoders import run_decoder
from macwright.toolsets.mail.mime.body import BodyText, searchable_text
from macwright.toolsets.mail.render.markers import clean, escape, hide, label_hidden, show_marks, split_hidden

_SECONDS_TO_READ = 10.0
_SECONDS_FOR_SNIPPET = 1.0
_HTML_PROGRAM = "macwright.toolsets.mail.render.html"

# HTML within these limits is rendered in this process. The parser may copy each formatting element into
# every later block, so their product is limited too.
_MAX_CHARS = 300_000
_MAX_TAGS = 6_000
_MAX_FORMATTING_TIMES_TAGS = 500_000
_MAX_SELECTOR_STEPS = 5_000_000
_FORMATTING_TAG = re.compile(r"<(?:b|big|code|em|font|i|nobr|s|small|strike|strong|tt|u)[\s/>]", re.I)


def as_markdown(pieces: Sequence[BodyText], call: CallContext) -> str:
    texts = [_render(piece, call, as_markdown=True) for piece in pieces]
    text = re.sub(r"(?<![ \t])[ \t]+$", "", "\n\n".join(texts), flags=re.M)
    # Blank lines, quoted or not, are kept one at a time and only between others.
    text = re.sub(r"(?m)^([> ]*\n)(?:[> ]*\n)+", r"\1", f"\n{text}\n")
    return show_marks("\n".join(text.split("\n")[1:-1])).rstrip("\n") if not text.isspace() else ""


def as_snippet(pieces: Sequence[BodyText], words: Words, call: CallContext) -> str:
    """It comes from the text that a reader sees, unless the words are only in hidden text."""
    shown, hidden = split_hidden(" ".join(_render(piece, call, as_markdown=False) for piece in pieces))
    if hidden and _has_any(words, hidden) and not _has_any(words, shown):
        return label_hidden(snippet(words, hidden))
    return snippet(words, shown)


def _has_any(words: Words, text: str) -> bool:
    return bool(words.terms) and Words((tuple(words.terms),)).matches(text)


def _render(piece: BodyText, call: CallContext, *, as_markdown: bool) -> str:
    if not piece.is_shown:
        return hide(_render(piece._replace(is_shown=True), call, as_markdown=as_markdown))
    if not piece.is_html:
        return escape(clean(piece.text)) if as_markdown else clean(searchable_text(piece))
    # The parsers are slow to import, and most commands need neither.
    from macwright.toolsets.mail.render.html import render_html

    if _is_ordinary(piece.text):
        with suppress(Exception):  # Too costly after all, or the parsers fail, which they do in many ways.
            return render_html(piece.text, as_markdown=as_markdown, max_steps=_MAX_SELECTOR_STEPS)
    return _render_in_child(piece, call, as_markdown=as_markdown)


def _is_ordinary(html: str) -> bool:
    tags = html.count("<")
    if len(html) > _MAX_CHARS or tags > _MAX_TAGS:
        return False
    most_formatting = _MAX_FORMATTING_TIMES_TAGS // max(1, tags)
    return tags <= most_formatting or len(_FORMATTING_TAG.findall(html)) <= most_formatting


def _render_in_child(piece: BodyText, call: CallContext, *, as_markdown: bool) -> str:
    program = ["-m", _HTML_PROGRAM, "markdown" if as_markdown else "words"]
    seconds = _SECONDS_TO_READ if as_markdown else _SECONDS_FOR_SNIPPET
    try:
        status, output = run_decoder(program, piece.text.encode(), call, seconds)
        if status == 0:
            return output.decode()
    except (MemoryError, TimeoutError):
        pass
    # None of it is known to be visible, so none of it may pass as visible.
    text = hide(escape(clean(searchable_text(piece))))
    return f"(This HTML is too complex to tell what is shown.)\n{text}" if as_markdown else text
