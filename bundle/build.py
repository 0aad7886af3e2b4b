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


def pyproject_toml(wheel: Path) -> str:
    pins = (ROOT / "constraints.txt").read_text(encoding="utf-8").splitlines()
    project = {
        "name": "macwright-bundle",
        "version": __version__,
        "requires-python": ">=3.11,<3.15",
        "dependencies": ["macwright"],
    }
    uv = {"sources": {"macwright": {"path": wheel.name}}, "constraint-dependencies": pins}
    return tomlkit.dumps({"project": project, "tool": {"uv": uv}})


def build(output: Path) -> None:
    manifest = json.loads((HERE / "manifest.json").read_text(encoding="utf-8"))
    manifest["version"] = __version__
    output.parent.mkdir(parents=True, exist_ok=True)
    with (
        tempfile.TemporaryDirectory() as wheel_folder,
        zipfile.ZipFile(output, "w", zipfile.ZIP_DEFLATED) as bundle,
    ):
        subprocess.run(
            [ROOT / ".tools/bin/uv", "build", "-q", "--wheel", "-o", wheel_folder, ROOT], check=True
        )
        (wheel,) = Path(wheel_folder).glob("*.whl")
        for file in (wheel, HERE / "server.py", ROOT / "LICENSE"):
            bundle.write(file, file.name)
        bundle.writestr("pyproject.toml", pyproject_toml(wheel))
        bundle.writestr("manifest.json", json.dumps(manifest, indent=2))


if __name__ == "__main__":
    build(Path(sys.argv[1]))
