"""The desktops on which the conformance suite runs.

Each has a `client` of a server, and opens a calculator, an editor and a browser for the length of a block.
The block is given the value to pass as `app`.
"""

from contextlib import contextmanager, suppress

from macwright.core.context import CallContext
from tests.conformance.artefacts import save_window
from tests.support import eventually
from tests.toolsets.desktop.conftest import accessible_page, appears

PAGE_HEADING = "Your order"
_LAUNCH_SECONDS = 60
_QUIT_SECONDS = 10
_IN_ENGLISH_WITHOUT_OLD_WINDOWS = ("--args", "-AppleLanguages", "(en)", "-ApplePersistenceIgnoreState", "YES")


class LinuxDesktop:
    """GTK apps and Chromium, under Xvfb."""

    def __init__(self, client, session):
        self.client = client
        self._session = session

    @contextmanager
    def calculator(self):
        # Under a shell that waits for it, or it would stay as a zombie when it quits.
        with self._session.running("sh", "-c", "galculator; true"):
            appears(self.client, "sqrt", app="galculator")
            yield "galculator"

    @contextmanager
    def editor(self, path):
        with self._session.running("mousepad", "--disable-server", path):
            appears(self.client, "File", window=path.name)
            yield "mousepad"

    @contextmanager
    def browser(self, url):
        with accessible_page(self._session, self.client, url, PAGE_HEADING, "Order"):
            yield "chromium"


class MacDesktop:
    """Calculator, TextEdit and Safari, on either of the Macs in macs.py.

    If `artefacts` is a folder, each window is saved there as its block begins and as it ends.
    """

    def __init__(self, mac, artefacts=None):
        self.client = mac.client
        self.programs = mac.programs
        self._mac = mac
        self._artefacts = artefacts
        report = self.client.call("doctor")
        remedies = [each["remedy"] for each in report["permissions"] if each["status"] == "missing"]
        assert not remedies, " ".join(remedies)

    @contextmanager
    def calculator(self):
        with self._running("Calculator", "com.apple.calculator") as app:
            appears(self.client, "9", app=app)
            self.client.call("desktop_key", keys="escape escape", app=app)  # It may remember a number.
            yield app

    def editor(self, path):
        return self._running("TextEdit", "com.apple.TextEdit", str(path))

    @contextmanager
    def browser(self, url):
        with self._running("Safari", "com.apple.Safari", url) as app:
            appears(self.client, PAGE_HEADING, app=app)
            yield app

    def save_window(self, app, name):
        if self._artefacts:
            save_window(self.client, app, self._artefacts, name)

    @contextmanager
    def _running(self, name, bundle_id, *documents):
        assert not self._mac.is_running(name), f"Quit {name} first: the test would type into it, and quit it."
        arguments = ["-b", bundle_id, *documents, *_IN_ENGLISH_WITHOUT_OLD_WINDOWS]
        opened = self.programs.run("open", arguments, CallContext(), timeout=_LAUNCH_SECONDS)
        try:
            assert opened.status == 0, opened.stderr
            self._wait_for_window(bundle_id)
            self.save_window(bundle_id, f"{name}-before")
            yield bundle_id
        finally:
            if self._mac.is_running(name):
                self.save_window(bundle_id, f"{name}-after")
                self._quit(name, bundle_id)

    def _wait_for_window(self, app):
        with suppress(AssertionError):
            eventually(lambda: not self.client.raw("desktop_observe", app=app).is_error, _LAUNCH_SECONDS)
        self.client.call("desktop_observe", app=app)  # If there is still no window, this says why.

    def _quit(self, name, bundle_id):
        """A sheet that a failed test left open can stop an app from quitting, and fail the next tests too."""
        try:
            self.client.raw("desktop_window", action="quit", app=bundle_id)
        finally:
            self._mac.kill(name)
        eventually(lambda: not self._mac.is_running(name), _QUIT_SECONDS)
