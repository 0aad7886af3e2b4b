"""Writes macwright.mcpb: the wheel, and a project that has uv install it at the tested versions."""

import json
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

import tomlkit

from macwright import __version__

HERE = Path(__file__).parent
ROOT = HERE.parent


def project(wheel: Path) -> str:
    pins = (ROOT / "constraints.txt").read_text(encoding="utf-8").splitlines()
    facts = {"name": "macwright-bundle", "version": __version__, "requires-python": ">=3.11,<3.15"}
    uv = {"sources": {"macwright": {"path": wheel.name}}, "constraint-dependencies": pins}
    return tomlkit.dumps({"project": {**facts, "dependencies": ["macwright"]}, "tool": {"uv": uv}})


def build(output: Path) -> None:
    manifest = json.loads((HERE / "manifest.json").read_text(encoding="utf-8")) | {"version": __version__}
    output.parent.mkdir(parents=True, exist_ok=True)
    with (
        tempfile.TemporaryDirectory() as scratch,
        zipfile.ZipFile(output, "w", zipfile.ZIP_DEFLATED) as bundle,
    ):
        subprocess.run([ROOT / ".tools/bin/uv", "build", "-q", "--wheel", "-o", scratch, ROOT], check=True)
        (wheel,) = Path(scratch).glob("*.whl")
        for file in (wheel, HERE / "server.py", ROOT / "LICENSE"):
            bundle.write(file, file.name)
        bundle.writestr("pyproject.toml", project(wheel))
        bundle.writestr("manifest.json", json.dumps(manifest, indent=2))


if __name__ == "__main__":
    build(Path(sys.argv[1]))
