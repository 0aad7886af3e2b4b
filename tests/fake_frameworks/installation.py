"""Putting the fake in the place of PyObjC, and of the little else by which the driver reaches macOS."""

import ctypes
import io
import os
import platform
import runpy
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, redirect_stdout
from functools import cache
from importlib import import_module
from pathlib import Path
from types import SimpleNamespace

import pytest

import macwright
from macwright.core.context import CallContext
from tests.fake_frameworks.pyobjc import app_kit, app_kit_views, metadata, screen_capture_kit, vision
from tests.fake_frameworks.pyobjc.accessibility import Accessibility, AXUIElementRef, AXValueRef
from tests.fake_frameworks.pyobjc.bridge import Bridge, NSObject
from tests.fake_frameworks.pyobjc.carbon import Carbon
from tests.fake_frameworks.pyobjc.events import CGEventRef, Events
from tests.fake_frameworks.pyobjc.screen import CGImageRef, Screen

FRAMEWORKS = ("AppKit", "ApplicationServices", "Foundation", "Quartz", "ScreenCaptureKit", "Vision")
_IMPORT_FRAMEWORKS = ("macwright.gui.driver.mac", "macwright.macos.permission_calls")
_PACKAGES_THAT_SEE_A_MAC = ("gui", "macos", "selftest", "toolsets/desktop", "toolsets/wechat")
_SOURCE = Path(macwright.__file__).parent


@contextmanager
def installed(mac):
    """Within this block, macwright runs on `mac`. It gives the `Bridge`."""
    metadata.require_wheels(FRAMEWORKS)
    classes = {
        "AppKit": [app_kit, app_kit_views],
        "ScreenCaptureKit": [screen_capture_kit],
        "Vision": [vision],
    }
    bridge = Bridge(
        mac,
        (Accessibility, Events, Screen),
        {package: list(_classes_in(modules)) for package, modules in classes.items()},
        (AXUIElementRef, AXValueRef, CGEventRef, CGImageRef),
    )
    with pytest.MonkeyPatch.context() as patch:
        patch.setitem(sys.modules, "objc", bridge.objc_module())
        for package in FRAMEWORKS:
            patch.setitem(sys.modules, package, bridge.module(package))
        _replace_c_libraries(patch, bridge)
        _replace_standard_modules(patch, bridge)
        patch.setattr(platform, "mac_ver", lambda: (".".join(map(str, mac.version)), ("", "", ""), "arm64"))
        patch.setattr(CallContext, "sleep", lambda call, seconds: (mac.clock.sleep(seconds), call.check()))
        try:
            yield bridge
        finally:
            _forget_driver()


def _classes_in(modules):
    for module in modules:
        for each in vars(module).values():
            if isinstance(each, type) and issubclass(each, NSObject) and each.__module__ == module.__name__:
                yield each


def _forget_driver():
    """The driver keeps the modules that it imported, so each Mac needs it imported anew."""
    for name in list(sys.modules):
        if name.startswith(_IMPORT_FRAMEWORKS):
            del sys.modules[name]
    for name in _IMPORT_FRAMEWORKS:
        parent, _, child = name.rpartition(".")
        vars(import_module(parent)).pop(child, None)


def _replace_c_libraries(patch, bridge):
    load = ctypes.CDLL
    in_dll = type(ctypes.c_void_p).in_dll

    def load_library(path, *arguments, **options):
        return Carbon(bridge) if str(path).endswith("/Carbon") else load(path, *arguments, **options)

    def read_symbol(kind, library, name):
        return kind(library.symbols[name]) if isinstance(library, Carbon) else in_dll(kind, library, name)

    patch.setattr(ctypes, "CDLL", load_library)
    patch.setattr(ctypes.c_void_p, "in_dll", classmethod(read_symbol), raising=False)


def _replace_standard_modules(patch, bridge):
    """Change what macwright's modules see, and not the modules themselves, which pytest and others use."""
    mac = bridge.mac

    def signal_process(pid, signal):
        assert signal == 0, "only a process's existence may be tested"
        if mac.app_with_pid(pid) is None:
            raise ProcessLookupError

    anywhere = {
        "sys": _Overridden(sys, platform="darwin"),
        "time": _Overridden(time, monotonic=mac.clock.monotonic, sleep=mac.clock.sleep),
    }
    in_driver = {
        "os": _Overridden(os, kill=signal_process),
        "subprocess": _Overridden(
            subprocess, run=lambda command, **options: _run_python(bridge, command, **options)
        ),
    }
    _forget_driver()
    with ThreadPoolExecutor(1) as worker:  # The server, too, first imports the driver on a worker thread.
        modules = list(worker.map(import_module, _module_names()))
    for module in modules:
        replacements = anywhere | in_driver if ".driver." in module.__name__ else anywhere
        for name, replacement in replacements.items():
            if vars(module).get(name) is replacement.module:
                patch.setattr(module, name, replacement)


@cache
def _module_names():
    paths = [path for package in _PACKAGES_THAT_SEE_A_MAC for path in (_SOURCE / package).rglob("*.py")]
    paths.append(_SOURCE / "core/clock.py")
    names = (".".join(path.relative_to(_SOURCE.parent).with_suffix("").parts) for path in paths)
    return [name for name in names if not name.endswith("__") and ".linux." not in name]


class _Overridden(SimpleNamespace):
    """A module with some of its names replaced."""

    def __init__(self, module, **replaced):
        super().__init__(module=module, **replaced)

    def __getattr__(self, name):
        return getattr(self.module, name)


def _run_python(bridge, command, *, text=False, encoding=None, **_):
    """Run a child Python's script in this process, where it meets the same fake and is measured."""
    assert command[0] == sys.executable, command
    if bridge.mac.child_processes_fail:
        raise OSError("no child process can be started")
    script = next(str(word) for word in command[1:] if not str(word).startswith("-"))
    with bridge.mac.lock, bridge.as_main_thread(), redirect_stdout(io.StringIO()) as output:
        runpy.run_path(script, run_name="__main__")
    printed = output.getvalue()
    return subprocess.CompletedProcess(command, 0, printed if text or encoding else printed.encode())
