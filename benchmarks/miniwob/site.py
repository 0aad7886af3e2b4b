"""Serves MiniWoB++ to one browser window, starts seeded episodes there, and collects their own rewards."""

import json
import queue
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

# The pages are 160 pixels wide, so they are shown at twice that, without their scoreboard.
_HARNESS = b"""<style>html { zoom: 2 }
#reward-display, #click-canvas, #sync-task-cover { display: none !important }</style>
<script>
addEventListener("load", () => setTimeout(async () => {
  const post = (path, value) => fetch(path, { method: "POST", body: JSON.stringify(value) });
  const end = core.endEpisode;
  core.endEpisode = (reward, ...rest) => (post("/reward", reward), end(reward, ...rest));
  core.EPISODE_MAX_TIME = 600000;
  Math.seedrandom(location.search.slice(1));
  core.startEpisodeReal();
  await new Promise((painted) => requestAnimationFrame(() => requestAnimationFrame(painted)));
  location.replace(await (await post("/next", null)).text());
}));
</script>"""


class Site(ThreadingHTTPServer):
    def __init__(self, html: Path) -> None:
        super().__init__(("127.0.0.1", 0), partial(_Handler, directory=html))
        self.pages: queue.Queue[str] = queue.Queue()
        self.started: queue.Queue[None] = queue.Queue()
        self.rewards: queue.Queue[float] = queue.Queue()
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def url(self, task: str, seed: int) -> str:
        return f"http://127.0.0.1:{self.server_port}/miniwob/{task}.html?{seed}"

    def start(self, task: str, seed: int) -> None:
        self.pages.put(self.url(task, seed))
        self.started.get(timeout=60)
        self.rewards = queue.Queue()

    def reward(self) -> float:
        try:
            return self.rewards.get(timeout=1)
        except queue.Empty:
            return 0


class _Handler(SimpleHTTPRequestHandler):
    server: Site

    def do_GET(self) -> None:
        path = Path(self.translate_path(self.path))
        self._reply(path.read_bytes() + _HARNESS) if path.suffix == ".html" else super().do_GET()

    def do_POST(self) -> None:
        value = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if self.path == "/reward":
            self.server.rewards.put(value)
            self._reply(b"")
        else:
            self.server.started.put(None)
            self._reply(self.server.pages.get().encode())

    def _reply(self, content: bytes) -> None:
        self.send_response(200)
        self.send_header("Content-Type", "text/html; charset=utf-8")
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *_: object) -> None:
        pass
