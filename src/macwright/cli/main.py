"""The `macwright` command. Modules here import anything heavy only once a command runs."""

import io
import signal
import sys
from typing import Any

import click

from macwright.cli import agent, calls, classic, completion, install, messages, recipes, reports, serve
from macwright.core.version import __version__


class _Commands(click.Group):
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

            show_error(
                error if isinstance(error, ToolError) else file_error(error), ctx.meta.get("json", False)
            )
            ctx.exit(1)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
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
    reports.selftest,
    completion.completion,
    reports.doctor,
    reports.journal,
    messages.messages,
    recipes.recipes,
    recipes.run,
    classic.classic,
):
    macwright.add_command(command)


def main() -> None:
    for number in (signal.SIGTERM, signal.SIGHUP):
        # Unwinding cancels running calls, finishes their journal entries and removes private copies.
        if signal.getsignal(number) is signal.SIG_DFL:
            signal.signal(number, lambda received, _frame: sys.exit(128 + received))
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # For a locale that lacks a character.
    macwright(prog_name="macwright")
