"""The places where a changed file could lift the user's restrictions, or run without being asked to."""

import os
import plistlib
import re
import site
import sys
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from macwright.core.files import expand_home, read_bounded
from macwright.core.folders import Folders
from macwright.core.settings import Settings

OWN_FILES = "macwright's settings, state and recipes"
INSTALLATION = "installed programs"
CLIENT_CONFIGURATION = "a client's configuration"
STARTUP_FILES = "files that the system, a shell or an app runs by itself"

_CLIENT_PROJECT_FILES = (
    *(".mcp.json", ".agents", ".amazonq", ".claude", ".codex", ".continue", ".copilot", ".cursor", ".gemini"),
    *(".kiro", ".opencode", ".roo", ".vscode", ".windsurf", ".zed", "opencode.json", "opencode.jsonc"),
)
_PROJECT_FILES = {
    **dict.fromkeys(_CLIENT_PROJECT_FILES, CLIENT_CONFIGURATION),
    **dict.fromkeys((".git", ".envrc"), STARTUP_FILES),
}

_MAX_STARTUP_FILE_BYTES = 1_000_000
_SYSTEM_FOLDERS = ("/Library", "/System", "/etc", "/var/at", "/var/db", "/var/spool")
_PROGRAM_FOLDERS = ("/Applications", "~/Applications", "~/bin", "/bin", "/sbin", "/usr", "/opt")
_DOCUMENTS_IN_LIBRARY = ("Mobile Documents", "CloudStorage")
_LAUNCHD_FOLDERS = ("~/Library/LaunchAgents", "/Library/LaunchAgents", "/Library/LaunchDaemons")
_SHELL_FILES = (".zshenv", ".zprofile", ".zshrc", ".zlogin", ".profile", ".bash_profile", ".bashrc")
_STARTUP_VARIABLES = ("ZDOTDIR", "BASH_ENV", "ENV", "XDG_CONFIG_HOME")
_CLIENT_VARIABLES = ("CLAUDE_CONFIG_DIR", "CODEX_HOME")
# The next two are protected already. They are named because people link them into a folder of dotfiles.
_LINKED_STARTUP_FOLDERS = ("~/.ssh", "~/.config/fish", "~/.config/autostart", "~/.oh-my-zsh/custom")
_LINKED_CLIENT_FILES = (
    *(".claude/*.json", ".codex/*.toml", ".cursor/*.json", ".gemini/*.json", ".codeium/windsurf/*.json"),
    *("Library/Application Support/Claude/*.json", "Library/Application Support/Code/User/*.json"),
    *(".config/Claude/*.json", ".config/Code/User/*.json", ".config/zed/*.json"),
)
_SOURCED_FILE = re.compile(r"""(?:^|\s)(?:source|\.)\s+("[^"\n]+"|'[^'\n]+'|[^\s;]+)""")
_HOME_VARIABLE = re.compile(r"^\$(HOME\b|\{HOME\})")


@dataclass(frozen=True)
class Place:
    """A file, or a folder with all that is below it. It need not exist."""

    path: Path
    holds: str
    """What is there, in the words of a refusal."""
    with_links: bool = False
    """Whatever the links inside it lead to belongs to it too."""
    apart_from: tuple[str, ...] = ()
    """Its subfolders that hold only documents."""


def protected_places(settings: Settings, folders: Folders, home: Path) -> Iterator[Place]:
    """Every such place as things stand, the more specific first. Hidden items in `home` are besides these."""
    yield from _own_files(settings, folders, home)
    yield from _client_configuration(home)
    yield from _startup_files(home)
    yield from _programs(home)
    with suppress(OSError):  # The working directory may have been removed.
        # A client starts its servers in the project that it has open, so that project cannot be swapped.
        for name, holds in _PROJECT_FILES.items():
            if os.path.lexists(name):
                yield Place(Path(name).absolute(), holds)


def protected_by_name(part: str) -> str | None:
    """What an item with this folded name holds, if that is protected in any folder."""
    return INSTALLATION if part.endswith(".app") else _PROJECT_FILES.get(part)


def _own_files(settings: Settings, folders: Folders, home: Path) -> Iterator[Place]:
    for path in (folders.config_file, folders.state, folders.cache):
        yield Place(path, OWN_FILES)
    chosen = [value for _, value in settings if isinstance(value, Path)]
    for path in (folders.config, home / ".macos-automator/knowledge_base", *chosen):
        yield Place(path, OWN_FILES, with_links=True)


def _client_configuration(home: Path) -> Iterator[Place]:
    files = [file for pattern in _LINKED_CLIENT_FILES for file in home.glob(pattern)]
    for path in (*files, *_paths_in(_CLIENT_VARIABLES)):
        yield Place(path, CLIENT_CONFIGURATION)


def _startup_files(home: Path) -> Iterator[Place]:
    for folder in (*_LAUNCHD_FOLDERS, *_LINKED_STARTUP_FOLDERS):
        yield Place(expand_home(folder, home), STARTUP_FILES, with_links=True)
    hidden = [path for path in home.glob(".*") if path.name != ".Trash"]
    named = [*_launchd_programs(home), *_sourced_files(home), *_paths_in(_STARTUP_VARIABLES)]
    for path in (*hidden, *_below_or_beside(home, named), *map(Path, _SYSTEM_FOLDERS)):
        yield Place(path, STARTUP_FILES)
    yield Place(home / "Library", STARTUP_FILES, apart_from=_DOCUMENTS_IN_LIBRARY)


def _programs(home: Path) -> Iterator[Place]:
    installation = [str(Path(__file__).parents[1]), sys.executable, sys.argv[0], sys.prefix, sys.base_prefix]
    searched = [*sys.path, site.getusersitepackages(), *os.get_exec_path()]
    usual = [expand_home(folder, home) for folder in _PROGRAM_FOLDERS]
    for path in _below_or_beside(home, [*map(Path, installation), *map(Path, searched), *usual]):
        yield Place(path, INSTALLATION)


def _below_or_beside(home: Path, paths: list[Path]) -> list[Path]:
    """The absolute paths, apart from any that would protect the whole home folder."""
    return [path for path in paths if path.is_absolute() and not home.is_relative_to(path)]


def _paths_in(variables: tuple[str, ...]) -> list[Path]:
    paths = (Path(os.environ.get(variable, "")) for variable in variables)
    return [path for path in paths if path.is_absolute()]


def _launchd_programs(home: Path) -> Iterator[Path]:
    """The files that launchd's jobs run. A folder among a job's arguments is only its data."""
    for folder in _LAUNCHD_FOLDERS:
        for file in expand_home(folder, home).glob("*.plist"):
            try:
                job = plistlib.loads(_read_startup_file(file))
                words = [job.get("Program", ""), *job.get("ProgramArguments", [])]
                paths = [expand_home(word, home) for word in words]
            except Exception:  # plistlib raises many kinds of error, and launchd runs no such job either.
                continue
            yield from (path for path in paths if not os.path.isdir(path))  # noqa: PTH112 - never raises


def _sourced_files(home: Path) -> Iterator[Path]:
    """The files that a shell's start-up files read by a literal path."""
    for name in _SHELL_FILES:
        for word in _SOURCED_FILE.findall(os.fsdecode(_read_startup_file(home / name))):
            yield expand_home(_HOME_VARIABLE.sub("~", word.strip("\"'")), home)


def _read_startup_file(path: Path) -> bytes:
    with suppress(OSError):
        if path.is_file():
            return read_bounded(path, _MAX_STARTUP_FILE_BYTES)
    return b""
