"""The simulated Classic agent's commands that go through `assets`: file transfer and screenshots."""

import struct
from binascii import crc_hqx
from collections.abc import Callable
from pathlib import Path

from macwright.demo.classic.machine import File, Machine
from macwright.demo.classic.wire import ErrorCode, RefusalError, Request, line

_SCREEN_WIDTH = 640
_SCREEN_HEIGHT = 480
_PALETTE = bytes([255, 255, 255, 0, 0, 0, 102, 102, 153]).ljust(768, b"\0")
_WHITE, _BLACK, _DESKTOP = range(3)
_BAR_HEIGHT = 19
_MACBINARY_TYPE_OFFSET = 65
_MACBINARY_VERSION = 129
_MAX_PACKBITS_RUN = 128


def _stage(machine: Machine, request: Request, assets: Path) -> str:
    content = (assets / request.get("FILENAME")).read_bytes()
    kind, creator, data_size, resource_size = struct.unpack_from(
        ">4s4s10xII", content, _MACBINARY_TYPE_OFFSET
    )
    parent, _, name = request.get("DEST").rpartition(":")
    folder = machine.find(parent)
    if not isinstance(folder, dict):
        raise RefusalError(ErrorCode.FILE_NOT_FOUND, parent)
    old = machine.find(request.get("DEST"))
    if isinstance(old, dict) or (old and not request.number("OVERWRITE")):
        raise RefusalError(ErrorCode.NAME_TAKEN, name)
    name = next((taken for taken in folder if taken.lower() == name.lower()), name)
    folder[name] = File(_decode_code(kind), _decode_code(creator), data_size, content)
    return line("RESULT", "staged") + line("DATA", data_size) + line("RESOURCE", resource_size)


def _decode_code(code: bytes) -> str:
    return code.rstrip(b"\0").decode("mac_roman")


def _retrieve(machine: Machine, request: Request, assets: Path) -> str:
    path = request.get("PATH")
    file = machine.find(path)
    if file is None:
        raise RefusalError(ErrorCode.FILE_NOT_FOUND, path)
    if not isinstance(file, File):
        raise RefusalError(ErrorCode.BAD_PARAMETERS, path)
    fields = (text.encode("mac_roman") for text in (path.rpartition(":")[2], file.type, file.creator))
    header = struct.pack(">x64p4s4s10xI35xBB", *fields, file.size, _MACBINARY_VERSION, _MACBINARY_VERSION)
    blank = header + crc_hqx(header, 0).to_bytes(2) + bytes(2 + file.size)
    (assets / request.get("FILENAME")).write_bytes(file.macbinary or blank)
    return line("RESULT", "retrieved")


def _screenshot(machine: Machine, request: Request, assets: Path) -> str:
    x = request.number("X")
    y = request.number("Y")
    width = request.number("W", absent=_SCREEN_WIDTH - x)
    height = request.number("H", absent=_SCREEN_HEIGHT - y)
    if not (0 <= x < x + width <= _SCREEN_WIDTH and 0 <= y < y + height <= _SCREEN_HEIGHT):
        raise RefusalError(ErrorCode.BAD_PARAMETERS, f"The screen is {_SCREEN_WIDTH} by {_SCREEN_HEIGHT}")
    row_bytes = width + width % 2
    pixels = _draw_screen(machine, (x, y, x + row_bytes, y + height))
    (assets / request.get("FILENAME")).write_bytes(_PALETTE + _pack_bits(pixels))
    facts = {"RESULT": "captured", "W": width, "H": height, "DEPTH": 8, "ROWBYTES": row_bytes}
    return "".join(line(key, value) for key, value in facts.items())


def _pack_bits(pixels: bytes) -> bytes:
    """PackBits with literal runs only, which is valid and compresses nothing."""
    runs = (pixels[at : at + _MAX_PACKBITS_RUN] for at in range(0, len(pixels), _MAX_PACKBITS_RUN))
    return b"".join(bytes([len(run) - 1]) + run for run in runs)


def _draw_screen(machine: Machine, area: tuple[int, int, int, int]) -> bytes:
    """Draw the windows and the menu bar, and return an area's pixels, one byte each."""
    from PIL import Image, ImageDraw

    image = Image.new("L", (_SCREEN_WIDTH, _SCREEN_HEIGHT), _DESKTOP)
    pen = ImageDraw.Draw(image)
    pen.fontmode = "1"  # The pixels are palette indexes, so they must not be blended.
    for window in (window for process in machine.processes[::-1] for window in process.windows[::-1]):
        left, top, right, bottom = window.bounds
        pen.rectangle((left - 1, top - 1, right, bottom), _WHITE, _BLACK)
        pen.text((left + 4, top + 4), window.text.replace("\r", "\n"), _BLACK)
        pen.rectangle((left - 1, top - _BAR_HEIGHT, right, top - 1), _WHITE, _BLACK)
        pen.text((left + 4, top - _BAR_HEIGHT + 4), window.title, _BLACK)
    pen.rectangle((-1, -1, _SCREEN_WIDTH, _BAR_HEIGHT), _WHITE, _BLACK)
    pen.text((40, 4), "     ".join(filter(str.isprintable, machine.front.menus)), _BLACK)
    return image.crop(area).tobytes()


COMMANDS: dict[str, Callable[[Machine, Request, Path], str]] = {
    "stage_file": _stage,
    "retrieve_file": _retrieve,
    "screenshot_region": _screenshot,
}
