"""The Process Manager, Apple Events and the clipboard."""

import json
from collections import deque

from tests.classic_agent.emulator.files import read_side
from tests.classic_agent.emulator.processor import pascal, register

HIGH_LEVEL_EVENT, SYSTEM_EVENT, RESUME = 23, 15, 0x01000001
_NO_PROCESS, _NO_TYPE, _NO_MEMORY = -600, -102, -108


def _code(number):
    return number.to_bytes(4).decode("mac_roman")


class Processes:
    def __init__(self, cpu, heap, files, machine):
        self._cpu, self._heap, self._files, self._machine = cpu, heap, files, machine
        self._handlers, self._places, self._coming_forward = {}, {}, None
        self.current = machine.agent
        self.for_agent = deque()
        """Events as `what`, `message` and `where`."""
        self.delivered = []
        """Apple Events, as the receiver's name, the event and its direct parameter."""
        self.modes = {}
        """By name, for those that are not ordinary applications."""
        self.has_modal_dialog = False

    def switch(self):
        """The front application changes only between turns, and never from under a modal dialog."""
        self._heap.shuffle()
        if self._coming_forward and not self.has_modal_dialog:
            if self._coming_forward is self._machine.agent is not self._machine.front:
                self.for_agent.append((SYSTEM_EVENT, RESUME, 0))
            self._machine.activate(self._coming_forward)
            self._coming_forward = None

    def _by_serial(self, address):
        return self._by_pid(self._cpu.get(address + 4, "I"))

    def _by_pid(self, pid):
        return next((one for one in self._machine.processes if one.pid == pid), None)

    @pascal(0xA88F, "I", "h", selector=0x37)
    def get_current_process(self, serial):
        self._cpu.put(serial, "II", 0, self.current.pid)

    @pascal(0xA88F, "I", "h", selector=0x38)
    def get_next_process(self, serial):
        later = [one.pid for one in self._machine.processes if one.pid > self._cpu.get(serial + 4, "I")]
        self._cpu.put(serial, "II", 0, min(later, default=0))
        return 0 if later else _NO_PROCESS

    @pascal(0xA88F, "Ii", "h", selector=0x39)
    def get_front_process(self, serial, marker):
        assert marker == -1
        self._cpu.put(serial, "II", 0, self._machine.front.pid)

    @pascal(0xA88F, "II", "h", selector=0x3A)
    def get_process_information(self, serial, info):
        cpu, process = self._cpu, self._by_serial(serial)
        assert cpu.get(info, "I") == 60
        cpu.put_string(cpu.get(info + 4, "I"), process.name)
        mode = self.modes.get(process.name, 0x58C0)
        cpu.put(info + 20, "4sI4xI", process.creator.encode("mac_roman"), mode, process.partition_kb * 1024)
        cpu.write(cpu.get(info + 56, "I"), self._places.get(process.pid, bytes(70)))

    @pascal(0xA88F, "I", "h", selector=0x3B)
    def set_front_process(self, serial):
        self._coming_forward = self._by_serial(serial)

    @register(0xA9F2)
    def launch_application(self, block, _d0):
        kind, length, flags, spec = self._cpu.get(block + 6, "2sI2xHI")
        assert (kind, length, flags) == (b"LC", 32, 0x4800), "without launchContinue, the agent would quit"
        self._heap.shuffle()
        path = self._files.path_in_spec(spec)
        if error := self._files.interfere("launch", path):
            return error
        process = self._machine.launch(path.name, read_side(path, ".finf")[4:8].decode("mac_roman"))
        self._places[process.pid] = self._files.spec(path)
        self._cpu.put(block + 20, "II", 0, process.pid)
        if parameters := self._cpu.get(block + 40, "I"):
            self._deliver(process, json.loads(self._cpu.read(parameters, self._heap.blocks[parameters])))
        return 0

    def _deliver(self, process, event):
        self.delivered.append((process.name, event["name"], event.get("----")))
        if process is self._machine.agent:
            suite, name = (int.from_bytes(part.encode()) for part in event["name"].split("/"))
            self.for_agent.append((HIGH_LEVEL_EVENT, suite, name))
        elif event["name"] == "aevt/quit":
            self._machine.ask_to_quit(process)
        elif event["name"] == "aevt/odoc":
            for path in event["----"]:
                self._machine.open(process, path.rpartition(":")[2])

    # A descriptor's data is private to the system, so here it is JSON.

    def _make(self, descriptor, kind, value):
        self._cpu.put(descriptor, "4sI", kind, self._heap.handle_to(json.dumps(value).encode()))

    def _value(self, descriptor):
        return json.loads(self._heap.content(self._cpu.get(descriptor + 4, "I")))

    def _change(self, descriptor, value):
        self._heap.refill(self._cpu.get(descriptor + 4, "I"), json.dumps(value).encode())

    @pascal(0xA823, "III", "h", selector=2)
    def new_alias(self, _relative_to, spec, result):
        path = self._files.mac_path(self._files.path_in_spec(spec)).encode("mac_roman")
        self._cpu.put(result, "I", self._heap.handle_to(bytes(4) + (6 + len(path)).to_bytes(2) + path))

    @pascal(0xA816, "IIiI", "h", selector=0x0825)
    def ae_create_desc(self, kind, data, size, result):
        content = self._cpu.read(data, size)
        value = {"psn ": int.from_bytes(content), "TEXT": content.decode("mac_roman")}[_code(kind)]
        self._make(result, kind.to_bytes(4), value)

    @pascal(0xA816, "IiHI", "h", selector=0x0706)
    def ae_create_list(self, _factoring, _size, is_record, result):
        assert not is_record
        self._make(result, b"list", [])

    @pascal(0xA816, "IiIIi", "h", selector=0x0A08)
    def ae_put_ptr(self, items, index, kind, data, size):
        assert (index, _code(kind)) == (0, "alis")
        self._heap.shuffle()
        self._change(items, [*self._value(items), self._cpu.read(data, size)[6:].decode("mac_roman")])

    @pascal(0xA816, "IIIhiI", "h", selector=0x0B14)
    def ae_create_apple_event(self, suite, name, target, _return_id, _transaction, result):
        self._make(result, b"aevt", {"name": f"{_code(suite)}/{_code(name)}", "to": self._value(target)})

    @pascal(0xA816, "III", "h", selector=0x0610)
    def ae_put_param_desc(self, event, keyword, descriptor):
        self._change(event, {**self._value(event), _code(keyword): self._value(descriptor)})

    @pascal(0xA816, "III", "h", selector=0x0603)
    def ae_coerce_desc(self, event, kind, result):
        assert _code(kind) == "appa"
        self._make(result, b"appa", self._value(event))

    @pascal(0xA816, "I", "h", selector=0x0204)
    def ae_dispose_desc(self, descriptor):
        if handle := self._cpu.get(descriptor + 4, "I"):
            self._heap.dispose_handle(handle)
        self._cpu.put(descriptor, "4sI", b"null", 0)

    @pascal(0xA816, "IIihiII", "h", selector=0x0D17)
    def ae_send(self, event, _reply, mode, _priority, _timeout, _idle, _filter):
        assert mode & 3 == 1, "waiting for a reply would need an idle procedure"
        self._deliver(self._by_pid(self._value(event)["to"]), self._value(event))

    @pascal(0xA816, "IIIIH", "h", selector=0x091F)
    def ae_install_event_handler(self, suite, name, handler, reference, is_system_wide):
        assert not is_system_wide
        self._handlers[suite, name] = handler, reference

    @pascal(0xA816, "I", "h", selector=0x021B)
    def ae_process_apple_event(self, event):
        if found := self._handlers.get(self._cpu.get(event + 2, "I4xI")):
            assert self._cpu.call(found[0], found[1].to_bytes(4) + bytes(8), result_bytes=2) == 0

    # In the background, the Scrap Manager reports no error and has nothing to do with the clipboard.

    def _has_clipboard(self):
        return self._machine.front is self._machine.agent and (SYSTEM_EVENT, RESUME, 0) not in self.for_agent

    @pascal(0xA9FD, "III", "i")
    def get_scrap(self, handle, kind, _offset):
        if not (self._has_clipboard() and self._machine.clipboard and _code(kind) == "TEXT"):
            return _NO_TYPE
        content = self._machine.clipboard.encode("mac_roman")
        return len(content) if self._heap.refill(handle, content) else _NO_MEMORY

    @pascal(0xA9FC, "", "i")
    def zero_scrap(self):
        if self._has_clipboard():
            self._machine.clipboard = ""

    @pascal(0xA9FE, "iII", "i")
    def put_scrap(self, length, kind, source):
        if self._has_clipboard() and _code(kind) == "TEXT":
            self._machine.clipboard += self._cpu.read(source, length).decode("mac_roman")
