"""A check of the private function that says whose permissions this process has."""

import sys
from collections.abc import Iterator

from macwright.macos.responsible import responsible_program
from macwright.selftest.checks import Check, Session, Skipped, expect


def checks(_session: Session) -> Iterator[Check]:
    yield Check("macOS names the responsible program", _find_responsible_program)


def _find_responsible_program() -> str:
    if sys.platform == "darwin":
        program = responsible_program()
        expect(program.path and program.path.exists(), "It did not, so no error can name it.")
        return f"{program.name}."
    raise Skipped("This is not a Mac.")
