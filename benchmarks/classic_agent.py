"""The 68k agent: its size, the memory that it uses, and a long run of malformed commands."""

import argparse
import tempfile
from pathlib import Path

from macresources import parse_file

from macwright.demo.classic.machine import sample_machine
from macwright.demo.classic.simulator import make_share
from macwright.toolsets.classic.agent68k.install import NAME, application, install
from tests.classic_agent import fuzzing
from tests.classic_agent.emulator.mac import EmulatedMac

_BATCH = 20_000
_HEAVY_COMMANDS = (
    "screenshot_region|FILENAME screen",
    "retrieve_file|PATH Macintosh HD:System Folder:System|FILENAME system",
    "stage_file|FILENAME system|DEST Floppy:",
    "open_document|PATH Macintosh HD:Documents:Read Me|CREATOR MPS",
    "menu_select|MENU Edit|ITEM Paste",
    "set_clipboard|TEXT " + "x" * 32_000,
    "get_clipboard",
)


def measure_memory(folder: Path) -> None:
    install(share := make_share(folder / "Share"), replace=False)
    mac = EmulatedMac(share / NAME, sample_machine(), folder / "disks")
    mac.until((share / "heartbeat").exists)
    for command in _HEAVY_COMMANDS:
        assert mac.ask(command)["STATUS"] == "ok", command
    code = max(map(len, parse_file(application().resources)))
    print(f"Code and variables: {code:,} bytes. The whole application: {len(application().resources):,}")
    print(f"Most heap in use, code included: {mac.heap.most_used:,}. Most stack: {mac.most_stack_used:,}")


def fuzz(folder: Path, cases: int) -> None:
    program = fuzzing.build(folder)
    batches = [fuzzing.fuzz(program, _BATCH, seed) for seed in range(1, -(-cases // _BATCH) + 1)]
    total, ignored = sum(one.total() for one in batches), sum(one["ignored"] for one in batches)
    errors = sum(count for one in batches for ending, count in one.items() if isinstance(ending, int))
    print(f"{total:,} commands under the sanitizers: {errors:,} errors, {ignored:,} unfinished, no fault")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cases", type=int, default=1_000_000)
    cases = parser.parse_args().cases
    with tempfile.TemporaryDirectory() as scratch:
        measure_memory(Path(scratch))
        fuzz(Path(scratch), cases)
