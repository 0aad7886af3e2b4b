"""The selftest's report, in Markdown, for pasting into a bug report."""

import platform
from collections import Counter
from collections.abc import Sequence
from importlib.metadata import version

from macwright.core.version import __version__
from macwright.macos.permission_checks import is_granted
from macwright.macos.permissions import PERMISSIONS
from macwright.macos.responsible import responsible_program
from macwright.selftest.results import GROUPS, CheckResult, verdict


def summary(results: Sequence[CheckResult]) -> str:
    """Return the verdict, and how many checks passed, failed and were skipped."""
    counts = Counter(result.status for result in results)
    totals = ", ".join(f"{counts[status]} {status}" for status in ("passed", "failed", "skipped"))
    return f"{verdict(results).capitalize()}: {totals}"


def as_markdown(results: Sequence[CheckResult], groups: Sequence[str]) -> str:
    left_out = [f"the group `{group}`" for group in GROUPS if group not in groups]
    not_tried = ", ".join([*left_out, "sending", "recipes that change anything", "and using WeChat"])
    lines = [
        f"## macwright {__version__} selftest",
        "",
        f"**{summary(results)}.**",
        "",
        *_describe_system(),
        "",
        "| Check | Result | Detail |",
        "|---|---|---|",
        *(_table_row(result) for result in results),
        "",
        f"Not tried: {not_tried}.",
    ]
    return "\n".join(lines) + "\n"


def _describe_system() -> list[str]:
    macos_version = platform.mac_ver()[0]
    system = f"macOS {macos_version}" if macos_version else platform.system()
    names = ("mcp", "pyobjc-core" if macos_version else "xa11y")
    libraries = ", ".join(f"{name} {version(name)}" for name in names)
    lines = [f"{system} on {platform.machine()}, Python {platform.python_version()}, {libraries}."]
    if macos_version:
        granted = [permission.name for permission in PERMISSIONS if is_granted(permission)]
        lines.append(
            f"Known to be granted to {responsible_program().name}: {', '.join(granted) or 'nothing'}."
        )
    return lines


def _table_row(result: CheckResult) -> str:
    cells = [cell.replace("|", "\\|") for cell in result]
    return f"| {' | '.join(cells)} |"
