"""How Classic Macs look on a terminal."""

import shlex
from typing import TYPE_CHECKING

from rich.table import Table

from macwright.cli.views.console import console, literal, show_table, status
from macwright.core.results import Json
from macwright.core.text import one_line

if TYPE_CHECKING:
    from macwright.demo.classic.wire import Request

_OPEN_THE_AGENT = "Share {} with the Mac, and open macwright Agent from there. That agent is experimental."
_NEXT_STEPS = {
    None: "Share {} with the Mac, and start its agent from there.",
    "installed": _OPEN_THE_AGENT,
    "current": _OPEN_THE_AGENT,
    "kept": "{} has another macwright Agent, which was kept. To replace it, give --replace-agent.",
}


def show_targets(result: Json) -> None:
    table = Table.grid(padding=(0, 2))
    for _ in range(2):
        table.add_column(no_wrap=True)
    table.add_column(overflow="fold")
    for mac in result["targets"]:
        facts = [mac[name] for name in ("alias", "arch", "os_version") if name in mac]
        if mac["state"] == "alive" and "front_app" in mac:
            facts.append(f"{one_line(mac['front_app'], 40)} in front")
        lines = [", ".join(facts), mac.get("note", "")]
        if "capabilities" in mac:
            lines.append(f"Can do: {', '.join(mac['capabilities'])}")
        table.add_row(
            literal(mac["id"], "bold"), status(mac["state"]), literal("\n".join(filter(None, lines)))
        )
    show_table(table)


def show_enrolment(enrolled: Json, *, is_default_fleet: bool) -> None:
    folder, fleet = shlex.quote(enrolled["shared_folder"]), shlex.quote(enrolled["fleet"])
    config = "" if is_default_fleet else f" --config {fleet}"
    lines = (
        f"`{enrolled['id']}` is {'now' if enrolled['added'] else 'already'} in {enrolled['fleet']}.",
        _NEXT_STEPS[enrolled.get("agent")].format(enrolled["shared_folder"]),
        "",
        f"To try it without a Mac: macwright classic simulate {folder}",
        f"To check it:             macwright classic status{config}",
        f"To give it to an agent:  macwright serve{config}",
    )
    console().print(literal("\n".join(lines)), soft_wrap=True)


def show_request(request: "Request") -> None:
    given = {key: value for key, value in request.fields.items() if key not in ("BRIDGE", "SEQ", "CMD", "TS")}
    words = [request.get("SEQ"), request.name, *(f"{key}={value!r}" for key, value in given.items())]
    console().print(literal(" ".join(words)), soft_wrap=True)
