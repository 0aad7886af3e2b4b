"""Choosing an option of a dropdown by its text."""

from collections import deque
from collections.abc import Hashable, Iterable
from contextlib import suppress
from functools import partial

from macwright.core.clock import until
from macwright.core.context import CallContext
from macwright.core.errors import Code, ToolError
from macwright.core.results import omit_empty
from macwright.core.threads import result_of
from macwright.gui.actions.actionability import ready_for_input, require_still_ready, try_accessibility_action
from macwright.gui.actions.obstruction import aim_at
from macwright.gui.desktop import MAX_CANDIDATES, Desktop
from macwright.gui.driver.accessibility import Node, children_of, start_query
from macwright.gui.keys import Chord
from macwright.gui.observe.observer import WindowObservation
from macwright.gui.observe.tree_walk import descendants
from macwright.gui.results import DesktopActionResult, InputMethod
from macwright.gui.targets import Target
from macwright.gui.text_match import Closeness, best, match
from macwright.gui.verify.verifier import ActionVerifier

_OPTION_ROLES = ("menu_item", "list_item", "tree_item")
_LIST_ROLES = ("menu", "list")
_READ_SECONDS = 15
_OPENING_PAUSES = (0.05, 0.2, 0.5, 1.0)
_CLOSING_SECONDS = 0.5
_NEAR_POINTS = 12
_MAX_OPTIONS = 5000


def choose_option(desktop: Desktop, target: Target, text: str, call: CallContext) -> DesktopActionResult:
    """Choose without opening the list if its app allows, which takes neither the focus nor the pointer."""
    dropdown = _Dropdown(desktop, target, call)
    options = dropdown.own_options()
    # A closed list may be incomplete or out of date, so only a whole name is taken from it.
    exact = [
        each for each in options if (found := match(each, text, None)) and found.closeness < Closeness.IN_PART
    ]
    if not dropdown.is_open:
        aim_at(desktop, target, call)
        option = _only(exact, text) if exact else None
        if option and dropdown.shows(option, target.observation):  # Chromium would clear it if chosen again.
            verifier = ActionVerifier(desktop, target, call)
            return verifier.report("accessibility", partial(dropdown.shows, option))
        # Chromium goes on reporting the old choice after one of a group is chosen from its closed list.
        if option and option.role == "menu_item" and not dropdown.has_groups:
            verifier = ActionVerifier(desktop, target, call)
            with call.side_effect() as attempt:
                if try_accessibility_action(option, "choose"):
                    result = verifier.report("accessibility", partial(dropdown.shows, option))
                    # Choosing twice does no harm, unless the app did react to the first time.
                    if result["outcome"] == "confirmed" or result.keys() & {"changed", "opened", "closed"}:
                        return result
                attempt.did_nothing()
    return _choose_from_open_list(desktop, dropdown, text, call)


def _choose_from_open_list(
    desktop: Desktop, dropdown: "_Dropdown", text: str, call: CallContext
) -> DesktopActionResult:
    ready = dropdown.target if dropdown.is_open else ready_for_input(desktop, dropdown.target, call)
    verifier = ActionVerifier(desktop, ready, call)
    with call.side_effect() as attempt:
        try:
            options = dropdown.open()
            option = _only(options, text)
        except ToolError:
            dropdown.close()
            attempt.did_nothing()
            raise
        method: InputMethod = "accessibility"
        if dropdown.shows(option, ready.observation):
            dropdown.close()
        else:
            method = dropdown.pick(option, options)
    result = verifier.report(method, partial(dropdown.shows, option))
    dropdown.close()
    return result


class _Dropdown:
    """A combo box that takes no text. Its list is among its children, or appears elsewhere as it opens."""

    def __init__(self, desktop: Desktop, target: Target, call: CallContext) -> None:
        assert target.item
        self.target = target
        self._desktop = desktop
        self._call = call
        self._node = target.item.node
        self._window = target.observation.window
        self._latest = target.observation
        self.has_groups = False
        """Whether the options that were last read are under headings."""

    @property
    def is_open(self) -> bool:
        node = self._node_in(self._latest)
        if node is None:
            return False
        near = self.target.frame.padded(_NEAR_POINTS)
        popups = self._desktop.platform.popups(self._window)
        return "expanded" in node.states or any(frame.intersection(near).area for frame in popups)

    def own_options(self) -> list[Node]:
        return self._options_under([self._node])

    def open(self) -> list[Node]:
        """Show the list, and return its options, also those that are scrolled out of view."""
        was_open = self.is_open
        if was_open or try_accessibility_action(self._node, "press"):
            if options := self._await_options(among_old_lists=was_open):
                return options
            if self.is_open or self._desktop.platform.popups(self._window):
                raise _no_options()
        self._click()  # A page's dropdown may listen for the mouse button alone.
        if options := self._await_options(among_old_lists=False):
            return options
        raise _no_options()

    def pick(self, option: Node, options: list[Node]) -> InputMethod:
        is_in_page = any(node.role == "web_area" for node in descendants(self._latest.root))
        # Asked to select a row of a native list, Qt highlights it and chooses nothing.
        if (option.role == "menu_item" or is_in_page) and try_accessibility_action(option, "choose"):
            popups = partial(self._desktop.platform.popups, self._window)
            if not until(lambda: not popups(), _CLOSING_SECONDS, self._call):
                self._press("escape")  # Chromium takes the choice, and leaves its list open.
            return "accessibility"
        enabled = [each for each in options if "disabled" not in each.states]
        self._press("home", *["down"] * enabled.index(option), "enter")
        return "keyboard"

    def close(self) -> None:
        """An open list would take the next click. But one Escape too many might cancel a dialog."""
        platform = self._desktop.platform
        with suppress(ToolError):
            if not until(lambda: not platform.popups(self._window), _CLOSING_SECONDS, self._call):
                is_open = True
            else:
                self._observe()
                is_open = self.is_open
            if is_open and platform.has_keyboard(self._window):
                self._desktop.history.note_action()
                self._desktop.input.press(Chord("escape"))

    def shows(self, option: Node, after: WindowObservation) -> bool:
        node = self._node_in(after)
        if node is None:
            return False
        # GTK and Qt name a dropdown after its choice, and a page may give that as its text.
        texts = [each.name for each in node.children if each.role == "static_text"]
        return _label(option) in (" ".join(node.value.split()), node.name, *texts)

    def _await_options(self, *, among_old_lists: bool) -> list[Node]:
        for pause in _OPENING_PAUSES:
            self._call.sleep(pause)
            self._observe()
            if options := self._shown_options(among_old_lists=among_old_lists):
                return options
        return []

    def _press(self, *keys: str) -> None:
        require_still_ready(self._desktop, self.target)
        for key in keys:
            self._call.check()
            self._desktop.input.press(Chord(key))

    def _click(self) -> None:
        point = aim_at(self._desktop, self.target, self._call).point
        ready = ready_for_input(self._desktop, self.target, self._call, point)
        require_still_ready(self._desktop, ready, point)
        self._desktop.input.click(point)

    def _observe(self) -> None:
        window = self._desktop.current(self._window.id) or self._window
        self._desktop.history.note_action()
        self._latest = self._desktop.observer.observe(window, self._call, ocr=False)

    def _shown_options(self, *, among_old_lists: bool) -> list[Node]:
        if (self.is_open or self._desktop.platform.popups(self._window)) and (options := self.own_options()):
            return options
        old = {node.key for node in descendants(self.target.observation.root) if node.children}
        lists = [node for node in descendants(self._latest.root) if node.role in _LIST_ROLES]
        if among_old_lists:
            near = self.target.frame.padded(_NEAR_POINTS)
            return self._options_under(
                node for node in lists if node.frame and node.frame.intersection(near).area
            )
        return self._options_under(node for node in lists if node.key not in old)

    def _node_in(self, observation: WindowObservation) -> Node | None:
        """Not by its ref, which ends when its name changes."""
        boxes = [item.node for item in observation.items if item.node.role == "combo_box"]
        same = (node for node in boxes if node.key == self._node.key)
        in_place = (node for node in boxes if node.contains(self.target.point))
        return next(same, None) or next(in_place, None)

    def _options_under(self, nodes: Iterable[Node]) -> list[Node]:
        try:
            query = start_query(partial(_read_options, list(nodes)))
            options, self.has_groups = result_of(query, self._call, _READ_SECONDS)
        except TimeoutError:
            raise ToolError(
                "timeout", "The dropdown's list did not answer.", "Wait for it to recover."
            ) from None
        return options


def _read_options(roots: list[Node]) -> tuple[list[Node], bool]:
    """The options, and whether any are in named groups."""
    options: dict[Hashable, Node] = {}
    has_groups = False
    unread = deque(roots)
    while unread and len(options) < _MAX_OPTIONS:
        node = unread.popleft()
        if node.role not in _OPTION_ROLES:
            has_groups |= node.role == "group" and bool(node.name)
            children = node.handle.children() if node.handle else []
            unread.extendleft(reversed(children))
            continue
        if not _label(node):
            node.name = " ".join(filter(None, map(_label, children_of(node))))
        if _label(node):
            options[node.key] = node
    return list(options.values()), has_groups


def _only(options: list[Node], text: str) -> Node:
    """The one option that the text names. Part of a name must be its start, so `Male` is never `Female`."""
    found = best(options, lambda option: match(option, text, None))
    wanted = " ".join(text.casefold().split())
    closest = match(found[0], text, None) if found else None
    if closest and closest.closeness >= Closeness.IN_PART:
        starting = [each for each in found if _label(each).casefold().startswith(wanted)]
    else:
        starting = found[:1] if len({_label(each) for each in found}) == 1 else found
    if len(starting) != 1:
        code: Code = "ambiguous" if starting else "not_found"
        cause = f"{len(starting)} of the dropdown's {len(options)} options match {text!r}. None was chosen."
        candidates = [
            omit_empty({"name": _label(each), "disabled": "disabled" in each.states})
            for each in (found or options)[:MAX_CANDIDATES]
        ]
        raise ToolError(code, cause, "Give the whole name of one.", candidates=candidates)
    if "disabled" in starting[0].states:
        raise ToolError("unsupported", f"{_label(starting[0])} is disabled.", "Choose another option.")
    return starting[0]


def _label(node: Node) -> str:
    return node.name or " ".join(node.value.split())


def _no_options() -> ToolError:
    cause = "The dropdown showed no options that its tree describes. None was chosen."
    return ToolError("unsupported", cause, "Click it open, and then click the option.")
