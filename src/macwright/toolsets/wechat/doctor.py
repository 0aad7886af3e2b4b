"""What `doctor` says about WeChat."""

from collections.abc import Iterator

from macwright.core.context import CallContext
from macwright.core.errors import ToolError
from macwright.core.toolset import Finding
from macwright.toolsets.wechat.service import WeChat
from macwright.toolsets.wechat.session import WeChatSession


def diagnose(wechat: WeChat, call: CallContext) -> Iterator[Finding]:
    """Check that the sidebar can be read.

    It does not bring WeChat forward, and takes no screenshot, which could make macOS ask for permission.
    """
    session = WeChatSession(wechat, call)
    try:
        trees = session.observe_all()
        if not any(tree.by_identifier("sidebar") for tree in trees):
            raise session.no_sidebar_error(trees)
    except ToolError as error:
        if error.code in ("app_not_running", "not_found"):
            yield Finding("window", "note", error.cause, error.remedy, key="window_closed")
        else:
            yield Finding("window", "problem", error.cause, error.remedy, key=error.code)
        return
    yield Finding("window", "ok", "Its list of chats can be read.", key="sidebar")
