"""The report of a selftest, for pasting into a bug."""

import platform
from collections import Counter
from collections.abc import Sequence
from importlib.metadata import version

from macwright.core.version import __version__
from macwright.macos.permission_checks import is_granted
from macwright.macos.permissions import PERMISSIONS, host_app
from macwright.selftest.checks import CheckResult


def tally(outcomes: Sequence[CheckResult]) -> str:
    counts = Counter(each.status for each in outcomes)
    return ", ".join(f"{counts[status]} {status}" for status in ("passed", "failed", "skipped"))


def as_markdown(outcomes: Sequence[CheckResult]) -> str:
    system = f"macOS {release}" if (release := platform.mac_ver()[0]) else platform.system()
    libraries = ", ".join(f"{name} {version(name)}" for name in ("mcp", "xa11y"))
    granted = ", ".join(each.name for each in PERMISSIONS if is_granted(each)) or "nothing"
    rows = (" | ".join(cell.replace("|", "\\|") for cell in each) for each in outcomes)
    return "\n".join(
        [
            f"## macwright {__version__} selftest: {tally(outcomes)}\n",
            f"{system} on {platform.machine()}, Python {platform.python_version()}, {libraries}.",
            *([f"Known to be granted to {host_app()}: {granted}."] if release else []),
            "\n| Check | Result | Detail |\n|---|---|---|",
            *(f"| {row} |" for row in rows),
            "\nNot tried: sending, recipes that address an app, the menu bar, and using WeChat.\n",
        ]
    )
