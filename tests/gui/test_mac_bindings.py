"""The Mac driver cannot run here, so its calls are checked against the metadata in the real PyObjC wheels."""

import ast
import re
import zipfile
from functools import cache
from pathlib import Path
from unittest.mock import MagicMock

import pytest

ROOT = Path(__file__).parents[2]
SOURCES = [
    *sorted(ROOT.glob("src/macwright/gui/driver/mac/*.py")),
    ROOT / "src/macwright/macos/permission_checks.py",
]
FRAMEWORKS = ("AppKit", "ApplicationServices", "Quartz", "Vision")


@cache
def metadata():
    """Functions with their signatures, the names of constants, and the selectors that have out-parameters."""
    wheels = sorted(ROOT.glob(".tools/pyobjc/*.whl"))
    if not wheels:
        pytest.skip("needs the wheels that `make test` downloads")
    functions = {}
    names = set()
    selectors = {}
    for wheel in map(zipfile.ZipFile, wheels):
        for name in (name for name in wheel.namelist() if name.endswith("_metadata.py")):
            objc = MagicMock()
            objc.registerMetaDataForSelector = lambda _class, selector, details: selectors.update(
                {selector.decode(): details}
            )
            found = {"objc": objc, "sys": MagicMock(maxsize=2**63, byteorder="little"), "__name__": name}
            exec(re.sub(r"(?m)^import objc, sys$", "", wheel.read(name).decode()), found)
            functions |= found.get("functions", {})
            names |= {
                *re.findall(r"\$(\w+)", found.get("constants", "") + found.get("enums", "")),
                *found.get("misc", {}),
                *found.get("aliases", {}),
            }
        wheel.close()
    return functions, names, selectors


def argument_count(signature):
    """How many arguments an Objective-C type encoding has. Its first type is the result."""
    flat = signature.decode()
    while (simpler := re.sub(r"\{[^{}]*\}", "S", flat)) != flat:
        flat = simpler
    return len(re.sub(r"[\^rnoN]|(?<=@)\?", "", flat)) - 1


def problems(source):
    functions, names, selectors = metadata()
    tree = ast.parse(source)
    calls = {id(node.func): node.args for node in ast.walk(tree) if isinstance(node, ast.Call)}
    for node in (node for node in ast.walk(tree) if isinstance(node, ast.Attribute)):
        name = node.attr
        arguments = calls.get(id(node))
        is_top_level = isinstance(node.value, ast.Name) and node.value.id in FRAMEWORKS
        if is_top_level and arguments is not None:
            if name not in functions or argument_count(functions[name][0]) != len(arguments):
                yield f"{name} does not exist, or takes other than {len(arguments)}"
                continue
            details = (functions[name][2:] or [{}])[0]
            first = 0
        elif is_top_level:
            # Classes are found at run time, and are not in the metadata.
            if name not in names and (name.startswith("k") or "Type" in name or "Level" in name):
                yield f"{name} is no constant"
            continue
        elif name.endswith("_") and not name.startswith("_") and arguments is not None:
            if name.count("_") != len(arguments):
                yield f"{name} takes {name.count('_')}"
                continue
            details = selectors.get(name.replace("_", ":"), {})
            first = 2  # After `self` and the selector.
        else:
            continue
        for at, argument in details.get("arguments", {}).items():
            if argument.get("type_modifier") in ("o", b"o") and ast.unparse(arguments[at - first]) != "None":
                yield f"{name} needs None for its out-parameter"


@pytest.mark.parametrize("source", SOURCES, ids=lambda path: path.name)
def test_every_call_fits_the_bindings(source):
    assert list(problems(source.read_text(encoding="utf-8"))) == []


@pytest.mark.parametrize(
    "wrong",
    [
        "ApplicationServices.AXUIElementGetWindow(a, None)",
        "ApplicationServices.AXUIElementCopyAttributeValue(a, b)",
        "ApplicationServices.AXUIElementGetPid(a, pid)",
        "Quartz.kCGWindowTitle",
        "handler.performRequests_error_([request])",
        "handler.performRequests_error_([request], error)",
    ],
)
def test_a_wrong_call_is_caught(wrong):
    assert list(problems(wrong))
