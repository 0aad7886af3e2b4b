"""Small imitations of Calculator, TextEdit and a browser, with what the conformance suite uses of each."""

import json
from functools import partial
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlsplit

from tests.fake_frameworks.apps.controls import TextField, button, label
from tests.fake_frameworks.apps.file_panels import FilePanel
from tests.fake_frameworks.apps.menus import Menu, MenuItem, standard_menu_bar
from tests.fake_frameworks.apps.web import Page
from tests.fake_frameworks.model.app import App
from tests.fake_frameworks.model.element import Element

_KEYS = {**{digit: digit for digit in "789456123"}, "0": "0", "*": "Multiply", "=": "Equals"}
_LEFT_TO_RIGHT_MARK = "\u200e"


def install(mac):
    mac.installed["com.apple.calculator", "Calculator"] = Calculator
    mac.installed["com.apple.TextEdit", "TextEdit"] = TextEdit
    mac.installed["com.apple.Safari", "Safari"] = lambda mac: Browser(
        mac, "Safari", "com.apple.Safari", "WebKit"
    )
    mac.installed["com.google.Chrome", "Google Chrome"] = lambda mac: Browser(
        mac, "Google Chrome", "com.google.Chrome", "Chromium"
    )


class Calculator(App):
    """It only multiplies. The window's size, and the group that has the focus, are as AeroSpace recorded.

    Programs that drive it report two designs. The older has symbols as its buttons' titles. The newer,
    taken to come with macOS 15, has words as their descriptions, and a mark before the number on display.
    """

    def __init__(self, mac, name="Calculator"):
        super().__init__(mac, name, "com.apple.calculator", file_name="Calculator")
        standard_menu_bar(self)
        self.entry = "0"
        self._factor = 1
        self._starts_anew = True
        is_newer = mac.version >= (15,)
        mark = _LEFT_TO_RIGHT_MARK if is_newer else ""
        view = Element("AXGroup", (0, 28, 198, 322), label(lambda: mark + self.entry, (10, 40, 178, 40)))
        view.attributes["AXSubrole"] = "AXHostingView"
        view.insert = lambda text: self._press(text[:1]) or True  # It takes one character of an event.
        for index, (key, description) in enumerate(_KEYS.items()):
            frame = (6 + 63 * (index % 3), 100 + 60 * (index // 3), 60, 56)
            title = None if is_newer else key.replace("*", "×")
            view.add(button(title, frame, lambda key=key: self._press(key), AXDescription=description))
        self.open_window(name, (749, 400, 198, 350), view).focused = view

    def _press(self, key):
        if key.isdigit():
            self.entry = key if self._starts_anew else self.entry + key
        elif key == "*":
            self._factor = int(self.entry)
        elif key == "=":
            self.entry = str(self._factor * int(self.entry))
        self._starts_anew = not key.isdigit()


class TextEdit(App):
    def __init__(self, mac):
        super().__init__(mac, "TextEdit", "com.apple.TextEdit")
        self._path = None
        self.document = None
        # Items that act on a document are disabled in the background (MongLong0214/logic-pro-mcp #606).
        save = MenuItem("Save", self._save, key="s", enabled=lambda: mac.front_app is self)
        choose = MenuItem("Open…", lambda: FilePanel(self.main_window, self.open_document), key="o")
        standard_menu_bar(self, File=Menu(choose, save))

    def open_document(self, path):
        self._path = Path(path)
        text = self._path.read_text(encoding="utf-8")
        self.document = TextField((0, 28, 400, 272), text, role="AXTextArea", AXIdentifier="First Text View")
        context_menu = Menu(MenuItem("Paste", lambda: self.document.command("paste")))
        self.document.on_right_click = lambda: context_menu.show(
            self.mac.devices.pointer, under=self.document
        )
        scroll_area = Element("AXScrollArea", self.document.frame, self.document)
        self.open_window(self._path.name, (200, 120, 400, 300), scroll_area).focused = self.document

    def _save(self):
        self._path.write_text(self.document.stored, encoding="utf-8")


class Browser(App):
    """It shows the pages of tests/conformance, and posts to the address's server."""

    def __init__(self, mac, name, bundle_id, engine):
        super().__init__(mac, name, bundle_id)
        self._engine = engine
        standard_menu_bar(self)

    def open_document(self, url):
        pages = {"long.html": self._show_long_page, "covered.html": self._show_covered_page}
        show = pages.get(url.rpartition("/")[2], self._show_order)
        show(Page(self._engine), url)

    def _show_long_page(self, page, url):
        date = page.field((20, 90, 200, 22), "Monday", AXDescription="Date")
        date.click = lambda *_: _post(url, "Date") or True
        texts = [("Name", "Count"), *((f"Item {number}", str(number * 3)) for number in range(200))]
        content = page.area(
            "Order",
            (0, 28, 420, 392),
            page.heading("Your order", (20, 40, 300, 32)),
            page.group((20, 90, 300, 22), date),
            page.table((20, 125), [[partial(page.text, text) for text in row] for row in texts]),
            page.button("Bottom", (20, 4960, 80, 24), lambda: _post(url, "Bottom")),
        )
        self.open_window("Order", (100, 60, 420, 420), content)

    def _show_covered_page(self, page, url):
        frame = (0, 28, 420, 392)
        wall = page.overlay(frame, page.button("Accept", (200, 300, 80, 24), lambda: wall.remove()))
        caption = page.text("Country", (20, 90, 60, 22))
        country = page.select(caption, (90, 90, 120, 22), ["None", "Albania", "Canada"])
        buy = page.button("Buy now", (90, 120, 80, 24), lambda: _post(url, country.get("AXValue")))
        heading = page.heading("Your order", (20, 40, 300, 32))
        self.open_window(
            "Order", (100, 60, 420, 420), page.area("Order", frame, wall, heading, caption, country, buy)
        )

    def _show_order(self, page, url):
        def send():
            values = {"name": name.stored, "note": note.stored, "wrap": bool(wrap.get("AXValue"))}
            _post(url, values)
            status.add(page.text("Thank you", (20, 380, 100, 18)))

        name_label = page.text("Your name", (20, 90, 80, 22))
        name = page.field((110, 90, 200, 22), label=name_label)
        secret_label = page.text("Passphrase", (20, 125, 80, 22))
        secret = page.field(
            (110, 125, 200, 22), "hunter2hunter2", label=secret_label, AXSubrole="AXSecureTextField"
        )
        note = page.field((20, 160, 290, 22), placeholder="Any wishes")
        wrap = page.check_box("Gift wrap", (20, 195, 100, 20))
        help_link = page.link("Delivery times", (20, 345, 120, 20))
        status = page.group((20, 380, 300, 18))
        heading = page.heading("Your order", (20, 40, 300, 32))
        offer = page.text("Free delivery", (130, 380, 100, 18))
        heading.on_hover = lambda: offer.parent or status.add(offer)
        rows = [
            [lambda frame: page.text("Tea", frame), lambda frame: page.link("Remove tea", frame)],
            [lambda frame: page.text("Cups", frame), lambda frame: page.link("Remove cups", frame)],
        ]
        content = page.area(
            "Order",
            (0, 28, 420, 392),
            heading,
            *(name_label, name, secret_label, secret, note, wrap),
            page.table((20, 225), rows),
            page.icon_button("Send", (20, 285, 32, 24), send),
            page.group((20, 320, 300, 20), page.text("More", (20, 320, 40, 20)), help_link),
            status,
        )
        self.open_window("Order", (100, 60, 420, 420), content)


def _post(url, values):
    connection = HTTPConnection(urlsplit(url).netloc)
    try:
        connection.request("POST", "/log", json.dumps(values))
        connection.getresponse().read()
    finally:
        connection.close()
