"""Sheets, popovers and the Save panel. Each is a window to the window server, but not in AXWindows."""

from tests.fake_frameworks.apps.controls import TextField, button, label
from tests.fake_frameworks.model.app import App
from tests.fake_frameworks.model.element import Element
from tests.fake_frameworks.model.window import Window


def open_sheet(parent, size, *children, title="", owner=None, **attributes):
    """A sheet is a child of its window's element, and has its own window id (trycua/cua #3351)."""
    width, height = size
    frame = (parent.frame.centre.x - width / 2, parent.frame.y + 28, width, height)
    root = Element("AXSheet", None, *children, **attributes)
    parent.root.add(root)
    return Window(owner or parent.app, frame, root, level=parent.level, title=title, parent=parent)


def open_popover(anchor, size, *children, under):
    """A popover that points at `anchor`, and hangs `under` some element of the tree.

    Published UI scripts find popovers under their window, a toolbar, a deeply nested button and the extras
    menu bar. In Music one is under the app, beside its window (y3owk1n/neru PR 769).
    """
    width, height = size
    at = anchor.screen_frame
    root = Element("AXPopover", None, *children)
    under.add(root)
    frame = (at.centre.x - width / 2, at.y + at.height, width, height)
    return Window(anchor.app, frame, root, level=anchor.window.level, parent=anchor.window)


def open_save_panel(parent, on_save, *, in_service):
    """The Save panel, as a sheet.

    Its window belongs to the app (trycua/cua #3351), or to a service (trycua/cua #2237). Either way its
    elements are in the app's tree, and AXUIElementGetPid gives the app's process.
    """
    owner = None
    if in_service:
        bundle_id = "com.apple.appkit.xpc.openAndSavePanelService"
        owner = App(parent.mac, "Open and Save Panel Service", bundle_id, policy="prohibited")

    def save():
        panel.close()
        on_save(name.stored)

    caption = label("Save As:", (10, 20, 60, 22))
    name = TextField((75, 20, 200, 22), "Untitled", is_bound=True, on_return=save, AXTitleUIElement=caption)
    buttons = (
        button("Cancel", (120, 80, 80, 24), lambda: panel.close()),
        button("Save", (205, 80, 80, 24), save),
    )
    panel = open_sheet(
        parent, (300, 120), caption, name, *buttons, title="Save", owner=owner, AXDescription="save"
    )
    panel.tells_its_id = not in_service  # Assumed, as the harder case.
    name.write("AXFocused", True)
    return panel
