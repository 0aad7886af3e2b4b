"""Fixtures for the tests of `macwright messages export`."""

import pytest
from click.testing import CliRunner

from macwright.cli.main import macwright
from macwright.toolsets.messages.export.selection import Selection


@pytest.fixture
def export(chats):
    """Runs the command in this process, which is much quicker than starting one."""

    def export(*arguments, status=0, db=chats.path):
        command = ["messages", "export", *map(str, arguments), "--db", str(db)]
        ended = CliRunner().invoke(macwright, command, catch_exceptions=False)
        assert ended.exit_code == status, ended.output
        return ended

    return export


@pytest.fixture
def meanwhile(monkeypatch):
    """Runs a function once, when the next export has begun and is about to read its first chat."""
    chats = Selection.chats

    def meanwhile(function):
        def interrupted(*arguments, **options):
            monkeypatch.setattr(Selection, "chats", chats)
            function()
            return chats(*arguments, **options)

        monkeypatch.setattr(Selection, "chats", interrupted)

    return meanwhile
