"""Screenshots and files between the real host and the 68k agent, where something is unusual or goes wrong."""

import itertools
import os
import threading
from contextlib import ExitStack
from types import SimpleNamespace

import pytest

from macwright.core.errors import ToolError
from macwright.toolsets.classic.forks import appledouble, macbinary, native, on_disk
from macwright.toolsets.classic.forks.mac_file import MacFile
from macwright.toolsets.classic.protocol.messages import WireMessage
from macwright.toolsets.classic.protocol.screens import decode_screen
from macwright.toolsets.classic.transport.assets import Asset
from tests.classic_agent.emulator.files import DISK_FULL, IO_ERROR, read_side, write_side
from tests.classic_agent.emulator.mac import fields_of
from tests.classic_agent.test_protocol import DOCUMENTS, picture_in
from tests.support import eventually

NOTE = MacFile("Note", b"data", b"resources", b"TEXT", b"ttxt", modified=3_000_000_000)


@pytest.fixture
def start(launch, share):
    def start(**options):
        mac = cleanup.enter_context(launch(**options).running())
        eventually((share / "heartbeat").exists)
        return mac

    with ExitStack() as cleanup:
        yield start


@pytest.fixture
def documents(home):
    return home / "disks/Macintosh HD/Documents"


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize("depth", [None, 1, 2, 4, 8, 16, 32])
def test_a_screenshot_has_every_pixel_right_at_any_depth(start, host, depth):
    expected, client = start(depth=depth, screen=(416, 90)).screen.picture(), host()
    assert picture_in(client.raw("classic_mac_screenshot")).convert("RGB").tobytes() == expected.tobytes()
    region = picture_in(client.raw("classic_mac_screenshot", x=3, y=7, width=37)).convert("RGB")
    assert region.tobytes() == expected.crop((3, 7, 40, 90)).tobytes()


def test_a_fetched_file_keeps_its_forks_here_and_goes_back_with_them(start, host, home, documents):
    start()
    client = host()
    (home / "note.bin").write_bytes(macbinary.encode(NOTE))
    client.call("classic_mac_send_file", source="~/note.bin", path=DOCUMENTS)
    fetched = client.call("classic_mac_fetch_file", path=DOCUMENTS + "Note", destination="~")
    assert ((home / "Note").read_bytes(), "resource_file" in fetched) == (b"data", not native.IS_AVAILABLE)
    assert on_disk.read(home / "Note").modified == NOTE.modified
    client.call("classic_mac_send_file", source="~/Note", path=DOCUMENTS + "Again", creator="R*ch")
    assert (read_side(documents / "Again", ".rsrc"), read_side(documents / "Again", ".finf")[:8]) == (
        b"resources",
        b"TEXTR*ch",
    )
    client.call("classic_mac_send_file", source="~/note.bin", path="Floppy", unpack=False)
    assert (home / "disks/Floppy/note.bin").read_bytes() == macbinary.encode(NOTE)


def test_a_file_here_is_replaced_only_when_asked_and_keeps_no_old_fork(start, host, home):
    start()
    client, arguments = host(), {"path": "Floppy:plain", "destination": "~/Note"}
    (home / "disks/Floppy/plain").write_bytes(b"plain")
    on_disk.write(NOTE, home / "Note")
    assert "there already" in client.error("classic_mac_fetch_file", **arguments)["cause"]
    assert on_disk.read(home / "Note").resources == b"resources"
    (home / "Note").chmod(0o600)
    client.call("classic_mac_fetch_file", **arguments, overwrite=True)
    assert (home / "Note").stat().st_mode & 0o777 == 0o600
    assert ((found := on_disk.read(home / "Note")).data, found.is_plain) == (b"plain", True)


@pytest.mark.parametrize(
    ("operation", "error", "number"), [("write", DISK_FULL, 402), ("set", IO_ERROR, 500), ("lock", 0, 401)]
)
def test_a_copy_that_fails_costs_nothing_that_was_there(
    start, host, home, share, documents, operation, error, number
):
    files, before = start().files, contents(documents)
    files.interfere = lambda tried, path: error if (tried, path.parent) == (operation, documents) else 0
    files.locked = set() if error else {documents / "Read Me"}
    (home / "new").write_text("new")
    failure = host().error(
        "classic_mac_send_file", source="~/new", path=DOCUMENTS + "Read Me", overwrite=True
    )
    assert (failure["mac_code"], contents(documents), contents(share / "assets")) == (number, before, {})


@pytest.mark.parametrize("damage", [lambda whole: whole[:-125], lambda whole: whole[:70] + b"!" + whole[71:]])
def test_the_agent_stages_no_damaged_asset(quadra, share, home, damage):
    (share / "assets/note").write_bytes(damage(macbinary.encode(NOTE)))
    assert quadra.ask("stage_file|FILENAME note|DEST Floppy:")["ERRCODE"] == "200"
    assert contents(home / "disks/Floppy") == {}


@pytest.mark.parametrize(
    ("side", "change"),
    [(".", b"more"), (".rsrc", b"more"), (".finf", bytes(28) + b"date")],
    ids=["data", "resources", "date"],
)
def test_a_file_that_is_saved_while_it_is_fetched_is_not_passed_off_as_whole(
    quadra, share, documents, side, change
):
    def save(operation, path):
        if (operation, path.name) == ("read", "Read Me"):
            (documents / side).mkdir(exist_ok=True)
            with (documents / side / "Read Me").open("ab") as file:
                file.write(change)

    quadra.files.interfere = save
    reply = quadra.ask(f"retrieve_file|PATH {DOCUMENTS}Read Me|FILENAME copy")
    assert ("changed" in reply.get("ERRMSG", ""), contents(share / "assets")) == (True, {})


def test_the_agent_waits_a_little_for_an_asset_that_a_cached_listing_hides(quadra, share):
    assert quadra.ask("stage_file|FILENAME note|DEST Floppy:")["ERRCODE"] == "400"
    reply = quadra.post("stage_file|FILENAME note|DEST Floppy:")
    quadra.take_turns(60)
    (share / "assets/note").write_bytes(macbinary.encode(NOTE))
    quadra.until(reply.exists)
    assert fields_of(reply)["RESULT"] == "staged"


def test_the_agent_overwrites_no_asset_and_keeps_to_a_limit(quadra, share):
    (share / "assets/mine").write_text("mine")
    assert quadra.ask("screenshot_region|FILENAME mine")["ERRCODE"] == "403"
    assert (
        quadra.ask("retrieve_file|PATH Macintosh HD:System Folder:System|FILENAME big|MAXKB 9")["ERRCODE"]
        == "200"
    )
    assert list(contents(share / "assets").values()) == [b"mine"]


def test_a_file_system_without_the_newer_call_for_opening_is_served(quadra):
    quadra.files.interfere = lambda operation, _path: -50 if operation == "open data" else 0
    assert quadra.ask("ping")["STATUS"] == "ok"


def test_the_host_waits_for_a_copy_while_the_heartbeat_says_that_it_is_going_on(start, host, home):
    mac, never = start(), threading.Event()

    def slowly(operation, path):
        if (operation, path.name) == ("read", "MPW Shell"):
            mac.events.pass_ticks(120)
            never.wait(0.06)

    mac.files.interfere = slowly
    arguments = {"path": "Macintosh HD:Applications:MPW Shell", "destination": "~"}
    assert host(timeout=1).call("classic_mac_fetch_file", **arguments)["data_bytes"] == 412_306


def test_the_host_gives_up_on_a_mac_that_hangs_in_the_middle_of_a_copy(start, host, home, share):
    mac, revived = start(), threading.Event()

    def hang(operation, path):
        if (operation, path.name) == ("read", "MPW Shell") and not revived.is_set():
            mac.events.pass_ticks(120)
            if b"BUSY" in (share / "heartbeat").read_bytes():
                revived.wait(60)

    mac.files.interfere = hang
    arguments = {"path": "Macintosh HD:Applications:MPW Shell", "destination": "~"}
    error = host(timeout=0.3).error("classic_mac_fetch_file", **arguments)
    revived.set()
    assert (error["code"], (home / "MPW Shell").exists()) == ("timeout", False)


@pytest.mark.parametrize("side", ["._Note", ".AppleDouble/Note", ".rsrc/Note", ".finf/Note"])
def test_a_fork_here_without_its_data_is_not_removed_unasked(host, home, side):
    (home / side).parent.mkdir(exist_ok=True)
    (home / side).write_text("mine")
    client = host(capabilities=["file_transfer"], timeout=0.1)
    error = client.error("classic_mac_fetch_file", path="Floppy:Note", destination="~")
    assert error["cause"] == f"{home / side} is there already."


def test_an_appledouble_file_with_no_fork_does_not_hide_an_emulators(home):
    (path := home / "Note").touch()
    on_disk.appledouble_path(path).write_bytes(appledouble.encode(MacFile("Note")))
    write_side(path, ".rsrc", b"resources")
    assert on_disk.read(path).resources == b"resources"


@pytest.mark.parametrize("operations_before", [0, 1])
def test_a_link_in_place_of_an_asset_leads_the_host_nowhere(home, share, operations_before):
    def run(operation):
        if next(operations) == operations_before:
            path.unlink(missing_ok=True)
            path.symlink_to(private)
        return operation()

    (private := home / "private").write_text("mine")
    path, operations = share / "assets/swapped", itertools.count()
    asset = Asset(path, SimpleNamespace(run=run, renew=lambda: None))
    for use in (lambda: asset.write(b"theirs"), lambda: asset.read(100)):
        with pytest.raises(OSError, match="symbolic link"):
            use()
    assert private.read_text() == "mine"


def test_a_small_file_cannot_claim_a_screen_that_would_fill_the_memory():
    reply = WireMessage({"W": "32768", "H": "1024", "DEPTH": "1", "ROWBYTES": "4096"})
    with pytest.raises(ToolError, match="no screen is"):
        decode_screen(reply, bytes(6) + b"\x81\0" * 32_768)


def test_a_dead_hosts_asset_is_cleared_and_nobody_elses(start, host, share):
    start(screen=(64, 64))
    for name in ("macwright-0123456789ab.tmp", "macwright-notes.tmp"):
        (share / "assets" / name).touch()
    host().call("classic_mac_screenshot")
    assert [path.name for path in (share / "assets").iterdir()] == ["macwright-notes.tmp"]


def test_bad_files_here_are_explained_and_nothing_is_sent(host, home, share):
    client = host(capabilities=["file_transfer"])
    os.mkfifo(home / "pipe")
    for name, content in {
        "cut.bin": macbinary.encode(NOTE)[:-125],
        "half": b"",
        "._half": appledouble.encode(NOTE)[:-1],
        "x" * 32: b"",
        "😀": b"",
    }.items():
        (home / name).write_bytes(content)
    with (home / "huge").open("wb") as huge:
        huge.truncate(2**28 + 1)
    sources = {
        "missing": "No such file",
        "pipe": "not a file",
        "": "not a file",
        "a\0b": "null",
        "cut.bin": "shorter than its MacBinary header",
        "half": "._half",
        "x" * 32: "allows 31",
        "😀": "GRINNING FACE",
        "huge": "268,435,456",
    }
    for name, words in sources.items():
        assert words in client.error("classic_mac_send_file", source=f"~/{name}", path="Floppy:")["cause"]
    for name, words in {"nowhere/x": "no folder", "nowhere/": "no folder", "pipe": "not a file"}.items():
        arguments = {"path": "Floppy:x", "destination": f"~/{name}", "overwrite": True}
        assert words in client.error("classic_mac_fetch_file", **arguments)["cause"]
    for path in ("Floppy:x:", "Floppy"):
        arguments = {"path": path, "destination": "~", "pack": True}
        assert "not a file's" in client.error("classic_mac_fetch_file", **arguments)["cause"]
    assert not (share / ".macwright").exists()


def test_what_a_crash_left_of_a_copy_is_removed_when_the_file_is_sent_again(quadra, launch, share, documents):
    (documents / "macwright 2").write_text("the user's own")
    before = set(contents(documents))
    (share / "assets/note").write_bytes(macbinary.encode(NOTE))
    command = f"stage_file|FILENAME note|DEST {DOCUMENTS}"
    quadra.post(command)
    quadra.until(lambda: set(contents(documents)) - before)  # From here on, it gets no more turns.
    left = {path.name for path in set(contents(documents)) - before}
    assert "Note" not in left

    (share / "heartbeat").unlink()
    restarted = launch()
    restarted.until((share / "heartbeat").exists)
    assert restarted.ask(command)["RESULT"] == "staged"
    assert {path.name for path in set(contents(documents)) ^ before} == {"Note"}
    assert restarted.ask(command + left.pop())["ERRCODE"] == "200"
