"""The field that text is typed into, and the check that the text arrived."""

from dataclasses import dataclass

from macwright.gui.driver.accessibility import OBJECT_REPLACEMENT, Node
from macwright.gui.geometry import Rect
from macwright.gui.observe.observer import WindowObservation
from macwright.gui.observe.outline import EDITABLE_ROLES, OutlineItem
from macwright.gui.observe.tree_walk import descendants
from macwright.gui.targets import Target

_FIELD_ROLES = (*EDITABLE_ROLES, "combo_box")
_COLLECTION_ROLES = ("table", "table_cell", "table_row", "list", "list_item", "tree_item")
_CARET_LETTERS = "il"
"""What OCR takes a caret for. It may also see a 1, but so it would in a wrong number."""
_MIN_HALF_LINE_POINTS = 10
_ABOVE_LABEL_POINTS = 4
_BELOW_LABEL_POINTS = 24
_SHORT_TEXT_CHARS = 3
_COMPARED_CHARS = 8


@dataclass(frozen=True)
class TextField:
    """A target, with the text that is to be typed there."""

    target: Target
    text: str
    replace: bool

    @property
    def has_focus(self) -> bool:
        """Whether typing needs no click first. With no element or point, the text is meant for the focus."""
        if self.target.item:
            return "focused" in self.target.item.node.states
        return self.target.given_point is None

    @property
    def is_only_pixels(self) -> bool:
        """Whether the tree knows nothing of it."""
        if self.target.item:
            return self.target.item.node.role == "ocr"
        return self.target.observation.is_blind_at(self.target.point)

    @property
    def is_in_collection(self) -> bool:
        """Whether it is a cell or a row. Select All would there take the whole sheet, or every file."""
        if self.target.item:
            return self.target.item.node.role in _COLLECTION_ROLES
        nodes = list(descendants(self.target.observation.root))
        if point := self.target.given_point:
            there = [node for node in nodes if node.contains(point)]
        else:
            there = [node for node in nodes if "focused" in node.states]
        roles = {node.role for node in there}
        return bool(roles.intersection(_COLLECTION_ROLES) and roles.isdisjoint(_FIELD_ROLES))

    @property
    def likely_area(self) -> Rect:
        """Where the field of a label in pixels can be: on its line, or just under it."""
        left, _, right, _ = self.target.observation.window.frame.edges
        _, top, _, bottom = self.target.frame.edges
        line_top = min(top, (top + bottom) / 2 - _MIN_HALF_LINE_POINTS)
        return Rect.between(left, line_top - _ABOVE_LABEL_POINTS, right, bottom + _BELOW_LABEL_POINTS)

    def node_in(self, observation: WindowObservation) -> Node | None:
        """This field in an observation: by its ref or its place, or else the one with the focus."""
        fields = [item for item in observation.items if item.node.role in _FIELD_ROLES]
        focused = [item.node for item in fields if "focused" in item.node.states]
        if wanted := self.target.item:
            same = [item.node for item in fields if item.ref == wanted.ref]
            # An app may replace a field as it is edited, or name it after its text.
            return next(iter(same), None) or next(
                (each for each in focused if each.contains(self.target.point)), None
            )
        if point := self.target.given_point:
            return next((item.node for item in reversed(fields) if item.node.contains(point)), None)
        return next(iter(focused), None)

    def contains_typed_text(self, after: WindowObservation) -> bool | None:
        """Whether the field now holds the text. None if the keys went to no field, as in a calculator."""
        new = self.node_in(after)
        old = self.node_in(self.target.observation)
        if new is None:
            if self.is_only_pixels:
                return self._appears_in_pixels(after)
            names_a_field = self.target.item or self.target.given_point or old or self.is_in_collection
            return self._appears_in_tree(after) if names_a_field else None
        if new.is_password:
            return self._has_length(new, old)
        is_rich = _is_rich(new)
        # Rich text is in the field's children, and no child holds the line breaks.
        content = _rich_text(new) if is_rich else new.value
        wanted = "".join(self.text.split()) if is_rich else self.text
        if self.replace or (old is None and self.is_in_collection):  # A cell may complete what is typed.
            return content == wanted
        if old is None:
            return wanted in content
        before = _rich_text(old) if is_rich else old.value
        return content != before and _is_insertion(before, wanted, content)

    def _has_length(self, password: Node, old: Node | None) -> bool:
        if self.replace or old is None:
            utf16_length = len(self.text.encode("utf-16-le", errors="replace")) // 2
            return password.hidden_length in (len(self.text), utf16_length)
        return password.hidden_length >= old.hidden_length + len(self.text)

    def _appears_in_tree(self, after: WindowObservation) -> bool:
        """Whether one more line is just the text, as when a field turns into a label."""

        def count(observation: WindowObservation) -> int:
            return sum(
                self.text.strip() in (item.node.name, item.node.value.strip()) for item in observation.items
            )

        return count(after) > count(self.target.observation)

    def _appears_in_pixels(self, after: WindowObservation) -> bool:
        """Whether OCR finds the text's start or its end once more than before. A field may show only one."""
        if self.replace:
            return any(map(self._is_only_the_text, self._phrases_at_field(after)))
        letters = _letters_and_digits(self.text)
        old = _window_letters(self.target.observation)
        new = _window_letters(after)
        if len(letters) > _SHORT_TEXT_CHARS:
            letters = letters[:-1]  # The caret makes OCR misread the last one.
        ends = (letters[:_COMPARED_CHARS], letters[-_COMPARED_CHARS:])
        return any(end and new.count(end) > old.count(end) for end in ends)

    def _phrases_at_field(self, after: WindowObservation) -> list[OutlineItem]:
        """Those that are new, and those right at the target, which may have held the text already."""
        old = {item.ref for item in self.target.observation.items}
        is_placed = bool(self.target.item or self.target.given_point)
        return [
            item
            for item in after.items
            if item.ref not in old or (is_placed and item.node.contains(self.target.point))
        ]

    def _is_only_the_text(self, phrase: OutlineItem) -> bool:
        """Whether it is the text, or as much of a long one as a field shows, with nothing left of the old."""
        wanted = _letters_and_digits(self.text)
        seen = _letters_and_digits(phrase.label)
        readings = {seen, seen[:-1] if seen[-1:] in _CARET_LETTERS else seen}
        label = self.target.item.label if self.target.item else ""
        if label.endswith(":"):  # OCR may join a label to the text beside it. Any other may be the old text.
            readings |= {reading.removeprefix(_letters_and_digits(label)) for reading in readings}
        for reading in filter(None, readings):
            is_last_misread = (
                len(wanted) > _SHORT_TEXT_CHARS and wanted[-1].isalpha() and reading[:-1] == wanted[:-1]
            )
            if (
                reading == wanted
                or is_last_misread
                or (len(reading) >= _COMPARED_CHARS and reading in wanted)
            ):
                return True
        return False


def _is_insertion(before: str, text: str, after: str) -> bool:
    """Whether `after` is `before` with the text put in somewhere, perhaps in place of a selection."""
    kept = len(after) - len(text)
    if kept > len(before):  # An editor may add a line break of its own at the end.
        return after.endswith("\n") and _is_insertion(before, text, after[:-1])
    start = after.find(text)
    while start >= 0:
        if before.startswith(after[:start]) and before.endswith(after[start + len(text) :]):
            return True
        start = after.find(text, start + 1)
    return False


def _is_rich(field: Node) -> bool:
    """Whether its value lacks its text. In Chromium it may hold the first line, and a mark for each other."""
    if not field.value.strip():
        return bool(field.children)
    return OBJECT_REPLACEMENT in field.exact_value and bool(_rich_text(field))


def _rich_text(node: Node) -> str:
    """The text of a node's descendants, without any white space."""
    text = "".join(each.name for each in descendants(node) if each.role == "static_text")
    return "".join(text.split())


def _window_letters(observation: WindowObservation) -> str:
    return _letters_and_digits("".join(item.label for item in observation.items))


def _letters_and_digits(text: str) -> str:
    return "".join(filter(str.isalnum, text.casefold()))
