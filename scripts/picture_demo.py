"""Regenerates docs/demo.svg from a part of what `macwright demo` prints."""

import io
import os
import re
import subprocess
import sys
from pathlib import Path

from rich.console import Console
from rich.text import Text

COLUMNS = 104
HEADINGS_SHOWN = ("Search covers", "A send asks first", "Recipes are found")
# A step starts with a bold heading, and has the call, after an arrow, on its second line.
BETWEEN_STEPS = re.compile(r"\n\n(?=\x1b\[1m[^\n]*\n[^\n]*→)")
WEB_FONTS = re.compile(r"@font-face \{.*?\}\s*", re.DOTALL)


def is_shown(step: str) -> bool:
    heading = step.partition("\n")[0]
    return any(words in heading for words in HEADINGS_SHOWN)


environment = {**os.environ, "FORCE_COLOR": "1", "COLUMNS": str(COLUMNS), "TERM": "xterm-256color"}
tour = subprocess.check_output([sys.executable, "-m", "macwright", "demo"], env=environment, text=True)
steps = [step for step in BETWEEN_STEPS.split(tour) if is_shown(step)]
console = Console(record=True, width=COLUMNS, file=io.StringIO())
console.print(Text.from_ansi("\n\n".join(steps)))
svg = WEB_FONTS.sub("", console.export_svg(title="macwright demo"))
(Path(__file__).parents[1] / "docs/demo.svg").write_text(svg, encoding="utf-8")
