from pathlib import Path

import pytest

from macwright.macos.process import ProcessResult

FIRST, SECOND, THIRD = (f"{digit * 8}-AAAA-BBBB-CCCC-{digit * 12}" for digit in "123")


class FakeShortcuts:
    """A fake `shortcuts` program that returns its input in upper case.

    Like the real one, it drops text unless it is asked for a type.
    """

    def __init__(self):
        self.result = ProcessResult(0)
        self.ran = []

    def has(self, program):
        return True

    def run(self, program, arguments, call, *, stdin="", timeout, keep=0):
        if arguments[0] == "list":
            return ProcessResult(0, f"-Shout (loudly) ({FIRST})\nTwin ({SECOND})\nTwin ({THIRD})\n")
        *options, separator, name = arguments[1:]
        pairs = list(zip(options[::2], options[1::2], strict=True))
        given = b"".join(Path(value).read_bytes() for option, value in pairs if option == "--input-path")
        if "--output-type" in options or dict(pairs)["--output-path"].endswith(".png"):
            Path(dict(pairs)["--output-path"]).write_bytes(given.upper())
        self.ran.append((separator, name))
        return self.result


@pytest.fixture
def shortcuts():
    return FakeShortcuts()


@pytest.fixture
def client(connect, shortcuts):
    return connect(programs=shortcuts)


def test_listing(client):
    assert client.call("list_shortcuts", search="SHOUT")["shortcuts"] == [
        {"name": "-Shout (loudly)", "id": FIRST}
    ]


def test_text_and_files_go_in_and_come_out(client, shortcuts, home):
    (home / "in.txt").write_text(" file")
    assert (
        client.call("run_shortcut", name="-shout (loudly)", input="text", input_paths=["~/in.txt"])["output"]
        == "TEXT FILE"
    )
    client.call("run_shortcut", name=SECOND, input="picture", output_path="~/out.png")
    assert client.error("run_shortcut", name=SECOND, output_path="~/out.png")["code"] == "file_error"
    assert ((home / "out.png").read_text(), shortcuts.ran) == ("PICTURE", [("--", FIRST), ("--", SECOND)])


def test_a_wrong_or_shared_name_runs_nothing(client, shortcuts):
    assert [client.error("run_shortcut", name=name)["code"] for name in ("Twn", "Twin")] == [
        "not_found",
        "ambiguous",
    ]
    assert shortcuts.ran == []


@pytest.mark.parametrize(
    ("result", "code"),
    [(ProcessResult(None), "timeout"), (ProcessResult(1, stderr="No such place."), "script_failed")],
)
def test_a_failure_may_have_done_part(client, shortcuts, result, code):
    shortcuts.result = result
    error = client.error("run_shortcut", name=FIRST)
    assert (error["code"], error["outcome"]) == (code, "unconfirmed")


def test_it_counts_as_free_form(connect, shortcuts):
    assert "run_shortcut" not in connect(programs=shortcuts, outward="deny").tools()
