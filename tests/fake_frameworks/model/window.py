"""A window, as the window server knows it."""

from tests.fake_frameworks.model.geometry import Box

# CGWindowLevel.h
NORMAL_LEVEL = 0
FLOATING_LEVEL = 3
MODAL_PANEL_LEVEL = 8
DOCK_LEVEL = 20
MENU_BAR_LEVEL = 24
STATUS_LEVEL = 25
MENU_LEVEL = 101
DESKTOP_ICON_LEVEL = -2147483603


class Window:
    """One entry of the window list. `root` is its element, if it has one.

    `owner` is the process that the list names, which is not always the app whose tree holds `root`.
    """

    def __init__(self, owner, frame, root=None, *, level=NORMAL_LEVEL, title="", parent=None):
        self.mac = owner.mac
        self.id = next(self.mac.window_ids)
        self.owner = owner
        self.frame = Box(*frame)
        self.root = root
        self.level = level
        self.title = title
        self.parent = parent
        """The window that a sheet or a popover is attached to."""
        self.alpha = 1.0
        self.colour = (236, 236, 236)
        """None if it draws no background."""
        self.is_click_through = False
        """The list has no key for this, but the accessibility hit test obeys it (vorssaint-utils #1459)."""
        self.is_minimised = False
        self.is_ordered_out = False
        """Apps keep windows that they have closed, or have yet to show. Only the full list has them."""
        self.can_be_key = True
        self.tells_its_id = True
        """Whether _AXUIElementGetWindow answers for its elements."""
        self.focused = None
        if root:
            root.own_window = self
        self.mac.order_front(self)

    @property
    def app(self):
        return (self.root and self.root.app) or self.owner

    @property
    def is_on_screen(self):
        if self.parent and not self.parent.is_on_screen:
            return False
        return not (self.is_minimised or self.is_ordered_out or self.app.is_hidden)

    @property
    def attached(self):
        """Its sheets and popovers, from back to front."""
        return [window for window in reversed(self.mac.windows) if window.parent is self]

    @property
    def innermost(self):
        """The window that gets the keys which are meant for this one."""
        takers = [window for window in self.attached if window.can_be_key]
        return takers[-1].innermost if takers else self

    @property
    def has_sheet(self):
        return any(window.root.role == "AXSheet" for window in self.attached)

    def hit(self, point):
        if self.is_click_through or not self.alpha or not self.frame.contains(point):
            return None
        return self.root and self.root.hit(point)

    def move_to(self, point):
        across = point.x - self.frame.x
        down = point.y - self.frame.y
        self.frame = self.frame.moved(across, down)
        for window in self.attached:
            window.move_to(window.frame.moved(across, down))

    def close(self):
        for window in self.attached:
            window.close()
        self.mac.windows = [window for window in self.mac.windows if window is not self]
        if self.root:
            self.root.remove()
