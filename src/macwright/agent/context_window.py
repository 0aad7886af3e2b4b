"""Keeping a prompt within a small model's context, and noticing when a server has cut one."""

import re

from macwright.agent.trace import DEFAULT_READ_CHARS

_BYTES_PER_TOKEN = 2.5
"""About right for an outline, and for Chinese. Prose takes fewer tokens."""
_MOST_BYTES_PER_TOKEN = 3.5
_INSTRUCTION_TOKENS = 700
_ANSWER_TOKENS = 300
_PICTURE_TOKENS = 1000
_MIN_PROMPT_BYTES = 2000
_MIN_READ_CHARS = 2000
_SMALLEST_CONTEXT = 500
_MIN_SHARE_READ = 0.9
# Tokenizers split text at least this finely.
_PIECE = re.compile(r"[^\W\d]+|\d{1,3}|[^\w\s]+")


def prompt_bytes(context_tokens: int | None, *, has_picture: bool) -> int | None:
    """How much UTF-8 a step's message may hold. None if the context is taken to be large enough."""
    if context_tokens is None:
        return None
    tokens = context_tokens - _INSTRUCTION_TOKENS - _ANSWER_TOKENS
    if has_picture:
        tokens -= _PICTURE_TOKENS
    return max(_MIN_PROMPT_BYTES, int(tokens * _BYTES_PER_TOKEN))


def read_chars(context_tokens: int | None) -> int:
    """The size of each part that `read` gives, so that it leaves room for the outline."""
    room = prompt_bytes(context_tokens, has_picture=False)
    if room is None:
        return DEFAULT_READ_CHARS
    return max(_MIN_READ_CHARS, min(room // 3, DEFAULT_READ_CHARS))


def was_cut(text: str, tokens_read: int) -> bool:
    """Whether a server read fewer tokens than a step's message has."""
    if tokens_read < _SMALLEST_CONTEXT:  # It counts something else, such as the tokens that were not cached.
        return False
    # Ollama cuts a prompt to exactly its context, which is nearly always a power of two.
    is_context_size = tokens_read.bit_count() == 1
    if (
        is_context_size
        and tokens_read < _INSTRUCTION_TOKENS + len(text.encode(errors="replace")) / _MOST_BYTES_PER_TOKEN
    ):
        return True
    return tokens_read < _MIN_SHARE_READ * len(_PIECE.findall(text))
