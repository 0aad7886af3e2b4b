"""The windows that every Mac has, and those that lie over other apps'."""

from tests.fake_frameworks.apps.controls import label
from tests.fake_frameworks.apps.menus import MENU_BAR_POINTS, Menu, MenuItem, add_status_item
from tests.fake_frameworks.model.app import App
from tests.fake_frameworks.model.element import Element
from tests.fake_frameworks.model.window import DESKTOP_ICON_LEVEL, DOCK_LEVEL, MENU_BAR_LEVEL, Window

_DOCK_ITEMS = {"Calculator": "com.apple.calculator", "TextEdit": "com.apple.TextEdit"}
_DOCK_ITEM_POINTS = 60
_BANNER_LEVEL = 23


class _MenuBarWindow(Window):
    """It belongs to the window server (lwouis/alt-tab-macos #29), and shows the front app's menus."""

    def hit(self, point):
        menu_bar = self.mac.front_app and self.mac.front_app.get("AXMenuBar")
        return menu_bar and menu_bar.hit(point)


def log_in(mac):
    """Add the desktop, the menu bar with a clock, and the Dock."""
    screen = mac.displays[0].frame
    finder = App(mac, "Finder", "com.apple.finder")
    Window(finder, screen, level=DESKTOP_ICON_LEVEL)
    Window(finder, (0, 482, 500, 500)).is_ordered_out = True
    mac.activate(finder)

    server = App(mac, "Window Server", policy=None)
    _MenuBarWindow(server, (0, 0, screen.width, MENU_BAR_POINTS), level=MENU_BAR_LEVEL, title="Menubar")
    control_center = App(mac, "Control Center", "com.apple.controlcenter", policy="accessory")
    add_status_item(control_center, "Clock", Menu(MenuItem("Open Date & Time Settings…")))
    _start_dock(mac, screen)


def _start_dock(mac, screen):
    """Its window covers the display, with an alpha of 1, but takes clicks only on its list of items.

    Sources: vorssaint/vorssaint-utils #1459, anthropics/claude-code #50719.
    """
    dock = App(mac, "Dock", "com.apple.dock", policy="accessory")
    items = Element("AXList", (600, screen.height - 70, _DOCK_ITEM_POINTS * len(_DOCK_ITEMS), 66))
    for index, (title, bundle_id) in enumerate(_DOCK_ITEMS.items()):
        frame = (600 + _DOCK_ITEM_POINTS * index, items.frame.y, _DOCK_ITEM_POINTS, 66)
        items.add(
            Element(
                "AXDockItem",
                frame,
                on_press=lambda bundle_id=bundle_id: open_app(mac, bundle_id),
                AXSubrole="AXApplicationDockItem",
                AXTitle=title,
                AXSelected=False,
            )
        )
    dock.add(items)
    window = Window(dock, screen, items, level=DOCK_LEVEL, title="Dock")
    window.colour = None
    window.can_be_key = False
    window.tells_its_id = False  # Assumed, as the harder case.


def open_app(mac, wanted, *documents):
    """Launch an app, or bring it forward, given its bundle id or its file's name. None if there is none."""
    wanted = wanted.casefold().removesuffix(".app")
    bundled = [app for app in mac.apps if app.bundle_id]
    app = next(
        (
            app
            for app in bundled
            if wanted == app.bundle_id.casefold() or app.path.casefold().endswith(f"/{wanted}.app")
        ),
        None,
    )
    if app is None:
        launchers = (launch for names, launch in mac.installed.items() if wanted in map(str.casefold, names))
        launch = next(launchers, None)
        if launch is None:
            return None
        app = launch(mac)
    for document in documents:
        app.open_document(document)
    app.reopen()
    return app


def open_in_usual_app(mac, document):
    if document.startswith("http"):
        return open_app(mac, "Safari", document)
    return open_app(mac, "TextEdit", document) if document.endswith(".txt") else None


def indexed_apps(mac):
    """The path and the localised name of each app that Spotlight knows, the helpers inside apps too."""
    for _, name in mac.installed:
        yield f"/Applications/{name}.app", mac.localised_names.get(name, name)
        yield f"/Applications/{name}.app/Contents/Frameworks/{name} Helper.app", f"{name} Helper"


def add_overlay(mac, level):
    """A window as large as the display that draws nothing and takes no clicks, although its alpha is 1.

    LanguageTool has one at level 3 (paulsp94/omacosy PR 23), cua at level 0 (trycua/cua #3681), and the
    Screenshot app at level 24 (vorssaint/vorssaint-utils #1459).
    """
    app = App(mac, "LanguageTool", "org.languagetool.desktop", policy="accessory")
    window = app.open_window("", mac.displays[0].frame, subrole="AXUnknown", level=level)
    window.colour = None
    window.is_click_through = True
    window.can_be_key = False
    return window


def show_banner(mac, text, frame):
    """A notification, which lies above the Dock's level and takes clicks."""
    app = App(mac, "Notification Center", "com.apple.notificationcenterui", policy="accessory")
    content = label(text, (10, 10, frame[2] - 20, 20))
    window = app.open_window(
        "Notification Center", frame, content, subrole="AXSystemDialog", level=_BANNER_LEVEL
    )
    window.colour = (200, 0, 0)
    window.can_be_key = False
    return window
