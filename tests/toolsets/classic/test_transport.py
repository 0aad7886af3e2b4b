"""Commands and replies through a real folder, with everything that can go wrong there."""

import os
import signal
import subprocess
import threading
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest

from macwright.demo.classic.simulator import make_share
from macwright.toolsets.classic.transport import files
from macwright.toolsets.classic.transport.lease import Lease
from tests.support import MACWRIGHT, eventually
from tests.toolsets.classic.manual_share import (
    answer,
    answered,
    commands_in,
    is_clean,
    next_command,
    reply_file,
    reply_to,
    set_last_sequence,
)

CLICK = {"x": 1, "y": 2}
PONG = "RESULT pong\rSTATUS ok\r"


@contextmanager
def clicking_process(fleet_file):
    command = [MACWRIGHT, "call", "classic_mac_click", '{"x": 1, "y": 2}', "--toolsets", "classic"]
    with subprocess.Popen([*command, "--config", fleet_file], stdout=subprocess.PIPE, text=True) as process:
        try:
            yield process
        finally:
            process.kill()


def test_two_servers_on_one_folder_each_get_their_own_answers(host, switch_on, share, requests):
    switch_on(partial_probability=0.3, partial_seconds=0.005)
    servers, names = (host(), host()), [f"App {number}" for number in range(30)]
    calls = [servers[n % 2].start("classic_mac_activate_app", {"name": name}) for n, name in enumerate(names)]
    while not all(call.done() for call in calls):
        assert len(commands_in(share)) <= 1
        time.sleep(0.001)
    assert [call.result().structured_content["mac_message"] for call in calls] == names
    assert len({request.get("SEQ") for request in requests}) == len(requests) == 30


def test_a_stale_reply_is_no_answer_from_a_mac_that_is_off(host, share):
    set_last_sequence(share, 0)
    (share / "outbox/R00001.msg").write_bytes(reply_to(Path("C00001.msg"), PONG))
    error = host(timeout=0.1).error("classic_mac_ping")
    assert (error["code"], "withdrawn" in error["cause"], "outcome" in error) == ("offline", True, False)
    assert is_clean(share)


def test_a_half_written_reply_is_waited_for(client, switch_on):
    switch_on(partial_probability=1, partial_seconds=0.03)
    for _ in range(4):
        assert len(client.call("classic_mac_list_processes")["processes"]) == 3


@pytest.mark.parametrize(
    ("tool", "body"),
    [
        ("get_clipboard", "RESULT text\rTEXT abc\rLENGTH 3\rSTATUS ok\r---\rmore\rLENGTH 31\r"),
        ("get_volumes", "VOLUME 1|a\rSTATUS ok\r---\rmore|1|2\rCOUNT 1\r"),
        ("list_menus", "MENUBAR 1|a\rSTATUS ok\r---\rmore\rCOUNT 1\r"),
        ("get_front_window", "TITLE a\rSTATUS ok\r---\rmore\rBOUNDS 1,2,3,4\r"),
    ],
    ids=range(4),
)
def test_half_a_reply_that_imitates_a_whole_one_is_waited_for(client, share, tool, body):
    call, command = client.start(f"classic_mac_{tool}", {}), next_command(share)
    reply_file(command).write_bytes(reply_to(command, body).partition(b"more")[0])
    time.sleep(0.1)
    answer(command, f"{body}STATUS ok\r")
    assert "more" in str(call.result(20).structured_content)


@pytest.mark.parametrize("content", [b"SEQ 1\rRESULT clicked\rSTATUS ok\r", b"SEQ 9\rSTATUS ok\r---\r"])
def test_a_reply_without_its_end_or_its_number_leaves_an_action_unconfirmed(host, share, content):
    set_last_sequence(share, 0)
    call = host(timeout=0.4).start("classic_mac_click", CLICK)
    reply_file(next_command(share)).write_bytes(content)
    error = call.result(20).structured_content
    assert (error["code"], error["outcome"]) == ("timeout", "unconfirmed")


def test_a_late_reply_answers_nothing_else_and_its_command_is_not_sent_again(host, switch_on, requests):
    mac = switch_on(delay=0.5)
    assert host(timeout=0.25).error("classic_mac_set_clipboard", text="late")["outcome"] == "unconfirmed"
    mac.faults.delay = 0
    assert host().call("classic_mac_get_clipboard")["text"] == "late"
    assert [request.name for request in requests] == ["set_clipboard", "get_clipboard"]


def test_a_mac_that_beats_but_does_not_answer_is_not_called_offline(host, switch_on):
    switch_on(lost_probability=1)
    assert host(timeout=0.4).error("classic_mac_ping")["code"] == "timeout"


def test_a_command_that_the_mac_took_is_not_called_withdrawn(host, share):
    call = host(timeout=0.3).start("classic_mac_click", CLICK)
    next_command(share).unlink()
    error = call.result(20).structured_content
    assert ("withdrawn" in error["cause"], "may have run" in error["cause"]) == (False, True)
    assert (error["outcome"], "look before trying again" in error["remedy"]) == ("unconfirmed", True)


def test_a_command_that_cannot_be_removed_is_named_and_none_joins_it(host, share):
    # A folder of its name cannot be unlinked even by root.
    set_last_sequence(share, 0)
    client, command = host(timeout=0.3), share / "inbox/C00001.msg"
    call = client.start("classic_mac_click", CLICK)
    next_command(share).unlink()
    command.mkdir()
    error = call.result(20).structured_content
    assert ("may still run" in error["cause"], f"delete {command}" in error["remedy"]) == (True, True)
    error = client.error("classic_mac_click", **CLICK)
    assert (error["code"], str(command) in error["remedy"], "outcome" in error) == ("busy", True, False)
    assert error["retryable"] is False


def test_a_cancelled_call_withdraws_its_command(client, share, journal):
    call = client.start("classic_mac_click", CLICK)
    next_command(share)
    call.cancel()
    eventually(lambda: journal()[0]["error"] == "cancelled")
    assert (journal()[0]["outcome"], is_clean(share)) == ("unconfirmed", True)


def test_a_host_that_is_told_to_exit_withdraws_its_command(fleet, share):
    with clicking_process(fleet()) as process:
        next_command(share)
        process.terminate()
        process.wait(20)
    assert is_clean(share)


def test_a_killed_host_leaves_nothing_that_runs_after_a_restart(
    fleet, host, share, switch_on, requests, journal
):
    with clicking_process(fleet()):
        orphan = next_command(share)
    # Long before the lock can be broken.
    patient = host(lock_timeout=120).start("classic_mac_ping", {})
    eventually(lambda: not orphan.exists())
    patient.cancel()
    switch_on()
    assert host(lock_timeout=0.1).call("classic_mac_ping")
    assert [request.name for request in requests] == ["ping"]
    assert [entry["outcome"] for entry in journal()] == ["unconfirmed"]


@pytest.mark.parametrize("is_locked", [True, False])
def test_a_status_check_withdraws_a_silent_hosts_command(host, share, is_locked):
    set_last_sequence(share, 4)
    assert not is_locked or Lease(share / ".macwright", 10).try_acquire()
    (share / "inbox/C00004.msg").write_bytes(b"SEQ 4\rCMD click\rX 1\rY 1\r---\r")
    host(lock_timeout=1).call("classic_mac_list_targets")
    assert (commands_in(share), (share / ".macwright/lock").exists()) == ([], is_locked)


def test_a_status_check_leaves_a_live_hosts_command_and_warns_of_it(host, share):
    call, command = host(lock_timeout=0.1).start("classic_mac_ping", {}), next_command(share)
    assert "in its inbox" in host().call("classic_mac_heartbeat")["note"]
    assert commands_in(share) == [command]
    call.cancel()


def test_every_leftover_is_cleared_before_a_command_is_sent(client, share):
    set_last_sequence(share, 50)
    for name in ("inbox/C00007.msg", "inbox/T00008.tmp", "outbox/R00009.msg"):
        (share / name).touch()
    call, command = client.start("classic_mac_ping", {}), share / "inbox/C00051.msg"
    eventually(command.exists)
    assert list(share.glob("*box/*")) == [command]
    call.cancel()


def test_a_command_has_its_name_only_once_it_is_whole(client, share, quadra, monkeypatch):
    real, written = files.write, []
    monkeypatch.setattr(files, "write", lambda path, content: written.append(path) or real(path, content))
    client.call("classic_mac_ping")
    assert [path.suffix for path in written if path.parent.name == "inbox"] == [".tmp"]


def test_a_host_that_stalls_and_loses_the_lock_leaves_the_next_one_alone(fleet, host, share):
    with clicking_process(fleet(lock_timeout=0.3)) as process:
        first = next_command(share)
        process.send_signal(signal.SIGSTOP)
        call = host(lock_timeout=0.3).start("classic_mac_ping", {})
        (second,) = eventually(lambda: [command for command in commands_in(share) if command != first])
        process.send_signal(signal.SIGCONT)
        assert all(word in process.communicate(timeout=20)[0] for word in ['"unconfirmed"', "took over"])
    assert (share / ".macwright/lock").exists()
    answer(second, PONG)
    assert not call.result(20).is_error


def test_a_lock_that_is_being_renewed_is_never_broken_however_old_its_files_look(host, share):
    holder, command = host(lock_timeout=0.1).start("classic_mac_ping", {}), next_command(share)
    os.utime(share / ".macwright/lock", (0, 0))
    error = host(timeout=0.1, lock_timeout=0.9).error("classic_mac_click", **CLICK)
    assert (error["code"], "outcome" in error, commands_in(share)) == ("busy", False, [command])
    assert error["retryable"] is True
    answer(command, PONG)
    assert not holder.result(20).is_error


def test_a_lock_whose_maker_died_before_naming_itself_is_broken(host, share, quadra):
    (share / ".macwright/lock").mkdir(parents=True)
    assert host(lock_timeout=0.05).call("classic_mac_ping")


def test_numbers_go_from_99999_to_1_and_are_shared_between_servers(host, share, quadra):
    set_last_sequence(share, 99_998)
    assert [host().call("classic_mac_ping")["sequence"] for _ in range(3)] == [99_999, 1, 2]


def test_a_damaged_counter_and_other_programs_files_do_no_harm(client, share, quadra):
    set_last_sequence(share, 0)
    (share / ".macwright/sequence").write_bytes(b"\xff\x00")
    for stray in ("outbox/._R00001.msg", "inbox/.DS_Store", "outbox/Read Me"):
        (share / stray).touch()
    assert client.call("classic_mac_ping")["sequence"] + 1 == client.call("classic_mac_ping")["sequence"]
    assert (share / "outbox/Read Me").exists()


def test_nothing_depends_on_a_fresh_listing(host, share, switch_on, requests, monkeypatch):
    real = Path.iterdir
    is_host = lambda: threading.current_thread().name == "classic-io"  # noqa: E731
    monkeypatch.setattr(Path, "iterdir", lambda folder: iter(()) if is_host() else real(folder))
    set_last_sequence(share, 4)
    (share / "inbox/C00004.msg").write_bytes(b"SEQ 4\rCMD click\rX 1\rY 1\r---\r")
    (share / "outbox/R00005.msg").write_bytes(b"SEQ 5\rSTATUS error\r---\r")
    holder = host().start("classic_mac_ping", {})
    eventually((share / "inbox/C00005.msg").exists)
    # This one cannot see the holder's token, and so takes the lock for abandoned.
    assert host(timeout=0.1, lock_timeout=0.05).error("classic_mac_ping")["code"] == "busy"
    switch_on()
    assert holder.result(20).structured_content["sequence"] == 5
    assert [request.name for request in requests] == ["ping"]


def test_a_command_that_the_mac_cannot_delete_is_removed_before_it_repeats(
    client, share, switch_on, requests
):
    switch_on(cannot_delete=True, poll_seconds=0.4)
    client.call("classic_mac_click", **CLICK)
    assert (len(requests), is_clean(share)) == (1, True)


def test_the_mac_can_read_a_command_whatever_the_hosts_umask(client, share):
    (share / "inbox").chmod(0o777)
    usual = os.umask(0o077)
    try:
        call = client.start("classic_mac_ping", {})
        assert next_command(share).stat().st_mode & 0o777 == 0o666
        call.cancel()
    finally:
        os.umask(usual)


def test_a_dead_mount_stalls_only_its_own_mac(host, home, quadra):
    # Opening a pipe that nobody writes to blocks as a dead mount does.
    pipe = make_share(home / "Dead") / "heartbeat"
    os.mkfifo(pipe)
    client = host({"id": "dead", "shared_folder": "Dead", "timeout": 1.5})
    stuck = [client.start("classic_mac_click", {"target": "dead", **CLICK}) for _ in range(12)]
    assert client.call("classic_mac_ping", target="quadra")
    assert not any(call.done() for call in stuck)
    for error in (call.result(20).structured_content for call in stuck):
        assert (error["code"], "stopped responding" in error["cause"], "outcome" in error) == (
            "offline",
            True,
            False,
        )
    assert [mac["state"] for mac in client.call("classic_mac_list_targets")["targets"]] == [
        "alive",
        "unreachable",
    ]

    with suppress(OSError):
        os.close(os.open(pipe, os.O_WRONLY | os.O_NONBLOCK))
    eventually(lambda: is_clean(home / "Dead"))


def test_a_missing_folder_is_named_and_not_made(host, home):
    error = host(shared_folder="Unmounted").error("classic_mac_ping")
    assert (error["code"], "Unmounted" in error["cause"], (home / "Unmounted").exists()) == (
        "offline",
        True,
        False,
    )


def test_an_enormous_reply_is_refused(client, share):
    assert answered(client, share, "ping", "NOISE " + "x" * 600_000 + "\rSTATUS ok\r")["code"] == "mac_error"
