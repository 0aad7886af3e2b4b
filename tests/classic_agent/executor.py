"""Executor 2000, a reimplementation of Mac OS by other people. It shows its Mac the whole file system, and so
it runs in a chroot that holds nothing else."""

import os
import re
import shutil
import subprocess
from contextlib import contextmanager
from pathlib import Path

VOLUME = "vol"


def make_jail(program, jail):
    listing = subprocess.run(["ldd", program], capture_output=True, text=True, check=True).stdout
    for library in map(Path, re.findall(r"(/\S+) \(", listing)):
        copy = jail / library.relative_to("/")
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(library, copy)
    shutil.copy(program, jail / "executor")
    for name in ("home", "tmp"):
        (jail / name).mkdir()
    return jail


@contextmanager
def running(jail, application, *, depth=8, disk_image=None):
    as_root = [] if os.geteuid() == 0 else [shutil.which("unshare"), "--map-root-user"]
    options = ["--headless", "--nobrowser", "--nodrivesearch", "--size=640x480", f"--bpp={depth}"]
    command = [
        *as_root,
        shutil.which("chroot"),
        jail,
        "/executor",
        *options,
        f"/{application.relative_to(jail)}",
    ]
    disks = {"MacVolumes": f"/{disk_image.relative_to(jail)}"} if disk_image else {}
    with subprocess.Popen(command, env={"HOME": "/home", **disks}, stdin=subprocess.DEVNULL) as process:
        try:
            yield process
        finally:
            process.kill()
