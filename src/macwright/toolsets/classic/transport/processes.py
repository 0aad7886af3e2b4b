"""Naming a process so that a later one on the same computer can tell that it has ended."""

import hashlib
import os
import pwd
import socket
from contextlib import suppress
from functools import cache
from pathlib import Path


def current_process_name() -> bytes:
    """A name for this process: an id of the computer, then the pid."""
    return b"%s %d" % (_computer_id(), os.getpid())


def has_ended(name: bytes) -> bool:
    """Whether the named process is known to have ended. False whenever that cannot be told."""
    computer, _, pid = name.partition(b" ")
    if computer != _computer_id() or not pid.isdigit():
        return False
    try:
        os.kill(int(pid), 0)
    except (OSError, OverflowError) as error:
        return isinstance(error, ProcessLookupError)
    return False


@cache
def _computer_id() -> bytes:
    """An id for this computer and its pid namespace.

    The host name is not enough: two computers can share one, and containers number their processes apart.
    """
    traits: list[object] = [socket.gethostname()]
    with suppress(OSError, KeyError):
        traits.append(Path(pwd.getpwuid(os.getuid()).pw_dir).stat().st_ino)
    with suppress(OSError):
        traits.append(Path("/proc/self/ns/pid").stat().st_ino)
    return hashlib.sha256(repr(traits).encode()).hexdigest()[:16].encode()
