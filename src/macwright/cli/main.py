"""The `macwright` command. Modules here import anything heavy only once a command runs."""

import io
import signal
import sys
from typing import Any

import click

from macwright.cli import (
    agent,
    calendar,
    calls,
    classic,
    completion,
    history,
    install,
    mail,
    messages,
    notes,
    recipes,
    reports,
    search,
    selftest,
    serve,
    wechat,
)
from macwright.core.version import __version__


class _ErrorReportingGroup(click.Group):
    """The root group. It prints a command's expected errors as a cause and a remedy, with no traceback."""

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


@click.group(cls=_ErrorReportingGroup, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="macwright")
def macwright() -> None:
    """Let an AI agent work a Mac. To see it on sample data, run `macwright demo`."""


for command in (
    serve.serve,
    serve.demo,
    calls.tools,
    calls.call,
    agent.do,
    agent.replay,
    agent.trace,
    install.install,
    selftest.selftest,
    completion.completion,
    reports.doctor,
    reports.journal,
    search.search,
    messages.messages,
    mail.mail,
    notes.notes,
    calendar.agenda,
    calendar.reminders,
    history.history,
    wechat.wechat,
    recipes.recipes,
    recipes.run,
    classic.classic,
):
    macwright.add_command(command)


def main() -> None:
    """The entry point of the installed command."""
    for signal_number in (signal.SIGTERM, signal.SIGHUP):
        # Unwinding cancels running calls, finishes their journal entries and removes private copies.
        if signal.getsignal(signal_number) is signal.SIG_DFL:
            signal.signal(signal_number, lambda received, _frame: sys.exit(128 + received))
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # For a locale that lacks a character.
    macwright(prog_name="macwright")
