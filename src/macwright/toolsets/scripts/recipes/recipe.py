"""A recipe, as it was read from its file."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from macwright.core.tool import Effect
from macwright.toolsets.scripts.recipes.parameters import Parameter
from macwright.toolsets.scripts.recipes.path_access import PathRule

Language = Literal["applescript", "javascript"]


@dataclass(frozen=True, eq=False)
class Recipe:
    """One script with its description. If it declares no effect it is a tip, as in macos-automator-mcp."""

    id: str
    title: str
    path: Path
    folders: tuple[str, ...]
    """The folders on its path, starting with its category."""
    is_local: bool
    language: Language
    script: str
    """Empty for a built-in recipe."""
    aliases: tuple[str, ...] = ()
    description: str = ""
    keywords: tuple[str, ...] = ()
    asks: tuple[str, ...] = ()
    """Ways in which people ask for it."""
    notes: str = ""
    arguments_prompt: str = ""
    declared_effect: Effect | None = None
    declared_free_form: bool = False
    drives_ui: bool = False
    parameters: tuple[Parameter, ...] | None = None
    """None if it takes its inputs through placeholders instead of as JSON."""
    recipients: tuple[str, ...] = ()
    """The parameters that say whom it reaches."""
    path_access: tuple[PathRule, ...] = ()
    caution: str = ""
    """What the user should know before they approve it, beyond its inputs."""
    is_built_in: bool = False
    """macwright runs it in Python, in place of a script."""

    @property
    def effect(self) -> Effect:
        return self.declared_effect or Effect.ACT

    @property
    def is_free_form(self) -> bool:
        return self.declared_free_form or self.declared_effect is None
