"""The `macwright` command. Modules here import anything heavy only once a command runs."""

import atexit
import gc
import io
import os
import signal
import sys
import threading
from importlib import import_module
from typing import Any

import click

from macwright.core.version import __version__

_OBJECTS_BEFORE_FIRST_COLLECTION = 200_000
# Each command, with the module of this package that defines it.
_MODULES = {
    "serve": "serve",
    "demo": "serve",
    "tools": "calls",
    "call": "calls",
    "do": "agent",
    "replay": "agent",
    "trace": "agent",
    "install": "install",
    "selftest": "selftest",
    "completion": "completion",
    "doctor": "reports",
    "journal": "reports",
    "search": "search",
    "messages": "messages",
    "mail": "mail",
    "notes": "notes",
    "agenda": "calendar",
    "reminders": "calendar",
    "history": "history",
    "wechat": "wechat",
    "recipes": "recipes",
    "run": "recipes",
    "classic": "classic",
}


class _RootGroup(click.Group):
    """Imports only the command that is run, and prints its expected errors as a cause and a remedy."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(_MODULES)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        # For an unknown name, click suggests one of the commands that have been added.
        for name in [cmd_name] if cmd_name in _MODULES else _MODULES:
            self.add_command(getattr(import_module(f"macwright.cli.{_MODULES[name]}"), name))
        return super().get_command(ctx, cmd_name)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise  # As in `macwright ... | head`. Click ends quietly.
        except Exception as error:
            from macwright.core.errors import ToolError, file_error

            if not isinstance(error, ToolError | OSError):
                raise
            from macwright.cli.output import show_error

            tool_error = error if isinstance(error, ToolError) else file_error(error)
            show_error(tool_error, as_json=ctx.meta.get("json", False))
            ctx.exit(1)


@click.group(cls=_RootGroup, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="macwright")
def macwright() -> None:
    """Let an AI agent work a Mac. To see it on sample data, run `macwright demo`."""


def main() -> None:
    """The entry point of the installed command."""
    for signal_number in (signal.SIGTERM, signal.SIGHUP):
        # Unwinding cancels running calls, finishes their journal entries and removes private copies.
        if signal.getsignal(signal_number) is signal.SIG_DFL:
            signal.signal(signal_number, lambda received, _frame: sys.exit(128 + received))
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # For a locale that lacks a character.
    _spare_short_commands_garbage_collection()
    try:
        macwright(prog_name="macwright")
    except SystemExit as ending:
        _exit_now_if_ocr_is_running(ending.code)
        raise


def _exit_now_if_ocr_is_running(status: object) -> None:
    """OCR that outlasts its call cannot be stopped, and aborts the process if it ends as Python does."""
    if isinstance(status, int) and any(thread.name == "ocr" for thread in threading.enumerate()):
        sys.stdout.flush()
        sys.stderr.flush()
        os._exit(status)


def _spare_short_commands_garbage_collection() -> None:
    """It would take a fifth of their time, during the imports and at exit, and free next to nothing."""
    usual = gc.get_threshold()
    gc.set_threshold(_OBJECTS_BEFORE_FIRST_COLLECTION)
    gc.callbacks.append(lambda _phase, _details: gc.set_threshold(*usual))
    atexit.register(gc.freeze)
