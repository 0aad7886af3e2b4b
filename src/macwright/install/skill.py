"""The agent skill, which teaches a client's model the command line.

An installed copy ends in a checksum of its text. So a copy from any version can be told from one that the
user has edited.
"""

import hashlib
import os
import shlex
from contextlib import suppress
from importlib import resources
from pathlib import Path
from string import Template
from typing import Literal

from macwright.core.files import FileTooLargeError, atomic_write, read_bounded
from macwright.install.registration import ConfigChange, back_up, installed_command

SkillState = Literal["absent", "unedited", "edited"]

_MAX_FILE_BYTES = 1_000_000
_CHECKSUM_START = b"\n<!-- Written by `macwright install`. Checksum: "


def skill_content() -> bytes:
    """Return the file as this version installs it."""
    template = resources.files(__package__).joinpath("SKILL.md").read_text(encoding="utf-8")
    text = Template(template).substitute(command=shlex.quote(str(installed_command())))
    return _with_checksum(text.encode())


def skill_state(path: Path) -> SkillState:
    """A file that macwright did not write counts as edited."""
    try:
        content = read_bounded(path, _MAX_FILE_BYTES)
    except FileNotFoundError:
        return "absent"
    except FileTooLargeError:
        return "edited"
    text = content.rpartition(_CHECKSUM_START)[0]
    return "unedited" if content == _with_checksum(text) else "edited"


def write_skill(path: Path) -> ConfigChange:
    """Put the skill at `path`. An edited file is backed up first."""
    path = Path(os.path.realpath(path))  # A link into a repository of dotfiles stays a link.
    content = skill_content()
    state = skill_state(path)
    if state == "unedited" and path.read_bytes() == content:
        return ConfigChange(was_made=False)
    backup = back_up(path) if state == "edited" else None
    path.parent.mkdir(parents=True, exist_ok=True)
    with atomic_write(path, private=False) as draft:
        draft.write_bytes(content)
    return ConfigChange(was_made=True, backup=backup)


def remove_skill(path: Path) -> SkillState:
    """Delete the skill unless it was edited, and return the state that it was in."""
    state = skill_state(path)
    if state == "unedited":
        path.unlink()
        if path.parent.name == "macwright":
            with suppress(OSError):  # The user keeps other files there.
                path.parent.rmdir()
    return state


def _with_checksum(text: bytes) -> bytes:
    return text + _CHECKSUM_START + hashlib.sha256(text).hexdigest()[:16].encode() + b" -->\n"
