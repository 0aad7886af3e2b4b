"""What the simulated agent does for each command.

With `quirks`, it has the faults that are deduced from the AgentBridge application. Without, it announces
every capability and does as it is asked.
"""

import time
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import TypeVar

from macwright.demo.classic import assets
from macwright.demo.classic.machine import File, Folder, Machine, MenuItem, Process, Window
from macwright.demo.classic.wire import RefusalError, Request, line, rows

Item = TypeVar("Item")
CAPABILITIES = (
    "modifiers,menu_select,buttons,function_keys,event_params,"
    "exact_text,launch_by_creator,other_apps,whole_lists,screenshot,open_document,file_transfer"
)
FREE_KB = 212
_TYPING_KEYS = {"return": "\r", "enter": "\r", "tab": "\t", "space": " ", "delete": "\b"}
_OTHER_KEYS = ("fwd_delete", "escape", "left", "right", "up", "down", "home", "end", "pageup", "pagedown")


class Commands:
    def __init__(self, machine: Machine, assets_folder: Path, *, quirks: bool) -> None:
        self._assets_folder = assets_folder
        self._machine = machine
        self._quirks = quirks
        self._launched_at = time.monotonic()

    @property
    def uptime(self) -> int:
        return int(time.monotonic() - self._launched_at)

    def run(self, request: Request) -> str:
        """The reply's lines from its data to its status."""
        try:
            if not self._quirks and (extra := assets.COMMANDS.get(request.name)):
                return f"{extra(self._machine, request, self._assets_folder)}STATUS ok\r"
            if not (handler := getattr(self, f"_do_{request.name}", None)):
                raise RefusalError(100, request.name)
            return f"{handler(request)}STATUS ok\r"
        except RefusalError as refusal:
            return (
                line("STATUS", "error") + line("ERRCODE", refusal.args[0]) + line("ERRMSG", refusal.args[1])
            )

    def _do_ping(self, _request: Request) -> str:
        return line("RESULT", "pong")

    def _do_get_about(self, _request: Request) -> str:
        facts = {
            "AGENT": "macwright's simulated Mac",
            "PROTOCOL": "0.1",
            "OSVERSION": self._machine.os_version,
            "MACHINE": self._machine.gestalt,
            "RAMKB": self._machine.ram_kb,
            "FREEMEM": FREE_KB,
            "UPTIME": self.uptime,
            "RESULT": "about_info",
        }
        return "".join(line(key, value) for key, value in facts.items())

    def _do_list_windows(self, _request: Request) -> str:
        windows = self._capped(self._visible_windows(), 64)
        return rows(
            "WINDOW",
            (
                (
                    "?" if self._quirks else owner.name,
                    window.title,
                    _bounds(window),
                    "back" if depth else "front",
                )
                for depth, (owner, window) in enumerate(windows)
            ),
        )

    def _do_get_front_window(self, _request: Request) -> str:
        for _, window in self._visible_windows():
            return (
                line("TITLE", window.title) + line("BOUNDS", _bounds(window)) + line("RESULT", "window_info")
            )
        return line("RESULT", "no_windows")

    def _do_list_processes(self, _request: Request) -> str:
        processes = self._capped(self._machine.processes, 32)
        return rows("PROCESS", ((one.name, one.creator, one.pid, one.partition_kb) for one in processes))

    def _do_list_menus(self, _request: Request) -> str:
        return rows("MENUBAR", ((title,) for title in self._visible_menus()))

    def _do_get_menu_items(self, request: Request) -> str:
        return rows(
            "MENUITEM",
            (
                (
                    item.name,
                    "enabled" if item.enabled else "disabled",
                    item.shortcut and f"Cmd-{item.shortcut}",
                )
                for item in self._capped(self._menu(request), 48)
            ),
        )

    def _do_menu_select(self, request: Request) -> str:
        item = next((item for item in self._menu(request) if item.name == request.get("ITEM")), None)
        if not item or not item.enabled or (self._quirks and not item.shortcut):
            raise RefusalError(200, "Menu item cannot be chosen")
        if self._quirks:
            self._machine.queue(partial(self._machine.type, item.shortcut.lower()))
        else:
            self._machine.queue(partial(self._machine.choose, item))
        return line("RESULT", "menu_activated")

    def _do_click(self, request: Request) -> str:
        point = _point(request, "X", "Y")
        for _ in range(min(max(request.number("CLICKS"), 1), 3)):
            self._machine.queue(partial(self._machine.click, *point))
        return line("RESULT", "clicked")

    def _do_mouse_move(self, request: Request) -> str:
        self._machine.pointer = _point(request, "X", "Y")
        return line("RESULT", "moved")

    def _do_mouse_drag(self, request: Request) -> str:
        start, end = _point(request, "X1", "Y1"), _point(request, "X2", "Y2")

        def drag() -> None:
            self._machine.click(*start)
            self._machine.pointer = end

        self._machine.queue(drag)
        return line("RESULT", "dragged")

    def _do_type_text(self, request: Request) -> str:
        text = request.get("TEXT")
        if not text or not self._machine.has_room_for(len(text)):
            raise RefusalError(200, "Text is empty or does not fit the queue")
        for character in text:
            self._machine.queue(partial(self._machine.type, character))
        return line("RESULT", "text_typed")

    def _do_key_press(self, request: Request) -> str:
        key, machine = request.get("KEY"), self._machine
        function_keys = [f"f{number}" for number in range(1, 6 if self._quirks else 13)]
        if len(key) != 1 and key not in (*_TYPING_KEYS, *_OTHER_KEYS, *function_keys):
            raise RefusalError(200, "Unknown key")
        character = key if len(key) == 1 else _TYPING_KEYS.get(key, "")
        modifiers = [] if self._quirks else request.get("MODIFIERS").split(",")
        if "cmd" in modifiers:
            machine.queue(partial(machine.press_shortcut, key))
        else:
            machine.queue(partial(machine.type, character.upper() if "shift" in modifiers else character))
        return line("RESULT", "key_pressed")

    def _do_get_clipboard(self, _request: Request) -> str:
        text = self._machine.clipboard
        if not text:
            return line("RESULT", "empty") + line("TEXT")
        if self._quirks and len(text) >= 1018:
            return f"RESULT text\rTEXT {text[:1018]}" + line("LENGTH", min(len(text), 32_512))
        return line("RESULT", "text") + line("TEXT", text) + line("LENGTH", len(text))

    def _do_set_clipboard(self, request: Request) -> str:
        self._machine.clipboard = request.get("TEXT")
        return line("RESULT", "clipboard_set") + line("LENGTH", len(self._machine.clipboard))

    def _do_launch_app(self, request: Request) -> str:
        return self._launch(request.get("CREATOR"), request.get("PATH"))

    def _do_open_document(self, request: Request) -> str:
        if self._quirks:
            raise RefusalError(100, request.name)
        if not isinstance(file := self._machine.find(path := request.get("PATH")), File):
            raise RefusalError(400, path)
        launched = self._launch(request.get("CREATOR") or file.creator, "")
        self._machine.open(self._machine.front, path.rpartition(":")[2])
        return launched

    def _launch(self, creator: str, path: str) -> str:
        machine = self._machine
        if creator and (process := machine.running(creator)):
            machine.activate(process)
            return line("RESULT", "already_running")
        if creator and self._quirks:
            raise RefusalError(300, creator)
        if creator:
            disks = (found for volume in machine.volumes for found in _applications(volume.root, volume.name))
            path = next((where for where, file in disks if file.creator == creator), path)
        if not isinstance(file := machine.find(path), File) or file.type != "APPL":
            raise RefusalError(300, path or creator)
        process = machine.running(file.creator) or machine.launch(path.rpartition(":")[2], file.creator)
        machine.activate(process)
        return line("RESULT", "launched") + line("PID", process.pid)

    def _do_activate_app(self, request: Request) -> str:
        self._machine.activate(self._process(request.get("NAME")))
        return line("RESULT", "activated")

    def _do_quit_app(self, request: Request) -> str:
        self._machine.ask_to_quit(self._process(request.get("NAME")))
        return line("RESULT", "quit_sent")

    def _do_send_appleevent(self, request: Request) -> str:
        process, event = self._process(request.get("TARGET")), request.get("EVENT")
        if event == "quit":
            self._machine.ask_to_quit(process)
        elif event == "odoc" and not self._quirks:
            if not isinstance(self._machine.find(request.get("PARAMS")), File):
                raise RefusalError(400, request.get("PARAMS"))
            self._machine.open(process, request.get("PARAMS").rpartition(":")[2])
        elif event != "oapp":
            raise RefusalError(200, "Unsupported event")
        return line("RESULT", f"{event}_sent")

    def _do_get_volumes(self, _request: Request) -> str:
        return rows(
            "VOLUME",
            (
                (one.name, 0, 0)
                if self._quirks and one.block_bytes < 1024
                else (one.name, one.free_kb, one.total_kb)
                for one in self._machine.volumes
            ),
        )

    def _do_list_folder(self, request: Request) -> str:
        if not isinstance(folder := self._machine.find(request.get("PATH")), dict):
            raise RefusalError(400, request.get("PATH"))
        return rows(
            "FILEENTRY",
            (
                (name, item.type, item.creator, item.size, 0)
                if isinstance(item, File)
                else (name, "fold", "MACS", 0, 1)
                for name, item in self._capped(list(folder.items()), 128)
            ),
        )

    def _capped(self, items: Sequence[Item], most: int) -> Sequence[Item]:
        return items[:most] if self._quirks else items

    def _visible_windows(self) -> list[tuple[Process, Window]]:
        owners = [self._machine.agent] if self._quirks else self._machine.processes
        return [(owner, window) for owner in owners for window in owner.windows]

    def _visible_menus(self) -> dict[str, list[MenuItem]]:
        return (self._machine.agent if self._quirks else self._machine.front).menus

    def _menu(self, request: Request) -> list[MenuItem]:
        if (items := self._visible_menus().get(request.get("MENU"))) is None:
            raise RefusalError(200, "Menu not found")
        return items

    def _process(self, name: str) -> Process:
        if not (process := self._machine.running(name)):
            raise RefusalError(301, name)
        return process


def _point(request: Request, across: str, down: str) -> tuple[int, int]:
    x, y = request.number(across, absent=-1), request.number(down, absent=-1)
    if x < 0 or y < 0:
        raise RefusalError(200, "Bad coordinates")
    return x, y


def _bounds(window: Window) -> str:
    return ",".join(map(str, window.bounds))


def _applications(folder: Folder, path: str) -> Iterator[tuple[str, File]]:
    for name, item in folder.items():
        if isinstance(item, dict):
            yield from _applications(item, f"{path}:{name}")
        elif item.type == "APPL":
            yield f"{path}:{name}", item
