from typing import Annotated

from pydantic import Field

from macwright.appdata.contacts.settings import ContactsSettings
from macwright.core.settings import PathSetting


class MessagesSettings(ContactsSettings):
    """Which database is read, and how messages are sent."""

    messages_db: PathSetting = None
    messages_shortcut: str | None = None
    messages_confirm_seconds: Annotated[float, Field(gt=0, le=120)] = 15.0
