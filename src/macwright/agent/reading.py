"""The action `read`: a window's whole content, one part at a time."""

from collections.abc import Mapping

from macwright.agent.tool_caller import ToolCaller
from macwright.core.errors import ToolError
from macwright.toolsets.desktop.tools import desktop_read

MORE = "more"
"""The `text` that asks for the next part."""


class Reader:
    """Reads through `desktop_read`, and keeps its cursor so that the model need not copy one."""

    def __init__(self, tools: ToolCaller, max_chars: int) -> None:
        self._tools = tools
        self._max_chars = max_chars
        self._next_part: Mapping[str, object] | None = None

    def read(self, where: Mapping[str, object], text: str) -> Mapping[str, object]:
        """Read the window or element that `where` names. `text` is blank, a range of cells, or `MORE`."""
        arguments = self._arguments(where, text.strip())
        content = self._tools.data(desktop_read, **arguments, max_chars=self._max_chars)
        cursor = content.get("next_cursor")
        self._next_part = {**arguments, "cursor": cursor} if cursor else None
        return {name: value for name, value in content.items() if name not in ("next_cursor", "window")}

    def _arguments(self, where: Mapping[str, object], text: str) -> Mapping[str, object]:
        if text.casefold() != MORE:
            return {**where, "range": text or None}
        if self._next_part is None:
            raise ToolError("not_found", "There is no more to read.", "Leave `text` empty to read afresh.")
        return self._next_part
