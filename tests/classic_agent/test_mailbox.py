"""The 68k agent's life in its folder, one turn at a time."""

import shutil

import pytest

from macwright.demo.classic.machine import File, Window
from macwright.demo.classic.simulator import make_share
from macwright.toolsets.classic.agent68k.install import NAME, install
from tests.classic_agent.emulator.files import ACCESS_DENIED, BUSY, DISK_FULL, Disk
from tests.classic_agent.emulator.mac import STACK_BYTES, fields_of
from tests.classic_agent.fuzzing import SOURCE

TYPE_X = "type_text|TEXT x"


def typed(machine):
    return machine.running("SimpleText").windows[0].text


def failing(operation, error, name=""):
    return lambda tried, path: error if tried == operation and name in path.name else None


def test_it_beats_every_two_seconds_by_rename(quadra, share):
    beats, written = [], set()
    quadra.files.interfere = lambda operation, path: written.add(path.name) if operation == "write" else None
    while len(beats) < 4:
        quadra.take_turns()
        if (beat := fields_of(share / "heartbeat")) not in beats:
            beats.append(beat)
    assert [int(beat["TICKS"]) - int(beats[0]["TICKS"]) for beat in beats] == [0, 120, 240, 360]
    assert (beats[3]["UPTIME"], beats[3]["FRONTAPP"], beats[3]["TS"]) == (
        "6",
        "SimpleText",
        "19951123T193326",
    )
    assert written == {"macwright.tmp"}


def test_it_goes_on_when_the_tick_count_wraps(launch, share):
    mac = launch()
    mac.events.ticks = 2**32 - 200
    mac.take_turns(41)
    assert fields_of(share / "heartbeat")["UPTIME"] == "10"


def test_leftovers_are_dropped_at_launch(launch, share, machine):
    mac = launch()
    replies = [mac.post(TYPE_X) for _ in range(5)]
    (share / "inbox/C00009.msg").write_bytes(b"BRIDGE 0.1\rSEQ 9\rCMD pi")
    (share / "inbox/Calendar.msg").write_bytes(b"someone's")
    mac.until((share / "heartbeat").exists)
    assert mac.ask("ping")["RESULT"] == "pong"
    assert [path.name for path in (share / "inbox").iterdir()] == ["Calendar.msg"]
    assert (typed(machine), any(reply.exists() for reply in replies)) == ("", False)


def test_a_leftover_that_could_not_be_deleted_never_runs(launch, share, machine):
    mac = launch()
    mac.post(TYPE_X)
    mac.files.interfere = failing("delete", ACCESS_DENIED, "C0")
    mac.until((share / "heartbeat").exists)
    mac.files.interfere = failing("nothing", 0)
    mac.until(lambda: not any((share / "inbox").iterdir()))
    assert (mac.ask("ping")["STATUS"], typed(machine)) == ("ok", "")


def test_a_partial_command_waits_and_holds_up_no_other(quadra, share, machine):
    whole = b"BRIDGE 0.1\rSEQ 00000\rCMD type_text\rTEXT a\r+---\r+b\r---"
    for size in range(len(whole)):
        (share / "inbox/C00000.msg").write_bytes(whole[:size])
        quadra.take_turns()
    assert (quadra.ask("ping")["STATUS"], typed(machine)) == ("ok", "")
    (share / "inbox/C00000.msg").write_bytes(whole)
    quadra.until((share / "outbox/R00000.msg").exists)
    assert typed(machine) == "a\r---\rb"


def test_a_reply_appears_whole_and_replaces_a_longer_one(quadra, share):
    (share / "outbox/R00001.msg").write_bytes(b"stale " * 1000)
    (share / "outbox/macwright.tmp").write_bytes(b"from a crash " * 1000)
    opened = set()
    quadra.files.interfere = lambda operation, path: opened.add(path.name) if operation == "write" else None
    reply = quadra.post("ping")
    quadra.until(lambda: reply.read_bytes().startswith(b"BRIDGE"))
    assert (fields_of(reply)["RESULT"], opened) == ("pong", {"macwright.tmp"})


def test_a_command_that_comes_back_does_not_run_again(quadra, share, machine):
    quadra.until(quadra.post(TYPE_X, sequence=7).exists)
    quadra.post(TYPE_X, sequence=7)
    quadra.until(lambda: not any((share / "inbox").iterdir()))
    assert typed(machine) == "x"
    quadra.post("type_text|TEXT y", sequence=7)  # From a host that has started counting again.
    quadra.until(lambda: typed(machine) == "xy")


def test_a_command_that_cannot_be_deleted_is_refused_once(quadra, share, machine):
    quadra.files.interfere = failing("delete", ACCESS_DENIED, "C00001")
    assert quadra.ask(TYPE_X)["ERRCODE"] == "401"
    (share / "outbox/R00001.msg").unlink()
    assert all(quadra.ask("ping")["STATUS"] == "ok" for _ in range(40))
    quadra.files.interfere = failing("nothing", 0)
    quadra.take_turns(3)
    assert (typed(machine), (share / "outbox/R00001.msg").exists()) == ("", False)


def test_a_command_that_is_withdrawn_as_it_is_read_does_not_run(quadra, machine):
    quadra.files.interfere = lambda operation, path: (
        path.unlink() if (operation, path.name[0]) == ("read", "C") else 0
    )
    reply = quadra.post(TYPE_X)
    quadra.take_turns(20)
    assert (typed(machine), reply.exists()) == ("", False)


def test_a_command_that_its_host_has_open_runs_once_that_is_closed(quadra, machine):
    quadra.files.interfere = failing("delete", BUSY, "C0")
    reply = quadra.post(TYPE_X)
    quadra.take_turns(5)
    assert not reply.exists()
    quadra.files.interfere = failing("nothing", 0)
    quadra.until(reply.exists)
    assert typed(machine) == "x"


def test_a_reply_that_cannot_be_written_costs_no_second_run(quadra, share, machine):
    quadra.files.interfere = failing("write", DISK_FULL)
    quadra.post(TYPE_X)
    quadra.take_turns(100)
    quadra.files.interfere = failing("nothing", 0)
    assert (quadra.ask("ping")["STATUS"], typed(machine)) == ("ok", "x")
    assert [path.name for path in (share / "outbox").iterdir()] == ["R00002.msg"]


@pytest.mark.parametrize(
    ("command", "code", "words"),
    [
        ("dance", "100", "dance"),
        ("list_folder|PATH HD:x|CMD shutdown", "200", "same key twice"),
        ("list_folder|PATH Floppy:|+more", "200", "Only TEXT"),
        ("set_clipboard|TEXT " + "x" * 33_000, "200", "over 32767"),
        ("set_clipboard", "200", "TEXT is missing"),
        ("click|X 640|Y 0", "200", "X must be a number from 0 to 639"),
        ("click|X ten|Y 0", "200", "X must be"),
        ("click|X 1|Y 1|BUTTON 2", "200", "BUTTON"),
        ("key_press|KEY s|MODIFIERS super", "200", "MODIFIERS"),
        ("key_press|KEY f13", "200", "f13"),
        ("key_press|KEY e|MODIFIERS opt", "200", "no character"),
        ("list_folder|PATH :inbox", "200", "a volume, then"),
        ("list_folder|PATH Floppy::", "200", "a volume, then"),
        ("retrieve_file|PATH Macintosh HD:Documents:Read Me|FILENAME ::escape", "200", "FILENAME"),
        ("send_appleevent|TARGET Finder|EVENT open it", "200", "EVENT"),
        ("delete_file|PATH Macintosh HD:Documents", "401", "-47"),
    ],
    ids=lambda value: value[:30],
)
def test_a_bad_command_is_refused_with_its_reason(quadra, command, code, words):
    reply = quadra.ask(command)
    assert (reply["ERRCODE"], words in reply["ERRMSG"], quadra.events.taken) == (code, True, []), reply


def test_keys_ignore_case_and_lines_may_end_in_any_way(quadra, share, machine):
    (share / "inbox/C00005.msg").write_bytes(
        b"bridge 1.0.1\nseq 5\r\nFUTURE x\rcmd Set_Clipboard\ntext \r\n++a\n---\n"
    )
    quadra.until((share / "outbox/R00005.msg").exists)
    assert machine.clipboard == "\r+a"


def test_a_disk_that_takes_the_number_of_an_unmounted_share_is_not_written_on(quadra, home):
    (other := home / "Other").mkdir()
    (other / "heartbeat").write_text("mine")
    shared, quadra.files.disks[-1] = quadra.files.disks[-1], Disk("Other", other)
    quadra.take_turns(20)
    assert [path.read_text() for path in other.iterdir()] == ["mine"]
    quadra.files.disks[-1] = shared
    assert quadra.ask("ping")["STATUS"] == "ok"


def test_it_survives_a_host_making_its_folders_anew(quadra, share):
    shutil.rmtree(share / "inbox")
    quadra.take_turns(20)
    (share / "inbox").mkdir()
    assert quadra.ask("ping")["STATUS"] == "ok"


@pytest.mark.parametrize("inside", ["", "AgentBridge"])
def test_from_a_floppy_it_finds_the_one_share(launch, home, inside):
    (floppy := home / "Agent Floppy").mkdir()
    install(floppy, replace=False)
    found = make_share(home / "Unix" / inside)
    launch(floppy, shares=[home / "Unix"]).until((found / "heartbeat").exists)
    assert "screenshot" in fields_of(found / "heartbeat")["CAPS"]


@pytest.mark.parametrize("count", [0, 2])
def test_without_exactly_one_share_it_says_so_and_quits(launch, home, count):
    (floppy := home / "Agent Floppy").mkdir()
    install(floppy, replace=False)
    mac = launch(floppy, shares=[make_share(home / f"Share {number}") for number in range(count)])
    mac.until(lambda: mac.has_quit)
    assert ("which folder" in mac.interface.alerts[0], list(home.rglob("heartbeat"))) == (True, [])


def test_quitting_by_a_short_creator_is_not_confirmed_while_it_asks_to_save(quadra, host, machine):
    machine.launch("MPW Shell", "MPS ").windows.append(Window("Unsaved", text="changed"))
    with quadra.running():
        assert host(timeout=0.5).call("classic_mac_quit_app", name="MPS")["outcome"] == "unconfirmed"


def test_before_system_7_it_beeps_and_quits(launch, machine):
    machine.os_version = "6.0.8"
    (mac := launch()).take_turns()
    assert (mac.has_quit, mac.beeps) == (True, 1)


@pytest.mark.parametrize(
    "command",
    ["shutdown", "quit_app|NAME mwAg", "key_press|KEY q|MODIFIERS cmd", "menu_select|MENU File|ITEM Quit"],
)
def test_it_answers_and_then_quits(quadra, command):
    quadra.ask(f"activate_app|NAME {NAME}")
    assert quadra.ask(command)["STATUS"] == "ok"
    quadra.take_turns(3)
    assert quadra.has_quit


def test_every_command_on_a_68000_with_nothing_leaked_or_left(launch, share, machine):
    machine.volumes[1].root = {"Note": File(size=33)}
    quadra = launch(screen=(96, 80))
    quadra.until((share / "heartbeat").exists)
    odd_addresses, blocks = quadra.cpu.watch_alignment(), dict(quadra.heap.blocks)
    commands = (
        *("ping", "get_about", "list_processes", "get_volumes", "list_folder|PATH Floppy", "list_menus"),
        *("list_windows", "get_front_window", "wait_for_window|TITLE read me", "wait_for_idle"),
        *("get_menu_items|MENU Edit", "menu_select|MENU Edit|ITEM Paste", "set_clipboard|TEXT odd|+x"),
        *("get_clipboard", "type_text|TEXT a", "key_press|KEY f5", "click|X 30|Y 70", "mouse_move|X 1|Y 1"),
        *("mouse_drag|X1 30|Y1 70|X2 90|Y2 61", "screenshot_region|FILENAME shot|X 1|W 9"),
        *("retrieve_file|PATH Floppy:Note|FILENAME note", "stage_file|FILENAME note|DEST Floppy:Copy"),
        *("send_appleevent|TARGET ttxt|EVENT odoc|PARAMS Floppy:Copy", "quit_app|NAME Finder"),
        *(
            "open_document|PATH Floppy:Copy|CREATOR MPS",
            "launch_app|CREATOR ttxt",
            "delete_file|PATH Floppy:Copy",
        ),
        *("activate_app|NAME MPW Shell", "shutdown"),
    )
    assert [command for command in commands if quadra.ask(command)["STATUS"] != "ok"] == []
    assert len(commands) == (SOURCE / "commands/commands.h").read_text(encoding="utf-8").count(" X(")
    assert (odd_addresses, quadra.heap.blocks, quadra.leavings) == ([], blocks, [])
    # The Toolbox needs the other half.
    assert quadra.most_stack_used < STACK_BYTES / 2
