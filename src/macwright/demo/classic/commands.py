"""What the simulated Classic agent does for each command.

With `quirks`, it has the faults that are deduced from the AgentBridge application. Without, it announces
every capability and does as it is asked.
"""

import time
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import TypeVar

from macwright.demo.classic import assets
from macwright.demo.classic.machine import File, Folder, Machine, MenuItem, Process, Volume, Window
from macwright.demo.classic.wire import ErrorCode, RefusalError, Request, line, rows

Item = TypeVar("Item")
CAPABILITIES = (
    "modifiers,menu_select,buttons,function_keys,event_params,"
    "exact_text,launch_by_creator,other_apps,whole_lists,screenshot,open_document,file_transfer"
)
FREE_KB = 212
# Where the AgentBridge application silently stops.
_MAX_WINDOWS = 64
_MAX_PROCESSES = 32
_MAX_MENU_ITEMS = 48
_MAX_FILES = 128
_MAX_CLIPBOARD_SENT = 1018
_MAX_CLIPBOARD_LENGTH = 32_512
_TYPING_KEYS = {"return": "\r", "enter": "\r", "tab": "\t", "space": " ", "delete": "\b"}
_OTHER_KEYS = ("fwd_delete", "escape", "left", "right", "up", "down", "home", "end", "pageup", "pagedown")


class Commands:
    """Runs commands on a `Machine`. The command NAME is handled by the method `_do_NAME`."""

    def __init__(self, machine: Machine, assets_folder: Path, *, quirks: bool) -> None:
        self._assets_folder = assets_folder
        self._machine = machine
        self._quirks = quirks
        self._launched_at = time.monotonic()

    @property
    def uptime(self) -> int:
        return int(time.monotonic() - self._launched_at)

    def run(self, request: Request) -> str:
        """Run a command, and return the reply's lines from its data to its status."""
        try:
            if not self._quirks and (asset_handler := assets.COMMANDS.get(request.name)):
                return f"{asset_handler(self._machine, request, self._assets_folder)}STATUS ok\r"
            handler = getattr(self, f"_do_{request.name}", None)
            if not handler:
                raise RefusalError(ErrorCode.UNKNOWN_COMMAND, request.name)
            return f"{handler(request)}STATUS ok\r"
        except RefusalError as refusal:
            return line("STATUS", "error") + line("ERRCODE", refusal.code) + line("ERRMSG", refusal.message)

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
        windows = self._capped(self._visible_windows(), _MAX_WINDOWS)
        listed = []
        for depth, (owner, window) in enumerate(windows):
            app = "?" if self._quirks else owner.name
            layer = "back" if depth else "front"
            listed.append((app, window.title, _bounds(window), layer))
        return rows("WINDOW", listed)

    def _do_get_front_window(self, _request: Request) -> str:
        windows = self._visible_windows()
        if not windows:
            return line("RESULT", "no_windows")
        _owner, window = windows[0]
        return line("TITLE", window.title) + line("BOUNDS", _bounds(window)) + line("RESULT", "window_info")

    def _do_list_processes(self, _request: Request) -> str:
        processes = self._capped(self._machine.processes, _MAX_PROCESSES)
        return rows("PROCESS", ((one.name, one.creator, one.pid, one.partition_kb) for one in processes))

    def _do_list_menus(self, _request: Request) -> str:
        return rows("MENUBAR", ((title,) for title in self._visible_menus()))

    def _do_get_menu_items(self, request: Request) -> str:
        return rows("MENUITEM", map(_menu_item_row, self._capped(self._menu(request), _MAX_MENU_ITEMS)))

    def _do_menu_select(self, request: Request) -> str:
        item = next((item for item in self._menu(request) if item.name == request.get("ITEM")), None)
        if not item or not item.enabled or (self._quirks and not item.shortcut):
            raise RefusalError(ErrorCode.BAD_PARAMETERS, "Menu item cannot be chosen")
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
        start = _point(request, "X1", "Y1")
        end = _point(request, "X2", "Y2")

        def drag() -> None:
            self._machine.click(*start)
            self._machine.pointer = end

        self._machine.queue(drag)
        return line("RESULT", "dragged")

    def _do_type_text(self, request: Request) -> str:
        text = request.get("TEXT")
        if not text or not self._machine.has_room_for(len(text)):
            raise RefusalError(ErrorCode.BAD_PARAMETERS, "Text is empty or does not fit the queue")
        for character in text:
            self._machine.queue(partial(self._machine.type, character))
        return line("RESULT", "text_typed")

    def _do_key_press(self, request: Request) -> str:
        key = request.get("KEY")
        machine = self._machine
        last_function_key = 5 if self._quirks else 12
        function_keys = [f"f{number}" for number in range(1, last_function_key + 1)]
        if len(key) != 1 and key not in (*_TYPING_KEYS, *_OTHER_KEYS, *function_keys):
            raise RefusalError(ErrorCode.BAD_PARAMETERS, "Unknown key")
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
        if self._quirks and len(text) >= _MAX_CLIPBOARD_SENT:
            length = min(len(text), _MAX_CLIPBOARD_LENGTH)
            return f"RESULT text\rTEXT {text[:_MAX_CLIPBOARD_SENT]}" + line("LENGTH", length)
        return line("RESULT", "text") + line("TEXT", text) + line("LENGTH", len(text))

    def _do_set_clipboard(self, request: Request) -> str:
        self._machine.clipboard = request.get("TEXT")
        return line("RESULT", "clipboard_set") + line("LENGTH", len(self._machine.clipboard))

    def _do_launch_app(self, request: Request) -> str:
        return self._launch(request.get("CREATOR"), request.get("PATH"))

    def _do_open_document(self, request: Request) -> str:
        if self._quirks:
            raise RefusalError(ErrorCode.UNKNOWN_COMMAND, request.name)
        path = request.get("PATH")
        file = self._machine.find(path)
        if not isinstance(file, File):
            raise RefusalError(ErrorCode.FILE_NOT_FOUND, path)
        launched = self._launch(request.get("CREATOR") or file.creator, "")
        self._machine.open(self._machine.front, path.rpartition(":")[2])
        return launched

    def _launch(self, creator: str, path: str) -> str:
        machine = self._machine
        if creator and (process := machine.running(creator)):
            machine.activate(process)
            return line("RESULT", "already_running")
        if creator and self._quirks:
            raise RefusalError(ErrorCode.APP_NOT_FOUND, creator)
        if creator:
            applications = (
                found for volume in machine.volumes for found in _applications(volume.root, volume.name)
            )
            path = next((where for where, app in applications if app.creator == creator), path)
        file = machine.find(path)
        if not isinstance(file, File) or file.type != "APPL":
            raise RefusalError(ErrorCode.APP_NOT_FOUND, path or creator)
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
        process = self._process(request.get("TARGET"))
        event = request.get("EVENT")
        if event == "quit":
            self._machine.ask_to_quit(process)
        elif event == "odoc" and not self._quirks:
            if not isinstance(self._machine.find(request.get("PARAMS")), File):
                raise RefusalError(ErrorCode.FILE_NOT_FOUND, request.get("PARAMS"))
            self._machine.open(process, request.get("PARAMS").rpartition(":")[2])
        elif event != "oapp":
            raise RefusalError(ErrorCode.BAD_PARAMETERS, "Unsupported event")
        return line("RESULT", f"{event}_sent")

    def _do_get_volumes(self, _request: Request) -> str:
        return rows("VOLUME", map(self._volume_row, self._machine.volumes))

    def _do_list_folder(self, request: Request) -> str:
        folder = self._machine.find(request.get("PATH"))
        if not isinstance(folder, dict):
            raise RefusalError(ErrorCode.FILE_NOT_FOUND, request.get("PATH"))
        entries = self._capped(list(folder.items()), _MAX_FILES)
        return rows("FILEENTRY", (_folder_row(name, item) for name, item in entries))

    def _volume_row(self, volume: Volume) -> tuple[object, ...]:
        if self._quirks and volume.block_bytes < 1024:
            return volume.name, 0, 0
        return volume.name, volume.free_kb, volume.total_kb

    def _capped(self, items: Sequence[Item], limit: int) -> Sequence[Item]:
        return items[:limit] if self._quirks else items

    def _visible_windows(self) -> list[tuple[Process, Window]]:
        owners = [self._machine.agent] if self._quirks else self._machine.processes
        return [(owner, window) for owner in owners for window in owner.windows]

    def _visible_menus(self) -> dict[str, list[MenuItem]]:
        return (self._machine.agent if self._quirks else self._machine.front).menus

    def _menu(self, request: Request) -> list[MenuItem]:
        items = self._visible_menus().get(request.get("MENU"))
        if items is None:
            raise RefusalError(ErrorCode.BAD_PARAMETERS, "Menu not found")
        return items

    def _process(self, name: str) -> Process:
        process = self._machine.running(name)
        if not process:
            raise RefusalError(ErrorCode.APP_NOT_RUNNING, name)
        return process


def _menu_item_row(item: MenuItem) -> tuple[object, ...]:
    state = "enabled" if item.enabled else "disabled"
    shortcut = f"Cmd-{item.shortcut}" if item.shortcut else ""
    return item.name, state, shortcut


def _folder_row(name: str, item: File | Folder) -> tuple[object, ...]:
    if isinstance(item, File):
        return name, item.type, item.creator, item.size, 0
    return name, "fold", "MACS", 0, 1


def _point(request: Request, x_key: str, y_key: str) -> tuple[int, int]:
    x = request.number(x_key, absent=-1)
    y = request.number(y_key, absent=-1)
    if x < 0 or y < 0:
        raise RefusalError(ErrorCode.BAD_PARAMETERS, "Bad coordinates")
    return x, y


def _bounds(window: Window) -> str:
    return ",".join(map(str, window.bounds))


def _applications(folder: Folder, path: str) -> Iterator[tuple[str, File]]:
    for name, item in folder.items():
        if isinstance(item, dict):
            yield from _applications(item, f"{path}:{name}")
        elif item.type == "APPL":
            yield f"{path}:{name}", item
