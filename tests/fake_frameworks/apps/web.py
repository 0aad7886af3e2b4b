"""Web pages, as WebKit and Chromium present them.

No dump of a real page is known. The shapes are those in the engines' sources: WebKit's
WebAccessibilityObjectWrapperMac.mm, and Chromium's ax_platform_node_cocoa.mm and
browser_accessibility_cocoa.mm.
"""

from tests.fake_frameworks.apps import controls, menus
from tests.fake_frameworks.model.app import App
from tests.fake_frameworks.model.element import Element
from tests.fake_frameworks.model.geometry import Box, Point, Size

ENGINES = ("WebKit", "Chromium")
_BUILD_SECONDS = 0.8
"""How long a tree takes to appear once it is asked for. Half a second is reported to be too short."""


class Page:
    """Makes the elements of a page."""

    def __init__(self, engine):
        self._engine = engine

    def _finish(self, element):
        """Every node answers AXFocused, and gives an empty string for a name that it lacks."""
        empty = (
            ("AXTitle", "AXDescription", "AXHelp")
            if self._engine == "WebKit"
            else ("AXTitle", "AXDescription")
        )
        defaults = {"AXFocused": False, "AXEnabled": True, "AXHelp": None, **dict.fromkeys(empty, "")}
        element.attributes = defaults | element.attributes
        element.actions |= {"AXShowMenu": lambda: None, "AXScrollToVisible": lambda: _scroll_to(element)}
        if self._engine == "Chromium" and element.role != "AXWebArea":
            element.attributes["AXPosition"] = lambda: Point(*_clipped_frame(element)[:2])
            element.attributes["AXSize"] = lambda: Size(*_clipped_frame(element)[2:])
        return element

    def area(self, title, frame, *children):
        name = {"AXDescription" if self._engine == "WebKit" else "AXTitle": title}
        web_area = self._finish(Element("AXWebArea", frame, *children, AXLoaded=True, **name))
        web_area.is_fixed = True
        return controls.ScrollArea(frame, web_area)

    def group(self, frame, *children):
        """It does not clip: a child may lie outside it, as a dropdown does under a navigation bar."""
        return self._finish(Element("AXGroup", frame, *children))

    def overlay(self, frame, *children):
        """It lies over the whole page by its `z-index`, wherever it is in the tree."""
        return self._finish(_Overlay(frame, *children, is_guessed_wrong=self._engine == "Chromium"))

    def text(self, text, frame):
        return self._finish(controls.label(text, frame))

    def heading(self, text, frame):
        return self._finish(Element("AXHeading", frame, self.text(text, frame), AXTitle=text, AXValue=1))

    def link(self, text, frame, on_press=lambda: None, url=None):
        link = Element("AXLink", frame, self.text(text, frame), on_press=on_press, AXTitle=text, AXURL=url)
        return self._finish(link)

    def button(self, text, frame, on_press=lambda: None):
        return self._finish(controls.button(text, frame, on_press))

    def icon_button(self, aria_label, frame, on_press=lambda: None, tooltip=None):
        """An `aria-label` goes in AXDescription, and leaves the title empty."""
        help_text = {"AXHelp": tooltip} if tooltip else {}
        return self._finish(controls.button("", frame, on_press, AXDescription=aria_label, **help_text))

    def check_box(self, text, frame):
        return self._finish(controls.check_box(text, frame))

    def select(self, label, frame, choices):
        return self._finish(menus.pop_up_button(frame, choices, AXTitleUIElement=label))

    def field(self, frame, text="", *, label=None, placeholder=None, **options):
        """A label or a placeholder leaves the title empty. The page's script never sees a written value."""
        field = controls.TextField(
            frame, text, is_bound=True, AXTitleUIElement=label, AXPlaceholderValue=placeholder, **options
        )
        return self._finish(field)

    def table(self, corner, rows, cell_size=(120, 24)):
        """Each cell is a child of its row, and also of its column. `rows` holds functions of a frame."""
        x, y = corner
        width, height = cell_size
        grid = []
        row_elements = []
        for down, row in enumerate(rows):
            frames = [(x + width * across, y + height * down, width, height) for across in range(len(row))]
            cells = [
                self._finish(Element("AXCell", at, make(at))) for make, at in zip(row, frames, strict=True)
            ]
            grid.append(cells)
            row_elements.append(
                self._finish(Element("AXRow", (x, y + height * down, width * len(row), height), *cells))
            )
        columns = [
            self._finish(_Column((x + width * across, y, width, height * len(rows)), AXChildren=list(cells)))
            for across, cells in enumerate(zip(*grid, strict=True))
        ]
        frame = (x, y, width * len(columns), height * len(rows))
        lists = {"AXRows": row_elements, "AXVisibleRows": row_elements, "AXColumns": columns}
        return self._finish(Element("AXTable", frame, *row_elements, *columns, **lists))


def _view_of(element):
    return next(each for each in element.lineage() if each.is_scroll_view)


def _scroll_to(element):
    view = _view_of(element)
    view.scroll(element.screen_frame.centre.y - view.screen_frame.centre.y)


def _clipped_frame(element):
    """What is wholly off screen lies along the nearest edge, one point thick (Chromium's ax_tree.cc)."""
    frame = element.screen_frame
    view = _view_of(element).screen_frame
    top = min(max(frame.y, view.y), view.y + view.height - 1)
    bottom = max(min(frame.y + frame.height, view.y + view.height), top + 1)
    return Box(frame.x, top, frame.width, bottom - top)


class _Overlay(Element):
    """Chromium's first hit test ignores `z-index` (BrowserAccessibilityManager::CachingAsyncHitTest)."""

    is_on_top = True

    def __init__(self, frame, *children, is_guessed_wrong):
        super().__init__("AXGroup", frame, *children)
        self._is_guessed_wrong = is_guessed_wrong
        self._last_point = None

    def as_hit_test_answer(self, point):
        is_guess = self._is_guessed_wrong and point != self._last_point
        self._last_point = point
        beneath = (each.hit(point) for each in reversed(self.parent.children) if each is not self)
        return next(filter(None, beneath), self) if is_guess else self


class _Column(Element):
    def __init__(self, frame, **attributes):
        super().__init__("AXColumn", frame, **attributes)

    def hit(self, point):
        return None


class SleepingApp(App):
    """A Chromium app, which builds its pages' trees only some time after it is woken.

    `wakes_on` is AXRole for Chrome, in which reading the app's role is enough. It is AXManualAccessibility
    for Electron, and AXEnhancedUserInterface for browsers that need more (trycua/cua, ax/bindings.rs).
    """

    def __init__(self, mac, name, bundle_id, wakes_on):
        super().__init__(mac, name, bundle_id)
        self._wakes_on = wakes_on
        self._awake_at = None
        self.is_named_as_focused = False
        if wakes_on == "AXManualAccessibility":  # AeroSpace's dumps show it writable only in Electron apps.
            self.attributes[wakes_on] = False
            self.setters[wakes_on] = lambda wanted: self.attributes.update(AXManualAccessibility=bool(wanted))

    def read(self, name):
        if name == "AXRole":
            self._notice(name)
        return super().read(name)

    def write(self, name, value):
        super().write(name, value)
        if value:
            self._notice(name)

    def _notice(self, name):
        if name == self._wakes_on and self._awake_at is None:
            self._awake_at = self.mac.clock.monotonic() + _BUILD_SECONDS

    def holder_of(self, content):
        """The group that holds a page. It has no children until the app is awake."""

        def children():
            is_awake = self._awake_at is not None and self.mac.clock.monotonic() >= self._awake_at
            return [content] if is_awake else []

        return Element("AXGroup", content.frame, content, AXChildren=children, AXTitle="", AXDescription="")
