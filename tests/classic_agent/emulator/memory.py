"""The Memory Manager, over what is left of the agent's partition."""

from tests.classic_agent.emulator.processor import register

_HEADER_BYTES = 8


class Heap:
    def __init__(self, cpu, start, end):
        self._cpu, self._start, self._end = cpu, start, end
        self.blocks = {}
        """Each one's size, by its address."""
        self.most_used = 0
        self._unlocked = set()

    def allocate(self, content):
        """Its address, or 0 if there is no room."""
        at = self._start
        for address, size in [*sorted(self.blocks.items()), (self._end, 0)]:
            if address - at >= len(content) + _HEADER_BYTES + 1:
                self.blocks[at] = len(content)
                self._cpu.write(at, content)
                self.most_used = max(self.most_used, sum(self.blocks.values()))
                return at
            at = address + size + _HEADER_BYTES + size % 2
        return 0

    def free(self, address):
        self._cpu.write(address, b"\xee" * self.blocks.pop(address))

    def handle_to(self, content):
        self._unlocked.add(handle := self.allocate(self.allocate(content).to_bytes(4)))
        return handle

    def shuffle(self):
        """Move every block that is not locked, as any call that allocates may."""
        for handle in self._unlocked:
            self.refill(handle, self.content(handle))

    def content(self, handle):
        address = self._cpu.get(handle, "I")
        return self._cpu.read(address, self.blocks[address])

    def refill(self, handle, content):
        if address := self.allocate(content):
            self.free(self._cpu.get(handle, "I"))
            self._cpu.put(handle, "I", address)
        return bool(address)

    @register(0xA063)
    def max_appl_zone(self, _a0, _d0):
        pass

    @register(0xA31E)
    def new_ptr_clear(self, _a0, size):
        self._cpu["a0"] = self.allocate(bytes(size))

    @register(0xA01F)
    def dispose_ptr(self, address, _d0):
        self.free(address)

    @register(0xA122)
    def new_handle(self, _a0, size):
        self._cpu["a0"] = self.handle_to(b"\xee" * size)

    @register(0xA023)
    def dispose_handle(self, handle, _d0=0):
        self.free(self._cpu.get(handle, "I"))
        self.free(handle)
        self._unlocked.discard(handle)

    @register(0xA029)
    def h_lock(self, handle, _d0):
        self._unlocked.remove(handle)

    @register(0xA01C)
    def free_mem(self, _a0, _d0):
        return self._end - self._start - sum(self.blocks.values())
