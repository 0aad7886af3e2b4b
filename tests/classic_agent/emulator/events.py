"""Time, the event queue, and what the front application does with a key or a click."""

from collections import namedtuple
from datetime import datetime, timedelta

from tests.classic_agent.emulator.interface import MENU_BAR_HEIGHT, item_under, menu_under
from tests.classic_agent.emulator.processor import pascal, register

MOUSE_DOWN, MOUSE_UP, KEY_DOWN = 1, 2, 3
COMMAND, SHIFT, OPTION, CONTROL = 0x100, 0x200, 0x800, 0x1000
TICKS, BUTTON_TICKS, BUTTON_STATE, MENU_BAR_HEIGHT_ADDRESS = 0x16A, 0x16E, 0x172, 0xBAA
_QUEUE_HEAD, _TIME, _DOUBLE_TIME, _MOUSE_TEMP, _CURSOR_NEW, _MENU_DISABLE = (
    0x14C,
    0x20C,
    0x2F0,
    0x828,
    0x8CE,
    0xB54,
)
_ELEMENTS = range(0x1000, 0x1000 + 20 * 22, 22)
_LAYOUT_ADDRESS = 0x1E00
US_LAYOUT = {
    0: "asdfhgzxcv§bqweryt123465=97-80]ou[ip\rlj'k;\\,/nm.\t `\b",
    SHIFT: 'ASDFHGZXCV±BQWERYT!@#$^%+(&_*)}OU{IP\rLJ"K:|<?NM>\t ~\b',
    OPTION: "åß∂ƒ˙©Ω≈ç√§∫œ∑\0®¥†",
}

Event = namedtuple("Event", "what message when y x modifiers")


class Events:
    def __init__(self, cpu, machine, processes, interface):
        self._cpu, self._machine, self._processes, self._interface = cpu, machine, processes, interface
        self._queue = []
        self._timer_due = None
        self.ticks = 0
        self.timer = None
        self.layout = US_LAYOUT
        self.taken = []
        self.tracked = []
        """Where the pointer was, tick by tick, while an application followed it."""
        self.chosen = []
        self.is_front_busy = False
        self.menu_lag_ticks = 1
        """How often an open menu looks at the pointer."""
        self.menus_report_hovering = True
        self.on_pull_down = lambda: None
        cpu.put(BUTTON_STATE, "B", 0x80)
        cpu.put(_CURSOR_NEW + 1, "B", 0xFF)
        cpu.put(_DOUBLE_TIME, "I", 32)
        cpu.put(MENU_BAR_HEIGHT_ADDRESS, "h", MENU_BAR_HEIGHT)

    @property
    def is_button_down(self):
        return self._cpu.get(BUTTON_STATE, "B") == 0

    def pass_ticks(self, count):
        cpu = self._cpu
        for step in [1] * count if self.timer else [count]:
            self.ticks += step
            cpu.put(TICKS, "I", self.ticks % 2**32)
            if self._timer_due is not None and self.ticks >= self._timer_due:
                self._timer_due = None
                cpu.call(cpu.get(self.timer + 6, "I"))
            if cpu.get(_CURSOR_NEW, "B"):
                cpu.put(_CURSOR_NEW, "B", 0)
                self._machine.pointer = cpu.get(_MOUSE_TEMP, "hh")[::-1]
        cpu.put(_TIME, "I", 2_900_000_000 + self.ticks // 60)

    @pascal(0xA860, "HIiI", "H")
    def wait_next_event(self, _mask, record, sleep, _region):
        self.pass_ticks(max(sleep, 1))
        if self._processes.for_agent:
            self._cpu.put(record, "hI4xIH", *self._processes.for_agent.popleft(), 0)
            return 0x100
        self._processes.switch()
        if self.is_front_busy:
            return 0
        self._interface.respond_to_notifications()
        if not (event := self._take()):
            return 0
        if self._machine.front is self._machine.agent:
            self._cpu.put(record, "hIIhhH", *event)
            return 0x100
        self._give_to_front(event)
        return 0

    def _take(self):
        if not self._queue:
            return None
        self.taken.append(Event(*self._cpu.get(self._queue.pop(0) + 6, "hIIhhH")))
        self._link()
        return self.taken[-1]

    def _link(self):
        for pointer, element in zip([_QUEUE_HEAD, *self._queue], [*self._queue, 0], strict=True):
            self._cpu.put(pointer, "I", element)

    def _give_to_front(self, event):
        machine = self._machine
        if event.what == KEY_DOWN:
            character = bytes([event.message & 0xFF]).decode("mac_roman")
            (machine.press_shortcut if event.modifiers & COMMAND else machine.type)(character)
        elif event.what == MOUSE_DOWN and event.y < MENU_BAR_HEIGHT:
            if number := self.menu_select(event.y << 16 | event.x) & 0xFFFF:
                machine.choose(menu_under(machine.front.menus, event.x)[1][number - 1])
        elif event.what == MOUSE_DOWN:
            machine.click(event.x, event.y)
            self.tracked += self._follow_pointer()

    def _follow_pointer(self):
        """An application does this without giving anyone else a turn."""
        for _ in range(3000):
            if not self.is_button_down:
                return
            yield self._machine.pointer
            self.pass_ticks(1)
        raise AssertionError("the button is stuck down, and the Mac has hung")

    @pascal(0xA93D, "I", "I")
    def menu_select(self, start):
        self.on_pull_down()
        (menu_id, items), number = menu_under(self._machine.front.menus, start & 0xFFFF), 0
        for tick, (_, y) in enumerate(self._follow_pointer()):
            if tick % self.menu_lag_ticks == self.menu_lag_ticks - 1:
                number = item_under(items, y)
                if number and self.menus_report_hovering:
                    self._cpu.put(_MENU_DISABLE, "hh", menu_id, number)
        if not number or not items[number - 1].enabled:
            return 0
        self.chosen.append(items[number - 1].name)
        return menu_id << 16 | number

    @register(0xA12F)
    def post_event(self, what, message):
        element = next(one for one in _ELEMENTS if one not in self._queue)
        x, y = self._machine.pointer
        self._cpu.put(element + 6, "hIIhhH", what, message, self.ticks % 2**32, y, x, 0x80)
        self._queue.append(element)
        self._link()
        self._cpu["a0"] = element

    @pascal(0xA8B5, "h", "I", selector=0x84020008)
    def get_script_manager_variable(self, which):
        return {38: _LAYOUT_ADDRESS}[which]

    @pascal(0xA9C3, "IHI", "I")
    def key_translate(self, layout, key, state):
        assert (layout, self._cpu.get(state, "I"), key & 0x80) == (_LAYOUT_ADDRESS, 0, 0)
        layer = key & (OPTION if key & COMMAND else SHIFT | OPTION)
        character = self.layout.get(layer, "").ljust(128, "\0")[key & 0x7F].encode("mac_roman")[0]
        return character & 0x1F if key & CONTROL else character

    @register(0xA058)
    def ins_time(self, task, _d0):
        assert not self.timer
        self.timer = task

    @register(0xA05A)
    def prime_time(self, task, milliseconds):
        assert task == self.timer
        self._timer_due = self.ticks + round(milliseconds * 60 / 1000)

    @register(0xA059)
    def rmv_time(self, task, _d0):
        assert task == self.timer
        self.timer = self._timer_due = None

    @pascal(0xA975, "", "I")
    def tick_count(self):
        return self.ticks % 2**32

    @register(0xA9C6)
    def seconds_to_date(self, record, seconds):
        moment = datetime.fromisoformat("1904-01-01") + timedelta(seconds=seconds)
        self._cpu.put(record, "7h", *moment.timetuple()[:6], moment.isoweekday() % 7 + 1)
