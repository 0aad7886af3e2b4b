"""Keeping only the rows, paragraphs and items of a reading that match some words."""

import re
from collections.abc import Iterator
from dataclasses import replace

from macwright.appdata.words.query import Words
from macwright.gui.read.blocks import Block

_ESCAPED = re.compile(r"\\([^A-Za-z0-9\s])")


def keep_matching(blocks: Iterator[Block], words: Words) -> Iterator[Block]:
    """The blocks that match, each row under its header. The others come without text, to be counted."""
    shown_header = ""
    for block in _joined(blocks):
        is_row = bool(block.page_header) or block.is_header
        if not (is_row or block.marker or block.is_code) and "\n" in block.text:
            yield _matching_lines(block, words)
            shown_header = ""
        elif not (block.is_header or _matches(words, *(block.sheet_texts or [block.text]))):
            yield Block(block.path, "", left_out=1)
        elif block.page_header:
            is_under_header = block.page_header == shown_header
            yield replace(block, gap="\n" if is_under_header else f"\n\n{block.page_header}")
            shown_header = block.page_header
        else:
            yield replace(block, gap="\n\n")
            shown_header = f"{block.text}\n" if block.is_header else ""


def _matching_lines(block: Block, words: Words) -> Block:
    """A text area is one block, whose lines are its paragraphs."""
    lines = [line for line in block.text.split("\n") if line.strip()]
    kept = [line for line in lines if _matches(words, line)]
    return replace(block, text="\n".join(kept), gap="\n\n", left_out=len(lines) - len(kept))


def _matches(words: Words, *texts: str) -> bool:
    return words.matches(*(_ESCAPED.sub(r"\1", text.replace("<br>", "\n")) for text in texts))


def _joined(blocks: Iterator[Block]) -> Iterator[Block]:
    """Blocks that share a line, as the boxes in a row of a page's grid do, are matched as one."""
    line = None
    for block in blocks:
        if line and block.gap == " ":
            line = replace(line, text=f"{line.text} {block.text}")
            continue
        if line:
            yield line
        line = block
    if line:
        yield line
