"""The whole Mac: loading the application from a folder, and giving it turns."""

import itertools
import struct
import threading
from contextlib import contextmanager

from macresources import parse_file

from macwright.demo.classic.machine import File
from tests.classic_agent.emulator.events import Events
from tests.classic_agent.emulator.files import Disk, Files, read_side, write_side
from tests.classic_agent.emulator.interface import Interface
from tests.classic_agent.emulator.memory import Heap
from tests.classic_agent.emulator.processes import Processes
from tests.classic_agent.emulator.processor import Processor, pascal, register
from tests.classic_agent.emulator.screen import Screen

STACK_BYTES = 8 * 1024
"""What a Mac without Color QuickDraw gives an application."""
_PARTITION = 0x10000
_WAIT_NEXT_EVENT, _EXIT_TO_SHELL, _CURRENT_A5 = 0xA860, 0xA9F4, 0x904


class EmulatedMac:
    """The simulated Mac's `machine`, with the real agent on it. The share is one more of its volumes."""

    def __init__(self, application, machine, disks_folder, *, shares=(), depth=8, screen=(640, 480)):
        self.machine, self.has_quit, self.beeps = machine, False, 0
        self.cpu = cpu = Processor()
        machine.agent.name = application.name
        machine.agent.creator = read_side(application, ".finf")[4:8].decode("mac_roman")
        disks = [_make_disk(volume, disks_folder) for volume in machine.volumes]
        disks += [Disk(folder.name, folder) for folder in (application.parent, *shares)]
        self.heap = self._load(application)
        self.files = Files(cpu, disks, application.parent)
        self.processes = Processes(cpu, self.heap, self.files, machine)
        self.interface = Interface(cpu, machine, self.processes)
        self.events = Events(cpu, machine, self.processes, self.interface)
        self.screen = Screen(cpu, depth, screen)
        for manager in (
            self,
            self.heap,
            self.files,
            self.processes,
            self.interface,
            self.events,
            self.screen,
        ):
            cpu.serve(manager)
        self._share = application.parent
        self._sequence = itertools.count(1)

    def _load(self, application):
        cpu = self.cpu
        assert read_side(application, ".finf").startswith(b"APPL")
        resources = {(one.type, one.id): bytes(one) for one in parse_file(read_side(application, ".rsrc"))}
        _flags, _preferred, partition = struct.unpack(">HII", resources[b"SIZE", -1])
        above, below, _, _, entry, *load_segment = struct.unpack(">4I4H", resources[b"CODE", 0])
        assert load_segment == [0x3F3C, 1, 0xA9F0]
        cpu["a5"] = a5 = _PARTITION + partition - above
        cpu["a7"] = self._stack_top = a5 - below
        cpu.put(_CURRENT_A5, "I", a5)
        cpu.write(self._stack_top - STACK_BYTES, b"\xaa" * STACK_BYTES)
        heap = Heap(cpu, _PARTITION + 0x132, self._stack_top - STACK_BYTES)
        cpu["pc"] = heap.allocate(resources[b"CODE", 1]) + 4 + entry
        return heap

    @property
    def most_stack_used(self):
        return len(self.cpu.read(self._stack_top - STACK_BYTES, STACK_BYTES).lstrip(b"\xaa"))

    @property
    def leavings(self):
        """What the agent has in the system, that would do harm if it stayed."""
        held = {"timer": self.events.timer, "button": self.events.is_button_down, "file": self.files.open}
        return [
            name for name, value in {**held, "notification": self.interface.notifications}.items() if value
        ]

    def take_turns(self, count=1):
        """Each lasts until the agent lets the others run."""
        while count > 0 and not self.has_quit:
            count -= self.cpu.run_trap() == _WAIT_NEXT_EVENT

    def until(self, condition):
        for _ in range(20_000):
            if value := condition():
                return value
            self.take_turns()
        raise AssertionError("it never happened")

    def post(self, lines, sequence=None):
        """Leave a command, such as `click|X 1|Y 2`, and give the path that its reply will have."""
        sequence = sequence or next(self._sequence)
        command = f"BRIDGE 0.1|SEQ {sequence:05d}|CMD {lines}|---|".replace("|", "\r")
        (self._share / f"inbox/C{sequence:05d}.msg").write_bytes(command.encode("mac_roman"))
        return self._share / f"outbox/R{sequence:05d}.msg"

    def ask(self, lines):
        """The reply's values by key."""
        self.until((reply := self.post(lines)).exists)
        return fields_of(reply)

    @contextmanager
    def running(self):
        """In a thread, for a host to talk to."""
        stopping, failures = threading.Event(), []

        def run():
            try:
                while not self.has_quit:
                    before = self.events.ticks
                    self.take_turns()
                    if stopping.wait(
                        0.003 if self.events.ticks - before > 2 and not self.events.timer else 0
                    ):
                        return
            except BaseException as failure:
                failures.append(failure)

        thread = threading.Thread(target=run, name="emulated-mac", daemon=True)
        thread.start()
        try:
            yield self
        finally:
            stopping.set()
            thread.join()
            if failures:
                raise failures[0]

    def switch_off(self):
        for _, file in self.files.open.values():
            file.close()

    @register(0xA1AD)
    def gestalt(self, _a0, selector):
        machine = self.machine
        self.cpu["a0"] = {
            b"sysv": int(machine.os_version.replace(".", ""), 16),
            b"mach": machine.gestalt,
            b"ram ": machine.ram_kb * 1024,
            b"qd  ": 0x0230 * self.screen.has_colour,
        }[selector.to_bytes(4)]

    @pascal(_EXIT_TO_SHELL)
    def exit_to_shell(self):
        assert not self.leavings
        self.machine.processes.remove(self.machine.agent)
        self.has_quit = True

    @pascal(0xA9C8, "h")
    def sys_beep(self, _ticks):
        self.beeps += 1

    # Starting the other managers has no effect here.
    init_fonts = pascal(0xA8FE)(lambda _self: None)
    init_windows = pascal(0xA912)(lambda _self: None)
    init_menus = pascal(0xA930)(lambda _self: None)
    te_init = pascal(0xA9CC)(lambda _self: None)
    init_dialogs = pascal(0xA97B, "I")(lambda _self, _resume: None)
    init_cursor = pascal(0xA850)(lambda _self: None)


def fields_of(path):
    lines = path.read_bytes().decode("mac_roman").split("\r")
    assert lines[-2:] == ["---", ""]
    return {key: value for key, _, value in (line.partition(" ") for line in lines[:-2])}


def _make_disk(volume, parent):
    def fill(path, folder):
        path.mkdir(parents=True, exist_ok=True)
        for name, item in folder.items():
            if isinstance(item, File):
                with (path / name).open("wb") as file:
                    file.truncate(item.size)
                write_side(path / name, ".finf", (item.type + item.creator).encode("mac_roman"))
            else:
                fill(path / name, item)

    fill(parent / volume.name, volume.root)
    return Disk(volume.name, parent / volume.name, volume.free_kb, volume.total_kb, volume.block_bytes)
