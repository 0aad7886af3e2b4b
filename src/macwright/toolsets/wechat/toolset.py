"""The declaration of the WeChat toolset. Its tools are imported only when it is on."""

from pathlib import Path
from typing import Any

from macwright.core.toolset import Toolset
from macwright.environment import Environment
from macwright.macos.permissions import ACCESSIBILITY, SCREEN_RECORDING
from macwright.toolset_spec import ToolsetSpec
from macwright.toolsets.wechat.settings import WeChatSettings


def _build(environment: Environment) -> Toolset[Any]:
    from macwright.toolsets.wechat.doctor import diagnose
    from macwright.toolsets.wechat.service import WeChat

    if environment.settings.compat:
        from macwright.toolsets.wechat.compat import INSTRUCTIONS, TOOLS
    else:
        from macwright.toolsets.wechat.tools import INSTRUCTIONS, TOOLS
    return Toolset(
        SPEC.name,
        TOOLS,
        start=lambda: WeChat(environment),
        stop=WeChat.close,
        diagnose=diagnose,
        instructions=INSTRUCTIONS,
        outlasts_clients=True,
    )


def _is_installed(environment: Environment) -> bool:
    folders = (Path("/Applications"), environment.home / "Applications")
    bundles = ("WeChat.app", "Weixin.app", "微信.app")
    return any((folder / bundle).exists() for folder in folders for bundle in bundles)


SPEC = ToolsetSpec(
    "wechat",
    _build,
    is_on_by_default=_is_installed,
    why_off="WeChat is not installed.",
    settings=WeChatSettings,
    permissions=(ACCESSIBILITY, SCREEN_RECORDING),
    compat_profile="wechat-mcp",
    recipient_scheme="wechat",
)
