"""The `doctor` tool, which is always on."""

import platform
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from typing import Any

from macwright.core.context import CallContext
from macwright.core.errors import ToolError
from macwright.core.results import Json, omit_empty
from macwright.core.settings import Folders, Settings
from macwright.core.tool import Effect, tool
from macwright.core.toolset import Finding, Toolset
from macwright.core.version import __version__


@dataclass(frozen=True)
class Installation:
    settings: Settings
    folders: Folders
    toolsets: Sequence[Toolset[Any]]
    absent: dict[str, Finding]
    """Why each of the other toolsets is not running."""
    permissions: Callable[[], Json]


@tool("Check macwright", Effect.READ)
def doctor(installation: Installation, call: CallContext) -> Json:
    """Report which toolsets are ready, which permissions this host app has, and how to mend the rest."""
    settings, folders = installation.settings, installation.folders
    reports = [_report(toolset.name, _examine(toolset, call), on=True) for toolset in installation.toolsets]
    reports += [_report(name, [why], on=False) for name, why in installation.absent.items()]
    return {
        "ok": all(report["status"] != "not_ready" for report in reports),
        "version": __version__,
        "system": f"{platform.platform(terse=True)}, Python {platform.python_version()}",
        "config_file": str(folders.config_file),
        "cache_folder": str(folders.cache),
        "state_folder": str(folders.state),
        "policy": {
            "read_only": settings.read_only,
            "outward": settings.outward,
            "recipients": None if settings.recipients is None else list(settings.recipients),
        },
        **installation.permissions(),
        "toolsets": reports,
    }


def _examine(toolset: Toolset[Any], call: CallContext) -> list[Finding]:
    findings: list[Finding] = []
    try:
        findings.extend(toolset.diagnose(toolset.service(), call))
    except ToolError as error:
        call.check()
        findings.append(Finding(error.code, "problem", error.cause, error.remedy))
    except Exception as error:
        findings.append(Finding("start", "problem", repr(error), "Reinstall macwright."))
    return findings


def _report(name: str, findings: list[Finding], *, on: bool) -> Json:
    has_problem = any(finding.status == "problem" for finding in findings)
    return {
        "name": name,
        "status": "not_ready" if has_problem else "ready" if on else "off",
        "findings": [omit_empty(**asdict(finding)) for finding in findings],
    }
