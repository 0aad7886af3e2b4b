"""Running a command inside the test's own process, which saves starting Python and importing macwright.

Use the `run` fixture instead where the process matters: its terminal, its signals or its encoding.
"""

from click.testing import CliRunner

from macwright.cli.main import macwright


def invoke(*arguments, stdin="", status=0):
    """Run a command, check its exit status, and return Click's result."""
    result = CliRunner().invoke(macwright, list(map(str, arguments)), input=stdin, catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result
