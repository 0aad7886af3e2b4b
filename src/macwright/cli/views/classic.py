"""Terminal output of the `classic` commands."""

import shlex
from typing import TYPE_CHECKING

from rich.table import Table

from macwright.cli.views.console import console, literal, show_table, status
from macwright.core.text import one_line

if TYPE_CHECKING:
    from macwright.demo.classic.wire import Request
    from macwright.toolsets.classic.init_share import ClassicShareSetup
    from macwright.toolsets.classic.results import ClassicTarget, ClassicTargetList

_MAX_APP_NAME_CHARS = 40
_HEADER_FIELDS = ("BRIDGE", "SEQ", "CMD", "TS")
_OPEN_THE_AGENT = "Share {} with the Mac, and open macwright Agent from there. That agent is experimental."
_NEXT_STEPS = {
    None: "Share {} with the Mac, and start its Classic agent from there.",
    "installed": _OPEN_THE_AGENT,
    "current": _OPEN_THE_AGENT,
    "kept": "{} has another macwright Agent, which was kept. To replace it, give --replace-agent.",
}


def show_targets(result: "ClassicTargetList") -> None:
    table = Table.grid(padding=(0, 2))
    for _ in range(2):
        table.add_column(no_wrap=True)
    table.add_column(overflow="fold")
    for mac in result["targets"]:
        table.add_row(literal(mac["id"], "bold"), status(mac["state"]), literal(_details(mac)))
    show_table(table)


def _details(mac: "ClassicTarget") -> str:
    facts = [mac.get("alias"), mac.get("arch"), mac.get("os_version")]
    front_app = mac.get("front_app")
    if mac["state"] == "alive" and front_app:
        facts.append(f"{one_line(front_app, _MAX_APP_NAME_CHARS)} in front")
    lines = [", ".join(filter(None, facts)), mac.get("note")]
    if "capabilities" in mac:
        lines.append(f"Can do: {', '.join(mac['capabilities'])}")
    return "\n".join(filter(None, lines))


def show_setup(setup: "ClassicShareSetup", *, is_default_fleet: bool) -> None:
    folder = shlex.quote(setup["shared_folder"])
    fleet = shlex.quote(setup["fleet"])
    config = "" if is_default_fleet else f" --config {fleet}"
    when = "now" if setup["added"] else "already"
    lines = (
        f"`{setup['id']}` is {when} in {setup['fleet']}.",
        _NEXT_STEPS[setup.get("agent")].format(setup["shared_folder"]),
        "",
        f"To try it without a Mac: macwright classic simulate {folder}",
        f"To check it:             macwright classic status{config}",
        f"To serve it over MCP:    macwright serve{config}",
    )
    console().print(literal("\n".join(lines)), soft_wrap=True)


def show_request(request: "Request") -> None:
    given = {key: value for key, value in request.fields.items() if key not in _HEADER_FIELDS}
    words = [request.get("SEQ"), request.name, *(f"{key}={value!r}" for key, value in given.items())]
    console().print(literal(" ".join(words)), soft_wrap=True)
