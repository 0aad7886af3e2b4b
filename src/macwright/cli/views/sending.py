"""How a send looks on a terminal, whichever app it went through."""

from collections.abc import Mapping
from typing import Any

from rich.text import Text

from macwright.cli.views.console import console, literal, status


def show_send(result: Mapping[str, Any], recipient: str) -> None:
    """Print a send's outcome and anything that the user should know, or else its preview."""
    out = console()
    if result["outcome"] == "previewed":
        out.print("Nothing was sent. Without --dry-run, this would be:")
        for name, value in result["preview"].items():
            shown = ", ".join(value) if isinstance(value, list) else value
            out.print(Text.assemble(literal(f"  {name.replace('_', ' ')}: ", "dim"), literal(shown)))
        return
    verb = "sent" if result["outcome"] == "confirmed" else "may have been sent"
    out.print(Text.assemble(status(result["outcome"]), literal(f": {verb} to {recipient}")))
    notes = [result.get("note"), *result.get("warnings", ())]
    if "lost_draft" in result:
        notes.append(f"Your draft could not be put back. It read: {result['lost_draft']}")
    for note in filter(None, notes):
        out.print(literal(note, "yellow"))
