"""The simulated agent's commands that go through `assets`: files as MacBinary, and a sketch of its screen."""

import struct
from binascii import crc_hqx
from collections.abc import Callable
from pathlib import Path

from macwright.demo.classic.machine import File, Machine
from macwright.demo.classic.wire import RefusalError, Request, line

_SCREEN = 640, 480
_PALETTE = bytes([255, 255, 255, 0, 0, 0, 102, 102, 153]).ljust(768, b"\0")
_WHITE, _BLACK, _DESKTOP = range(3)
_BAR_HEIGHT = 19


def _stage(machine: Machine, request: Request, assets: Path) -> str:
    content = (assets / request.get("FILENAME")).read_bytes()
    kind, creator, data_size, resource_size = struct.unpack_from(">4s4s10xII", content, 65)
    parent, _, name = request.get("DEST").rpartition(":")
    if not isinstance(folder := machine.find(parent), dict):
        raise RefusalError(400, parent)
    old = machine.find(request.get("DEST"))
    if isinstance(old, dict) or (old and not request.number("OVERWRITE")):
        raise RefusalError(403, name)
    name = next((taken for taken in folder if taken.lower() == name.lower()), name)
    codes = (code.rstrip(b"\0").decode("mac_roman") for code in (kind, creator))
    folder[name] = File(next(codes), next(codes), data_size, content)
    return line("RESULT", "staged") + line("DATA", data_size) + line("RESOURCE", resource_size)


def _retrieve(machine: Machine, request: Request, assets: Path) -> str:
    if not isinstance(file := machine.find(path := request.get("PATH")), File):
        raise RefusalError(400 if file is None else 200, path)
    fields = (text.encode("mac_roman") for text in (path.rpartition(":")[2], file.type, file.creator))
    header = struct.pack(">x64p4s4s10xI35xBB", *fields, file.size, 129, 129)
    blank = header + crc_hqx(header, 0).to_bytes(2) + bytes(2 + file.size)
    (assets / request.get("FILENAME")).write_bytes(file.macbinary or blank)
    return line("RESULT", "retrieved")


def _screenshot(machine: Machine, request: Request, assets: Path) -> str:
    x, y = request.number("X"), request.number("Y")
    width, height = request.number("W", absent=_SCREEN[0] - x), request.number("H", absent=_SCREEN[1] - y)
    if not (0 <= x < x + width <= _SCREEN[0] and 0 <= y < y + height <= _SCREEN[1]):
        raise RefusalError(200, "The screen is {} by {}".format(*_SCREEN))
    row_bytes = width + width % 2
    pixels = _sketch(machine, (x, y, x + row_bytes, y + height))
    literals = (pixels[at : at + 128] for at in range(0, len(pixels), 128))
    (assets / request.get("FILENAME")).write_bytes(
        _PALETTE + b"".join(bytes([len(one) - 1]) + one for one in literals)
    )
    facts = {"RESULT": "captured", "W": width, "H": height, "DEPTH": 8, "ROWBYTES": row_bytes}
    return "".join(line(key, value) for key, value in facts.items())


def _sketch(machine: Machine, area: tuple[int, int, int, int]) -> bytes:
    from PIL import Image, ImageDraw

    image = Image.new("L", _SCREEN, _DESKTOP)
    pen = ImageDraw.Draw(image)
    pen.fontmode = "1"  # The pixels are numbers of colours, so they must not be blended.
    for window in (window for process in machine.processes[::-1] for window in process.windows[::-1]):
        left, top, right, bottom = window.bounds
        pen.rectangle((left - 1, top - 1, right, bottom), _WHITE, _BLACK)
        pen.text((left + 4, top + 4), window.text.replace("\r", "\n"), _BLACK)
        pen.rectangle((left - 1, top - _BAR_HEIGHT, right, top - 1), _WHITE, _BLACK)
        pen.text((left + 4, top - _BAR_HEIGHT + 4), window.title, _BLACK)
    pen.rectangle((-1, -1, _SCREEN[0], _BAR_HEIGHT), _WHITE, _BLACK)
    pen.text((40, 4), "     ".join(filter(str.isprintable, machine.front.menus)), _BLACK)
    return image.crop(area).tobytes()


COMMANDS: dict[str, Callable[[Machine, Request, Path], str]] = {
    "stage_file": _stage,
    "retrieve_file": _retrieve,
    "screenshot_region": _screenshot,
}
