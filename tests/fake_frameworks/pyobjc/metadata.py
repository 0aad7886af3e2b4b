"""What the real PyObjC wheels say of each framework: its functions, constants, types and selectors."""

import ast
import os
import re
import sys
import zipfile
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from types import SimpleNamespace

from tests.support import give_up

_WHEELS = Path(os.environ.get("PYOBJC_WHEELS") or Path(__file__).parents[3] / ".tools/pyobjc")


@dataclass
class Framework:
    """One package of a wheel, such as `Quartz.CoreGraphics`."""

    parents: list[str]
    """The packages whose names it also exports."""
    functions: dict = field(default_factory=dict)
    """A type encoding, and perhaps a docstring and details of the arguments, for each function."""
    values: dict = field(default_factory=dict)
    symbols: set = field(default_factory=set)
    """Constants whose values only a Mac knows."""
    types: set = field(default_factory=set)
    aliases: dict = field(default_factory=dict)
    selectors: dict = field(default_factory=dict)
    """Details by class and selector, for the methods whose types the Objective-C runtime does not tell."""


@cache
def _sources():
    sources = {}
    for path in _WHEELS.glob("*.whl"):
        with zipfile.ZipFile(path) as wheel:
            wanted = (name for name in wheel.namelist() if name.endswith(("/__init__.py", "/_metadata.py")))
            sources |= {name: wheel.read(name).decode() for name in wanted}
    return sources


def require_wheels(packages):
    if missing := [name for name in packages if f"{name}/__init__.py" not in _sources()]:
        give_up(f"needs the wheels of {', '.join(missing)}, which `make test` downloads")


@cache
def framework(package):
    folder = package.replace(".", "/")
    found = Framework(_parents(package))
    source = _sources().get(f"{folder}/_metadata.py")
    if source is None:
        return found

    def register(class_name, selector, details):
        found.selectors[class_name.decode(), selector.decode()] = details

    names = {"objc": _RecordingObjc(register), "sys": SimpleNamespace(maxsize=2**63, byteorder=sys.byteorder)}
    exec(re.sub(r"(?m)^import objc, sys$", "", source), names | {"__name__": package}, names)
    found.functions = names.get("functions", {})
    found.aliases = names.get("aliases", {})
    found.symbols = set(re.findall(r"\$(\w+)", names.get("constants", "")))
    found.types = {name for name, *_ in names.get("cftypes", ())}
    found.values = {
        name: value for name, value in names.get("misc", {}).items() if isinstance(value, str | int | float)
    }
    found.values |= {
        name: int(value) for name, value in re.findall(r"\$(\w+)@(-?\d+)(?=\$)", names.get("enums", ""))
    }
    return found


def exported_by(package):
    """The package, and then each that it exports, in the order in which PyObjC looks a name up."""
    found = framework(package)
    yield found
    for parent in found.parents:
        yield from exported_by(parent)


def _parents(package):
    source = _sources()[f"{package.replace('.', '/')}/__init__.py"]
    keywords = (node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.keyword))
    listed = next((each.value.elts for each in keywords if each.arg == "parents"), [])
    candidates = (name for each in listed for name in (f"{package}.{ast.unparse(each)}", ast.unparse(each)))
    return [name for name in candidates if f"{name.replace('.', '/')}/__init__.py" in _sources()]


class _RecordingObjc:
    """As much of `objc` as a metadata file needs in order to run."""

    arch = "arm64"

    def __init__(self, register):
        self.registerMetaDataForSelector = register

    def __getattr__(self, name):
        return lambda *arguments, **options: None
