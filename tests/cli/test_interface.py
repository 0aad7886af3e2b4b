"""What scripts and shells depend on."""

import inspect
import json
import subprocess
from pathlib import Path

import click
import pytest

import macwright
from macwright.cli.main import macwright as root
from tests.support import MACWRIGHT, assert_matches_snapshot

SNAPSHOTS = Path(__file__).parents[1] / "snapshots"


def described(command, path):
    yield path
    for parameter in command.params:
        facts = parameter.to_info_dict()
        kind = facts["type"].get("choices") or facts["type"]["name"]
        kept = {name: facts[name] for name in ("required", "nargs", "multiple", "default") if facts[name]}
        yield f"{path} {'/'.join(parameter.opts)} {json.dumps({'type': kind, **kept})}"
    context = click.Context(command)
    for name in command.list_commands(context) if isinstance(command, click.Group) else ():
        yield from described(command.get_command(context, name), f"{path} {name}")


def test_the_commands_and_flags_match_their_snapshot():
    assert_matches_snapshot(SNAPSHOTS / "commands.txt", "\n".join(described(root, "macwright")) + "\n")


def test_the_python_names_match_their_snapshot():
    def shape(name):
        parameters = inspect.signature(getattr(macwright, name)).parameters.values()
        return f"{name}{inspect.Signature([each.replace(annotation=each.empty) for each in parameters])}\n"

    assert_matches_snapshot(
        SNAPSHOTS / "python.txt", "".join(shape(name) for name in macwright.__all__ if name[0] != "_")
    )


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("install cl", ["claude-desktop", "claude-code"]),
        ("call messages_se", ["messages_search", "messages_send"]),
        ("run system_set_vol", ["system_set_volume"]),
    ],
)
def test_bash_completes(typed, offered):
    script = f"""eval "$({MACWRIGHT} completion bash)"
        COMP_WORDS=(macwright {typed}) COMP_CWORD=2
        _macwright_completion {MACWRIGHT}; echo "${{COMPREPLY[@]}}" """
    ended = subprocess.run(["bash", "-c", script], capture_output=True, text=True)
    if "only supported for Bash 4.4" in ended.stderr:
        pytest.skip("needs a newer Bash than macOS has")
    assert ended.stdout.split() == offered, ended.stderr
