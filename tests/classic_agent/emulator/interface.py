"""Windows and menus, as they lie in memory during their own application's turn."""

import struct

from macwright.demo.classic.machine import MenuItem
from tests.classic_agent.emulator.memory import Heap
from tests.classic_agent.emulator.processor import pascal, pascal_string, register

WINDOW_LIST, MENU_LIST, MENU_BAR_HEIGHT = 0x9D6, 0xA1C, 20
_OTHER_HEAP = 0x80000, 0xC0000
_FIRST_MENU_ID, _FIRST_TITLE_LEFT, _TITLE_WIDTH = 128, 10, 50


def menu_under(menus, x):
    """Its id and its items."""
    index = (x - _FIRST_TITLE_LEFT) // _TITLE_WIDTH
    return (_FIRST_MENU_ID + index, list(menus.values())[index]) if 0 <= index < len(menus) else (0, [])


def item_under(items, y):
    """Its number, or 0. Dividers are thinner than items, as they are from Mac OS 8."""
    bottom = MENU_BAR_HEIGHT
    for number, item in enumerate(items, 1):
        top, bottom = bottom, bottom + (6 if item.name == "-" else 16)
        if top <= y < bottom:
            return number
    return 0


class Interface:
    def __init__(self, cpu, machine, processes):
        self._cpu, self._machine, self._processes = cpu, machine, processes
        self._own_menus = {}
        self.notifications = []
        self.alerts = []
        self.visits_that_miss = 0
        """How many of the next response procedures are called in the turn of one that is not in front."""
        machine.agent.menus = {}

    def respond_to_notifications(self):
        cpu, machine = self._cpu, self._machine
        for record in list(self.notifications):
            assert cpu.get(record + 14, "hII") == (0, 0, 0), (
                "it would show a mark or an icon, or make a sound"
            )
            if alert := cpu.get(record + 24, "I"):
                self.alerts.append(cpu.string(alert))
            host = machine.processes[1] if self.visits_that_miss else machine.front
            self.visits_that_miss = max(self.visits_that_miss - 1, 0)
            self._switch_to(host)
            cpu.call(cpu.get(record + 28, "I"), record.to_bytes(4))
            self._switch_to(machine.agent)

    def _switch_to(self, process):
        self._processes.current = process
        heap = Heap(self._cpu, *_OTHER_HEAP)
        self._cpu.put(WINDOW_LIST, "I", self._lay_windows(heap, process.windows))
        self._cpu.put(MENU_LIST, "I", self._lay_menus(heap, process.menus))

    def _lay_windows(self, heap, windows):
        following = 0
        for window in reversed(windows):
            left, top, right, bottom = window.bounds
            region = heap.handle_to(struct.pack(">5h", 10, top, left, bottom, right))
            title = heap.handle_to(pascal_string(window.title))
            is_visible = not window.title.startswith("hidden")
            following = heap.allocate(struct.pack(">110x?7xI12xI6xI8x", is_visible, region, title, following))
        return following

    def _lay_menus(self, heap, menus):
        entries = b""
        for index, (title, items) in enumerate(menus.items()):
            flags = 1 + sum(item.enabled << number for number, item in enumerate(items[:31], 1))
            record = struct.pack(">h8xI", _FIRST_MENU_ID + index, flags) + pascal_string(title)
            for item in items:
                record += pascal_string(item.name) + bytes([0, ord(item.shortcut or "\0"), 0, 0])
            entries += struct.pack(
                ">Ih", heap.handle_to(record + b"\0"), _FIRST_TITLE_LEFT + index * _TITLE_WIDTH
            )
        return heap.handle_to(struct.pack(">3h", len(entries), 0, 0) + entries)

    @register(0xA05E)
    def nm_install(self, record, _d0):
        assert self._cpu.get(record + 4, "h") == 8
        assert record not in self.notifications
        self.notifications.append(record)

    @register(0xA05F)
    def nm_remove(self, record, _d0):
        self.notifications.remove(record)

    @pascal(0xA931, "hI", "I")
    def new_menu(self, menu_id, title):
        assert menu_id == _FIRST_MENU_ID + len(self._own_menus)
        self._own_menus[menu_id] = self._cpu.string(title), []
        return menu_id

    @pascal(0xA933, "II")
    def append_menu(self, menu, items):
        self._own_menus[menu][1].append(MenuItem(*self._cpu.string(items).split("/")))

    @pascal(0xA94D, "II")
    def append_res_menu(self, menu, _kind):
        self._own_menus[menu][1].append(MenuItem("Calculator"))

    @pascal(0xA935, "Ih")
    def insert_menu(self, menu, _before):
        self._machine.agent.menus.update([self._own_menus[menu]])

    @pascal(0xA93E, "H", "I")
    def menu_key(self, character):
        for menu_id, (_, items) in self._own_menus.items():
            for number, item in enumerate(items, 1):
                if item.shortcut == chr(character).upper():
                    return menu_id << 16 | number
        return 0

    @pascal(0xA946, "IhI")
    def get_menu_item_text(self, menu, number, text):
        self._cpu.put_string(text, self._own_menus[menu][1][number - 1].name)

    @pascal(0xA9B6, "I", "h")
    def open_desk_acc(self, name):
        self._machine.launch(self._cpu.string(name), "dfil")

    @pascal(0xA937)
    def draw_menu_bar(self):
        pass

    @pascal(0xA938, "h")
    def hilite_menu(self, _menu_id):
        pass
