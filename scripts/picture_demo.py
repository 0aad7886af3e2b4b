"""Renews docs/demo.svg from a part of what `macwright demo` prints."""

import io
import os
import re
import subprocess
import sys
from pathlib import Path

from rich.console import Console
from rich.text import Text

COLUMNS = 104
SHOWN = ("Search covers", "A send asks first", "Recipes are found")

environment = {**os.environ, "FORCE_COLOR": "1", "COLUMNS": str(COLUMNS), "TERM": "xterm-256color"}
tour = subprocess.check_output([sys.executable, "-m", "macwright", "demo"], env=environment, text=True)
stops = re.split(r"\n\n(?=\x1b\[1m[^\n]*\n[^\n]*→)", tour)
console = Console(record=True, width=COLUMNS, file=io.StringIO())
chosen = (stop for stop in stops if any(start in stop.partition("\n")[0] for start in SHOWN))
console.print(Text.from_ansi("\n\n".join(chosen)))
picture = re.sub(r"@font-face \{.*?\}\s*", "", console.export_svg(title="macwright demo"), flags=re.DOTALL)
(Path(__file__).parents[1] / "docs/demo.svg").write_text(picture, encoding="utf-8")
