"""The selftest's scratch window on a Mac. Run it with a title and a label; OK prints the field's text.

A dialog of osascript's would not do: Command-A and Command-V work only in an app that has an Edit menu.
"""

import sys
from typing import Any

import AppKit

_EDIT_ITEMS = (
    ("Cut", "cut:", "x"),
    ("Copy", "copy:", "c"),
    ("Paste", "paste:", "v"),
    ("Select All", "selectAll:", "a"),
)
# Each is ((left, bottom), (width, height)), in points.
_WINDOW_FRAME = ((0, 0), (420, 160))
_LABEL_FRAME = ((20, 110), (380, 30))
_FIELD_FRAME = ((20, 70), (380, 24))
_BUTTON_FRAME = ((310, 16), (90, 32))
_LABEL_POINTS = 20


def ask(title: str, label: str) -> str:
    """Show the window until OK is clicked, and return what its field then holds."""
    app = AppKit.NSApplication.sharedApplication()
    # Without this, a process that is not in an app bundle gets no menu bar and no keys.
    app.setActivationPolicy_(AppKit.NSApplicationActivationPolicyRegular)
    app.setMainMenu_(_menu_bar(title))

    caption = AppKit.NSTextField.labelWithString_(label)
    caption.setFont_(AppKit.NSFont.systemFontOfSize_(_LABEL_POINTS))
    field = AppKit.NSTextField.textFieldWithString_("")
    button = AppKit.NSButton.buttonWithTitle_target_action_("OK", app, "stop:")
    window = AppKit.NSWindow.alloc().initWithContentRect_styleMask_backing_defer_(
        _WINDOW_FRAME, AppKit.NSWindowStyleMaskTitled, AppKit.NSBackingStoreBuffered, False
    )
    window.setTitle_(title)
    for view, frame in ((caption, _LABEL_FRAME), (field, _FIELD_FRAME), (button, _BUTTON_FRAME)):
        view.setFrame_(frame)
        window.contentView().addSubview_(view)
    window.center()
    window.makeKeyAndOrderFront_(None)
    window.makeFirstResponder_(field)
    # The app is not activated: bringing it forward is part of what the checks try.
    window.orderFrontRegardless()
    app.run()
    return str(field.stringValue())


def _menu_bar(title: str) -> Any:
    bar = AppKit.NSMenu.alloc().initWithTitle_("")
    # The first menu is always shown as the app's own.
    for menu_title, items in ((title, [("Quit", "terminate:", "q")]), ("Edit", _EDIT_ITEMS)):
        menu = AppKit.NSMenu.alloc().initWithTitle_(menu_title)
        for item in items:
            menu.addItemWithTitle_action_keyEquivalent_(*item)
        bar.addItemWithTitle_action_keyEquivalent_(menu_title, None, "").setSubmenu_(menu)
    return bar


if __name__ == "__main__":
    sys.stdout.buffer.write(f"{ask(*sys.argv[1:])}\n".encode())
