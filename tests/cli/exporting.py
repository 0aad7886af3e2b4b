"""Helpers for the tests of `macwright messages export`."""

import signal
import subprocess
import sys
from html.parser import HTMLParser

_DIES_AFTER_ONE_CHAT = """
import os, signal
from macwright.cli.main import macwright
from macwright.toolsets.messages.export.selection import Selection

chats = Selection.chats
def one_chat(*arguments, **options):
    yield next(chats(*arguments, **options))
    os.kill(os.getpid(), signal.SIGKILL)
Selection.chats = one_chat
macwright()
"""


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags = set()
        self.addresses = []
        self.sources = {}
        self.ids = []
        self.text = ""
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        attributes = dict(attributes)
        self.tags.add(tag)
        self.addresses += [attributes[name] for name in ("src", "href") if name in attributes]
        if "src" in attributes:
            self.sources.setdefault(tag, []).append(attributes["src"])
        if "id" in attributes:
            self.ids.append(attributes["id"])

    def handle_data(self, data):
        self.text += data


def killed_export(chats, *arguments):
    """Run an export that gets SIGKILL once it has written its first chat."""
    command = [
        sys.executable,
        "-c",
        _DIES_AFTER_ONE_CHAT,
        "messages",
        "export",
        *arguments,
        "--db",
        chats.path,
    ]
    assert subprocess.run(command, timeout=60, check=False).returncode == -signal.SIGKILL
