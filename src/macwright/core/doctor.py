"""The `doctor` tool, which is always on."""

import os
import platform
import re
import tempfile
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Literal, NotRequired

from pydantic import BeforeValidator, Field
from typing_extensions import TypedDict

from macwright.core.context import CallContext
from macwright.core.errors import ToolError
from macwright.core.folders import Folders
from macwright.core.journal import Journal
from macwright.core.results import omit_empty
from macwright.core.settings import Settings
from macwright.core.tool import Effect, tool
from macwright.core.toolset import Finding, Toolset
from macwright.core.version import __version__

_TRIAL_BYTES = 64_000
_FOLDER_REMEDY = "Free some space on its disk, and check that you own the folder and may write in it."

PermissionRequest = Literal["all", "full-disk-access", "accessibility", "screen-recording", "automation"]


class FindingReport(TypedDict):
    """One thing that was checked."""

    subject: str
    """What was checked."""
    status: Literal["ok", "note", "problem"]
    """Only a `problem` makes a toolset `not_ready`."""
    detail: NotRequired[str]
    """What was found, in words that may change between releases."""
    remedy: NotRequired[str | None]
    """What to do about it."""
    key: NotRequired[str | None]
    """A stable name for what was found, where programs need one."""


class ToolsetReport(TypedDict):
    """The state of one toolset."""

    name: str
    """As the setting `toolsets` takes it."""
    status: Literal["ready", "not_ready", "off"]
    """Whether its tools can be used."""
    findings: list[FindingReport]
    """What was checked, or why it is off."""


class PolicyReport(TypedDict):
    """The settings that limit what an agent may do."""

    read_only: bool
    """Every call that changes something is refused."""
    outward: Literal["ask", "allow", "deny"]
    """What happens to a call that reaches other people."""
    recipients: list[str] | None
    """Who may be sent to. Null means anyone."""


class PermissionStatus(TypedDict):
    """One macOS permission that a toolset which is on needs."""

    name: str
    """As System Settings calls it."""
    status: Literal["granted", "missing", "unknown"]
    """`unknown` where that cannot be learnt without a prompt."""
    needed_for: str
    """What macwright uses it for."""
    remedy: NotRequired[str]
    """How to grant it, if it is missing."""


class PermissionsReport(TypedDict):
    """The permissions of the program that macOS holds responsible for this process."""

    measured_for: str
    """The program whose permissions these are, and to grant them to. It need not be the client."""
    program_path: NotRequired[str]
    """Where that program is, if macOS says."""
    warning: NotRequired[str]
    """What else a grant to it covers, and when that is lost."""
    permissions: list[PermissionStatus]
    """Those that the toolsets which are on need."""
    next_steps: NotRequired[list[str]]
    """After a `request`, what the user is to do."""


class DoctorReport(PermissionsReport):
    """What is ready, and how to fix the rest."""

    ok: bool
    """Neither a toolset nor a folder has a problem."""
    version: str
    """macwright's version."""
    system: str
    """The operating system and the Python version."""
    config_file: str
    """Where settings are read from. The file need not exist."""
    cache_folder: str
    """Holds what can be rebuilt, such as search indexes."""
    state_folder: str
    """Holds the journal and traces."""
    folders: list[FindingReport]
    """Whether the state and cache folders can be written."""
    policy: PolicyReport
    """What an agent may do."""
    toolsets: list[ToolsetReport]
    """Every toolset, on or off."""


@dataclass(frozen=True)
class Installation:
    """What `doctor` examines."""

    settings: Settings
    folders: Folders
    toolsets: Sequence[Toolset[Any]]
    absent: dict[str, Finding]
    """Why each of the other toolsets is not running."""
    permissions: Callable[[PermissionRequest | None, CallContext], PermissionsReport]
    """Reports on the permissions, after asking the user for any that are requested."""
    readable: Mapping[str, str]
    """The private data that each toolset reads with no prompt."""


def _as_slug(value: object) -> object:
    """Take a permission's name as the report gives it, too."""
    return re.sub(r"[ _]", "-", value.strip().lower()) if isinstance(value, str) else value


@tool("Check macwright", Effect.READ)
def doctor(
    installation: Installation,
    call: CallContext,
    request: Annotated[
        PermissionRequest | None,
        BeforeValidator(_as_slug),
        Field(description="Make macOS ask the user for this permission, if they want to set it up."),
    ] = None,
) -> DoctorReport:
    """Report which toolsets are ready, which program needs which permissions, and how to fix any problem."""
    settings = installation.settings
    folders = installation.folders
    folder_findings = [_check_state_folder(folders), _check_cache_folder(folders)]
    reports = [
        _report(toolset.name, _examine(toolset, call) + _what_it_reads(toolset.name, installation), "ready")
        for toolset in installation.toolsets
    ]
    reports += [_report(name, [why], "off") for name, why in installation.absent.items()]
    are_folders_sound = all(finding.status != "problem" for finding in folder_findings)
    return {
        "ok": are_folders_sound and all(report["status"] != "not_ready" for report in reports),
        "version": __version__,
        "system": f"{platform.platform(terse=True)}, Python {platform.python_version()}",
        "config_file": str(folders.config_file),
        "cache_folder": str(folders.cache),
        "state_folder": str(folders.state),
        "folders": [_describe(finding) for finding in folder_findings],
        "policy": {
            "read_only": settings.read_only,
            "outward": settings.outward,
            "recipients": None if settings.recipients is None else list(settings.recipients),
        },
        **installation.permissions(request, call),
        "toolsets": reports,
    }


def _check_state_folder(folders: Folders) -> Finding:
    journal = Journal(folders.state).path
    written_in_place = [journal, journal.with_suffix(".lock"), folders.state / "state.db", folders.locks]
    if reason := _why_unwritable(folders.state, written_in_place):
        detail = f"{reason}. Calls that change something fail, because they cannot be journalled."
        return Finding("state", "problem", detail, _FOLDER_REMEDY, key="state_unwritable")
    return Finding("state", "ok", str(folders.state))


def _check_cache_folder(folders: Folders) -> Finding:
    if reason := _why_unwritable(folders.cache):
        detail = f"{reason}. Search indexes are built again at each start."
        return Finding("cache", "note", detail, _FOLDER_REMEDY, key="cache_unwritable")
    return Finding("cache", "ok", str(folders.cache))


def _why_unwritable(folder: Path, contents: Sequence[Path] = ()) -> str | None:
    """Really write in the folder, or where it would be made: permissions do not show a full disk."""
    nearest = next(path for path in (folder, *folder.parents) if os.path.lexists(path))
    try:
        with tempfile.TemporaryFile(dir=nearest) as file:
            file.write(os.urandom(_TRIAL_BYTES))
            file.flush()
            os.fsync(file.fileno())
    except OSError as error:
        return f"{folder} cannot be written: {error.strerror}"
    for path in contents:
        if os.path.lexists(path) and not os.access(path, os.W_OK):
            return f"{path} is read-only"
    return None


def _examine(toolset: Toolset[Any], call: CallContext) -> list[Finding]:
    findings: list[Finding] = []
    try:
        findings.extend(toolset.diagnose(toolset.service(), call))
    except ToolError as error:
        call.check()
        findings.append(Finding(error.code, "problem", error.cause, error.remedy, key=error.code))
    except Exception as error:
        findings.append(
            Finding("start", "problem", repr(error), "Reinstall macwright.", key="internal_error")
        )
    return findings


def _what_it_reads(name: str, installation: Installation) -> list[Finding]:
    if name not in installation.readable:
        return []
    detail = f"An agent can read {installation.readable[name]}. macOS asks for nothing but Full Disk Access."
    remedy = f'To turn this off, put disabled_toolsets = ["{name}"] in config.toml.'
    return [Finding("privacy", "note", detail, remedy, key="readable")]


def _report(name: str, findings: list[Finding], status_if_sound: Literal["ready", "off"]) -> ToolsetReport:
    has_problem = any(finding.status == "problem" for finding in findings)
    return {
        "name": name,
        "status": "not_ready" if has_problem else status_if_sound,
        "findings": [_describe(finding) for finding in findings],
    }


def _describe(finding: Finding) -> FindingReport:
    return omit_empty(
        FindingReport(
            subject=finding.subject,
            status=finding.status,
            detail=finding.detail,
            remedy=finding.remedy,
            key=finding.key,
        )
    )
