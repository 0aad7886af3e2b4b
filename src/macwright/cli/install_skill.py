"""The part of the command `install` that handles the agent skill."""

import sys
from pathlib import Path

import click

from macwright.core.errors import ToolError
from macwright.install import skill


def add_skill(path: Path, client_title: str) -> None:
    if skill.skill_state(path) == "edited" and not _may_replace(path):
        cause = f"{path} has been edited, or is not macwright's, so it was left alone."
        raise ToolError("declined", cause, "Move it away and run this again, or compare it with `--print`.")
    change = skill.write_skill(path)
    click.echo(f"{'Wrote the skill to' if change.was_made else 'The skill is already in'} {path}.")
    if change.backup:
        click.echo(f"Your version is in {change.backup}.")
    click.echo(f"{client_title} will run macwright in a shell, where the server's options do not apply.")
    click.echo("Set limits such as read_only in config.toml. `macwright doctor` checks the permissions.")


def print_skill(path: Path) -> None:
    click.echo(f"For {path}:", err=True)
    click.echo(skill.skill_content(), nl=False)


def remove_skill(path: Path, *, mention_absence: bool) -> None:
    state = skill.remove_skill(path)
    if state == "unedited":
        click.echo(f"Removed the skill {path}.")
    elif state == "edited":
        click.echo(f"{path} has been edited, so it was kept. Delete it yourself if you no longer want it.")
    elif mention_absence:
        click.echo(f"There was no skill in {path}.")


def _may_replace(path: Path) -> bool:
    return sys.stdin.isatty() and click.confirm(f"{path} has been edited. Back it up and replace it?")
