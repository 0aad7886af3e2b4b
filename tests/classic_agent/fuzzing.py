"""Seeded malformed commands for the agent's portable code, built natively under the sanitizers."""

import random
import re
import struct
import subprocess
from binascii import crc_hqx
from collections import Counter
from pathlib import Path

from macwright.toolsets.classic.forks import macbinary
from macwright.toolsets.classic.forks.mac_file import MacFile
from macwright.toolsets.classic.protocol.messages import parse_reply

SOURCE = Path(__file__).parents[2] / "classic-agent"
SOUND_COMMANDS = (
    *("ping", "get_about", "shutdown", "list_processes", "get_clipboard", "get_volumes", "list_menus"),
    *("list_windows", "get_front_window", "wait_for_idle|TIMEOUT 1", "wait_for_window|TITLE Note|TIMEOUT 2"),
    *("activate_app|NAME Editor", "activate_app|NAME mwAg", "quit_app|NAME ttxt"),
    "send_appleevent|TARGET Editor|EVENT misc/dosc|PARAMS beep",
    "send_appleevent|TARGET ttxt|EVENT odoc|PARAMS HD:Work:Note",
    *("launch_app|PATH HD:Work:App", "launch_app|CREATOR appl|PATH HD:Work:App"),
    *("open_document|PATH HD:Work:Note", "open_document|PATH HD:Work:|CREATOR ttxt"),
    *("set_clipboard|TEXT one|+two|+|+---", "type_text|TEXT Hello|+there"),
    *("key_press|KEY S|MODIFIERS cmd,shift", "key_press|KEY fwd_delete"),
    *("list_folder|PATH HD|START 2", "delete_file|PATH HD:Work:Note"),
    *("get_menu_items|MENU #-32768", "get_menu_items|MENU Font"),
    *("menu_select|MENU File|ITEM Save", "menu_select|MENU File|ITEM Undo"),
    *("click|X 255|Y 99|CLICKS 3|BUTTON 1", "mouse_move|X 0|Y 0", "mouse_drag|X1 255|Y1 0|X2 0|Y2 99"),
    *("screenshot_region|FILENAME out", "screenshot_region|X 3|Y 5|W 33|H 95|FILENAME out"),
    *("stage_file|FILENAME in|DEST HD:Work:", "stage_file|FILENAME in|DEST HD:Work:Note|OVERWRITE 1"),
    "retrieve_file|PATH HD:Work:Note|FILENAME out|MAXKB 1",
)
_ODD_VALUES = (
    *(b"", b" ", b"0", b"-1", b"32767", b"32768", b"65536", b"999999999", b"4294967297", b"1.5", b"\0"),
    *(
        b":",
        b"::",
        b"HD:",
        b"HD:Work:Note:",
        b"HD:assets:in",
        b",,",
        b"%s%p%t%9",
        b"a/b",
        b"abcd/efgh",
        b"\xff",
    ),
    *(b"x" * size for size in (31, 32, 63, 64, 255, 256, 257, 32_600, 32_768)),
    b"HD:" + b"abcdefg:" * 31 + b"abcd",
)
_ODD_LINES = (b"", b"---", b"+", b"+x", b"TEXT", b"CMD ping", b"SEQ 1", b" ", b"----", b"\n")


def build(folder):
    program = folder / "sanitized"
    subprocess.run(["make", "--silent", "-C", SOURCE, f"BUILD={folder}", program], check=True)
    return program


def fuzz(program, cases, seed):
    """Counts how they ended. It raises if the program fails, or if a reply is not what it should be."""
    chance = random.Random(seed)
    numbers = [index % 99_999 + 1 for index in range(cases)]
    commands = [_command(chance, number) for number in numbers]
    given = b"".join(_framed(command) + _framed(_asset(chance)) for command in commands)
    ended = subprocess.run([program], input=given, capture_output=True, timeout=600)
    assert (ended.returncode, ended.stderr) == (0, b""), ended.stderr.decode()

    endings, at = Counter(), 0
    for number, command in zip(numbers, commands, strict=True):
        [size] = struct.unpack_from("i", ended.stdout, at)
        content, at = ended.stdout[at + 4 : at + 4 + size], at + 4 + size
        endings[_judge(command, content, number)] += 1
    return endings


def _judge(command, content, number):
    if len(command) <= 32_767 and b"---" not in command.splitlines():
        assert not content, command
        return "ignored"
    reply = parse_reply(content, number)
    assert reply, (command, content)
    assert not reply.fault, (command, content)
    if reply.values["STATUS"] == "ok":
        return re.search(rb"(?i)[\r\n]CMD (\w+)", b"\r" + command)[1].decode().lower()
    return reply.number("ERRCODE")


def _framed(content):
    return struct.pack("i", len(content)) + content


def _command(chance, number):
    lines = f"BRIDGE 0.1|SEQ {number}|CMD {chance.choice(SOUND_COMMANDS)}|---|".encode().split(b"|")
    for _ in range(chance.choice((0, 1, 1, 1, 2, 5))):
        at = chance.randrange(2 if chance.random() < 0.9 else 0, len(lines)) if len(lines) > 2 else 0
        match chance.randrange(8):
            case 0:
                lines.insert(at, chance.choice(_ODD_LINES))
            case 1:
                lines[at:at] = [b"K%d v" % key for key in range(chance.randrange(30))]
            case 2:
                lines[at] = _damaged(chance, lines[at])
            case 3:
                lines[at] = b""
            case _:
                at = chance.randrange(3, len(lines) - 2) if len(lines) > 5 else at
                lines[at] = lines[at].partition(b" ")[0] + b" " + chance.choice(_ODD_VALUES)
    command = chance.choice((b"\r", b"\r", b"\n", b"\r\n")).join(lines)
    return command[: chance.randrange(len(command))] if chance.random() < 0.05 else command


def _asset(chance):
    content = macbinary.encode(
        MacFile("New", bytes(chance.choice((0, 5, 128, 20_000))), bytes(chance.randrange(300)))
    )
    if chance.random() < 0.5:
        return content
    # With its checksum put right, or nothing past that check would be tried.
    header = _damaged(chance, content[:124])
    return (header + crc_hqx(header, 0).to_bytes(2) + content[126:])[: chance.choice((None, 100, 130))]


def _damaged(chance, content):
    damaged = bytearray(content)
    for _ in range(chance.randint(1, 4) if content else 0):
        damaged[chance.randrange(len(damaged))] = chance.choice((0, 13, 10, 255, chance.randrange(256)))
    return bytes(damaged)
