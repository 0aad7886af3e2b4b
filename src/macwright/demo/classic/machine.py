"""What is on the simulated Mac: applications, windows, menus, disks, a clipboard and an event queue."""

import time
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field

QUEUE_EVENTS = 512


@dataclass
class Window:
    """A window, with the text typed into it and the text last saved."""

    title: str
    bounds: tuple[int, int, int, int] = (20, 60, 500, 340)
    text: str = ""
    saved_text: str = ""


@dataclass(frozen=True)
class MenuItem:
    """An item of a menu. `shortcut` is the key to press with Command."""

    name: str
    shortcut: str = ""
    enabled: bool = True


@dataclass
class Process:
    """A running application. Its windows are front to back."""

    name: str
    creator: str
    pid: int
    partition_kb: int = 512
    windows: list[Window] = field(default_factory=list)
    menus: dict[str, list[MenuItem]] = field(default_factory=dict)


@dataclass(frozen=True)
class File:
    """A file on a simulated disk."""

    type: str = "TEXT"
    creator: str = "ttxt"
    size: int = 0
    macbinary: bytes = b""
    """The whole file, if a host sent it. Otherwise its data fork is zeros."""


Folder = dict[str, "File | Folder"]


@dataclass
class Volume:
    """A mounted disk."""

    name: str
    free_kb: int
    total_kb: int
    root: Folder
    block_bytes: int = 8192


@dataclass
class Machine:
    """The state of a simulated Mac, which commands read and change."""

    os_version: str
    gestalt: int
    ram_kb: int
    volumes: list[Volume]
    processes: list[Process]
    """Front to back."""
    agent: Process
    clipboard: str = ""
    pointer: tuple[int, int] = (0, 0)
    events_per_second: float = 20.0
    _events: deque[Callable[[], None]] = field(default_factory=deque)
    _drained_at: float = field(default_factory=time.monotonic)

    @property
    def front(self) -> Process:
        return self.processes[0]

    def running(self, name: str) -> Process | None:
        """The running application with this name or creator code."""
        return next(
            (one for one in self.processes if name.lower() == one.name.lower() or name == one.creator), None
        )

    def find(self, path: str) -> File | Folder | None:
        found: File | Folder | None = {volume.name: volume.root for volume in self.volumes}
        for name in path.removesuffix(":").split(":"):
            inside = found if isinstance(found, dict) else {}
            found = next((item for key, item in inside.items() if key.lower() == name.lower()), None)
        return found

    def launch(self, name: str, creator: str) -> Process:
        pid = max(one.pid for one in self.processes) + 1
        self.processes.insert(
            0, Process(name, creator, pid, windows=[Window("untitled")], menus=editor_menus())
        )
        return self.front

    def open(self, process: Process, title: str) -> None:
        process.windows.insert(0, Window(title))

    def activate(self, process: Process) -> None:
        self.processes.sort(key=lambda one: one is not process)

    def ask_to_quit(self, process: Process) -> None:
        if any(window.text != window.saved_text for window in process.windows):
            process.windows.insert(0, Window("Save changes?", (110, 100, 400, 200)))
        elif process is not self.agent:
            self.processes.remove(process)

    def has_room_for(self, presses: int) -> bool:
        return len(self._events) + 2 * presses <= QUEUE_EVENTS

    def queue(self, on_press: Callable[[], None]) -> None:
        """Queue a press and its release. When the queue is full they are lost."""
        if self.has_room_for(1):
            if not self._events:
                self._drained_at = time.monotonic()
            self._events += (on_press, lambda: None)

    def drain(self) -> None:
        """Deliver the queued events whose time has come, at `events_per_second`."""
        due = min(int((time.monotonic() - self._drained_at) * self.events_per_second), len(self._events))
        self._drained_at += due / self.events_per_second
        for _ in range(due):
            self._events.popleft()()

    def type(self, character: str) -> None:
        for window in self.front.windows[:1]:
            window.text = window.text[:-1] if character == "\b" else window.text + character

    def click(self, x: int, y: int) -> None:
        self.pointer = x, y
        for process in self.processes:
            for window in process.windows:
                left, top, right, bottom = window.bounds
                if left <= x < right and top <= y < bottom:
                    process.windows.sort(key=lambda one: one is not window)
                    self.activate(process)
                    return

    def press_shortcut(self, character: str) -> None:
        for item in (item for items in self.front.menus.values() for item in items):
            if item.enabled and item.shortcut == character.upper():
                self.choose(item)
                return

    def choose(self, item: MenuItem) -> None:
        windows = self.front.windows
        match item.name:
            case "New":
                windows.insert(0, Window("untitled"))
            case "Quit":
                self.ask_to_quit(self.front)
            case "Save" if windows:
                windows[0].saved_text = windows[0].text
            case "Copy" if windows:
                self.clipboard = windows[0].text
            case "Paste" if windows:
                windows[0].text += self.clipboard


def editor_menus() -> dict[str, list[MenuItem]]:
    return {
        "\x14": [MenuItem("About…")],
        "File": [MenuItem("New", "N"), MenuItem("Save", "S"), MenuItem("Save As…"), MenuItem("Quit", "Q")],
        "Edit": [MenuItem("Undo", "Z", enabled=False), MenuItem("Copy", "C"), MenuItem("Paste", "V")],
    }


def sample_machine(os_version: str = "7.6.1", gestalt: int = 35) -> Machine:
    disk: Folder = {
        "System Folder": {"System": File("zsys", "MACS", 2_310_144), "Finder": File("FNDR", "MACS")},
        "Applications": {"SimpleText": File("APPL", "ttxt"), "MPW Shell": File("APPL", "MPS ", 412_306)},
        "Documents": {"Icon\r": File("", ""), "Read Me": File(size=1_843), "Q1|Q2 résumé": File(size=9_120)},
    }
    agent = Process("AgentBridge", "AGBR", 8195, 384)
    return Machine(
        os_version,
        gestalt,
        ram_kb=36_864,
        volumes=[Volume("Macintosh HD", 301_440, 512_000, disk), Volume("Floppy", 612, 1_440, {}, 512)],
        processes=[
            Process("SimpleText", "ttxt", 8196, windows=[Window("Read Me")], menus=editor_menus()),
            Process("Finder", "MACS", 8194, 916, windows=[Window("Macintosh HD", (300, 200, 620, 460))]),
            agent,
        ],
        agent=agent,
        clipboard="Shopping\r---\rSCSI terminator\rPRAM battery",
    )
