from typing import Any

from macwright.core.toolset import Toolset
from macwright.environment import Environment
from macwright.macos.permissions import FULL_DISK_ACCESS
from macwright.toolset_spec import ToolsetSpec, store_may_exist
from macwright.toolsets.mail.settings import USUAL_FOLDER, MailSettings


def _build(environment: Environment) -> Toolset[Any]:
    from macwright.toolsets.mail.doctor import diagnose
    from macwright.toolsets.mail.search_source import search
    from macwright.toolsets.mail.service import Mail
    from macwright.toolsets.mail.tools import TOOLS

    return Toolset(
        SPEC.name, TOOLS, start=lambda: Mail(environment), stop=Mail.close, diagnose=diagnose, search=search
    )


def _has_store(environment: Environment) -> bool:
    return store_may_exist(environment, environment.settings.section(MailSettings).mail_dir, USUAL_FOLDER)


SPEC = ToolsetSpec(
    "mail",
    _build,
    is_on_by_default=_has_store,
    why_off="There is no ~/Library/Mail, and the setting `mail_dir` names no copy.",
    settings=MailSettings,
    permissions=(FULL_DISK_ACCESS,),
    reads="all your mail, in every account, with its attachments",
    replaces_recipes={
        "mail_search": "mail_search",
        "mail_list_messages": "mail_search",
        "mail_read_message": "mail_read",
    },
)
