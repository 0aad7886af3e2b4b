"""One suite for every agent that announces our capabilities, through MCP and the real host."""

import base64
import io
import random
from contextlib import ExitStack

import pytest
from PIL import Image

from macwright.demo.classic.machine import File
from macwright.demo.classic.simulator import SimulatedMac
from macwright.toolsets.classic.forks import macbinary
from macwright.toolsets.classic.forks.mac_file import MacFile
from tests.support import eventually

DOCUMENTS = "Macintosh HD:Documents:"


@pytest.fixture(params=["simulated", "68k"])
def start(request, share, machine, launch, host):
    """Switches the Mac on, once a test has arranged its `machine`, and gives a client."""

    def start():
        machine.events_per_second = 1e9
        simulated = SimulatedMac(share, machine, quirks=False, poll_seconds=0.002, beat_seconds=0.03)
        cleanup.enter_context((simulated if request.param == "simulated" else launch()).running())
        eventually((share / "heartbeat").exists)
        return host(typing_rate=1e6)

    with ExitStack() as cleanup:
        yield start


@pytest.fixture
def client(start):
    return start()


def picture_in(result):
    assert result.content[1].mime_type == "image/png", result.content[0]
    return Image.open(io.BytesIO(base64.b64decode(result.content[1].data)))


def megabyte_file():
    chance = random.Random(68_000)
    data, resources = chance.randbytes(2**20 - 1), chance.randbytes(70_001)
    return MacFile("Big", data, resources, b"ab\xa5 ", b"MPS ", 0x2440, 2_800_000_000, 3_000_000_001)


def test_what_the_mac_is(client):
    assert client.call("classic_mac_heartbeat")["state"] == "alive"
    assert client.call("classic_mac_ping")["sequence"]
    about = client.call("classic_mac_get_about")
    assert (about["os_version"], about["machine"], about["ram_kb"]) == ("7.6.1", "35", 36_864)
    assert client.call("classic_mac_get_volumes")["volumes"][:2] == [
        {"name": "Macintosh HD", "free_kb": 301_440, "total_kb": 512_000},
        {"name": "Floppy", "free_kb": 612, "total_kb": 1_440},
    ]
    finder = {"name": "Finder", "creator": "MACS", "pid": 8194, "memory_kb": 916}
    assert finder in client.call("classic_mac_list_processes")["processes"]


def test_the_front_applications_windows_and_menus(client, machine):
    machine.front.windows[0].title = "a|b\r1,2,3,4"
    front = {"title": "a|b\r1,2,3,4", "bounds": {"left": 20, "top": 60, "right": 500, "bottom": 340}}
    assert client.call("classic_mac_get_front_window")["window"] == front
    listed = client.call("classic_mac_list_windows")
    assert listed["windows"][0] == {**front, "app": "SimpleText", "front": True}
    assert len(listed["windows"]) == 2 or "only the front application's" in listed["note"]
    menus = client.call("classic_mac_list_menus")
    assert ([menu["title"] for menu in menus["menus"]], "note" in menus) == (["\x14", "File", "Edit"], False)
    assert client.call("classic_mac_get_menu_items", menu="Edit")["items"][:2] == [
        {"name": "Undo", "enabled": False, "shortcut": "Cmd-Z"},
        {"name": "Copy", "enabled": True, "shortcut": "Cmd-C"},
    ]


def test_folders_are_whole_on_whichever_volume(start, machine):
    names = [f"File {number:03d}" for number in range(256)]
    machine.volumes[1].root = dict.fromkeys(names, File())
    client = start()
    listed = client.call("classic_mac_list_folder", path="Floppy")
    assert ([entry["name"] for entry in listed["entries"]], "truncated" in listed) == (names, False)
    some = client.call("classic_mac_list_folder", path="Floppy:", max_chars=3000)
    assert (some["entries"], some["truncated"]) == (listed["entries"][: len(some["entries"])], True)
    entries = client.call("classic_mac_list_folder", path=DOCUMENTS.lower())["entries"]
    assert sorted(entries, key=lambda entry: entry["name"])[:2] == [
        {"name": "Icon\r", "type": "", "creator": "", "bytes": 0},
        {"name": "Q1|Q2 résumé", "type": "TEXT", "creator": "ttxt", "bytes": 9_120},
    ]


def test_typing_keys_and_menus(client, machine):
    window, text, machine.clipboard = machine.front.windows[0], "\nCafé “au” lait\n+---\n" * 5, "!"
    client.call("classic_mac_type_text", text=text)
    client.call("classic_mac_key_press", key="a", modifiers="shift")
    client.call("classic_mac_menu_select", menu="Edit", item="Paste")
    client.call("classic_mac_key_press", key="s", modifiers="cmd")
    eventually(lambda: window.saved_text == text.replace("\n", "\r") + "A!")


def test_the_mouse(client, machine):
    client.call("classic_mac_click", x=600, y=400)
    client.call("classic_mac_mouse_drag", x1=600, y1=400, x2=7, y2=38)
    eventually(lambda: (machine.front.name, machine.pointer) == ("Finder", (7, 38)))
    client.call("classic_mac_mouse_move", x=3, y=4)
    eventually(lambda: machine.pointer == (3, 4))


def test_the_clipboard_is_whole_and_the_front_application_stays(client, machine):
    for text in ("\n\n" + "é" * 30_000 + "\n---\nLENGTH 1\nSTATUS ok\n---\n", ""):
        assert client.call("classic_mac_set_clipboard", text=text)["outcome"] == "confirmed"
        assert (machine.clipboard, client.call("classic_mac_get_clipboard")["text"]) == (
            text.replace("\n", "\r"),
            text,
        )
    machine.clipboard = "0123456789" * 12_000
    assert client.call("classic_mac_get_clipboard", max_chars=200_000)["text"] == machine.clipboard
    assert machine.front.name == "SimpleText"


def test_applications_and_documents(client, machine):
    assert client.call("classic_mac_launch_app", creator="MPS")["result"] == "launched"
    assert client.call("classic_mac_launch_app", creator="MPS")["result"] == "already_running"
    assert client.call("classic_mac_activate_app", name="finder")["outcome"] == "confirmed"
    assert client.call("classic_mac_quit_app", name="SimpleText")["outcome"] == "confirmed"
    for name, result in (("Read Me", "launched"), ("Q1|Q2 résumé", "already_running")):
        assert client.call("classic_mac_open_document", path=DOCUMENTS + name)["result"] == result
        assert (machine.front.name, machine.front.windows[0].title) == ("SimpleText", name)
    client.call("classic_mac_send_appleevent", app="MPS ", event="odoc", params=DOCUMENTS + "Read Me")
    assert machine.running("MPW Shell").windows[0].title == "Read Me"
    client.call("classic_mac_quit_app", name="MPW Shell")
    assert (
        client.call("classic_mac_launch_app", path="Macintosh HD:Applications:MPW Shell")["pid"]
        == machine.front.pid
    )


def test_what_is_not_there_is_an_error(client, home):
    (home / "note").write_text("x")
    attempts = [
        ("list_folder", {"path": "Macintosh HD:Nowhere:"}, "not_found"),
        ("list_folder", {"path": "Zip:"}, "not_found"),
        ("list_folder", {"path": DOCUMENTS + "Read Me"}, "not_found"),
        ("launch_app", {"creator": "none"}, "not_found"),
        ("launch_app", {"path": DOCUMENTS + "Read Me"}, "not_found"),
        ("activate_app", {"name": "HyperCard"}, "app_not_running"),
        ("open_document", {"path": DOCUMENTS + "Read Me", "creator": "none"}, "not_found"),
        ("screenshot", {"x": 600, "width": 41}, "invalid_argument"),
        ("fetch_file", {"path": DOCUMENTS + "Nothing", "destination": "~"}, "not_found"),
        ("fetch_file", {"path": "Macintosh HD:Documents", "destination": "~"}, "invalid_argument"),
        ("send_file", {"source": "~/note", "path": "Macintosh HD:Nowhere:"}, "not_found"),
        (
            "send_file",
            {"source": "~/note", "path": "Macintosh HD:Documents", "overwrite": True},
            "file_error",
        ),
    ]
    for tool, arguments, code in attempts:
        error = client.error(f"classic_mac_{tool}", **arguments)
        assert (error["code"], "mac_code" in error) == (code, True), (tool, error)


def test_a_megabyte_with_a_resource_fork_makes_the_round_trip(client, home, share):
    (home / "big.bin").write_bytes(packed := macbinary.encode(megabyte_file()))
    sent = client.call("classic_mac_send_file", source="~/big.bin", path="Floppy:")
    assert (sent["outcome"], sent["path"], sent["resource_bytes"]) == ("confirmed", "Floppy:Big", 70_001)
    listed = client.call("classic_mac_list_folder", path="Floppy:")["entries"]
    assert listed == [{"name": "Big", "type": "ab• ", "creator": "MPS ", "bytes": 2**20 - 1}]
    client.call("classic_mac_fetch_file", path="Floppy:Big", destination="~/back.bin", pack=True)
    assert (home / "back.bin").read_bytes() == packed
    assert list((share / "assets").iterdir()) == []


def test_a_file_on_the_mac_is_replaced_only_when_asked(client, home):
    def fetched():
        client.call(
            "classic_mac_fetch_file", path=DOCUMENTS + "Read Me", destination="~/copy", overwrite=True
        )
        return (home / "copy").read_bytes()

    (home / "read me").write_text("new")
    error = client.error("classic_mac_send_file", source="~/read me", path=DOCUMENTS)
    assert (error["outcome"], "`overwrite`" in error["remedy"], fetched()) == ("failed", True, bytes(1843))
    client.call("classic_mac_send_file", source="~/read me", path=DOCUMENTS, overwrite=True)
    assert fetched() == b"new"


def test_a_region_is_that_part_of_the_screen(client):
    whole = picture_in(client.raw("classic_mac_screenshot"))
    part = picture_in(client.raw("classic_mac_screenshot", x=13, y=5, width=101, height=77))
    assert (whole.size, len(part.getcolors(9999)) > 2) == ((640, 480), True)
    assert part.tobytes() == whole.crop((13, 5, 114, 82)).tobytes()
