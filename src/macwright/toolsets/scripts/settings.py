"""The settings of the scripts toolset."""

from typing import Annotated, Literal

from macwright.core.arguments import AnyCase
from macwright.core.settings import LegacyVariable, PathSetting, Settings


class ScriptsSettings(Settings):
    """Where the user's own recipes are, and when recipes are loaded."""

    local_kb_path: Annotated[PathSetting, LegacyVariable()] = None
    kb_parsing: Annotated[Literal["lazy", "eager"], AnyCase, LegacyVariable("lazy|eager")] = "lazy"
