"""A 68000 whose trap instructions are Python methods."""

import struct
from functools import partial

from unicorn import UC_ARCH_M68K, UC_HOOK_INTR, UC_HOOK_MEM_READ, UC_HOOK_MEM_WRITE, UC_MODE_BIG_ENDIAN, Uc
from unicorn import m68k_const as m68k

MEMORY_BYTES = 0x100000
_LINE_A = 10
_RETURN_ADDRESS, _RETURN_TRAP = 0x1F00, 0xAFFF
_SELECTED_BY_D0 = (0xA260, 0xA816, 0xA823)
_SELECTED_BY_STACK = {0xA88F: "H", 0xA8B5: "I"}
_SCRATCH = ("d0", "d1", "d2", "a0", "a1")
_REGISTERS = {
    name: getattr(m68k, f"UC_M68K_REG_{name.upper()}")
    for name in ("pc", *(kind + str(number) for kind in "ad" for number in range(8)))
}


def pascal(word, arguments="", result="", selector=None):
    """A trap that takes its arguments from the stack. Their formats are `struct`'s."""
    return partial(_mark, (word, selector), (arguments, result))


def register(word, selector=None):
    """A trap that is given A0 and D0. What it returns goes into D0."""
    return partial(_mark, (word, selector), None)


def _mark(key, signature, method):
    method.trap, method.signature = key, signature
    return method


class Processor:
    def __init__(self):
        self._core = Uc(UC_ARCH_M68K, UC_MODE_BIG_ENDIAN)
        self._core.ctl_set_cpu_model(m68k.UC_CPU_M68K_M68000)
        self._core.mem_map(0, MEMORY_BYTES)
        self._core.reg_write(m68k.UC_M68K_REG_SR, 0x2000)
        self._core.hook_add(UC_HOOK_INTR, self._on_exception)
        self._exception = None
        self._traps = {}
        self.used = set()
        self.put(_RETURN_ADDRESS, "H", _RETURN_TRAP)

    def serve(self, manager):
        for name in dir(type(manager)):
            if hasattr(getattr(type(manager), name), "trap"):
                self._traps[getattr(manager, name).trap] = getattr(manager, name)

    def watch_alignment(self):
        """Gives a list of the accesses at which a real 68000 would stop. This is slow."""
        odd = []

        def check(_core, _access, address, size, _value, _data):
            if size > 1 and address % 2:
                odd.append(hex(address))

        self._core.hook_add(UC_HOOK_MEM_READ | UC_HOOK_MEM_WRITE, check)
        self._core.ctl_flush_tb()
        return odd

    def __getitem__(self, name):
        return self._core.reg_read(_REGISTERS[name])

    def __setitem__(self, name, value):
        self._core.reg_write(_REGISTERS[name], value & 0xFFFFFFFF)

    def read(self, address, size):
        return bytes(self._core.mem_read(address, size))

    def write(self, address, content):
        self._core.mem_write(address, bytes(content))

    def get(self, address, form):
        values = struct.unpack(f">{form}", self.read(address, struct.calcsize(f">{form}")))
        return values[0] if len(values) == 1 else values

    def put(self, address, form, *values):
        self.write(address, struct.pack(f">{form}", *values))

    def string(self, address):
        return self.read(address + 1, self.get(address, "B")).decode("mac_roman")

    def put_string(self, address, text):
        self.write(address, pascal_string(text))

    def run_trap(self):
        """Run up to the next trap, serve it, and give its word."""
        self._core.emu_start(self["pc"], MEMORY_BYTES)
        address = self["pc"]
        assert self._exception == _LINE_A, f"exception {self._exception} at {address:#x}"
        word = self.get(address, "H")
        self["pc"] = address + 2
        if word != _RETURN_TRAP:
            self._dispatch(word)
        return word

    def call(self, address, arguments=b"", result_bytes=0):
        """Call the agent back, as the system does from someone else's code."""
        saved = {name: self[name] for name in _REGISTERS}
        # Neither the agent's A5 nor anything else of its own is in place.
        foreign = {
            name: 0xBAD00001 + 2 * at for at, name in enumerate(_REGISTERS) if name not in ("pc", "a7")
        }
        top = saved["a7"] - 64
        frame = _RETURN_ADDRESS.to_bytes(4) + arguments + b"\xff" * result_bytes
        self.write(top - len(frame), frame)
        for name, value in {**foreign, "a7": top - len(frame), "pc": address}.items():
            self[name] = value
        while self.run_trap() != _RETURN_TRAP:
            pass
        assert self["a7"] == top - result_bytes, "the callback left the stack uneven"
        assert all(self[name] == foreign[name] for name in foreign.keys() - _SCRATCH), "it changed a register"
        for name, value in saved.items():
            self[name] = value
        return int.from_bytes(self.read(top - result_bytes, result_bytes)) if result_bytes else None

    def _on_exception(self, core, number, _data):
        self._exception = number
        core.emu_stop()

    def _pop(self, form):
        value = self.get(self["a7"], form)
        self["a7"] += struct.calcsize(form)
        return value

    def _dispatch(self, word):
        selector = self["d0"] & 0xFFFF if word in _SELECTED_BY_D0 else None
        if word in _SELECTED_BY_STACK:
            selector = self._pop(_SELECTED_BY_STACK[word])
        method = self._traps[word, selector]
        self.used.add(method.trap)
        if method.signature is None:
            self["d0"] = method(self["a0"], self["d0"]) or 0
            return
        forms, result_form = method.signature
        result = method(*reversed([self._pop(form) for form in reversed(forms)]))
        if result_form:
            self.put(self["a7"], result_form, result or 0)
        for name in _SCRATCH:
            self[name] = 0xDEADBEEF


def pascal_string(text):
    return bytes([len(text)]) + text.encode("mac_roman")
