"""The real command on a real pseudo-terminal."""

import fcntl
import os
import pty
import select
import subprocess
import termios
from contextlib import contextmanager, suppress

from tests.support import MACWRIGHT, eventually


class Terminal:
    """The user's side of a pseudo-terminal: it types keys, and collects what the command prints."""

    def __init__(self, descriptor, process):
        self._descriptor = descriptor
        self._output = b""
        self.process = process

    def type(self, keys):
        os.write(self._descriptor, keys.encode())

    def screen(self):
        with suppress(OSError):  # Once the program has ended.
            while select.select([self._descriptor], [], [], 0)[0]:
                more = os.read(self._descriptor, 65536)
                if not more:
                    break
                self._output += more
        return self._output.decode(errors="replace")

    def expect(self, text):
        eventually(lambda: text in self.screen())


@contextmanager
def on_terminal(*arguments, environment=os.environ):
    user_side, command_side = pty.openpty()
    process = subprocess.Popen(
        [MACWRIGHT, *map(str, arguments)],
        env={**environment, "TERM": "xterm-256color"},
        start_new_session=True,
        preexec_fn=lambda: fcntl.ioctl(0, termios.TIOCSCTTY, 0),
        stdin=command_side,
        stdout=command_side,
        stderr=command_side,
    )
    os.close(command_side)
    try:
        yield Terminal(user_side, process)
    finally:
        process.kill()
        os.close(user_side)
        process.wait()
