"""Loading a window from its raw tree. README.md describes the JSON form."""

from tests.fake_frameworks.model.app import App, make_manageable
from tests.fake_frameworks.model.element import AXError, Element
from tests.fake_frameworks.model.geometry import Box, Point, Range, Size
from tests.fake_frameworks.model.window import Window

FORMAT = 1
_GEOMETRY = {"point": Point, "size": Size, "rect": Box, "range": Range}
_TRACKED_BY_THE_WINDOW = ("AXMain", "AXMinimized")


def load_window(mac, document):
    """Open the window, in the running app with its bundle id or else in a new one, and return it."""
    if document.get("format") != FORMAT:
        raise ValueError(f"A raw tree's format must be {FORMAT}, and is {document.get('format')!r}.")
    described = document["app"]
    app = next((each for each in mac.apps if each.bundle_id == described["bundle_id"]), None)
    app = app or App(
        mac, described["name"], described["bundle_id"], policy=described.get("policy", "regular")
    )
    listed = document["window"]
    frame = Box(*listed["frame"])
    root = None
    if document["tree"]:
        root = _Loader(frame).load(document["tree"])
        app.add(root)
    window = Window(app, frame, root, level=listed.get("level", 0), title=listed.get("title", ""))
    window.can_be_key = False
    if root:
        recorded = dict(root.attributes)
        window.can_be_key = recorded.get("AXMain") is not False
        make_manageable(window)
        root.attributes.update({name: recorded[name] for name in recorded.keys() - _TRACKED_BY_THE_WINDOW})
    return window


class _Loader:
    def __init__(self, window_frame):
        self._window_frame = window_frame
        self._root = None

    def load(self, node):
        attributes = {name: self._decode(value) for name, value in node["attributes"].items()}
        frame = self._take_frame(attributes)
        element = Element(attributes.pop("AXRole"), frame, **attributes)
        self._root = self._root or element
        element.actions = {name: lambda: None for name in node.get("actions", ())}
        for name in node.get("settable", ()):
            element.setters[name] = lambda value, name=name: element.attributes.update({name: value})
        return element.add(*map(self.load, node.get("children", ())))

    def _take_frame(self, attributes):
        """The frame relative to the window, so that it follows the window's moves."""
        position = attributes.get("AXPosition")
        size = attributes.get("AXSize")
        if not (isinstance(position, Point) and isinstance(size, Size)):
            return None
        for name in ("AXPosition", "AXSize", "AXFrame"):
            attributes.pop(name, None)
        frame = Box(*position, *size)
        if self._root is None and frame == self._window_frame:
            return None
        return frame.moved(-self._window_frame.x, -self._window_frame.y)

    def _decode(self, value):
        match value:
            case list():
                items = list(map(self._decode, value))
                return lambda: [item() if callable(item) else item for item in items]
            case {"element": path}:
                return lambda: self._element_at(path)
            case {"error": code}:
                return AXError(code)
            case dict():
                ((kind, numbers),) = value.items()
                return _GEOMETRY[kind](*numbers)
        return value

    def _element_at(self, path):
        element = self._root
        for index in path:
            element = element.children[index]
        return element
