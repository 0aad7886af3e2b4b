"""The fake's own checks, tried on calls that are wrong on purpose, and its loader of raw trees."""

import ctypes
import json
import re
import tomllib
from concurrent.futures import ThreadPoolExecutor
from importlib import import_module
from pathlib import Path

import pytest

from tests.fake_frameworks.installation import FRAMEWORKS, installed
from tests.fake_frameworks.model.mac import ACCESSIBILITY, SCREEN_RECORDING
from tests.fake_frameworks.pyobjc.bridge import MisuseError
from tests.fake_frameworks.raw_tree import load_window

FOLDER = Path(__file__).parent
ROOT = FOLDER.parents[1]
CARBON = "/System/Library/Frameworks/Carbon.framework/Carbon"


@pytest.fixture
def evaluate(fake_mac):
    """Evaluates an expression in which the frameworks have their names."""
    with installed(fake_mac):
        names = {name: import_module(name) for name in (*FRAMEWORKS, "objc")}
        names |= {"AX": names["ApplicationServices"], "ctypes": ctypes, "CARBON": CARBON}
        names["system"] = names["AX"].AXUIElementCreateSystemWide()
        names["key"] = names["Quartz"].CGEventCreateKeyboardEvent(None, 0, True)
        yield lambda expression: eval(expression, names)


def take_violations(mac):
    violations = " ".join(mac.violations)
    mac.violations.clear()
    return violations


@pytest.mark.parametrize(
    "wrong",
    [
        "AX.AXUIElementCopyAttributeValue(system, 'AXRole')",
        "AX.AXUIElementGetPid(system, 0)",
        "AX.AXUIElementCopyAttributeValue(None, 'AXRole', None)",
        "AX.AXValueGetValue(system, 1, None)",
        "AX.AXValueCreate(AX.kAXValueTypeCFRange, (0.5, 1))",
        "Quartz.CGEventSetFlags(key, -1)",
        "Quartz.CGEventCreateMouseEvent(None, 5, (1, 2, 3), 0)",
        "Quartz.CGEventCreateScrollWheelEvent2(None, 0, 2, 1.5, 0, 0)",
        "Quartz.CGWarpMouseCursorPosition((0, 0))",
        "Vision.VNImageRequestHandler.alloc().init().performRequests_error_([])",
        "Vision.VNImageRequestHandler.alloc().init().performRequests_error_([], 0)",
        "ScreenCaptureKit.SCStreamConfiguration.alloc().init().setWidth_(800.0)",
        "objc.loadBundleFunctions(None, {}, [('_AXUIElementGetWindow', b'i@^I')])",
    ],
)
def test_a_wrong_call_is_refused_and_recorded(fake_mac, evaluate, wrong):
    with pytest.raises(MisuseError):
        evaluate(wrong)
    assert take_violations(fake_mac)


@pytest.mark.parametrize(
    "absent",
    [
        "AX.AXUIElementGetWindow",
        "AX.kAXFrameAttribute",
        "Quartz.kCGWindowTitle",
        "Quartz.AXIsProcessTrusted",
        "AppKit.SCContentFilter",
    ],
)
def test_a_name_that_pyobjc_lacks_is_absent(evaluate, absent):
    with pytest.raises(AttributeError):
        evaluate(absent)


def test_macos_13_lacks_the_new_capture_call(fake_mac):
    fake_mac.version = (13, 6)
    with installed(fake_mac):
        framework = import_module("ScreenCaptureKit")
        assert hasattr(framework, "SCContentFilter")
        assert not hasattr(framework, "SCScreenshotManager")


@pytest.mark.parametrize(
    ("expression", "violation"),
    [
        ("AppKit.NSEvent.eventWithCGEvent_(key).characters()", "characters was called off the main thread"),
        ("ctypes.CDLL(CARBON).TISCopyCurrentKeyboardLayoutInputSource()", "off the main thread"),
        ("Quartz.CGEventCreateKeyboardEvent(None, 0, True)", "no autorelease pool"),
        ("AppKit.NSPasteboard.generalPasteboard()", "no autorelease pool"),
    ],
)
def test_what_is_safe_only_on_the_main_thread(fake_mac, evaluate, expression, violation):
    evaluate(expression)
    assert fake_mac.violations == []
    with ThreadPoolExecutor() as pool:
        pool.submit(evaluate, expression)
    assert violation in take_violations(fake_mac)


def test_a_function_that_a_worker_thread_is_the_first_to_name_is_noticed(fake_mac, evaluate):
    with ThreadPoolExecutor() as pool:
        pool.submit(evaluate("lambda: (Quartz.CGEventCreateKeyboardEvent, Quartz.CGEventGetType)"))
    assert take_violations(fake_mac).startswith("CGEventGetType was first looked up on a worker thread")


def test_a_pointer_that_ctypes_cut_short_is_noticed(fake_mac, evaluate):
    evaluate("(c := ctypes.CDLL(CARBON)).TISGetInputSourceProperty(c.TISCopyCurrentKeyboardInputSource(), 0)")
    assert "wild pointer" in take_violations(fake_mac)


def test_only_the_prompting_calls_prompt(fake_mac, evaluate):
    fake_mac.granted.clear()
    assert evaluate("AX.AXIsProcessTrusted(), Quartz.CGPreflightScreenCaptureAccess()") == (False, False)
    assert evaluate("AX.AXUIElementCopyAttributeValue(system, 'AXRole', None)") == (-25211, None)
    assert fake_mac.prompts == []
    assert not evaluate("AX.AXIsProcessTrustedWithOptions({AX.kAXTrustedCheckOptionPrompt: True})")
    assert not evaluate("Quartz.CGRequestScreenCaptureAccess()")
    assert fake_mac.prompts == [ACCESSIBILITY, SCREEN_RECORDING]


def test_the_raw_tree_in_the_readme_is_served(fake_mac, connect_to_mac):
    document = json.loads(re.search(r"(?s)```json\n(.*?)```", (FOLDER / "README.md").read_text("utf-8"))[1])
    load_window(fake_mac, document)
    shown = connect_to_mac().call("desktop_observe", app="com.example.notes", positions=True)["outline"]
    assert 'field "Title" ="xxxxx" @180,140,200,22' in shown
    with pytest.raises(ValueError, match="format"):
        load_window(fake_mac, document | {"format": 2})


def imports_of(path):
    return set(re.findall(r"(?m)^ *(?:import|from) (\w+)", path.read_text("utf-8")))


@pytest.mark.fake_mac
def test_the_fake_shares_no_code_with_macwright():
    importers = {path.name for path in FOLDER.rglob("*.py") if "macwright" in imports_of(path)}
    assert importers == {"installation.py", "server.py"}  # These only connect the two.


@pytest.mark.fake_mac
def test_every_file_that_imports_a_framework_has_its_coverage_held():
    settings = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["tool"]["coverage"]
    held = {path for pattern in settings["report"]["include"] for path in ROOT.glob(pattern)}
    apple = {*FRAMEWORKS, "objc", "Cocoa", "CoreFoundation", "HIServices"}
    importers = {path for path in ROOT.glob("src/**/*.py") if apple & imports_of(path)}
    assert importers
    assert importers <= held
