"""OCR: reading text from a screenshot, as nodes that can join an outline."""

import hashlib
import threading
from collections.abc import Callable
from functools import partial

from PIL.Image import Image

from macwright.core.context import CallContext
from macwright.core.threads import acquired, result_of, run_in_daemon_thread
from macwright.gui.driver.accessibility import Node
from macwright.gui.driver.platform import OcrWord
from macwright.gui.observe.screenshot import Screenshot

_CACHED_IMAGES = 32
_MIN_PIXELS_PER_POINT = 2
_MAX_WORD_GAP = 0.7
"""The widest gap inside a phrase, as a fraction of the text's height."""


class OcrCache:
    """Runs OCR, but not twice on the same pixels. Results stay in memory only, since they may be private."""

    def __init__(self, read_words: Callable[[Image], list[list[OcrWord]]]) -> None:
        self._read_words = read_words
        self._turn = threading.Semaphore()
        self._lines_by_digest: dict[bytes, list[list[OcrWord]]] = {}

    def read(self, screenshot: Screenshot, call: CallContext) -> list[Node]:
        """One node for each phrase, with its frame in screen points."""
        image = screenshot.image
        if _is_one_colour(image):
            return []
        digest = hashlib.blake2b(image.tobytes() + repr(image.size).encode()).digest()
        enlarged = screenshot.scaled(max(1, _MIN_PIXELS_PER_POINT * screenshot.shows.width / image.width))
        if digest not in self._lines_by_digest:
            self._lines_by_digest = dict(list(self._lines_by_digest.items())[-_CACHED_IMAGES:])
            # OCR cannot be interrupted, and takes minutes on a busy computer.
            reading = run_in_daemon_thread(partial(self._read_in_turn, enlarged.image, call), "ocr")
            self._lines_by_digest[digest] = result_of(reading, call)
        phrases = (phrase for line in self._lines_by_digest[digest] for phrase in _split_into_phrases(line))
        return [Node("ocr", phrase.text, frame=enlarged.transform.rect(phrase.box)) for phrase in phrases]

    def _read_in_turn(self, image: Image, call: CallContext) -> list[list[OcrWord]]:
        with acquired(self._turn, call):  # An earlier call may have left its OCR running.
            return self._read_words(image)


def _is_one_colour(image: Image) -> bool:
    extremes = (band.getextrema() for band in image.split())
    return all(low == high for low, high in extremes)


def _split_into_phrases(line: list[OcrWord]) -> list[OcrWord]:
    """Join only words that are close, since a line can span several controls, such as a menu bar's titles."""
    phrases: list[OcrWord] = []
    for word in line:
        if phrases and _is_close(phrases[-1], word):
            phrases[-1] = _join(phrases[-1], word)
        else:
            phrases.append(word)
    return phrases


def _is_close(phrase: OcrWord, word: OcrWord) -> bool:
    _, _, phrase_right, _ = phrase.box
    left, top, _, bottom = word.box
    return left - phrase_right <= _MAX_WORD_GAP * (bottom - top)


def _join(phrase: OcrWord, word: OcrWord) -> OcrWord:
    left, phrase_top, _, phrase_bottom = phrase.box
    _, word_top, right, word_bottom = word.box
    space = "" if _is_cjk(phrase.text[-1]) and _is_cjk(word.text[0]) else " "
    box = (left, min(phrase_top, word_top), right, max(phrase_bottom, word_bottom))
    return OcrWord(phrase.text + space + word.text, box)


def _is_cjk(character: str) -> bool:
    """Whether it is a Chinese, Japanese or full-width character. Those are written without spaces."""
    return "\u2e80" <= character <= "\u9fff" or "\uff00" <= character <= "\uffef"
