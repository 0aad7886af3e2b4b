"""Text that appears just after a button but off screen, as a form's confirmation does."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice, pairwise

from macwright.core.context import CallContext
from macwright.gui.desktop import Desktop
from macwright.gui.driver.accessibility import Node
from macwright.gui.observe.tree_walk import descendants
from macwright.gui.read.contents import Contents, unread
from macwright.gui.results import DesktopActionResult
from macwright.gui.targets import Target

_COMPARED_TEXTS = 3
_MAX_SIBLINGS = 300
_READ_SECONDS = 2
_MAX_QUOTED_CHARS = 200
_WATCH_FRACTIONS = (0.18, 0.35, 0.47)
"""The pauses between readings. They are uneven, so as not to keep step with what blinks."""


@dataclass(frozen=True)
class TextBelow:
    """The first few texts that follow a button at the bottom of a view, from before it is clicked."""

    lineage: list[Node]
    """The button and its ancestors, up to the one that scrolls."""
    before: list[str]

    @classmethod
    def of(cls, target: Target, call: CallContext) -> "TextBelow | None":
        """None if what follows the target is on screen anyway, or cannot be read."""
        if target.item is None or target.item.node.role != "button":
            return None
        lineage = _lineage_in_view(target.observation.root, target.item.node)
        if not lineage:
            return None
        items = target.observation.items
        in_view = set(descendants(lineage[-1]))
        if sum(item.node in in_view for item in items[items.index(target.item) + 1 :]) >= _COMPARED_TEXTS:
            return None
        before = _texts_after(lineage, call)
        return None if before is None else cls(lineage, before)

    def add_evidence(
        self, desktop: Desktop, target: Target, result: DesktopActionResult, call: CallContext
    ) -> None:
        """Quote new text in an unconfirmed result. It confirms the click if it replaced none, and stays."""
        after = _texts_after(self.lineage, call) or []
        added = list((Counter(after) - Counter(self.before)).elements())
        if not added:
            return
        finding = f'Just after it, off screen, it now says "{" ".join(added)[:_MAX_QUOTED_CHARS]}".'
        # Replaced text may be a counter or a carousel, which no observation could have learnt of.
        kept = [text for text in after if text not in added]
        is_insertion = kept == self.before[: len(kept)] and (
            len(kept) == len(self.before) or (bool(kept) and len(after) == _COMPARED_TEXTS)
        )
        is_calm = not desktop.history.of(target.observation.window).regions
        if is_insertion and is_calm and self._stays(after, desktop.history.watch_seconds, call):
            result["outcome"] = "confirmed"
            result["note"] = finding
        else:
            result["note"] = f"{finding} That may have come by itself. Read the window before trying again."

    def _stays(self, texts: list[str], watch_seconds: float, call: CallContext) -> bool:
        needed = watch_seconds + _READ_SECONDS
        if call.clamp(needed) < needed:
            return False
        for fraction in _WATCH_FRACTIONS:
            call.sleep(fraction * watch_seconds)
            if _texts_after(self.lineage, call) != texts:
                return False
        return True


def _lineage_in_view(root: Node, node: Node) -> list[Node]:
    """The node and its ancestors up to the nearest page or scrolling one. Empty if there is none."""
    parents = {child: parent for parent in descendants(root) for child in parent.children}
    lineage = [node]
    while parent := parents.get(lineage[-1]):
        lineage.append(parent)
        if parent.scrolls or parent.role == "web_area":
            return lineage
    return []


def _texts_after(lineage: list[Node], call: CallContext) -> list[str] | None:
    """None if the time ran out, or the button was not found again."""
    contents = Contents()

    def texts_in(node: Node) -> Iterator[str]:
        if node.role != "static_text":
            for _, child in contents.of(node):
                yield from texts_in(child)
        elif text := (node.name or node.value).strip():
            yield text

    def following() -> Iterator[str | None]:
        for child, parent in pairwise(lineage):
            siblings = (each for _, each in islice(contents.of(unread(parent)), _MAX_SIBLINGS))
            if not any(each.key == child.key for each in siblings):  # This uses up those before it.
                yield None
                return
            for sibling in siblings:
                yield from texts_in(sibling)

    found, is_cut_short = contents.gather(islice(following(), _COMPARED_TEXTS), _READ_SECONDS, call)
    return None if is_cut_short or None in found else list(filter(None, found))
