"""The field that text is typed into, and the check that the text arrived."""

from dataclasses import dataclass

from macwright.gui.driver.accessibility import Node
from macwright.gui.geometry import Rect
from macwright.gui.observe.observer import WindowObservation
from macwright.gui.observe.outline import EDITABLE_ROLES
from macwright.gui.observe.tree_walk import descendants
from macwright.gui.targets import Target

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
    def likely_area(self) -> Rect:
        """Where the field of a label in pixels can be: on its line, or just under it."""
        left, _, right, _ = self.target.observation.window.frame.edges
        _, top, _, bottom = self.target.frame.edges
        line_top = min(top, (top + bottom) / 2 - _MIN_HALF_LINE_POINTS)
        return Rect.between(left, line_top - _ABOVE_LABEL_POINTS, right, bottom + _BELOW_LABEL_POINTS)

    def node_in(self, observation: WindowObservation) -> Node | None:
        """This field in an observation: the one with the target's ref, or else the one with the focus."""
        fields = (item for item in observation.items if item.node.role in EDITABLE_ROLES)
        if wanted := self.target.item:
            return next((item.node for item in fields if item.ref == wanted.ref), None)
        return next((item.node for item in fields if "focused" in item.node.states), None)

    def contains_typed_text(self, after: WindowObservation) -> bool | None:
        """Whether the field now shows the text. None if there is no field to check."""
        new = self.node_in(after)
        old = self.node_in(self.target.observation)
        if new is None:
            return self._appears_in_pixels(after) if self.is_only_pixels else None
        if new.is_password:
            kept_length = 0 if self.replace or old is None else old.hidden_length
            return new.hidden_length >= kept_length + len(self.text)
        if new.value.strip() or not new.children:
            content = new.value
            wanted = self.text
        else:  # Rich text is in the field's children, and no child holds the line breaks.
            content = _rich_text(new)
            wanted = "".join(self.text.split())
        if self.replace:
            return content == wanted
        has_changed = old is None or (new.value, _rich_text(new)) != (old.value, _rich_text(old))
        return has_changed and wanted in content

    def _appears_in_pixels(self, after: WindowObservation) -> bool:
        """Whether OCR finds the text's start or its end once more than before. A field may show only one."""
        old = _window_letters(self.target.observation)
        new = _window_letters(after)
        letters = _letters_and_digits(self.text)
        if len(letters) > _SHORT_TEXT_CHARS:
            letters = letters[:-1]  # The caret makes OCR misread the last one.
        ends = (letters[:_COMPARED_CHARS], letters[-_COMPARED_CHARS:])
        return any(end and new.count(end) > old.count(end) for end in ends)


def _rich_text(node: Node) -> str:
    """The text of a node's descendants, without any white space."""
    text = "".join(each.name for each in descendants(node) if each.role == "static_text")
    return "".join(text.split())


def _window_letters(observation: WindowObservation) -> str:
    return _letters_and_digits("".join(item.label for item in observation.items))


def _letters_and_digits(text: str) -> str:
    return "".join(filter(str.isalnum, text.casefold()))
