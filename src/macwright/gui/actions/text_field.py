"""Where typed text should end up, and the proof that it did."""

from dataclasses import dataclass

from macwright.gui.driver.accessibility import Node
from macwright.gui.geometry import Rect
from macwright.gui.observe.observer import WindowObservation
from macwright.gui.observe.outline import EDITABLE_ROLES
from macwright.gui.observe.tree_walk import descendants
from macwright.gui.targets import Target

_ABOVE_POINTS, _BELOW_POINTS = 4, 24
_TELLING_CHARS = 8


@dataclass(frozen=True)
class TextField:
    target: Target
    text: str
    replace: bool

    @property
    def is_blind(self) -> bool:
        item = self.target.item
        if item:
            return item.node.role == "ocr"
        return any(each.region.contains(self.target.point) for each in self.target.observation.blind_spots)

    @property
    def nearby(self) -> Rect:
        """Where the field of a label in pixels can be: on its line, or just under it."""
        (left, _, right, _), (_, top, _, bottom) = (
            self.target.observation.window.frame.edges,
            self.target.frame.edges,
        )
        middle = (top + bottom) / 2
        return Rect.between(left, min(top, middle - 10) - _ABOVE_POINTS, right, bottom + _BELOW_POINTS)

    def node_in(self, observation: WindowObservation) -> Node | None:
        wanted, fields = (
            self.target.item,
            (item for item in observation.items if item.node.role in EDITABLE_ROLES),
        )
        return next(
            (
                item.node
                for item in fields
                if (item.ref == wanted.ref if wanted else "focused" in item.node.states)
            ),
            None,
        )

    def contains_typed_text(self, after: WindowObservation) -> bool | None:
        """None if there is no field to look at."""
        node, was = self.node_in(after), self.node_in(self.target.observation)
        if node is None:
            return self._can_be_read(after) if self.is_blind else None
        if node.is_password:
            earlier = 0 if self.replace or was is None else was.hidden_length
            return node.hidden_length >= earlier + len(self.text)
        if node.value.strip() or not node.children:
            now, wanted = node.value, self.text
        else:  # Rich text is in its children, and their line breaks are in no text.
            now, wanted = _rich_text(node), "".join(self.text.split())
        is_new = was is None or (node.value, _rich_text(node)) != (was.value, _rich_text(was))
        return now == wanted if self.replace else wanted in now and is_new

    def _can_be_read(self, after: WindowObservation) -> bool:
        """Its start or its end, since a field may show only one of them."""
        before, now = (
            _letters("".join(item.label for item in observation.items))
            for observation in (self.target.observation, after)
        )
        letters = _letters(self.text)
        letters = letters[:-1] if len(letters) > 3 else letters  # The caret spoils the last one.
        ends = (letters[:_TELLING_CHARS], letters[-_TELLING_CHARS:])
        return any(end and now.count(end) > before.count(end) for end in ends)


def _rich_text(node: Node) -> str:
    return "".join("".join(each.name.split()) for each in descendants(node) if each.role == "static_text")


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text.casefold()))
