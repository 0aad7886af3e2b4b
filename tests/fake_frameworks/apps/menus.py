"""Menus: the menu bar, context menus, pop-up buttons and menu bar items."""

from tests.fake_frameworks.model.element import CANNOT_COMPLETE, AXError, Element
from tests.fake_frameworks.model.geometry import Box
from tests.fake_frameworks.model.keyboard import COMMAND, SHIFT
from tests.fake_frameworks.model.window import MENU_LEVEL, STATUS_LEVEL, Window

MENU_BAR_POINTS = 24
_ITEM_POINTS = 22
_MENU_WIDTH = 180
_CLOSED_FRAME = Box(0, 982, 0, 0)
"""Assumed: a closed menu and its items have no size, at the primary display's bottom left."""


class MenuItem(Element):
    """An item with an action or a submenu. A separator is a disabled item with an empty title."""

    def __init__(self, title, action=None, *, key=None, enabled=True):
        super().__init__("AXMenuItem", _CLOSED_FRAME, on_press=self._choose, AXTitle=title, AXEnabled=enabled)
        self.attributes.update(
            AXMenuItemCmdChar=key and key.upper(), AXMenuItemMarkChar=None, AXSelected=False
        )
        self.actions["AXPick"] = self._choose
        self.shortcut = key and (key.lower(), COMMAND | SHIFT if key.isupper() else COMMAND)
        self._action = action
        if isinstance(action, Menu):
            self.add(action)

    def _choose(self):
        if isinstance(self._action, Menu):
            return
        if menu := self.app.mac.open_menu:
            menu.dismiss()
        if self._action:
            self._action()


class Menu(Element):
    """It has no title. While it is open it has a window of its own, at the pop-up menu level."""

    def __init__(self, *items):
        super().__init__("AXMenu", _CLOSED_FRAME, *items, AXEnabled=True)
        self.attributes["AXVisibleChildren"] = lambda: self.children if self.own_window else []
        self.actions["AXCancel"] = self.dismiss
        self._stays_in_tree = False
        self.on_open = lambda: None
        """A menu's delegate may fill it, or enable its items, only now (NSMenuDelegate, menuNeedsUpdate:)."""

    def show(self, point, under=None):
        """Open it. A context menu is in the tree only while it is open (Hammerspoon #2382)."""
        self.on_open()
        self._stays_in_tree = under is None
        if under:
            under.add(self)
        self.frame = None
        for index, item in enumerate(self.children):
            item.frame = Box(0, 5 + _ITEM_POINTS * index, _MENU_WIDTH, _ITEM_POINTS)
        frame = (*point, _MENU_WIDTH, 10 + _ITEM_POINTS * len(self.children))
        window = Window(self.app, frame, self, level=MENU_LEVEL)
        window.can_be_key = False
        window.tells_its_id = False  # Assumed, as the harder case.
        window.mac.open_menu = self

    def dismiss(self):
        window = self.own_window
        if window is None:
            return
        window.mac.open_menu = None
        if self._stays_in_tree:
            window.root = None
        window.close()
        self.own_window = None
        for each in (self, *self.children):
            each.frame = _CLOSED_FRAME


class _MenuOpener(Element):
    """An element that opens a menu below itself."""

    def __init__(self, role, frame, menu, *, keeps_menu=True, **attributes):
        super().__init__(role, frame, AXEnabled=True, **attributes)
        self._menu = menu
        self._keeps_menu = keeps_menu
        self.on_click = self._open
        self.actions["AXPress"] = self._press
        if keeps_menu:
            self.add(menu)

    def _open(self):
        frame = self.screen_frame
        self._menu.show((frame.x, frame.y + frame.height), under=None if self._keeps_menu else self)

    def _press(self):
        self._open()
        # AXUIElement.h: an app that does modal processing in an action does not answer in time.
        raise AXError(CANNOT_COMPLETE)


class MenuBar(Element):
    """Each title keeps its menu as a child even while that is closed (lahfir/agent-desktop, surfaces.rs)."""

    def __init__(self, app, menus):
        super().__init__("AXMenuBar", (0, 0, app.mac.displays[0].frame.width, MENU_BAR_POINTS))
        for index, (title, menu) in enumerate(menus.items()):
            item = _MenuOpener(
                "AXMenuBarItem", (10 + 80 * index, 0, 80, MENU_BAR_POINTS), menu, AXTitle=title
            )
            item.attributes["AXSelected"] = lambda menu=menu: menu.own_window is not None
            self.add(item)
        app.add(self)
        app.attributes["AXMenuBar"] = self

    def take_shortcut(self, character, flags):
        for item in self.descendants():
            if isinstance(item, MenuItem) and item.shortcut == (character, flags):
                item.perform("AXPress")
                return


def standard_menu_bar(app, **menus):
    """The app's own menu, these menus, and an Edit menu.

    Without the Edit menu, Command-A and Command-V do nothing (ncruces/zenity #122).
    """

    def send(command):
        return lambda: app.get("AXFocusedUIElement").command(command)

    edit = Menu(
        MenuItem("Copy", send("copy"), key="c"),
        MenuItem("Paste", send("paste"), key="v"),
        MenuItem("", enabled=False),
        MenuItem("Select All", send("select all"), key="a"),
    )
    own = Menu(MenuItem(f"Quit {app.name}", app.quit, key="q"))
    return MenuBar(app, {"Apple": Menu(MenuItem("About This Mac")), app.name: own, **menus, "Edit": edit})


def pop_up_button(frame, choices, **attributes):
    """Its value is the chosen title, and its menu is its child only while it is open."""

    def chooser(choice):
        return lambda: opener.attributes.update(AXValue=choice)

    menu = Menu(*(MenuItem(choice, chooser(choice)) for choice in choices))
    opener = _MenuOpener("AXPopUpButton", frame, menu, keeps_menu=False, AXValue=choices[0], **attributes)
    return opener


def add_status_item(app, description, menu):
    """An item at the right of the menu bar, under the app's AXExtrasMenuBar.

    From macOS 26 the window list gives its window to Control Center (feedback-assistant/reports #679).
    """
    mac = app.mac
    others = sum(window.level == STATUS_LEVEL for window in mac.windows)
    frame = Box(mac.displays[0].frame.width - 300 - 40 * others, 0, 38, MENU_BAR_POINTS)
    item = _MenuOpener(
        "AXMenuBarItem", None, menu, AXSubrole="AXMenuExtra", AXTitle="", AXDescription=description
    )
    extras = Element("AXMenuBar", frame, item)
    app.add(extras)
    app.attributes["AXExtrasMenuBar"] = extras
    owner = app
    if mac.version >= (26,):
        owner = next(each for each in mac.apps if each.bundle_id == "com.apple.controlcenter")
    window = Window(owner, frame, item, level=STATUS_LEVEL, title="Item-0")
    window.can_be_key = False
    window.tells_its_id = False  # Assumed, as the harder case.
    return item
