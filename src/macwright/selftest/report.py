"""The selftest's report, in Markdown, for pasting into a bug report."""

import platform
from collections import Counter
from collections.abc import Sequence
from importlib.metadata import version

from macwright.core.version import __version__
from macwright.macos.permission_checks import is_granted
from macwright.macos.permissions import PERMISSIONS, host_app
from macwright.selftest.checks import CheckResult


def summary(results: Sequence[CheckResult]) -> str:
    """Return how many checks passed, failed and were skipped."""
    counts = Counter(result.status for result in results)
    return ", ".join(f"{counts[status]} {status}" for status in ("passed", "failed", "skipped"))


def as_markdown(results: Sequence[CheckResult]) -> str:
    lines = [
        f"## macwright {__version__} selftest: {summary(results)}",
        "",
        *_describe_system(),
        "",
        "| Check | Result | Detail |",
        "|---|---|---|",
        *(_table_row(result) for result in results),
        "",
        "Not tried: sending, recipes that address an app, the menu bar, and using WeChat.",
    ]
    return "\n".join(lines) + "\n"


def _describe_system() -> list[str]:
    macos_version = platform.mac_ver()[0]
    system = f"macOS {macos_version}" if macos_version else platform.system()
    libraries = ", ".join(f"{name} {version(name)}" for name in ("mcp", "xa11y"))
    lines = [f"{system} on {platform.machine()}, Python {platform.python_version()}, {libraries}."]
    if macos_version:
        granted = [permission.name for permission in PERMISSIONS if is_granted(permission)]
        lines.append(f"Known to be granted to {host_app()}: {', '.join(granted) or 'nothing'}.")
    return lines


def _table_row(result: CheckResult) -> str:
    cells = [cell.replace("|", "\\|") for cell in result]
    return f"| {' | '.join(cells)} |"
