"""A page as a policy knows it: only through the desktop tools."""

import json
import re
from typing import Any, NamedTuple

from benchmarks.client import Server

_LINE = re.compile(
    r' *(\w+) ?(\w*) ?("(?:[^"\\]|\\.)*")? ?(?:=("(?:[^"\\]|\\.)*"))?.*@(-?\d+),(-?\d+),(\d+),(\d+)'
)
_INSTRUCTION_HEIGHT = 100
_FIELDS = ("field", "text_area", "password", "spin_button")


class StuckError(Exception):
    pass


class Line(NamedTuple):
    ref: str
    role: str
    name: str
    value: str
    x: int
    y: int
    width: int
    height: int


class Page:
    def __init__(self, server: Server, *, verbose: bool = False) -> None:
        self._server, self._verbose = server, verbose
        self.call("wait")
        self.look()
        told = [
            line.name for line in self.lines if line.y + line.height / 2 < self._top + _INSTRUCTION_HEIGHT
        ]
        self.instruction = re.sub("[“”]", '"', " ".join(told))

    def call(self, tool: str, **arguments: Any) -> Any:
        result = self._server.request("tools/call", {"name": f"desktop_{tool}", "arguments": arguments})
        if self._verbose:
            print(tool, arguments, result["content"][0]["text"][85:].replace("\\n", "\n").replace('\\"', '"'))
        if result.get("isError"):
            raise StuckError(result["structuredContent"]["cause"])
        return result["structuredContent"]

    def look(self) -> None:
        seen = self.call("observe", positions=True)
        left, self._top, width, _ = seen["window"]["frame"]
        self.is_blind, self.right = seen["channel"] == "ocr", left + width
        found = (match.groups() for match in map(_LINE.fullmatch, seen["outline"].split("\n")) if match)
        self.lines = [
            Line(ref, role, json.loads(name or '""'), json.loads(value or '""'), *map(int, frame))
            for ref, role, name, value, *frame in found
            if role != "page"
        ]

    @property
    def body(self) -> list[Line]:
        return [line for line in self.lines if line.y + line.height / 2 >= self._top + _INSTRUCTION_HEIGHT]

    def told(self, pattern: str) -> str:
        if found := re.search(pattern, self.instruction):
            return found[1].strip()
        raise StuckError(f"Could not follow {self.instruction!r}")

    def find(self, text: str, role: str = "") -> Line:
        """In pixels, the nearest reading."""
        from rapidfuzz import fuzz

        lines = [line for line in self.body if self.is_blind or not role or line.role == role]
        best = max(
            lines,
            key=lambda line: (
                line.name == text,
                fuzz.ratio(line.name.lower(), text.lower()) + fuzz.ratio(line.name, text),
            ),
            default=None,
        )
        if best is None:
            raise StuckError(f"No {text!r}")
        return best

    def click(self, text: str, role: str = "") -> None:
        self.call("click", ref=self.find(text, role).ref)

    def click_word(self, word: str) -> bool:
        """Pixels give whole lines, so a word's place in one is estimated."""
        for line in sorted(self.body, key=lambda line: line.name != word):
            if line.name == word:
                self.call("click", ref=line.ref)
                return True
            if self.is_blind and (found := re.search(rf"(?<!\w){re.escape(word)}(?!\w)", line.name)):
                across = (found.start() + found.end()) / 2 / len(line.name)
                self.call("click", point=[line.x + across * line.width, line.y + line.height / 2])
                return True
        return False

    def fields(self) -> list[Line]:
        return [line for line in self.body if line.role in _FIELDS]

    def fill(self, *texts: str, skip: int = 0) -> None:
        """Pixels do not show an empty field, so there it is reached with Tab."""
        for number, text in enumerate(texts):
            if self.is_blind:
                self.call("key", keys="tab " * (1 if number else 1 + skip))
                self.call("type", text=text, replace=True)
            else:
                self.call("type", ref=self.fields()[skip + number].ref, text=text, replace=True)

    def submit(self, name: str = "Submit") -> None:
        self.look()
        self.click(name, "button")
