"""Text from pixels, as nodes that join the outline."""

import hashlib
from collections.abc import Callable, Iterator

from PIL.Image import Image

from macwright.gui.driver.accessibility import Node
from macwright.gui.driver.platform import OcrWord
from macwright.gui.observe.screenshot import Screenshot

_REMEMBERED = 32
_PIXELS_A_POINT = 2
_GAP_IN_HEIGHTS = 0.7


class OcrCache:
    """Unchanged pixels are not read twice. What was read is kept in memory only, since it may be private."""

    def __init__(self, read_words: Callable[[Image], list[list[OcrWord]]]) -> None:
        self._read_words = read_words
        self._known: dict[bytes, list[list[OcrWord]]] = {}

    def read(self, screenshot: Screenshot) -> list[Node]:
        digest = hashlib.blake2b(screenshot.image.tobytes() + repr(screenshot.image.size).encode()).digest()
        if all(low == high for low, high in (band.getextrema() for band in screenshot.image.split())):
            return []
        screenshot = screenshot.scaled(
            max(1, _PIXELS_A_POINT * screenshot.shows.width / screenshot.image.width)
        )
        if digest not in self._known:
            self._known = dict(list(self._known.items())[-_REMEMBERED:])
            self._known[digest] = self._read_words(screenshot.image)
        phrases = (phrase for line in self._known[digest] for phrase in _phrases(line))
        return [Node("ocr", phrase.text, frame=screenshot.mapping.rect(phrase.box)) for phrase in phrases]


def _phrases(line: list[OcrWord]) -> Iterator[OcrWord]:
    """One line can span several controls, such as the titles of a menu bar."""
    current = None
    for word in line:
        if current and word.box[0] - current.box[2] <= _GAP_IN_HEIGHTS * (word.box[3] - word.box[1]):
            space = "" if _is_unspaced(current.text[-1]) and _is_unspaced(word.text[0]) else " "
            top, bottom = min(current.box[1], word.box[1]), max(current.box[3], word.box[3])
            current = OcrWord(current.text + space + word.text, (current.box[0], top, word.box[2], bottom))
        else:
            yield from [current] if current else []
            current = word
    yield from [current] if current else []


def _is_unspaced(character: str) -> bool:
    return "\u2e80" <= character <= "\u9fff" or "\uff00" <= character <= "\uffef"
