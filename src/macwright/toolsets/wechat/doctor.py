"""What `doctor` says about WeChat."""

from collections.abc import Iterator

from macwright.core.context import CallContext
from macwright.core.errors import ToolError
from macwright.core.toolset import Finding
from macwright.toolsets.wechat.service import WeChat
from macwright.toolsets.wechat.session import WeChatSession


def diagnose(wechat: WeChat, call: CallContext) -> Iterator[Finding]:
    """Without bringing it forward, or taking a picture, which can make macOS ask."""
    session = WeChatSession(wechat, call)
    try:
        panes = [session.look(window) for window in session.windows()]
        main = next((pane for pane in panes if pane.identified("sidebar")), None)
        if main is None:
            raise session.why_no_sidebar(panes)
    except ToolError as error:
        is_passing = error.code in ("app_not_running", "not_found")
        yield Finding("window", "note" if is_passing else "problem", error.cause, error.remedy)
        return
    yield Finding("window", "ok", "Its list of chats can be read.")
