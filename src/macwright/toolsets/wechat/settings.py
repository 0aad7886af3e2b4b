"""The settings of the WeChat toolset."""

from typing import Annotated

from pydantic import Field

from macwright.core.settings import LegacyVariable, PathSetting
from macwright.gui.settings import GuiSettings


class WeChatSettings(GuiSettings):
    """The rate limits that protect the account, and the log that wechat-mcp's users expect."""

    wechat_sends_per_minute: Annotated[int, Field(ge=1, le=1000)] = 6
    wechat_requests_per_day: Annotated[int, Field(ge=1, le=1000)] = 10
    wechat_mcp_log_dir: Annotated[PathSetting, LegacyVariable()] = None
