"""The `desktop_*` settings. docs/configuration.md describes each."""

from typing import Annotated

from pydantic import Field

from macwright.core.settings import ListSetting, Settings


class GuiSettings(Settings):
    """The settings of every toolset that observes windows or sends input."""

    desktop_max_nodes: Annotated[int, Field(ge=1, le=100_000)] = 500
    desktop_max_depth: Annotated[int, Field(ge=1, le=200)] = 40
    desktop_query_ms: Annotated[int, Field(ge=1, le=10_000)] = 200
    desktop_click_ms: Annotated[int, Field(ge=0, le=5_000)] = 80
    desktop_watch_ms: Annotated[int, Field(ge=0, le=12_000)] = 3_500
    desktop_masked_apps: ListSetting = ("1Password", "Bitwarden", "Keychain Access", "Passwords")
    desktop_debug: bool = False
