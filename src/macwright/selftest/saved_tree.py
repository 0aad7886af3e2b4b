"""`selftest --save-tree`: one window's raw accessibility tree, as a document for a bug report."""

import platform
import sys
from typing import TYPE_CHECKING

from macwright.core.context import CallContext
from macwright.core.errors import ToolError
from macwright.core.version import __version__
from macwright.environment import Environment
from macwright.selftest.redaction import Redactor
from macwright.toolsets.wechat.parsing.labels import load_labels

if TYPE_CHECKING:
    from macwright.gui.driver.mac.raw_tree import RawWindow


def read_tree(environment: Environment, app: str, title: str | None, *, keep_text: bool) -> "RawWindow":
    """Read the window that the desktop tools would choose for this app and title."""
    if sys.platform == "darwin":
        raw = _read_window(environment, app, title)
        document = raw.document if keep_text else _redactor(environment).document(raw.document)
        return raw._replace(document={"macwright": __version__, "macos": platform.mac_ver()[0], **document})
    raise ToolError("unsupported", "Only a Mac's trees can be saved.", "Run this on the Mac.")


def _read_window(environment: Environment, app: str, title: str | None) -> "RawWindow":
    from macwright.gui.driver.mac.raw_tree import read_window

    desktop = environment.open_desktop()
    if refusal := desktop.platform.accessibility_refusal():
        raise refusal
    window = desktop.choose(app, title)
    CallContext().sleep(desktop.platform.wake(window.pid))
    try:
        root = desktop.platform.window_root(window)
        return read_window(window, root.token if root else None)
    except TimeoutError:
        remedy = "Wait for it to recover, or give it longer with the setting `desktop_query_ms`."
        raise ToolError("timeout", f"{window.app} does not answer.", remedy) from None


def _redactor(environment: Environment) -> Redactor:
    """One that keeps the identifiers by which WeChat's tools find their way."""
    labels = load_labels(environment.folders.config / "wechat.toml")
    identifiers = {text for key, texts in labels.items() if key.startswith("identifiers.") for text in texts}
    return Redactor(identifiers, labels["identifiers.chat_prefix"])
