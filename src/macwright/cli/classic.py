"""`classic`: setting up Classic Macs, checking them, and simulating one."""

import math
import os
from pathlib import Path
from typing import Any

import click

from macwright.cli import options
from macwright.core.limits import LARGEST_MAX_CHARS

_FOLDER = click.Path(file_okay=False)
_MAX_DELAY_SECONDS = 3600
_CENTURY_SECONDS = 100 * 365 * 86_400


def _to_folder(_context: click.Context, _parameter: click.Parameter, given: str) -> Path:
    # An unset shell variable would otherwise mean the working directory.
    if not given.strip():
        raise click.BadParameter("it is empty. For the working directory, give a dot.")
    return Path(given)


@click.group()
def classic() -> None:
    """Set up and check Macs that run System 7 to Mac OS 9."""


@classic.command()
@click.argument("folder", type=_FOLDER, callback=_to_folder)
@click.option("--id", metavar="NAME", help="The Mac's id. By default, the folder's name.")
@click.option("--alias", metavar="NAME", help="Another name for the Mac.")
@click.option("--arch", metavar="68k|ppc", help="Its processor family, as a label.")
@click.option("--os-version", metavar="VERSION", help="Its system version, as a label.")
@click.option("--no-agent", is_flag=True, help="Leave out macwright Agent, to use another Classic agent.")
@click.option("--replace-agent", is_flag=True, help="Replace a macwright Agent that is not this version's.")
@options.fleet
@options.as_json
def init(
    folder: Path, no_agent: bool, replace_agent: bool, fleet: str | None, as_json: bool, **details: str | None
) -> None:
    """Prepare a Mac's shared FOLDER, put the Classic agent in it, and add it to the fleet."""
    from macwright.app import load_settings
    from macwright.cli.output import show_json
    from macwright.cli.views.classic import show_setup
    from macwright.core.files import expand_home
    from macwright.core.folders import Folders
    from macwright.toolsets.classic.agent68k.install import install
    from macwright.toolsets.classic.init_share import init_share
    from macwright.toolsets.classic.settings import ClassicSettings

    if no_agent and replace_agent:
        raise click.UsageError("Give --no-agent or --replace-agent, not both.")
    folders = Folders.find(os.environ)
    settings = load_settings({"fleet": fleet}, native=True).section(ClassicSettings)
    setup = init_share(expand_home(folder).absolute(), settings.fleet_path(folders), details)
    if not no_agent:
        setup["agent"] = install(Path(setup["shared_folder"]), replace=replace_agent)
    if as_json:
        show_json(setup)
    else:
        show_setup(setup, is_default_fleet=not fleet)


@classic.command()
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
@click.option("--overwrite", is_flag=True, help="Replace FILE if it is there.")
def agent(file: Path, overwrite: bool) -> None:
    """Save the Classic agent as MacBinary (FILE.bin), or as a floppy disk image (FILE.dsk or FILE.img)."""
    from macwright.core.files import expand_home
    from macwright.toolsets.classic.agent68k.install import export

    path = expand_home(file).absolute()
    export(path, overwrite=overwrite)
    click.echo(path)


@classic.command()
@options.fleet
@options.demo
@options.as_json
def status(as_json: bool, **flags: Any) -> None:
    """Show the state of each Mac. The exit status is 1 unless all are alive."""
    from macwright.cli.output import show_json
    from macwright.cli.tool_runner import open_runner
    from macwright.cli.views.classic import show_targets
    from macwright.toolsets.classic.tools import classic_mac_list_targets

    with open_runner({**flags, "toolsets": "classic"}, native=True) as runner:
        result = runner.data(classic_mac_list_targets, max_chars=LARGEST_MAX_CHARS)
    if as_json:
        show_json(result)
    else:
        show_targets(result)
    are_all_alive = all(mac["state"] == "alive" for mac in result["targets"])
    click.get_current_context().exit(0 if are_all_alive else 1)


@classic.command()
@click.argument("folder", type=_FOLDER, callback=_to_folder)
@click.option("--no-quirks", is_flag=True, help="Announce every capability, and do everything properly.")
@click.option(
    "--delay",
    type=click.FloatRange(0, _MAX_DELAY_SECONDS),
    default=0,
    metavar="SECONDS",
    help="Wait this long before each reply.",
)
@click.option("--partial-writes", is_flag=True, help="Write each reply in two parts.")
@click.option(
    "--clock-skew",
    type=click.IntRange(-_CENTURY_SECONDS, _CENTURY_SECONDS),
    default=0,
    metavar="SECONDS",
    help="Set its clock ahead, or behind.",
)
def simulate(folder: Path, no_quirks: bool, delay: float, partial_writes: bool, clock_skew: int) -> None:
    """Answer in FOLDER as a simulated Mac, until interrupted.

    It has the faults of the AgentBridge application, and prints each command that it gets.
    """
    from contextlib import suppress
    from queue import SimpleQueue

    from macwright.cli.views.classic import show_request
    from macwright.core.files import expand_home
    from macwright.demo.classic.simulator import Faults, SimulatedMac
    from macwright.demo.classic.wire import Request

    if math.isnan(delay):
        raise click.BadParameter("it is not a number.", param_hint="--delay")
    folder = expand_home(folder).absolute()
    _require_no_mac_answering(folder)
    faults = Faults(delay=delay, partial_probability=float(partial_writes), clock_skew=clock_skew)
    requests: SimpleQueue[Request] = SimpleQueue()
    mac = SimulatedMac(folder, quirks=not no_quirks, faults=faults, on_command=requests.put)
    with suppress(KeyboardInterrupt), mac.running():
        click.echo(f"A simulated Mac is answering in {folder}. Press Ctrl-C to stop it.", err=True)
        while True:
            show_request(requests.get())


def _require_no_mac_answering(folder: Path) -> None:
    """Refuse a folder that is in use. A simulated Mac would give invented answers in a real one's name."""
    from contextlib import closing

    from macwright.core.context import CallContext
    from macwright.core.errors import busy_error
    from macwright.toolsets.classic.fleet_file import FleetEntry
    from macwright.toolsets.classic.mac import ClassicMac
    from macwright.toolsets.classic.operations.liveness import wait_for_heartbeat

    with closing(ClassicMac(FleetEntry(id="simulated", shared_folder=str(folder)))) as mac:
        first = mac.heartbeat(CallContext())
        if first and wait_for_heartbeat(mac, CallContext(), since=first.fingerprint):
            raise busy_error(
                f"A Mac is already answering in {folder}.", "Use another folder.", retryable=False
            )
