"""A real Linux desktop: Xvfb, a window manager, D-Bus and AT-SPI, with nothing shared with the user's own."""

import json
import os
import signal
import subprocess
import tempfile
import threading
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from http.server import SimpleHTTPRequestHandler
from pathlib import Path
from socketserver import ThreadingTCPServer

from tests.support import eventually


class Session:
    """The programs of one desktop, and the environment variables that lead to it."""

    def __init__(self, folder, cleanup):
        self.folder = folder
        self._cleanup = cleanup
        (folder / "run").mkdir(mode=0o700)
        self.environment = {
            "PATH": os.environ["PATH"],
            "HOME": str(folder),
            "XDG_RUNTIME_DIR": str(folder / "run"),
            "LANG": "C.UTF-8",
            "ACCESSIBILITY_ENABLED": "1",
            "GSETTINGS_BACKEND": "memory",
        }
        display = self._start_and_read_line(
            "Xvfb", "-displayfd", "1", "-screen", "0", "1280x800x24", "-nolisten", "tcp", "-noreset"
        )
        self.environment["DISPLAY"] = f":{display}"
        bus = self._start_and_read_line(
            "dbus-daemon", "--session", "--nofork", f"--address=unix:path={folder}/run/bus", "--print-address"
        )
        self.environment["DBUS_SESSION_BUS_ADDRESS"] = bus
        self._cleanup.enter_context(self.running("/usr/libexec/at-spi-bus-launcher", "--launch-immediately"))
        self._cleanup.enter_context(self.running("openbox", "--startup", f"touch {folder}/managed"))
        eventually(lambda: (folder / "managed").exists() and any(folder.glob("run/at-spi/bus*")))

    def _start_and_read_line(self, *command):
        return (
            self._cleanup.enter_context(self.running(*command, stdout=subprocess.PIPE))
            .stdout.readline()
            .strip()
        )

    @contextmanager
    def running(self, *command, stdout=subprocess.DEVNULL):
        options = {"stdout": stdout, "stderr": subprocess.DEVNULL, "text": True, "start_new_session": True}
        with subprocess.Popen(command, env=self.environment, cwd=self.folder, **options) as process:
            try:
                yield process
            finally:
                with suppress(ProcessLookupError):
                    os.killpg(process.pid, signal.SIGKILL)

    def chromium(self, url, *, accessible=True, size="700,640"):
        profile = Path(tempfile.mkdtemp(dir=self.folder))
        (profile / "Default").mkdir()
        (profile / "Default/Preferences").write_text('{"credentials_enable_service": false}')
        return self.running(
            "chromium",
            *(["--no-sandbox"] if os.geteuid() == 0 else []),  # It will not start as root otherwise.
            *("--test-type", "--no-first-run", "--disable-gpu", "--disable-dev-shm-usage"),
            *("--disable-background-networking", "--disable-component-update", "--password-store=basic"),
            f"--user-data-dir={profile}",
            "--force-renderer-accessibility" if accessible else "--disable-renderer-accessibility",
            *(f"--window-size={size}", "--window-position=40,40", f"--app={url}"),
        )


@contextmanager
def desktop_session():
    # A short path, since a socket's has a limit.
    with ExitStack() as cleanup:
        folder = cleanup.enter_context(tempfile.TemporaryDirectory(dir="/tmp", ignore_cleanup_errors=True))
        yield Session(Path(folder), cleanup)


@contextmanager
def serve_pages(folder=Path(__file__).parent):
    """Serves a folder, and keeps what its pages post."""

    class Handler(SimpleHTTPRequestHandler):
        def do_POST(self):
            server.log.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
            self.send_response(204)
            self.end_headers()

        def log_message(self, *_):
            pass

    # Not an HTTPServer, whose look-up of its own name takes 35 seconds on GitHub's Macs.
    with ThreadingTCPServer(("127.0.0.1", 0), partial(Handler, directory=folder)) as server:
        server.daemon_threads = True
        server.log = []
        server.url = f"http://127.0.0.1:{server.server_address[1]}"
        threading.Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
        yield server
        server.shutdown()
