"""Elements that are read straight from AT-SPI.

xa11y makes some twenty requests for every child, shown or not, and knows neither tables nor paragraphs. That
is too slow for a whole page, or for LibreOffice's window. These elements ask only what their role needs.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import IntFlag
from itertools import groupby, islice, product
from typing import Any

from macwright.gui.driver.accessibility import OBJECT_REPLACEMENT, Action, Node, as_name
from macwright.gui.driver.linux.bus import Accessible, as_accessible, ask, ask_all
from macwright.gui.geometry import Rect

BATCH = 50
"""How many elements are read at once when there may be thousands."""
SCREEN_COORDINATES = 0
OFF_SCREEN_X = -(2**30)

# The numbers are AtspiRole's. The names are those that xa11y gives.
_ROLE_NUMBERS = {
    "alert": (2, 101, 102),
    "button": (43, 129),
    "check_box": (7, 8),
    "combo_box": (11,),
    "dialog": (16, 19),
    "group": (5, 20, 39, 46, 49, 65, 68, 71, 72, 73, 85, 86, 87, 97, 99, 104, 105, 109, 110),
    "heading": (83,),
    "image": (13, 26, 27),
    "link": (88,),
    "list": (31, 98),
    "list_item": (32,),
    "menu": (33, 41),
    "menu_bar": (34,),
    "menu_item": (35,),
    "password": (40,),
    "progress_bar": (42, 103),
    "radio_button": (44, 45),
    "scroll_bar": (48,),
    "separator": (50,),
    "slider": (51,),
    "spin_button": (52,),
    "split_group": (53,),
    "static_text": (29, 81, 116),
    "status": (54,),
    "switch": (62,),
    "tab": (37,),
    "tab_group": (38,),
    "table": (55, 66),
    "table_cell": (10, 47, 56, 57, 58),
    "table_row": (90,),
    "text_area": (60, 61),
    "text_field": (79,),
    "toolbar": (63,),
    "tree_item": (91,),
    "web_area": (82, 92, 93, 94, 95, 96),
    "window": (23, 69),
}
_ROLES = {number: role for role, numbers in _ROLE_NUMBERS.items() for number in numbers}
_SCROLL_PANES = (49, 68)
_PARAGRAPH = 73
_TEXT_ROLES = (
    "static_text",
    "text_field",
    "text_area",
    "spin_button",
    "heading",
    "table_cell",
    "password",
    "combo_box",
)
_PLAIN_TEXT_HOLDERS = ("group", "heading", "link", "list_item", "table_cell", "tree_item")
_SCROLL_ANYWHERE = 6


class State(IntFlag):
    """The bits of AtspiStateType."""

    CHECKED = 1 << 4
    EDITABLE = 1 << 7
    ENABLED = 1 << 8
    EXPANDED = 1 << 10
    FOCUSABLE = 1 << 11
    FOCUSED = 1 << 12
    MULTI_LINE = 1 << 17
    SELECTED = 1 << 23
    SENSITIVE = 1 << 24
    SHOWING = 1 << 25
    VISIBLE = 1 << 30
    READ_ONLY = 1 << 43


_NAMED_STATES = (State.FOCUSED, State.SELECTED, State.EXPANDED, State.CHECKED)


@dataclass(frozen=True)
class DirectElement:
    """The `Element` for one `Accessible`."""

    accessible: Accessible
    shift: float = 0
    """How much lower it is on screen than its app says."""

    def children(self) -> list[Node]:
        return [node for node in self.read_all(self.child_addresses()) if node]

    def contents(self, start: int) -> Iterator[tuple[int, Node]]:
        return self.read_lazily(self.child_addresses(), start)

    def child_count(self) -> int | None:
        count: int | None = ask(self.accessible.get("Accessible.ChildCount"))
        return count

    def children_from_end(self) -> Iterator[tuple[int, Node]]:
        return reversed(list(enumerate(self.children())))

    def has_gone(self) -> bool:
        return as_accessible(ask(self.accessible.get("Accessible.Parent"))) is None

    def read(self) -> Node | None:
        return self.read_all([self.accessible])[0]

    def is_only_read_only(self) -> bool:
        return _is_only_read_only(state_of(ask(self.accessible.call("Accessible.GetState"))))

    def children_within(self, view: Rect) -> list[Node]:
        """Its children in the view, and a bare frame for the furthest one above and below."""
        addresses = self.child_addresses()
        answers = ask_all([each.call("Component.GetExtents", "u", SCREEN_COORDINATES) for each in addresses])
        frames = {at: Rect(*extents) for at, extents in zip(addresses, answers, strict=True) if extents}
        above = [at for at, frame in frames.items() if frame.area and frame.edges[3] <= view.y]
        below = [at for at, frame in frames.items() if frame.area and frame.y >= view.edges[3]]
        unseen = {*above, *below}
        shown = self.read_all([at for at in addresses if at not in unseen])
        return [*filter(None, shown), *(Node("group", frame=frames[at]) for at in above[:1] + below[-1:])]

    def hint(self) -> str:
        attributes = ask(self.accessible.call("Accessible.GetAttributes")) or {}
        return " ".join(attributes.get(name, "") for name in ("id", "class", "src"))

    def perform(self, action: Action, *arguments: Any) -> bool:
        at = self.accessible
        match action:
            case "press" | "choose":
                return bool(ask(at.call("Action.DoAction", "i", 0)))
            case "focus":
                return bool(ask(at.call("Component.GrabFocus")))
            case "set_value":
                return bool(ask(at.call("EditableText.SetTextContents", "s", *arguments)))
            case "set_numeric_value":
                return bool(ask(at.set_number(*arguments)))
            case "move_caret_to_end":
                return bool(ask(at.call("Text.SetCaretOffset", "i", ask(at.get("Text.CharacterCount")) or 0)))
            case "scroll_into_view":
                whole = at.call("Component.ScrollTo", "u", _SCROLL_ANYWHERE)
                return bool(
                    ask(whole) or ask(at.call("Text.ScrollSubstringTo", "iiu", 0, 1, _SCROLL_ANYWHERE))
                )
        return False

    def child_addresses(self) -> list[Accessible]:
        return addresses_in(ask(self.accessible.call("Accessible.GetChildren")) or ())

    def read_lazily(self, addresses: Sequence[Accessible], start: int) -> Iterator[tuple[int, Node]]:
        for first in range(start, len(addresses), BATCH):
            nodes = self.read_all(addresses[first : first + BATCH], as_content=True)
            yield from ((index, node) for index, node in enumerate(nodes, first) if node)

    def read_all(self, addresses: Sequence[Accessible], *, as_content: bool = False) -> list[Node | None]:
        """Read some elements together, with None for each that is hidden or has gone."""
        states = dict(zip(addresses, map(state_of, _ask_each(addresses, "Accessible.GetState")), strict=True))
        shown = [each for each in addresses if states[each] & (State.VISIBLE | State.SHOWING)]
        requests = [
            request
            for each in shown
            for request in (
                each.call("Accessible.GetRole"),
                each.get("Accessible.Name"),
                each.call("Component.GetExtents", "u", SCREEN_COORDINATES),
            )
        ]
        answers = iter(ask_all(requests))
        nodes = {each: node_of(states[each], next(answers), next(answers), next(answers)) for each in shown}
        _add_texts(nodes, as_content=as_content)
        if as_content:
            _add_markup(nodes)
        for address, node in nodes.items():
            node.identity = address.identity
            node.visible = node.frame is None or node.frame.x >= OFF_SCREEN_X  # GTK parks hidden widgets.
            self.adopt(address, node)
        return [nodes.get(each) for each in addresses]

    def adopt(self, address: Accessible, node: Node) -> None:
        """Give a child its handle."""
        node.handle = FlatTable(address) if node.role == "table" else DirectElement(address)


@dataclass(frozen=True)
class FlatTable(DirectElement):
    """A table. In GTK and Qt its cells lie straight under it, without rows."""

    def contents(self, start: int) -> Iterator[tuple[int, Node]]:
        at = self.accessible
        first = as_accessible(ask(at.call("Accessible.GetChildAtIndex", "i", 0)))
        if first is None or _ROLES.get(ask(first.call("Accessible.GetRole"))) != "table_cell":
            yield from super().contents(start)
            return
        rows, columns = (count or 0 for count in ask_all([at.get("Table.NRows"), at.get("Table.NColumns")]))
        for top in range(start, rows + 1, BATCH):  # The headers are row 0.
            positions = list(product(range(top, min(top + BATCH, rows + 1)), range(columns)))
            requests = [
                at.call("Table.GetAccessibleAt", "ii", row - 1, column)
                if row
                else at.call("Table.GetColumnHeader", "i", column)
                for row, column in positions
            ]
            found = zip(positions, map(as_accessible, ask_all(requests)), strict=True)
            row_of = {cell: row for (row, _), cell in found if cell}
            cells = _cells_as_text(list(row_of))
            for row, run in groupby(zip(row_of.values(), cells, strict=True), lambda pair: pair[0]):
                yield row, Node("table_row", children=[cell for _, cell in run])

    def visible_cells(self, frame: Rect) -> list[Node]:
        """Its headers and the rows on screen. None at all if the app does not say which those are."""
        at = self.accessible
        columns = range(ask(at.get("Table.NColumns")) or 0)
        probes = addresses_in(ask_all([hit_test(at, frame.x + 2, y) for y in steps_down(frame)]))
        indexes = [each for each in _ask_each(probes, "Accessible.GetIndexInParent") if each is not None]
        found = ask_all([at.call("Table.GetRowAtIndex", "i", index) for index in set(indexes)])
        rows = sorted({row for row in found if row is not None and row >= 0})
        if not rows:
            return []
        requests = [at.call("Table.GetColumnHeader", "i", column) for column in columns]
        requests += [at.call("Table.GetAccessibleAt", "ii", row, each) for row in rows for each in columns]
        return list(filter(None, self.read_all(addresses_in(ask_all(requests)))))


def _cells_as_text(addresses: list[Accessible]) -> list[Node]:
    """A cell without a name has its text in its children, once for each way of drawing it."""
    names = dict(zip(addresses, ask_all([each.get("Accessible.Name") for each in addresses]), strict=True))
    nameless = [each for each in addresses if not names[each]]
    parts = [addresses_in(answer or ()) for answer in _ask_each(nameless, "Accessible.GetChildren")]
    part_names = iter(ask_all([part.get("Accessible.Name") for each in parts for part in each]))
    for address, each in zip(nameless, parts, strict=True):
        names[address] = " ".join(dict.fromkeys(name or "" for name in islice(part_names, len(each))))
    answers = ask_all([each.call("Component.GetExtents", "u", SCREEN_COORDINATES) for each in addresses])
    frames = (Rect(*extents) if extents and extents[0] >= OFF_SCREEN_X else None for extents in answers)
    return [
        Node("table_cell", as_name(names[at]), frame=frame)
        for at, frame in zip(addresses, frames, strict=True)
    ]


def addresses_in(answers: Iterable[Any]) -> list[Accessible]:
    return list(filter(None, map(as_accessible, answers)))


def hit_test(within: Accessible, x: float, y: float) -> Any:
    return within.call("Component.GetAccessibleAtPoint", "iiu", round(x), round(y), SCREEN_COORDINATES)


def steps_down(frame: Rect) -> range:
    """Heights that are close enough together to meet every line of text."""
    return range(round(frame.y) + 1, round(frame.y + frame.height), 10)


def _ask_each(addresses: Iterable[Accessible], method: str) -> list[Any]:
    return ask_all([each.call(method) for each in addresses])


def state_of(words: list[int] | None) -> State:
    return State(words[0] | words[1] << 32 if words else 0)


def _is_only_read_only(state: State) -> bool:
    """Chromium does not call a read-only field enabled, though it takes clicks and the focus."""
    return State.READ_ONLY | State.FOCUSABLE in state


def node_of(state: State, number: int, name: str | None, extents: Sequence[int] | None) -> Node:
    role = _ROLES.get(number, "unknown")
    if number == _PARAGRAPH and State.EDITABLE in state and State.FOCUSABLE in state:
        role = "text_area"
    elif role == "text_area" and State.MULTI_LINE not in state:
        role = "text_field"
    states = [str(each.name).lower() for each in _NAMED_STATES if each in state]
    if not state & (State.ENABLED | State.SENSITIVE) and not _is_only_read_only(state):
        states.append("disabled")
    is_scrolling_box = role == "group" and State.FOCUSABLE in state
    return Node(
        role,
        as_name(name),
        frame=Rect(*extents) if extents else None,
        states=tuple(states),
        takes_text=State.EDITABLE in state,
        scrolls=role in ("web_area", "table", "list") or number in _SCROLL_PANES or is_scrolling_box,
    )


def _add_texts(nodes: dict[Accessible, Node], *, as_content: bool) -> None:
    roles = (*_TEXT_ROLES, *_PLAIN_TEXT_HOLDERS) if as_content else _TEXT_ROLES
    wanted = {address: node for address, node in nodes.items() if node.role in roles}
    texts = ask_all([each.call("Text.GetText", "ii", 0, -1) for each in wanted])
    for node, text in zip(wanted.values(), texts, strict=True):
        if not text:
            continue
        if node.is_password:
            node.hidden_length = len(text)
        elif as_content and node.role in _PLAIN_TEXT_HOLDERS:
            if OBJECT_REPLACEMENT not in text:  # The text is all there is, so its children need no reading.
                node.children = [Node("static_text", as_name(text), text, node.frame)]
        else:
            node.exact_value = text
            node.value = text.replace(OBJECT_REPLACEMENT, "")
            if node.role == "static_text":
                node.name = node.name or as_name(text)


def _add_markup(nodes: dict[Accessible, Node]) -> None:
    def answers(roles: tuple[str, ...], request: Callable[[Accessible], Any]) -> Iterator[tuple[Node, Any]]:
        wanted = {address: node for address, node in nodes.items() if node.role in roles}
        found = zip(wanted.values(), ask_all(list(map(request, wanted))), strict=True)
        return ((node, answer) for node, answer in found if answer is not None)

    for node, attributes in answers(("heading", "group"), lambda at: at.call("Accessible.GetAttributes")):
        level = attributes.get("level", "")
        node.level = int(level) if level.isdecimal() else 0
        node.is_inline = attributes.get("display", "").startswith("inline")
        node.is_preformatted = attributes.get("tag") == "pre"
    for node, url in answers(("link",), lambda at: at.call("Hyperlink.GetURI", "i", 0)):
        node.url = url
    for node, (_, column) in answers(("table_cell",), lambda at: at.get("TableCell.Position")):
        node.column = column
    for node, number in answers(("slider", "progress_bar"), lambda at: at.get("Value.CurrentValue")):
        node.value = f"{number:g}"
    for node, menu in answers(("combo_box",), lambda at: at.call("Accessible.GetChildAtIndex", "i", 0)):
        if chosen := as_accessible(ask(Accessible(*menu).call("Selection.GetSelectedChild", "i", 0))):
            node.value = ask(chosen.get("Accessible.Name")) or ""
