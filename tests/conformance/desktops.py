"""The desktops on which the conformance suite runs.

Each has a `client` of a server, and opens a calculator, an editor and a browser for the length of a block.
The block is given the value to pass as `app`.
"""

from contextlib import contextmanager

from tests.support import eventually
from tests.toolsets.desktop.conftest import accessible_page, appears

PAGE_HEADING = "Your order"


class LinuxDesktop:
    """GTK apps and Chromium, under Xvfb."""

    multiply_button = "*"
    equals_button = "="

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
    """Calculator, TextEdit and a browser, on a real Mac or the fake.

    `run_open` runs the `open` command with a list of arguments. `quit_app` ends the app with a bundle id.
    """

    multiply_button = "Multiply"
    equals_button = "Equals"

    def __init__(self, client, run_open, quit_app, browser="com.apple.Safari"):
        self.client = client
        self._run_open = run_open
        self._quit_app = quit_app
        self._browser = browser

    def calculator(self):
        return self._running("com.apple.calculator", [], self.equals_button)

    def editor(self, path):
        return self._running("com.apple.TextEdit", [str(path)], None)

    def browser(self, url):
        return self._running(self._browser, [url], PAGE_HEADING)

    @contextmanager
    def _running(self, bundle_id, documents, ready_text):
        self._run_open(["-b", bundle_id, *documents])
        try:
            eventually(lambda: not self.client.raw("desktop_observe", app=bundle_id).is_error)
            if ready_text:
                appears(self.client, ready_text, app=bundle_id)
            yield bundle_id
        finally:
            self._quit_app(bundle_id)
