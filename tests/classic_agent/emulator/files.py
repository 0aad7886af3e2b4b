"""The File Manager, over real folders that keep forks as Basilisk II does."""

import struct
from dataclasses import dataclass
from functools import wraps
from pathlib import Path

from tests.classic_agent.emulator.processor import register

DISK_FULL, NO_VOLUME, IO_ERROR, END_OF_FILE, NOT_FOUND, LOCKED = -34, -35, -36, -39, -43, -45
BUSY, DUPLICATE, BAD_PARAMETER, NO_FOLDER, NOT_IN_DESKTOP, ACCESS_DENIED = -47, -48, -50, -120, -5012, -5000
_ROOT_ID, _ABOVE_ROOT_ID = 2, 1


class MacError(Exception):
    pass


@dataclass
class Disk:
    name: str
    root: Path
    free_kb: int = 100_000
    total_kb: int = 200_000
    block_bytes: int = 8192


def side_file(path, kind):
    return path.parent / kind / path.name


def read_side(path, kind):
    return side_file(path, kind).read_bytes() if side_file(path, kind).exists() else b""


def write_side(path, kind, content):
    side_file(path, kind).parent.mkdir(exist_ok=True)
    side_file(path, kind).write_bytes(content)


def _call(word, selector=None):
    """A trap that takes a parameter block, and reports an error by raising it."""

    def declare(method):
        @register(word, selector)
        @wraps(method)
        def trap(self, block, _d0):
            assert self._cpu.get(block + 12, "I") == 0, "ioCompletion is not clear"
            try:
                method(self, block)
            except MacError as error:
                return error.args[0]
            except FileNotFoundError:  # The host has just removed it.
                return NOT_FOUND
            return 0

        return trap

    return declare


class Files:
    def __init__(self, cpu, disks, own_folder):
        self._cpu, self.disks, self._own_folder = cpu, disks, own_folder
        self._folders = []
        self._next_reference = 2
        self.open = {}
        self.locked = set()
        self.interfere = lambda _operation, _path: None
        """Called before each operation. It makes one fail by returning an error number."""

    def spec(self, path):
        """An FSSpec."""
        number, disk = self._disk_of(path)
        parent, name = (
            (_ABOVE_ROOT_ID, disk.name) if path == disk.root else (self._id(path.parent), path.name)
        )
        return struct.pack(">hi64p", number, parent, name.encode("mac_roman"))

    def path_in_spec(self, address):
        return self._find(*self._cpu.get(address, "hi"), self._cpu.string(address + 6))

    def mac_path(self, path):
        _, disk = self._disk_of(path)
        return ":".join((disk.name, *path.relative_to(disk.root).parts))

    def _disk_of(self, path):
        return next((-at, disk) for at, disk in enumerate(self.disks, 1) if path.is_relative_to(disk.root))

    def _id(self, folder):
        if any(folder == disk.root for disk in self.disks):
            return _ROOT_ID
        if folder not in self._folders:
            self._folders.append(folder)
        return 100_000 + self._folders.index(folder)

    def _disk(self, number):
        if not 1 <= -number <= len(self.disks):
            raise MacError(NO_VOLUME)
        return self.disks[-number - 1]

    def _folder(self, volume, folder_id):
        root = self._disk(volume).root
        folder = root if folder_id == _ROOT_ID else dict(enumerate(self._folders, 100_000)).get(folder_id)
        if not folder or not folder.is_relative_to(root) or not folder.is_dir():
            raise MacError(NO_FOLDER)
        return folder

    def _find(self, volume, folder_id, name):
        if folder_id == _ABOVE_ROOT_ID:
            return self._disk(volume).root
        return _child(self._folder(volume, folder_id), name)

    def _named(self, block, operation, *, must_exist=True):
        cpu = self._cpu
        path = self._find(
            cpu.get(block + 22, "h"), cpu.get(block + 48, "i"), cpu.string(cpu.get(block + 18, "I"))
        )
        self._allow(operation, path)
        if must_exist and not path.exists():
            raise MacError(NOT_FOUND)
        return path

    def _allow(self, operation, path):
        if error := self.interfere(operation, path):
            raise MacError(error)

    def _is_open(self, path):
        return any(path == opened for opened, _ in self.open.values())

    @_call(0xA214)
    def get_vol(self, block):
        self._cpu.put(block + 32, "h", self._disk_of(self._own_folder)[0])
        self._cpu.put(block + 48, "i", self._id(self._own_folder))

    @_call(0xA207)
    def get_v_info(self, block):
        number = -self._cpu.get(block + 28, "h")
        disk = self._disk(number)
        self._cpu.put_string(self._cpu.get(block + 18, "I"), disk.name)
        self._cpu.put(block + 22, "h", number)
        self._cpu.put(block + 46, "HI", disk.total_kb * 1024 // disk.block_bytes, disk.block_bytes)
        self._cpu.put(block + 62, "H", disk.free_kb * 1024 // disk.block_bytes)

    @_call(0xA013)
    def flush_vol(self, block):
        self._disk(self._cpu.get(block + 22, "h"))

    @_call(0xA260, selector=9)
    def get_cat_info(self, block):
        cpu = self._cpu
        if (index := cpu.get(block + 28, "h")) > 0:
            folder = self._folder(cpu.get(block + 22, "h"), cpu.get(block + 48, "i"))
            self._allow("list", folder)
            if index > len(names := _names_in(folder)):
                raise MacError(NOT_FOUND)
            path = folder / names[index - 1]
            cpu.put_string(cpu.get(block + 18, "I"), path.name)
        else:
            path = self._named(block, "look")
        cpu.write(block + 80, b"\xee" * 28)
        self._describe(block, path)

    @_call(0xA20C)
    def get_f_info(self, block):
        self._describe(block, self._named(block, "look"))

    def _describe(self, block, path):
        cpu = self._cpu
        if path.is_dir():
            cpu.put(block + 30, "B", 0x10)
            cpu.put(block + 48, "i", self._id(path))
            return
        info = read_side(path, ".finf").ljust(40, b"\0")
        cpu.put(block + 30, "Bx16s", 0x80 * self._is_open(path) | (path in self.locked), info[:16])
        cpu.put(block + 48, "i2xI6xI4x8s", 77, path.stat().st_size, len(read_side(path, ".rsrc")), info[32:])

    @_call(0xA20D)
    def set_f_info(self, block):
        info = self._cpu.read(block + 32, 16) + bytes(16) + self._cpu.read(block + 72, 8)
        write_side(self._named(block, "set"), ".finf", info)

    @_call(0xA208)
    def create(self, block):
        if (path := self._named(block, "create", must_exist=False)).exists():
            raise MacError(DUPLICATE)
        path.touch()

    @_call(0xA209)
    def delete(self, block):
        path = self._named(block, "delete")
        if path in self.locked:
            raise MacError(LOCKED)
        if self._is_open(path) or (path.is_dir() and any(path.iterdir())):
            raise MacError(BUSY)
        path.rmdir() if path.is_dir() else path.unlink()
        for kind in (".finf", ".rsrc"):
            side_file(path, kind).unlink(missing_ok=True)

    @_call(0xA20B)
    def rename(self, block):
        path = self._named(block, "rename")
        if (renamed := _child(path.parent, self._cpu.string(self._cpu.get(block + 28, "I")))).exists():
            raise MacError(DUPLICATE)
        for kind in (".finf", ".rsrc"):
            if side_file(path, kind).exists():
                side_file(path, kind).rename(side_file(renamed, kind))
        path.rename(renamed)

    @_call(0xA200)
    def open_file_or_driver(self, block):
        self._open(block, path := self._named(block, "open"), path)

    @_call(0xA260, selector=0x1A)
    def open_data_fork(self, block):
        self._open(block, path := self._named(block, "open data"), path)

    @_call(0xA20A)
    def open_resource_fork(self, block):
        if not side_file(path := self._named(block, "open resources"), ".rsrc").exists():
            write_side(path, ".rsrc", b"")
        self._open(block, path, side_file(path, ".rsrc"))

    def _open(self, block, path, fork):
        self._next_reference = self._next_reference % 30_000 + 2
        mode = {1: "rb", 3: "r+b"}[self._cpu.get(block + 27, "B")]
        self.open[self._next_reference] = path, fork.open(mode, buffering=0)
        self._cpu.put(block + 24, "h", self._next_reference)

    def _opened(self, block, operation):
        path, file = self.open[self._cpu.get(block + 24, "h")]
        assert self._cpu.get(block + 44, "h") == 0, "only reading and writing at the mark is served"
        self._allow(operation, path)
        return file, *self._cpu.get(block + 32, "Ii")

    @_call(0xA002)
    def read(self, block):
        file, buffer, wanted = self._opened(block, "read")
        self._cpu.write(buffer, content := file.read(wanted))
        self._cpu.put(block + 40, "i", len(content))
        if len(content) < wanted:
            raise MacError(END_OF_FILE)

    @_call(0xA003)
    def write(self, block):
        file, buffer, size = self._opened(block, "write")
        self._cpu.put(block + 40, "i", file.write(self._cpu.read(buffer, size)))

    @_call(0xA001)
    def close(self, block):
        self.open.pop(self._cpu.get(block + 24, "h"))[1].close()

    @_call(0xA260, selector=0x20)
    def desktop_get_path(self, block):
        if self._disk(number := self._cpu.get(block + 22, "h")).total_kb < 2048:
            raise MacError(BAD_PARAMETER)  # A floppy has no desktop database.
        self._cpu.put(block + 24, "h", number)

    @_call(0xA260, selector=0x27)
    def desktop_get_application(self, block):
        cpu = self._cpu
        for info in sorted(self._disk(cpu.get(block + 24, "h")).root.rglob(".finf/*")):
            if info.read_bytes().startswith(b"APPL" + cpu.read(block + 52, 4)):
                cpu.put_string(cpu.get(block + 18, "I"), info.name)
                cpu.put(block + 100, "i", self._id(info.parents[1]))
                return
        raise MacError(NOT_IN_DESKTOP)


def _names_in(folder):
    return sorted((path.name for path in folder.iterdir() if not path.name.startswith(".")), key=str.lower)


def _child(folder, name):
    return folder / next((found for found in _names_in(folder) if found.lower() == name.lower()), name)
