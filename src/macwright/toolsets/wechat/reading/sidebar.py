"""Listing every chat in the sidebar, and scrolling one of them into view."""

from macwright.core.errors import ToolError, busy_error
from macwright.toolsets.wechat.parsing.chats import SidebarChat, parse_chat
from macwright.toolsets.wechat.parsing.pages import Row
from macwright.toolsets.wechat.reading.scroller import DOWN, UP, Scroller
from macwright.toolsets.wechat.session import WeChatSession

MAX_CHATS = 3000
_STEP_SHARE = 0.75
"""How much of the sidebar's height one step scrolls, so that its pages overlap."""
_ATTEMPTS = 4


class Sidebar:
    """The list of chats at the left of WeChat's main window."""

    def __init__(self, session: WeChatSession) -> None:
        self._session = session
        self.scroller = Scroller(session, session.main_window(), "sidebar")

    def chats(self) -> list[SidebarChat]:
        """All the chats, from the top down.

        A new message moves its chat to the top, where the walk has already been. So a walk counts only if the
        top is the same afterwards.
        """
        for _ in range(_ATTEMPTS):
            self.scroller.go_to_end(UP)
            top = self.scroller.page
            rows = self._walk_down()
            self.scroller.go_to_end(UP)
            if rows is not None and self.scroller.page == top:
                chats = [chat for chat in map(self.chat_of, rows) if chat]
                if rows and not chats:
                    raise self._session.unrecognised_error("the sidebar's rows", "chat_prefix")
                return chats
        cause = "WeChat's list of chats kept changing while it was read, or would not scroll."
        raise busy_error(cause, "Try again.", retryable=True)

    def chat_of(self, row: Row) -> SidebarChat | None:
        return parse_chat(row.identifier, row.text, self._session.labels, self._session.today)

    def reveal(self, name: str, preview: str | None) -> Row | None:
        """Scroll until the middle of that chat's row is in view, and return the row. None if it is gone."""
        scroller = self.scroller
        scroller.page = scroller.read()
        if found := self._find_in_view(name, preview):
            return found
        scroller.go_to_end(UP)
        while not (found := self._find_in_view(name, preview)):
            moved = scroller.step(DOWN, _STEP_SHARE * scroller.frame.height)
            if moved and not moved.points:
                return None
        return found

    def _find_in_view(self, name: str, preview: str | None) -> Row | None:
        for row in self.scroller.page.rows:
            chat = self.chat_of(row)
            is_match = chat and chat.name == name and preview in (None, chat.preview)
            if is_match and self.scroller.frame.contains(self.scroller.rect(row).centre):
                return row
        return None

    def _walk_down(self) -> list[Row] | None:
        """Scroll to the end and return every row. None if it lost its place, or stuck short of the end."""
        scroller = self.scroller
        rows = list(scroller.page.rows)
        page_start = 0
        while not scroller.page.has_room:
            if len(rows) > MAX_CHATS:
                cause = f"WeChat's sidebar has over {MAX_CHATS:,} chats."
                raise ToolError("too_large", cause, "Ask the user to hide some.")
            self._session.call.progress(len(rows), MAX_CHATS, "Listing chats")
            moved = scroller.step(DOWN, _STEP_SHARE * scroller.frame.height)
            if moved is None or moved.rows < 0:
                return None
            if not moved.points:
                return None if scroller.page.hides_bottom else rows
            page_start += moved.rows
            rows[page_start:] = scroller.page.rows
        return rows
