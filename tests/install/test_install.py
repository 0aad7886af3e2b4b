"""`macwright install`, on real files in each client's format."""

import json
import os
import tomllib
from typing import get_args
from unittest.mock import Mock

import json5
import pytest
from hypothesis import given
from hypothesis import strategies as st
from mcp import StdioServerParameters

from macwright.cli import reports
from macwright.cli.install import CLIENTS
from macwright.core.doctor import PermissionRequest
from macwright.core.errors import ToolError
from macwright.install import config_edit, jsonc_edit, registration, toml_edit
from macwright.install.clients import McpClientConfig, known_clients
from macwright.macos.permissions import PERMISSIONS
from tests.cli.in_process import invoke
from tests.mcp_client import connected
from tests.support import MACWRIGHT

BOM = "\N{BYTE ORDER MARK}"
JSON = """// Mine
{
\t"theme": "é // not a comment", /* dark */
\t"mcpServers": { // my servers
\t\t"other": {"command": "x", "env": {"KEY": "secret"},},
\t},
}
"""
TOML = """# Mine
model = "é"  # the best

[mcp_servers.other]
command = "x"

# Keep this
[profiles.quick]
model = "y"
"""


@pytest.fixture(autouse=True)
def default_folders(monkeypatch):
    for name in ("XDG_CONFIG_HOME", "CODEX_HOME", "CLAUDE_CONFIG_DIR"):
        monkeypatch.delenv(name, raising=False)


def install(*arguments, **options):
    return invoke("install", *arguments, **options)


def entry(client):
    text = client.file.read_text(encoding="utf-8-sig")
    return (tomllib.loads if client.is_toml else json5.loads)(text)[client.section].get("macwright")


@pytest.mark.parametrize("name", CLIENTS)
def test_each_client_gets_an_absolute_command_once(home, name):
    client = known_clients(home, os.environ)[name]
    printed = install(name, "--print").stdout
    assert not client.file.exists()
    assert "quit and reopen" in install(name).output
    assert client.file.read_text() == printed
    assert (entry(client)["command"], entry(client)["args"]) == (MACWRIGHT, ["serve"])
    assert "Already registered" in install(name).output
    assert list(client.file.parent.glob("*.bak")) == []
    assert "Removed" in install(name, "--remove").output
    assert "macwright" not in client.file.read_text()
    assert "was not in" in install(name, "--remove").output


def test_the_entry_starts_with_a_minimal_path(home):
    install("cursor", "--demo", "--read-only")
    written = entry(known_clients(home, {})["cursor"])
    with connected(StdioServerParameters(**written, env={"PATH": "/nowhere", "HOME": str(home)})) as client:
        assert {"messages_search", "messages_send"} & client.tools().keys() == {"messages_search"}


@pytest.mark.parametrize(("name", "text"), [("gemini", JSON), ("codex", TOML)])
@pytest.mark.parametrize(
    ("mark", "encoding", "newline"),
    [("", "utf-8", "\n"), (BOM, "utf-8", "\r\n"), (BOM, "utf-16-le", "\n"), (BOM, "utf-16-be", "\r\n")],
)
def test_the_rest_of_the_file_is_kept_to_the_byte(tmp_path, name, text, mark, encoding, newline):
    before = (mark + text).replace("\n", newline).encode(encoding)
    real = tmp_path / "real"
    link = tmp_path / "link"
    real.write_bytes(before)
    real.chmod(0o640)
    link.symlink_to(real)
    install(name, "--file", link)
    after = real.read_bytes().decode(encoding)
    assert [line for line in text.splitlines() if line not in after] == []
    assert after.count("\n") == after.count(newline)
    (backup,) = tmp_path.glob("*.bak")
    assert (backup.read_bytes(), backup.stat().st_mode & 0o777) == (before, 0o600)
    assert (link.is_symlink(), real.stat().st_mode & 0o777) == (True, 0o640)
    install(name, "--file", link, "--remove")
    assert real.read_bytes() == before


def test_a_new_file_is_private(tmp_path):
    install("cursor", "--file", tmp_path / "config")
    assert (tmp_path / "config").stat().st_mode & 0o777 == 0o600


def test_a_file_that_the_client_changes_meanwhile_is_not_overwritten(tmp_path, monkeypatch):
    def edit_while_the_client_writes(*_arguments):
        client.file.write_text('{"theirs": 1}')
        return '{"ours": 1}'

    client = McpClientConfig("Cursor", tmp_path / "config")
    client.file.write_text("{}")
    monkeypatch.setattr(config_edit, "with_entry", edit_while_the_client_writes)
    with pytest.raises(ToolError) as raised:
        registration.register(client, {})
    assert (raised.value.code, raised.value.details) == ("busy", {"retryable": True})
    assert client.file.read_text() == '{"theirs": 1}'
    assert list(tmp_path.glob(".macwright-*")) == []


@pytest.mark.parametrize(
    "text",
    [
        'mcp_servers.other.command = "x"\nmodel = "y"\n[a]\nb = 1\n',
        '[mcp_servers]\nother.command = "x"\n# About b\n[b]\n',
        "[[k]]\na = nan\n[m]\n[[k]]\na = 1979-05-27\n",
        'p = """a\nb"""\r\nq = [\r\n  # c\r\n  [true]\r\n]\r\n',
        "p = '''\n[mcp_servers.macwright]\n'''\n'a]#=' = 1\n",
    ],
)
def test_odd_toml_gains_only_a_table_at_its_end(tmp_path, text):
    path = tmp_path / "config"
    path.write_bytes(text.encode())
    install("codex", "--file", path)
    after = path.read_bytes().decode()
    assert after.startswith(text)
    assert tomllib.loads(after)["mcp_servers"]["macwright"].keys() == {
        "command",
        "args",
        "startup_timeout_sec",
    }
    install("codex", "--file", path, "--remove")
    assert path.read_bytes().decode() == text


@pytest.mark.parametrize(
    ("before", "ours", "after"),
    [
        ("", '[mcp_servers.macwright]\ncommand = "x" # Moved\n', '# Kept\n["quoted"]\nx = 1\n'),
        ("", '[ mcp_servers . "macwright" ]\n', "# Kept, with no line break"),
        ("a = [\n# Kept\n[true]\n]\n", '[mcp_servers.macwright.env]\nA = "b"\n', "[z]\n"),
        ("[mcp_servers]\n", 'macwright.command = "x"\n', 'other.command = "y"\n'),
        ("", 'mcp_servers.macwright = {command = "x"}\n', "model = 1\n"),
        ("mcp_servers = {", 'macwright = {command = "x"}', "} # Kept\n"),
    ],
)
def test_an_entry_in_odd_toml_is_updated_and_removed_alone(tmp_path, before, ours, after):
    path = tmp_path / "config"
    path.write_text(before + ours + after)
    install("codex", "--file", path)
    assert tomllib.loads(path.read_text())["mcp_servers"]["macwright"]["command"] == MACWRIGHT
    assert ("Moved" in path.read_text()) == ("Moved" in ours)
    install("codex", "--file", path, "--remove")
    assert path.read_text() == before + after


def test_an_edit_that_would_change_another_setting_is_not_written(tmp_path, monkeypatch):
    monkeypatch.setattr(toml_edit, "without_key", lambda _text, _path: "")
    text = "model = 1\n[mcp_servers.macwright]\n"
    path = tmp_path / "config"
    path.write_text(text)
    assert "would change other settings" in install("codex", "--file", path, "--remove", status=1).output
    assert path.read_text() == text


def test_a_file_of_only_comments_takes_an_entry(tmp_path):
    path = tmp_path / "config"
    path.write_text("// Mine")
    install("vscode", "--file", path)
    assert path.read_text().startswith("// Mine\n{")
    assert "macwright" in json5.loads(path.read_text())["servers"]


def test_a_tilde_that_names_nobody_is_part_of_the_name(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    install("cursor", "--file", "~mcp.json", "--db", "~chat.db")
    assert str(tmp_path / "~chat.db") in (tmp_path / "~mcp.json").read_text()
    invoke("messages", "export", "Maya", "--demo", "-o", "~chat.md")
    assert (tmp_path / "~chat.md").exists()


def test_an_update_keeps_the_users_additions_and_earlier_options(home, chats):
    client = known_clients(home, {})["cursor"]
    client.file.parent.mkdir()
    old = {"command": "/gone/macwright", "args": ["serve", "--read-only"], "env": {"A": "b"}}
    client.file.write_text(json.dumps({"mcpServers": {"macwright": old}}))
    assert "Its command is gone" in invoke("doctor", "--db", chats.path).output
    install("cursor")
    assert entry(client) == old | {"command": MACWRIGHT}
    install("cursor", "--db", "chat.db")
    assert entry(client)["args"] == ["serve", "--read-only", "--db", os.path.abspath("chat.db")]  # noqa: PTH100


def test_doctor_does_not_call_a_command_gone_that_the_client_fills_in(home, chats):
    (home / ".cursor").mkdir()
    (home / ".cursor/mcp.json").write_text(
        '{"mcpServers": {"macwright": {"command": "${userHome}/macwright"}}}'
    )
    report = json.loads(invoke("doctor", "--json", "--db", chats.path).stdout)
    assert report["clients"] == [{"name": "Cursor", "host_app": "Cursor"}]
    assert json.loads(invoke("doctor", "--json", "--demo").stdout)["clients"] == []


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("cursor", b'{"mcpServers": {'),
        ("cursor", b"[]"),
        ("cursor", b'{"mcpServers": []}'),
        ("cursor", b'{"mcpServers": {}, "mcpServers": {}}'),
        ("cursor", b'{"caf\xe9": 1}'),
        pytest.param("cursor", b"[" * 100_000, id="deep"),
        (
            "cursor",
            b'{"mcpServers": {"macwright": {"command": "ssh", "args": ["mac", "macwright", "serve"]}}}',
        ),
        ("codex", b'[mcp_servers.macwright]\nurl = "http://127.0.0.1:8765/mcp"'),
        ("codex", b"model = "),
        ("codex", b"mcp_servers = 1"),
    ],
)
def test_a_file_that_cannot_be_understood_or_names_a_remote_mac_is_left_alone(tmp_path, name, content):
    path = tmp_path / "config"
    path.write_bytes(content)
    assert "left alone" in install(name, "--file", path, status=1).output
    assert (path.read_bytes(), list(tmp_path.glob("*.bak"))) == (content, [])


def test_a_wrong_option_is_refused_before_anything_is_written(home):
    assert "Did you mean `messages`" in install("cursor", "--toolsets", "mesages", status=1).output
    assert not (home / ".cursor").exists()


def test_it_names_the_permissions_that_these_toolsets_need_and_for_whom():
    install("vscode", "--toolsets", "messages")
    output = install("vscode").output
    assert "Visual Studio Code needs" in output
    assert [each.name for each in PERMISSIONS if each.name in output] == ["Full Disk Access", "Automation"]
    assert "the terminal that runs Codex needs" in install("codex").output


def test_for_an_editor_it_opens_the_settings_panes_that_the_user_accepts(mac, monkeypatch):
    monkeypatch.setattr("macwright.app.SystemProcessRunner", lambda _osascript: mac)
    monkeypatch.setattr("macwright.cli.install.sys", Mock(**{"stdin.isatty.return_value": True}))
    install("cursor", stdin="y\nn\n\n")
    assert [url.partition("?")[2] for _, url in mac.runs] == ["Privacy_AllFiles", "Privacy_ScreenCapture"]


def test_the_choices_of_the_command_line_are_the_known_ones(home):
    assert tuple(known_clients(home, {})) == CLIENTS
    assert tuple(each.slug for each in PERMISSIONS) == reports.PERMISSION_SLUGS
    assert get_args(PermissionRequest) == ("all", *reports.PERMISSION_SLUGS)


_TEXTS = st.text('ab/*,"\\}é', max_size=4)
_VALUES = st.recursive(
    st.none() | _TEXTS,
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(_TEXTS, inner, max_size=2),
    max_leaves=4,
)
_GAPS = st.sampled_from(["", " ", "\n  ", ' // ,"}\n', "/* } */"])


@st.composite
def objects(draw):
    members = draw(st.dictionaries(_TEXTS, _VALUES, max_size=3))
    parts = [
        draw(_GAPS).join(["", json.dumps(key), ":", json.dumps(value), ""]) for key, value in members.items()
    ]
    trailing = "," if members and draw(st.booleans()) else ""
    return members, "{" + ",".join(parts) + trailing + draw(_GAPS) + "}"


@given(objects(), _TEXTS, _VALUES)
def test_an_edit_changes_one_member_as_another_parser_reads_it(given_object, key, value):
    members, text = given_object
    assert json5.loads(jsonc_edit.with_value(text, [key], value)) == members | {key: value}
    for each in members:
        assert json5.loads(jsonc_edit.without_key(text, [each])) == {
            name: members[name] for name in members if name != each
        }
