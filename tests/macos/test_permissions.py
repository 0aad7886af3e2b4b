"""Which program `doctor` and the refusals name, and what a request for a permission does."""

import ctypes
import os
from pathlib import Path
from types import SimpleNamespace

import pytest

from macwright.macos import permissions
from tests.support import ANN

PYTHON = "/Users/me/.local/share/uv/python/cpython-3.14.0-macos-aarch64-none/bin/python3.14"
# As Apple's swcagent calls it: a pid, two optional out-parameters, the buffer's size, and the buffer.
LOOKUP = ctypes.CFUNCTYPE(
    ctypes.c_int,
    ctypes.c_int,
    ctypes.c_void_p,
    ctypes.c_void_p,
    ctypes.POINTER(ctypes.c_size_t),
    ctypes.c_void_p,
)


@pytest.fixture
def make_responsible(monkeypatch):
    """Gives this process a libSystem that names an executable, or that fails if given None."""
    load = ctypes.CDLL
    system = SimpleNamespace()

    def make_responsible(executable):
        def lookup(pid, _pid, _unique_id, size, buffer):
            if executable is None or pid != os.getpid() or len(executable.encode()) >= size[0]:
                return -1
            ctypes.memmove(buffer, executable.encode() + b"\0", len(executable.encode()) + 1)
            return 0

        system.responsibility_get_responsible_for_pid = LOOKUP(lookup)

    monkeypatch.setattr(
        ctypes, "CDLL", lambda path, *rest, **more: load(path, *rest, **more) if path else system
    )
    monkeypatch.setattr("macwright.macos.responsible.sys", SimpleNamespace(platform="darwin"))
    # Claude's servers inherit this, though they do not get its permissions.
    monkeypatch.setenv("__CFBundleIdentifier", "com.anthropic.claudefordesktop")
    return make_responsible


@pytest.mark.parametrize(
    ("executable", "named", "is_shared"),
    [
        ("/System/Applications/Utilities/Terminal.app/Contents/MacOS/Terminal", "Terminal", False),
        ("/Applications/Visual Studio Code.app/Contents/MacOS/Electron", "Visual Studio Code", False),
        (
            "/Users/zoë/Library/2.1/claude.app/Contents/MacOS/claude",
            "claude (/Users/zoë/Library/2.1/claude.app)",
            False,
        ),
        ("/usr/libexec/sshd-keygen-wrapper", "sshd-keygen-wrapper (/usr/libexec/sshd-keygen-wrapper)", False),
        (PYTHON, f"python3.14 ({PYTHON})", True),
        ("/opt/homebrew/Cellar/uv/0.9.0/bin/uv", "uv (/opt/homebrew/Cellar/uv/0.9.0/bin/uv)", True),
        (
            "/Applications/Claude.app/Contents/Resources/uv",
            "uv (/Applications/Claude.app/Contents/Resources/uv)",
            True,
        ),
        (None, "the program that runs macwright", False),
    ],
)
def test_doctor_and_each_refusal_name_the_responsible_program(
    make_responsible, connect, mac, chats, executable, named, is_shared
):
    make_responsible(executable)
    client = connect(outward="allow")
    report = client.call("doctor")
    assert report["measured_for"] == named
    assert ("warning" in report) == is_shared
    assert mac.runs == []

    chats.say(chats.chat(ANN), "Hello", ANN)
    mac.fault = "automation_denied"
    contacts = next(each for each in report["toolsets"][0]["findings"] if each["subject"] == "names")
    remedies = [
        contacts["remedy"],
        client.error("messages_send", chat=ANN, body="Hi", confirm=True)["remedy"],
        permissions.accessibility_denied().remedy,
        permissions.screen_recording_denied().remedy,
        permissions.full_disk_access_denied(Path("chat.db"), "Messages").remedy,
        permissions.protected_file_denied("Operation not permitted").remedy,
    ]
    assert [remedy for remedy in remedies if f" {named}" not in remedy] == []


@pytest.mark.usefixtures("make_responsible")
def test_a_macos_without_the_private_function_gets_no_guess(connect):
    report = connect().call("doctor")
    assert report["measured_for"] == "the program that runs macwright"
    assert "program_path" not in report


def test_a_request_for_full_disk_access_shows_the_pane_and_the_program(make_responsible, connect, mac, home):
    make_responsible(PYTHON)
    (home / "Library/Messages").rename(home / "elsewhere")
    steps = connect(read_only=True).call("doctor", request="full-disk-access")["next_steps"]
    assert [run[-1].partition("?")[2] for run in mac.runs[:1]] == ["Privacy_AllFiles"]
    assert mac.runs[1:] == [["open", "-R", PYTHON]]
    assert PYTHON in steps[0]
    assert "drag it" in steps[1]
