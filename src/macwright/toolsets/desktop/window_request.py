"""A call of desktop_window: which arguments each action needs, and what carries it out."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal, Self

from macwright.core.context import CallContext
from macwright.core.errors import ToolError
from macwright.core.file_use import FileUse
from macwright.gui.actions import opening, windows
from macwright.gui.actions.follow_up import FollowUp
from macwright.gui.desktop import Desktop
from macwright.gui.results import WindowActionResult
from macwright.toolsets.desktop import documents

WindowAction = Literal["open", "launch", "focus", "move", "resize", "close", "quit"]

_MAX_COORDINATE = 30_000


@dataclass(frozen=True)
class WindowRequest:
    """Arguments that fit together. `open` and `launch` mean the same, since callers mix them up."""

    action: WindowAction
    app: str | None
    window: str | None
    to: list[int]
    document: Path | str | None

    @classmethod
    def parse(
        cls,
        action: WindowAction,
        app: str | None,
        window: str | None,
        to: list[float] | None,
        file: str | None,
        url: str | None,
    ) -> Self:
        document = documents.document_of(file, url)
        if action == "launch" and not (app or document):
            raise ToolError("invalid_argument", "`launch` needs `app`.", "Give the app's name as `app`.")
        if action == "open" and not (app or document):
            raise ToolError("invalid_argument", "`open` needs `file` or `url`.", "Give one of them.")
        if document and action not in ("open", "launch"):
            raise ToolError("invalid_argument", "`file` and `url` are only for `open`.", "Leave them out.")
        return cls(action, app, window, _checked_pair(action, to), document)

    def file_uses(self) -> list[FileUse]:
        if self.action not in ("open", "launch"):
            return []
        return list(documents.uses_of_opening(self.document, self.app))

    def perform(self, desktop: Desktop, call: CallContext) -> WindowActionResult:
        action = self.action
        if not (self.app or self.window or self.document):  # Checked only now: steps fill in `window`.
            cause = f"`{action}` needs `app` or `window`."
            raise ToolError("invalid_argument", cause, "Give one of them. desktop_list_apps lists both.")
        follow_up = FollowUp(desktop, call)
        if action in ("open", "launch"):
            return follow_up.after_opening(self._open(desktop, call))
        chosen = desktop.choose(self.app, self.window)
        if action == "focus":
            return follow_up.with_taken(windows.focus(desktop, chosen, call))
        if action == "move" or action == "resize":
            return windows.place(desktop, chosen, action, self.to, call)
        return follow_up.after_closing(
            chosen, windows.close(desktop, chosen, call, whole_app=action == "quit")
        )

    def _open(self, desktop: Desktop, call: CallContext) -> WindowActionResult:
        if self.document is None:
            return opening.launch(desktop, self.app or "", call)
        if isinstance(self.document, Path):
            documents.require_existing(self.document)
        return opening.open_document(desktop, str(self.document), self.app, call)


def _checked_pair(action: WindowAction, to: list[float] | None) -> list[int]:
    if action not in ("move", "resize"):
        if to:
            raise ToolError("invalid_argument", "`to` is only for `move` and `resize`.", "Leave it out.")
        return []
    if not to or max(map(abs, to)) > _MAX_COORDINATE:
        pair = "[x, y]" if action == "move" else "[width, height]"
        remedy = f"Give two numbers in screen points, each within {_MAX_COORDINATE:,} of zero."
        raise ToolError("invalid_argument", f"`{action}` needs `to` as {pair}.", remedy)
    return [round(number) for number in to]
