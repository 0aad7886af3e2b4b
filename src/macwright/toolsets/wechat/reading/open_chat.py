"""Opening a chat from the sidebar, and knowing afterwards that it is still the open one.

A look-alike is another chat that would have the same header: one with the same name, or a contact `Bob(2)`
beside a group Bob of two. Only its messages or its draft tell a chat from a look-alike.
"""

from dataclasses import dataclass, replace
from typing import NotRequired

from rapidfuzz import process
from typing_extensions import TypedDict

from macwright.core.errors import ToolError, busy_error
from macwright.gui.driver.accessibility import Node
from macwright.toolsets.wechat.parsing.chats import (
    SidebarChat,
    is_preview_of,
    without_direction_marks,
    without_member_count,
)
from macwright.toolsets.wechat.parsing.messages import parse_entry
from macwright.toolsets.wechat.parsing.pages import Page, align
from macwright.toolsets.wechat.reading.scroller import CERTAIN_CHANGE_SECONDS, DOWN, Scroller
from macwright.toolsets.wechat.reading.sidebar import Sidebar
from macwright.toolsets.wechat.session import WeChatSession
from macwright.toolsets.wechat.window_tree import Header, WindowTree

_ATTEMPTS = 4
_OPEN_SECONDS = 2
_NAMES_SUGGESTED = 15


@dataclass(frozen=True)
class ChatQuery:
    """Which chat the caller means."""

    name: str
    preview: str | None = None
    """Picks one of several chats with that name."""
    accept_first: bool = False
    """If several chats still match, take the first instead of refusing."""
    just_written: str = ""
    """Text of ours that may by now have taken the place of `preview`."""

    def matches_preview(self, chat: SidebarChat) -> bool:
        if self.preview is None or self.preview.strip() in chat.possible_previews:
            return True
        return is_preview_of(chat.draft or chat.preview, self.just_written)


@dataclass(frozen=True)
class OpenChat:
    """A chat that was opened, with what is needed to tell whether it is still the open one."""

    session: WeChatSession
    chat: SidebarChat
    header: Header
    """Its header on opening. Matching the name is not enough: a group Bob of two matches `Bob(2)`."""
    is_group: bool
    messages: Scroller
    newest: Page
    """Its last screenful, as it was on opening."""
    others: list[SidebarChat]
    """The rest of the sidebar."""
    has_look_alikes: bool

    def with_session(self, session: WeChatSession) -> "OpenChat":
        """The same chat, under another session's time limit."""
        return replace(self, session=session, messages=self.messages.with_session(session))

    def observe(self) -> WindowTree:
        return self.session.observe(self.messages.window)

    def input_field(self, tree: WindowTree) -> Node | None:
        """The field to write in, if this chat is the open one. All chats share the same field."""
        return tree.by_identifier("input") if self.is_shown_in(tree) else None

    def input_text(self) -> str | None:
        """What the field holds now. None if another chat is open, or this one has no field."""
        field = self.input_field(self.observe())
        return field.exact_value if field else None

    def is_shown_in(self, tree: WindowTree) -> bool:
        return tree.header == self.header and (not self.has_look_alikes or self._has_same_messages())

    def await_rows(self) -> None:
        """Give the rows time to change. They are the only sign that a look-alike has just been opened."""
        if self.has_look_alikes:
            self.messages.await_change()

    def _has_same_messages(self) -> bool:
        now = self.messages.read()
        moved = align(self.newest, now)
        return moved is not None and moved.rows == now.rows[0].position - self.newest.rows[0].position


class _Candidate(TypedDict):
    """One of several chats with the same name, as an error lists it."""

    name: str
    preview: str
    time: NotRequired[str]


def open_chat(session: WeChatSession, query: ChatQuery) -> OpenChat:
    """Open the chat and scroll to its newest message. This marks it as read."""
    sidebar = Sidebar(session)
    for _ in range(_ATTEMPTS):
        chats = sidebar.chats()
        chat = _choose(chats, query)
        others = [each for each in chats if each is not chat]
        if opened := _try_to_open(session, sidebar, chat, others):
            if all(each.name != chat.name for each in others):
                session.wechat.remember_is_group(chat.name, opened.is_group)
            return opened
    if any(without_member_count(each.name) == without_member_count(chat.name) for each in others):
        cause = f"{query.name} could not be told from another chat with the same header."
        raise busy_error(cause, "Ask the user to give one of the two another name.", retryable=False)
    cause = f"{query.name} did not open."
    raise busy_error(cause, "Try again when the user is not using WeChat.", retryable=True)


def _choose(chats: list[SidebarChat], query: ChatQuery) -> SidebarChat:
    """Find the chat by its exact name, since names that look the same can be different people's."""
    name = without_direction_marks(query.name)
    named = [chat for chat in chats if chat.name == name]
    if not named:
        nearest = process.extract(query.name, [chat.name for chat in chats], limit=_NAMES_SUGGESTED)
        raise ToolError(
            "not_found",
            f"WeChat's sidebar has no chat called {query.name!r}. Nothing was opened.",
            "Copy a name exactly. For a chat that is not in the sidebar, ask the user to open it once.",
            candidates=[{"name": each} for each, _, _ in nearest],
        )
    matching = [chat for chat in named if query.matches_preview(chat)]
    if not matching or (len(matching) > 1 and not query.accept_first):
        cause = f"{len(matching)} chats are called {query.name!r}"
        if query.preview is not None:
            cause += " and have that preview"
        raise ToolError(
            "ambiguous" if matching else "not_found",
            f"{cause}. Nothing was opened.",
            "Ask the user which is meant, and give its `preview` as `with_preview`.",
            candidates=[_candidate(chat) for chat in named],
        )
    if matching[0].is_folder:
        raise ToolError("unsupported", f"{query.name} is a folder of chats.", "Use the desktop tools for it.")
    return matching[0]


def _candidate(chat: SidebarChat) -> _Candidate:
    candidate = _Candidate(name=chat.name, preview=chat.preview)
    if chat.when:
        candidate["time"] = str(chat.when)
    return candidate


def _try_to_open(
    session: WeChatSession, sidebar: Sidebar, chat: SidebarChat, others: list[SidebarChat]
) -> OpenChat | None:
    """Click the chat's row once. None if that did not surely open it, as when the sidebar reorders."""
    shares_name = any(each.name == chat.name for each in others)
    row = sidebar.reveal(chat.name, chat.preview if shares_name else None)
    if row is None:
        return None
    window = sidebar.scroller.window
    point = sidebar.scroller.rect(row).centre
    session.prepare_pointer(window, point)
    before = session.observe(window)
    page_before = Scroller(session, before, "messages").page if before.by_identifier("messages") else None
    # A click on the wrong row would mark that chat as read.
    if row not in sidebar.scroller.read().rows:
        return None
    chat = sidebar.chat_of(row) or chat
    session.desktop.input.click(point)
    tree = _await_header(session, before, chat)
    while tree:
        messages = Scroller(session, tree, "messages")
        if tree.header != before.header:
            _await_own_rows(session, messages, chat, page_before)
        messages.go_to_end(DOWN)
        now = session.observe(window)
        if now.header == tree.header:
            return _verify_open(session, now, chat, others, messages)
        # A look-alike was still showing. To start over would fail, since an open chat shows no draft.
        has_come_late = tree.header == before.header and _shows_chat(now, chat)
        tree = now if has_come_late else None
    return None


def _shows_chat(tree: WindowTree, chat: SidebarChat) -> bool:
    """Whether the window shows messages under a header that could be this chat's."""
    header = tree.header
    return bool(header and header.matches(chat.name) and tree.by_identifier("messages"))


def _await_header(session: WeChatSession, before: WindowTree, chat: SidebarChat) -> WindowTree | None:
    def observe_if_shown() -> WindowTree | None:
        tree = session.observe(before.window)
        if tree.by_identifier("in_the_way"):
            cause = "WeChat is selecting messages, or searching a chat's history."
            raise busy_error(cause, "Ask the user to finish or cancel that.", retryable=False)
        return tree if _shows_chat(tree, chat) else None

    if shown := session.until(observe_if_shown, _OPEN_SECONDS):
        return shown
    now = session.observe(before.window)
    header = now.header
    if now.by_identifier("input") and not (header and now.by_identifier("messages")):
        raise session.unrecognised_error("an open chat", "messages" if header else "header")
    if header and header != before.header and not header.matches(chat.name):
        session.warnings.append(f"{header.title} was opened by accident, which marked it as read.")
    return None


def _await_own_rows(
    session: WeChatSession, messages: Scroller, chat: SidebarChat, earlier: Page | None
) -> None:
    """Wait for this chat's rows. The header changes first, over no rows or the `earlier` chat's."""

    def is_stale(page: Page) -> bool:
        return bool(earlier and earlier.rows and page.looks_like(earlier))

    def have_come() -> bool:
        page = messages.read()
        is_expected = _ends_with_preview(session, chat, page) if chat.draft is None else bool(page.rows)
        return is_expected and not is_stale(page)

    session.until(have_come, CERTAIN_CHANGE_SECONDS)
    messages.refresh()
    # Two chats can look the same, when one greeting went to both.
    if is_stale(messages.page) and not _ends_with_preview(session, chat, messages.page):
        cause = f"{chat.name} opened, but WeChat still shows the messages of the chat before it."
        raise busy_error(cause, "Wait for it to recover, then try again.", retryable=True)


def _verify_open(
    session: WeChatSession, tree: WindowTree, chat: SidebarChat, others: list[SidebarChat], messages: Scroller
) -> OpenChat | None:
    """The open chat, if what the window shows can be this chat and none of its look-alikes."""
    header = tree.header
    if header is None or not header.matches(chat.name):
        return None
    field = tree.by_identifier("input")

    def may_be_open(each: SidebarChat) -> bool:
        if each.draft is not None:
            return field is not None and is_preview_of(each.draft, field.exact_value)
        return _ends_with_preview(session, each, messages.page)

    look_alikes = [each for each in others if header.matches(each.name)]
    if look_alikes and (not may_be_open(chat) or any(map(may_be_open, look_alikes))):
        return None
    is_group = header.title != chat.name and without_member_count(header.title) == chat.name
    return OpenChat(session, chat, header, is_group, messages, messages.page, others, bool(look_alikes))


def _ends_with_preview(session: WeChatSession, chat: SidebarChat, page: Page) -> bool:
    """Whether the page's last message is the one that the chat's row in the sidebar previews."""
    for row in reversed(page.rows):
        entry = parse_entry(row, session.labels, session.today)
        if entry.kind != "timestamp":
            return chat.may_preview(entry.text, is_media=entry.media is not None)
    return not chat.preview
