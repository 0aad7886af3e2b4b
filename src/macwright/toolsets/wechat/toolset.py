import logging
from collections.abc import Callable, Iterator
from logging.handlers import RotatingFileHandler

from macwright.core.clock import Clock
from macwright.core.context import CallContext
from macwright.core.errors import ToolError
from macwright.core.settings import Folders, Settings
from macwright.core.toolset import Finding, Toolset
from macwright.gui.desktop import Desktop
from macwright.gui.driver.platform import Platform
from macwright.toolsets.wechat import compat, tools
from macwright.toolsets.wechat.service import WeChat
from macwright.toolsets.wechat.session import WeChatSession

_LOG_BYTES = 1_000_000


def make_toolset(
    settings: Settings, folders: Folders, platform: Callable[[], Platform], clock: Clock
) -> Toolset[WeChat]:
    offered, handlers = compat if settings.compat else tools, []

    def start() -> WeChat:
        wechat = WeChat(Desktop(platform(), settings, folders), folders, clock)
        if folder := settings.wechat_mcp_log_dir:
            folder.mkdir(parents=True, exist_ok=True)
            (folder / "wechat_mcp.log").touch(0o600)
            handler = RotatingFileHandler(
                folder / "wechat_mcp.log", maxBytes=_LOG_BYTES, backupCount=1, encoding="utf-8"
            )
            handler.setFormatter(logging.Formatter("%(asctime)s %(levelname)s %(message)s"))
            logging.getLogger("macwright").addHandler(handler)
            handlers.append(handler)
        return wechat

    def stop(_wechat: WeChat) -> None:
        while handlers:
            logging.getLogger("macwright").removeHandler(handler := handlers.pop())
            handler.close()

    return Toolset("wechat", offered.TOOLS, start, stop, _diagnose, offered.INSTRUCTIONS)


def _diagnose(wechat: WeChat, call: CallContext) -> Iterator[Finding]:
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
