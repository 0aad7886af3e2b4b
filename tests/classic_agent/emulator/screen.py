"""A screen of any depth that shows a test card, and enough of QuickDraw to copy from it."""

import random
import struct

from PIL import Image

from tests.classic_agent.emulator.processor import pascal

_DEVICE, _PIXMAP, _COLOURS, _VIDEO_MEMORY = 0xD0000, 0xD0100, 0xD0200, 0xF9000000


class Screen:
    """With a depth of None, it is that of a Mac without Color QuickDraw."""

    def __init__(self, cpu, depth, size):
        self._cpu, self.size, self.has_colour, self.depth = cpu, size, depth is not None, depth or 1
        chance = random.Random(self.depth)
        self._palette = [tuple(chance.randbytes(3)) for _ in range(1 << min(self.depth, 8))]
        if not self.has_colour:
            self._palette = [(255, 255, 255), (0, 0, 0)]
        self._rows = None

    @property
    def rows(self):
        """Stripes of noise and of one colour, so that packing meets both."""
        if self._rows is None:
            chance, (width, height) = random.Random(1), self.size
            noise = [chance.getrandbits(self.depth) for _ in range(width + height)]
            self._rows = [
                noise[y : y + width] if y % 8 < 2 else noise[y : y + 1] * width for y in range(height)
            ]
        return self._rows

    def picture(self):
        image = Image.new("RGB", self.size)
        image.putdata([self._colour(pixel) for row in self.rows for pixel in row])
        return image

    def _colour(self, pixel):
        if self.depth == 16:
            return tuple((pixel >> shift & 31) * 255 // 31 for shift in (10, 5, 0))
        return tuple(pixel.to_bytes(4)[1:]) if self.depth == 32 else self._palette[pixel]

    def _bitmap(self, flags):
        width, height = self.size
        return struct.pack(">IH4h", _VIDEO_MEMORY, flags | width * self.depth // 8, 0, 0, height, width)

    @pascal(0xA86E, "I")
    def init_graf(self, the_port):
        assert the_port == self._cpu["a5"] - 4
        self._cpu.write(the_port - 122, self._bitmap(0))

    @pascal(0xAA2A, "", "I")
    def get_main_device(self):
        assert self.has_colour, "this trap does not exist without Color QuickDraw"
        table = b"".join(struct.pack(">4H", 0, *(part * 257 for part in rgb)) for rgb in self._palette)
        self._cpu.put(_DEVICE, "I22xI", _DEVICE + 4, _PIXMAP)
        self._cpu.put(_PIXMAP, "I14sh16xh8xI", _PIXMAP + 4, self._bitmap(0x8000), 4, self.depth, _COLOURS)
        self._cpu.put(_COLOURS, f"I6xh{len(table)}s", _COLOURS + 4, len(self._palette) - 1, table)
        return _DEVICE

    @pascal(0xA8EC, "IIIIhI")
    def copy_bits(self, source, destination, source_area, destination_area, mode, mask):
        cpu, area = self._cpu, self._cpu.get(source_area, "4h")
        base, row_bytes, *bounds = cpu.get(destination, "IH4h")
        assert (cpu.read(source, 14), mode, mask) == (self._bitmap(0x8000 * self.has_colour), 0, 0)
        assert cpu.get(destination_area, "4h") == area == tuple(bounds)
        assert row_bytes & 0xC001 == 0x8000 * self.has_colour
        if self.has_colour:
            assert cpu.get(destination + 14, "h16xh8xI") == (0, self.depth, _COLOURS)
        top, left, bottom, right = area
        for y in range(top, bottom):
            bits = "".join(map(f"{{:0{self.depth}b}}".format, self.rows[y][left:right]))
            size = -(-len(bits) // 8)
            cpu.write(
                base + (y - top) * (row_bytes & 0x3FFF), int(bits.ljust(size * 8, "1"), 2).to_bytes(size)
            )
