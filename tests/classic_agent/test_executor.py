"""The application as `classic init` leaves it, on a Toolbox that other people wrote. Needs --executor.

Executor runs one application at a time, so the agent is always the one in front.
"""

from contextlib import ExitStack
from dataclasses import replace

import pytest

from macwright.demo.classic.simulator import make_share
from macwright.toolsets.classic.agent68k.install import NAME, install
from macwright.toolsets.classic.forks import macbinary
from tests.classic_agent import executor
from tests.classic_agent.emulator.mac import fields_of
from tests.classic_agent.test_protocol import megabyte_file, picture_in
from tests.support import eventually
from tests.toolsets.classic.manual_share import is_clean

pytestmark = pytest.mark.real_app
WORK = f"{executor.VOLUME}:work:"


@pytest.fixture
def jail(given_path, home):
    jail = executor.make_jail(given_path("--executor"), home / "jail")
    (jail / "work").mkdir()
    return jail


@pytest.fixture
def share(jail):
    install(folder := make_share(jail / "share"), replace=False)
    return folder


@pytest.fixture
def start(jail, share):
    def start(application=share / NAME, **options):
        process = cleanup.enter_context(executor.running(jail, application, **options))
        eventually((share / "heartbeat").exists)
        return process

    with ExitStack() as cleanup:
        yield start


@pytest.fixture
def client(start, host):
    start()
    return host()


def ask(share, lines):
    """For the commands that have no tool."""
    (share / "inbox/C00001.msg").write_bytes(f"SEQ 1|CMD {lines}|---|".replace("|", "\r").encode())
    reply = fields_of(eventually(lambda: next((share / "outbox").glob("R*"), None)))
    (share / "outbox/R00001.msg").unlink()
    return reply


def test_ping_heartbeat_about_volumes_and_processes(client, share):
    assert client.call("classic_mac_ping")["sequence"]
    beat = client.call("classic_mac_heartbeat")
    assert (beat["state"], beat["front_app"], "screenshot" in beat["capabilities"]) == ("alive", NAME, True)
    assert client.call("classic_mac_get_about")["os_version"] == "7.0.0"
    [volume] = client.call("classic_mac_get_volumes")["volumes"]
    assert (volume["name"], volume["total_kb"]) == (executor.VOLUME, 204_800)
    assert [one["creator"] for one in client.call("classic_mac_list_processes")["processes"]] == ["mwAg"]
    assert client.call("classic_mac_activate_app", name=NAME)["outcome"] == "confirmed"
    assert is_clean(share)


@pytest.mark.parametrize("removed", [[f"._{NAME}"], [f".rsrc/{NAME}", f".finf/{NAME}"]])
def test_it_launches_from_either_form_alone(start, share, removed):
    for name in removed:
        (share / name).unlink()
    start()
    assert ask(share, "ping")["RESULT"] == "pong"


def test_a_folder_of_several_pages(jail, client):
    names = [f"File {number:03d}" for number in range(300)]
    for name in names:
        (jail / "work" / name).write_text(name)
    entries = client.call("classic_mac_list_folder", path=WORK)["entries"]
    assert [(entry["name"], entry["bytes"]) for entry in entries] == [(name, 8) for name in names]
    for path in (WORK + "Nothing", "Zip:"):
        assert client.error("classic_mac_list_folder", path=path)["code"] == "not_found"


def test_a_megabyte_with_a_resource_fork_makes_the_round_trip(client, home, jail, share):
    (home / "big.bin").write_bytes(macbinary.encode(file := megabyte_file()))
    assert client.call("classic_mac_send_file", source="~/big.bin", path=WORK)["outcome"] == "confirmed"
    assert (jail / "work/Big").read_bytes() == file.data
    assert client.error("classic_mac_send_file", source="~/big.bin", path=WORK)["mac_code"] == 403
    client.call("classic_mac_send_file", source="~/big.bin", path=WORK, overwrite=True)
    client.call("classic_mac_fetch_file", path=WORK + "Big", destination="~/back.bin", pack=True)
    # Executor keeps no creation date.
    assert macbinary.decode((home / "back.bin").read_bytes()) == replace(file, created=0)
    assert (ask(share, f"delete_file|PATH {WORK}Big")["RESULT"], list((jail / "work").iterdir())) == (
        "deleted",
        [],
    )


@pytest.mark.parametrize("depth", [1, 2, 4, 8, 16, 32])
def test_a_screenshot_shows_the_menu_bar(start, host, depth):
    start(depth=depth)
    client = host()
    whole = picture_in(client.raw("classic_mac_screenshot")).convert("RGB")
    part = picture_in(client.raw("classic_mac_screenshot", x=37, y=3, width=35, height=14)).convert("RGB")
    white, black = (255, 255, 255), (0, 0, 0)
    assert [whole.size, whole.getpixel((300, 10)), whole.getpixel((300, 19))] == [(640, 480), white, black]
    # The title of the File menu.
    assert {colour for _, colour in part.getcolors()} == {white, black}
    assert part.tobytes() == whole.crop((37, 3, 72, 17)).tobytes()


def test_looking_at_its_own_menus_and_lack_of_windows(client, share):
    assert [menu["title"] for menu in client.call("classic_mac_list_menus")["menus"]] == ["\x14", "File"]
    items = client.call("classic_mac_get_menu_items", menu="File")["items"]
    assert items == [{"name": "Quit", "enabled": True, "shortcut": "Cmd-Q"}]
    assert client.call("classic_mac_list_windows")["windows"] == []
    assert ask(share, "wait_for_idle")["RESULT"] == "idle"


@pytest.mark.parametrize(
    ("tool", "miss", "hit"),
    [
        ("key_press", {"key": "w", "modifiers": "cmd"}, {"key": "q", "modifiers": "cmd"}),
        ("mouse_drag", {"x1": 50, "y1": 9, "x2": 300, "y2": 99}, {"x1": 50, "y1": 9, "x2": 60, "y2": 28}),
        ("menu_select", None, {"menu": "File", "item": "Quit"}),
        ("send_appleevent", {"app": "mwAg", "event": "oapp"}, {"app": "mwAg", "event": "quit"}),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_input_is_real_enough_to_make_it_quit(start, host, tool, miss, hit):
    process, client = start(), host()
    if miss:
        client.call(f"classic_mac_{tool}", **miss)
        client.call("classic_mac_ping")
    client.call(f"classic_mac_{tool}", **hit)
    assert process.wait(20) == 0


@pytest.mark.parametrize("command", ["shutdown", "quit_app|NAME mwAg"])
def test_it_answers_and_then_quits(start, share, command):
    process = start()
    assert (ask(share, command)["STATUS"], process.wait(20)) == ("ok", 0)


def test_launching_a_copy_that_was_sent_as_macbinary(run, client, home, jail, share):
    run("classic", "agent", home / "agent.bin")
    other = make_share(jail / "work")
    client.call("classic_mac_send_file", source="~/agent.bin", path=WORK)
    # Here, what is launched takes the launcher's place, and so no reply comes.
    (share / "inbox/C00001.msg").write_text(f"SEQ 1\rCMD launch_app\rPATH {WORK}{NAME}\r---\r")
    eventually((other / "heartbeat").exists)
    assert ask(other, "ping")["RESULT"] == "pong"


def test_on_the_disk_image_it_copies_files_launches_and_finds_a_share(run, start, host, home, jail, share):
    run("classic", "agent", jail / "agent.dsk")
    start(disk_image=jail / "agent.dsk")
    client, other = host(), make_share(jail / "AgentBridge")
    (home / "big.bin").write_bytes(packed := macbinary.encode(megabyte_file()))
    client.call("classic_mac_send_file", source="~/big.bin", path=f"{NAME}:")
    client.call("classic_mac_fetch_file", path=f"{NAME}:Big", destination="~/back.bin", pack=True)
    assert (home / "back.bin").read_bytes() == packed
    assert (
        client.error("classic_mac_send_file", source="~/big.bin", path=f"{NAME}:Another")["mac_code"] == 402
    )

    (share / "inbox/C00001.msg").write_text(f"SEQ 1\rCMD launch_app\rPATH {NAME}:{NAME}\r---\r")
    eventually((other / "heartbeat").exists)
    assert ask(other, f"list_folder|PATH {NAME}:")["COUNT"] == "3"  # With Big, and the Finder's Desktop.
