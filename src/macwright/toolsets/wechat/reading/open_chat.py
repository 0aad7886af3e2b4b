"""Opening a chat from the sidebar, and knowing afterwards that it is still the open one."""

from dataclasses import dataclass, replace

from rapidfuzz import process

from macwright.core.errors import ToolError, busy_error
from macwright.core.results import Json, omit_empty
from macwright.gui.driver.accessibility import Node
from macwright.toolsets.wechat.parsing.chats import (
    SidebarChat,
    shortens,
    without_direction_marks,
    without_member_count,
)
from macwright.toolsets.wechat.parsing.messages import parse_entry
from macwright.toolsets.wechat.parsing.pages import Page, fit
from macwright.toolsets.wechat.reading.scroller import DOWN, PATIENT_SECONDS, Scroller
from macwright.toolsets.wechat.reading.sidebar import Sidebar
from macwright.toolsets.wechat.session import WeChatSession
from macwright.toolsets.wechat.window_tree import Header, WindowTree, exact_value

_ATTEMPTS = 4
_OPEN_SECONDS = 2
_NAMES_SHOWN = 15


@dataclass(frozen=True)
class ChatQuery:
    name: str
    preview: str | None = None
    """Picks one of several chats with that name."""
    accept_first: bool = False
    just_written: str = ""
    """Text of ours that may by now have taken the place of `preview`."""

    def picks(self, chat: SidebarChat) -> bool:
        shows_it = shortens(chat.draft or chat.preview, self.just_written)
        return shows_it or self.preview is None or self.preview.strip() in chat.readings


@dataclass(frozen=True)
class OpenChat:
    session: WeChatSession
    chat: SidebarChat
    header: Header
    """As it was on opening. Fitting the name is not enough: a group Bob of two fits `Bob(2)`."""
    is_group: bool
    messages: Scroller
    newest: Page
    """Its last screenful, as it was on opening."""
    others: list[SidebarChat]
    """The rest of the sidebar."""
    has_look_alikes: bool
    """Other chats have the same header, so only its messages tell it from them."""

    def with_session(self, session: WeChatSession) -> "OpenChat":
        return replace(self, session=session, messages=self.messages.with_session(session))

    def observe(self) -> WindowTree:
        return self.session.observe(self.messages.window)

    def input_field(self, pane: WindowTree) -> Node | None:
        """All chats share one field, so it is this chat's only under this chat's header."""
        return pane.by_identifier("input") if self.is_shown_in(pane) else None

    def input_text(self) -> str | None:
        """None if another chat is open now, or this one has no field."""
        field = self.input_field(self.session.observe(self.messages.window))
        return exact_value(field) if field else None

    def is_shown_in(self, pane: WindowTree) -> bool:
        return pane.header == self.header and (not self.has_look_alikes or self._has_same_messages())

    def await_rows(self) -> None:
        """If a look-alike has just been opened, its rows are the only sign of that, and they come late."""
        if self.has_look_alikes:
            self.messages.await_change()

    def _has_same_messages(self) -> bool:
        now = self.messages.read()
        moved = fit(self.newest, now)
        return moved is not None and moved.rows == now.rows[0].position - self.newest.rows[0].position


def open_chat(session: WeChatSession, wanted: ChatQuery) -> OpenChat:
    sidebar = Sidebar(session)
    for _ in range(_ATTEMPTS):
        chats = sidebar.chats()
        chat = _choose(chats, wanted)
        others = [each for each in chats if each is not chat]
        if opened := _try_to_open(session, sidebar, chat, others):
            if all(each.name != chat.name for each in others):
                session.wechat.remember_is_group(chat.name, opened.is_group)
            return opened
    if any(without_member_count(each.name) == without_member_count(chat.name) for each in others):
        cause = f"{wanted.name} could not be told from another chat with the same header."
        raise busy_error(cause, "Ask the user to give one of the two another name.", retryable=False)
    raise busy_error(
        f"{wanted.name} did not open.", "Try again when the user is not using WeChat.", retryable=True
    )


def _choose(chats: list[SidebarChat], wanted: ChatQuery) -> SidebarChat:
    """By its exact name: characters that look alike can be different people."""
    named = [chat for chat in chats if chat.name == without_direction_marks(wanted.name)]
    if not named:
        nearest = process.extract(wanted.name, [chat.name for chat in chats], limit=_NAMES_SHOWN)
        raise ToolError(
            "not_found",
            f"WeChat's sidebar has no chat called {wanted.name!r}. Nothing was opened.",
            "Copy a name exactly. For a chat that is not in the sidebar, ask the user to open it once.",
            candidates=[{"name": name} for name, _, _ in nearest],
        )
    picked = [chat for chat in named if wanted.picks(chat)]
    if len(picked) != 1 and not (picked and wanted.accept_first):
        cause = f"{len(picked)} chats are called {wanted.name!r}"
        raise ToolError(
            "ambiguous" if picked else "not_found",
            f"{cause}{'' if wanted.preview is None else ' and have that preview'}. Nothing was opened.",
            "Ask the user which is meant, and give its `preview` as `with_preview`.",
            candidates=[_candidate(chat) for chat in named],
        )
    if picked[0].is_folder:
        raise ToolError(
            "unsupported", f"{wanted.name} is a folder of chats.", "Use the desktop tools for it."
        )
    return picked[0]


def _candidate(chat: SidebarChat) -> Json:
    return {"name": chat.name, "preview": chat.preview, **omit_empty({"time": chat.when and str(chat.when)})}


def _try_to_open(
    session: WeChatSession, sidebar: Sidebar, chat: SidebarChat, others: list[SidebarChat]
) -> OpenChat | None:
    has_twin = any(each.name == chat.name for each in others)
    row = sidebar.reveal(chat.name, chat.preview if has_twin else None)
    if row is None:
        return None
    window, point = sidebar.scroller.window, sidebar.scroller.rect(row).centre
    session.prepare_pointer(window, point)
    before = session.observe(window)
    rows_before = Scroller(session, before, "messages").page if before.by_identifier("messages") else None
    # A click on the wrong row would mark that chat as read.
    if row not in sidebar.scroller.read().rows:
        return None
    chat = sidebar.chat_of(row) or chat
    session.desktop.input.click(point)
    pane = _await_header(session, before, chat)
    while pane:
        messages = Scroller(session, pane, "messages")
        if pane.header != before.header:
            _await_own_rows(session, messages, chat, rows_before)
        messages.go_to_end(DOWN)
        if (now := session.observe(window)).header == pane.header:
            return _identified(session, now, chat, others, messages)
        # A look-alike was still showing. To start over would fail, since an open chat shows no draft.
        has_come_late = pane.header == before.header and now.header and now.header.matches(chat.name)
        pane = now if has_come_late and now.by_identifier("messages") else None
    return None


def _await_header(session: WeChatSession, before: WindowTree, chat: SidebarChat) -> WindowTree | None:
    def shown() -> WindowTree | None:
        pane = session.observe(before.window)
        if pane.by_identifier("in_the_way"):
            cause = "WeChat is selecting messages, or searching a chat's history."
            raise busy_error(cause, "Ask the user to finish or cancel that.", retryable=False)
        return (
            pane
            if pane.header and pane.header.matches(chat.name) and pane.by_identifier("messages")
            else None
        )

    if pane := session.until(shown, _OPEN_SECONDS):
        return pane
    now = session.observe(before.window)
    if now.by_identifier("input") and not (now.header and now.by_identifier("messages")):
        raise session.unrecognised_error("an open chat", "messages" if now.header else "header")
    if now.header and now.header != before.header and not now.header.matches(chat.name):
        session.warnings.append(f"{now.header.title} was opened by accident, which marked it as read.")
    return None


def _await_own_rows(
    session: WeChatSession, messages: Scroller, chat: SidebarChat, earlier: Page | None
) -> None:
    """The header changes first. For a while the list is empty, or has the `earlier` chat's rows."""

    def is_stale(page: Page) -> bool:
        return bool(earlier and earlier.rows and page.looks_like(earlier))

    def have_come() -> bool:
        page = messages.read()
        is_expected = _ends_as(session, chat, page) if chat.draft is None else bool(page.rows)
        return is_expected and not is_stale(page)

    session.until(have_come, PATIENT_SECONDS)
    messages.refresh()
    # Two chats can look the same, when one greeting went to both.
    if is_stale(messages.page) and not _ends_as(session, chat, messages.page):
        cause = f"{chat.name} opened, but WeChat still shows the messages of the chat before it."
        raise busy_error(cause, "Wait for it to recover.", retryable=True)


def _identified(
    session: WeChatSession, pane: WindowTree, chat: SidebarChat, others: list[SidebarChat], messages: Scroller
) -> OpenChat | None:
    header, field = pane.header, pane.by_identifier("input")
    if header is None or not header.matches(chat.name):
        return None

    def may_be(each: SidebarChat) -> bool:
        if each.draft is not None:
            return field is not None and shortens(each.draft, exact_value(field))
        return _ends_as(session, each, messages.page)

    look_alikes = [each for each in others if header.matches(each.name)]
    if look_alikes and (not may_be(chat) or any(map(may_be, look_alikes))):
        return None
    is_group = header.title != chat.name and without_member_count(header.title) == chat.name
    return OpenChat(session, chat, header, is_group, messages, messages.page, others, bool(look_alikes))


def _ends_as(session: WeChatSession, chat: SidebarChat, page: Page) -> bool:
    entries = (parse_entry(row, session.labels, session.today) for row in reversed(page.rows))
    last = next((entry for entry in entries if entry.kind != "timestamp"), None)
    return chat.previews(last.text, is_media=last.media is not None) if last else not chat.preview
