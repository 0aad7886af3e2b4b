"""Settings: a flag, else an environment variable, else config.toml, else the default.

`Settings` holds the general ones. A toolset declares its own in a subclass, and `combine_settings` joins the
subclasses into one model, so that names stay flat and a misspelt one is caught whichever toolsets are on.
"""

import difflib
import os
import re
import stat
import tomllib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationError,
    create_model,
)
from pydantic.fields import FieldInfo

from macwright.core.arguments import AnyCase, describe_problems
from macwright.core.errors import ToolError, suggest
from macwright.core.files import FileTooLargeError, expand_home, read_bounded
from macwright.core.text import decode_saved_text

_MAX_CONFIG_BYTES = 1_000_000
SettingsT = TypeVar("SettingsT", bound="Settings")
_IS_PATH = object()
_RESTRICTIONS = ("read_only", "outward", "recipients", "private_folders", "toolsets")
_PRIVATE_FOLDERS = (
    *("~/.ssh", "~/.gnupg", "~/.password-store", "~/Library/Keychains", "~/.local/share/keyrings"),
    *("~/.aws", "~/.azure", "~/.config/gcloud", "~/.kube", "~/.docker", "~/.config/gh"),
    *("~/.netrc", "~/.git-credentials", "~/.npmrc", "~/.pypirc", "~/.pgpass"),
    *("~/.claude/.credentials.json", "~/.codex/auth.json", "~/.gemini/oauth_creds.json"),
    "~/Library/Cookies",
    "~/Library/Containers/com.apple.Safari/Data/Library/Cookies",
    "~/Library/Application Support/Google/Chrome",
    "~/Library/Application Support/Microsoft Edge",
    "~/Library/Application Support/BraveSoftware",
    "~/Library/Application Support/Firefox",
)
# What TextEdit adds to a name, and what iCloud Drive leaves in place of a file that it has offloaded.
_MISNAMED_FILES = ("{}.txt", "{}.rtf", ".{}.icloud")


@dataclass(frozen=True)
class LegacyVariable:
    """Marks a setting that is also read from its name in upper case, as a tool that we replace reads it."""

    pattern: str = ".+"
    """Other programs use such variables too, so a value that does not match is ignored."""


def _split(value: object) -> object:
    if isinstance(value, str):
        return [item.strip() for item in re.split("[,;\n]", value) if item.strip()]
    return value


def _absolute(path: Path) -> Path:
    expanded = expand_home(path)
    if str(expanded).startswith("~"):
        raise ValueError("there is no such user's home folder")
    return expanded.absolute()


def _full_path(written: str) -> str:
    """`~` is kept, since it stands for the home folder of whichever `Environment` uses the setting."""
    if not expand_home(written).is_absolute():
        raise ValueError("write a full path, starting with / or ~/")
    return written


ListSetting = Annotated[tuple[str, ...], BeforeValidator(_split)]
"""A list, which a variable or a flag writes with commas."""
PathSetting = Annotated[Annotated[Path, AfterValidator(_absolute)] | None, _IS_PATH]
"""In config.toml, a relative path starts from that file's folder."""


class Settings(BaseModel):
    """The general settings. docs/configuration.md describes each field, here and in every subclass."""

    model_config = ConfigDict(frozen=True, extra="forbid", str_strip_whitespace=True, defer_build=True)

    toolsets: Annotated[tuple[Annotated[str, AnyCase], ...], BeforeValidator(_split)] | None = None
    disabled_toolsets: Annotated[tuple[Annotated[str, AnyCase], ...], BeforeValidator(_split)] = ()
    compat: Annotated[str, AnyCase] | None = None
    hide: ListSetting = ()

    read_only: bool = False
    outward: Annotated[Literal["ask", "allow", "deny"], AnyCase] = "ask"
    approval: Annotated[Literal["auto", "client", "dialog"], AnyCase] = "auto"
    recipients: ListSetting | None = None
    allow_free_form: bool = False
    private_folders: Annotated[
        tuple[Annotated[str, AfterValidator(_full_path)], ...], BeforeValidator(_split)
    ] = _PRIVATE_FOLDERS
    journal_text: bool = False

    call_timeout: Annotated[float, Field(ge=1, le=86_400)] = 55.0
    transport: Annotated[Literal["stdio", "streamable-http", "sse"], AnyCase] = "stdio"
    host: Annotated[str, Field(min_length=1)] = "127.0.0.1"
    port: Annotated[int, Field(ge=0, le=65535)] = 8765
    token: Annotated[str, Field(min_length=1)] | None = Field(default=None, repr=False)
    allowed_hosts: ListSetting = ()
    allowed_origins: ListSetting = ()

    log_level: Annotated[
        Literal["debug", "info", "warn", "error"], AnyCase, LegacyVariable("debug|info|warn|error")
    ] = "warn"

    osascript: PathSetting = None

    agent_model: str | None = None
    agent_base_url: str | None = Field(default=None, repr=False)

    @property
    def restricts_sending(self) -> bool:
        """Whether the user has limited who can be reached, which no tool may then get round."""
        return self.outward == "deny" or self.recipients is not None

    def section(self, kind: type[SettingsT]) -> SettingsT:
        """These settings, typed as one of the subclasses that were combined."""
        if not isinstance(self, kind):
            raise TypeError(f"{kind.__name__} is not among the settings. Name it in its ToolsetSpec.")
        return self


def combine_settings(sections: Iterable[type[Settings]]) -> type[Settings]:
    """One model with the fields of all the given subclasses."""
    # Python wants each class listed once, and before the classes that it derives from.
    bases: list[type[Settings]] = list(dict.fromkeys([*sections, Settings]))
    bases.sort(key=lambda section: len(section.__mro__), reverse=True)
    return create_model("AllSettings", __base__=tuple(bases))


def read_settings(
    model: type[Settings], flags: Mapping[str, Any], variables: Mapping[str, str], config_file: Path
) -> Settings:
    """Read and validate the settings. An error says where the wrong value came from."""
    _refuse_misspelt_restrictions(model, variables)
    chosen = {name: (value, str(config_file)) for name, value in _read_config(model, config_file).items()}
    for name, field in model.model_fields.items():
        for variable, pattern in _variables_of(name, field):
            value = variables.get(variable, "").strip()
            if re.fullmatch(pattern, value, re.IGNORECASE):
                chosen[name] = value, f"the environment variable {variable}"
        if flags.get(name) is not None:
            chosen[name] = flags[name], "the command line"
    try:
        return model(**{name: value for name, (value, _) in chosen.items()})
    except ValidationError as error:
        _, origin = chosen[str(error.errors()[0]["loc"][0])]
        cause = f"The setting {describe_problems(error)}"
        raise ToolError("invalid_settings", cause, f"Correct it in {origin}.") from None


def _refuse_misspelt_restrictions(model: type[Settings], variables: Iterable[str]) -> None:
    """Other unknown variables are ignored, but `MACWRIGHT_READONLY` must not leave the user unprotected."""
    known = {f"MACWRIGHT_{name.upper()}" for name in model.model_fields}
    for variable in variables:
        name = variable.lower().removeprefix("macwright")
        if name == variable.lower() or variable in known:
            continue
        if meant := difflib.get_close_matches(name[1:], _RESTRICTIONS, n=1, cutoff=0.8):
            cause = f"The environment variable {variable} is not a setting."
            raise ToolError(
                "invalid_settings", cause, f"Rename it to MACWRIGHT_{meant[0].upper()}, or unset it."
            )


def _variables_of(name: str, field: FieldInfo) -> list[tuple[str, str]]:
    """The variables that set a field, each with the values that count. A later one overrides an earlier."""
    legacy = [(name.upper(), mark.pattern) for mark in field.metadata if isinstance(mark, LegacyVariable)]
    return [*legacy, (f"MACWRIGHT_{name.upper()}", "(?s).+")]


def _read_config(model: type[Settings], path: Path) -> dict[str, Any]:
    fields = model.model_fields
    settings: dict[str, Any] = {}
    for key, value in read_toml(path).items():
        name = key.strip().lower().replace("-", "_")
        # A misspelt `outward` or `recipients` must not quietly leave the user unprotected.
        if name not in fields:
            cause = f"{path} has an unknown {'section' if isinstance(value, dict) else 'setting'} `{key}`."
            raise ToolError("invalid_settings", cause, suggest(name, fields))
        if name in settings:
            raise ToolError("invalid_settings", f"{path} sets `{name}` twice.", "Remove one of the two.")
        if _IS_PATH in fields[name].metadata and isinstance(value, str) and not value.startswith("~"):
            value = path.parent / value
        settings[name] = value
    return settings


def read_toml(path: Path) -> dict[str, Any]:
    """A TOML file that the user edits. One that was never made is empty, and one out of reach an error."""

    def refuse(problem: str, remedy: str) -> ToolError:
        return ToolError("invalid_settings", f"{path} {problem}.", remedy)

    try:
        if not stat.S_ISREG(path.stat().st_mode):  # Opening a pipe would block.
            raise refuse("is not a plain file", "Put the file itself there.")
        return tomllib.loads(decode_saved_text(read_bounded(path, _MAX_CONFIG_BYTES)))
    except FileTooLargeError:
        raise refuse("is larger than 1 MB", "Check that it is the right file.") from None
    except FileNotFoundError:
        if problem := _why_out_of_reach(path):
            raise refuse(f"cannot be read: {problem}", "Put the file back under that name.") from None
        return {}
    except OSError as error:
        raise refuse(f"cannot be read: {error.strerror}", "Make it a file that you can read.") from None
    except UnicodeDecodeError:
        raise refuse("is not UTF-8 text", "Save it as plain text in UTF-8.") from None
    except (ValueError, RecursionError) as error:
        remedy = 'Write one `name = "value"` a line, as plain text with straight quotes.'
        raise refuse(f"is not valid TOML: {error}", remedy) from None


def _why_out_of_reach(missing: Path) -> str | None:
    """What shows that the user did make this file, although it cannot be found."""
    for path in (missing, *missing.parents):
        if path.is_symlink() and not path.exists():
            return f"{path} is a link to {path.readlink()}, which is not there"
        if path.parent == Path("/Volumes") and not path.exists():
            return f"the disk {path.name} is not mounted"
    for pattern in _MISNAMED_FILES:
        if os.path.lexists(other := missing.with_name(pattern.format(missing.name))):
            return f"there is only {other.name}"
    return None
