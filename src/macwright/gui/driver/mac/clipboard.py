"""The Mac's clipboard."""

from collections.abc import Callable
from functools import partial
from typing import Any

import AppKit

from macwright.gui.driver.mac.pool import pooled

_CONCEALED_TYPE = "org.nspasteboard.ConcealedType"


class MacClipboard:
    """The clipboard methods of `Platform`."""

    @pooled
    def clipboard_version(self) -> int:
        # Unlike reading the content, this never makes macOS ask the user.
        return int(AppKit.NSPasteboard.generalPasteboard().changeCount())

    @pooled
    def clipboard_is_secret(self) -> bool:
        return _CONCEALED_TYPE in (AppKit.NSPasteboard.generalPasteboard().types() or ())

    @pooled
    def clipboard_text(self) -> str:
        pasteboard = AppKit.NSPasteboard.generalPasteboard()
        return str(pasteboard.stringForType_(AppKit.NSPasteboardTypeString) or "")

    def set_clipboard_text(self, text: str, *, borrowed: bool = False) -> None:
        marks = {_CONCEALED_TYPE: b""} if borrowed else {}
        _write([{AppKit.NSPasteboardTypeString: text.encode(), **marks}])

    @pooled
    def save_clipboard(self) -> Callable[[], None]:
        items = AppKit.NSPasteboard.generalPasteboard().pasteboardItems() or ()
        return partial(_write, [_content_by_type(item) for item in items])


def _content_by_type(item: Any) -> dict[str, bytes]:
    return {str(kind): bytes(item.dataForType_(kind) or b"") for kind in item.types()}


@pooled
def _write(items: list[dict[str, bytes]]) -> None:
    written = [AppKit.NSPasteboardItem.alloc().init() for _ in items]
    for item, content_by_type in zip(written, items, strict=True):
        for kind, content in content_by_type.items():
            item.setData_forType_(content, kind)
    pasteboard = AppKit.NSPasteboard.generalPasteboard()
    if any(_CONCEALED_TYPE in content_by_type for content_by_type in items):
        # Or Universal Clipboard would offer it to the user's other devices.
        pasteboard.prepareForNewContentsWithOptions_(AppKit.NSPasteboardContentsCurrentHostOnly)
    else:
        pasteboard.clearContents()
    pasteboard.writeObjects_(written)
