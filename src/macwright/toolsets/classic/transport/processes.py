"""Naming a process so that a later one on the same computer can tell that it has ended."""

import hashlib
import os
import pwd
import socket
from contextlib import suppress
from functools import cache
from pathlib import Path


def this_one() -> bytes:
    return b"%s %d" % (_computer(), os.getpid())


def has_ended(name: bytes) -> bool:
    """False whenever that cannot be told."""
    computer, _, pid = name.partition(b" ")
    if computer != _computer() or not pid.isdigit():
        return False
    try:
        os.kill(int(pid), 0)
    except (OSError, OverflowError) as error:
        return isinstance(error, ProcessLookupError)
    return False


@cache
def _computer() -> bytes:
    """Two computers can share a host name, and containers number their processes apart."""
    marks: list[object] = [socket.gethostname()]
    with suppress(OSError, KeyError):
        marks.append(Path(pwd.getpwuid(os.getuid()).pw_dir).stat().st_ino)
    with suppress(OSError):
        marks.append(Path("/proc/self/ns/pid").stat().st_ino)
    return hashlib.sha256(repr(marks).encode()).hexdigest()[:16].encode()
