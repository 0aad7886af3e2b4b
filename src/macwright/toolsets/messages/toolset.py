import sys
from functools import partial
from typing import Any

from macwright.core.toolset import Toolset
from macwright.environment import Environment
from macwright.macos.permissions import AUTOMATION, FULL_DISK_ACCESS
from macwright.toolset_spec import ToolsetSpec
from macwright.toolsets.messages.settings import MessagesSettings


def _build(environment: Environment) -> Toolset[Any]:
    from macwright.toolsets.messages.doctor import diagnose
    from macwright.toolsets.messages.search_source import search
    from macwright.toolsets.messages.service import Messages

    if environment.settings.compat:
        from macwright.toolsets.messages.compat import INSTRUCTIONS, TOOLS
    else:
        from macwright.toolsets.messages.tools import INSTRUCTIONS, TOOLS
    return Toolset(
        SPEC.name,
        TOOLS,
        start=lambda: Messages(environment),
        stop=Messages.close,
        diagnose=partial(diagnose, environment.is_granted),
        instructions=INSTRUCTIONS,
        workers=8,
        search=search,
    )


def _has_database(environment: Environment) -> bool:
    return sys.platform == "darwin" or environment.settings.section(MessagesSettings).messages_db is not None


SPEC = ToolsetSpec(
    "messages",
    _build,
    is_on_by_default=_has_database,
    why_off="This is not a Mac, and MACWRIGHT_MESSAGES_DB names no database.",
    settings=MessagesSettings,
    permissions=(FULL_DISK_ACCESS, AUTOMATION),
    compat_profile="apple-messages",
    reads="all your messages and their attachments, and names from Contacts",
)
