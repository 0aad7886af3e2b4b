"""A view of a window as a tool's result."""

from itertools import takewhile
from typing import cast

from macwright.core.context import CallContext
from macwright.core.errors import ToolError
from macwright.core.pictures import DEFAULT_EDGE, encode_picture
from macwright.core.results import Json, Result, omit_empty
from macwright.gui.desktop import Desktop
from macwright.gui.observe.outline import CONTROLS
from macwright.gui.targets import Target


def observation(
    desktop: Desktop, target: Target, text: str | None, *, only_changes: bool, positions: bool
) -> Json:
    view, top = target.view, target.item
    items, gone = view.items, []
    changes = desktop.memory.changes(view.window.id, items) if only_changes else None
    if top:
        items = [top, *takewhile(lambda item: item.depth > top.depth, items[items.index(top) + 1 :])]
    if text:
        items = [
            item for item in items if text.casefold() in f"{item.node.name} {item.node.value}".casefold()
        ]
    if changes:
        items, gone = [item for item in items if item in changes[0]], changes[1]
    if not (top or text):
        desktop.memory.note_outline(view.window.id, view.items)
    lines = (
        " " * item.depth
        + item.line(whole=item is top)
        + (f" @{','.join(map(str, item.node.frame.rounded()))}" if positions and item.node.frame else "")
        for item in items
    )
    return {
        "window": desktop.describe(view.window) | ({} if view.kind == "window" else {"kind": view.kind}),
        "channel": view.channel,
        **omit_empty({"why": "; ".join(dict.fromkeys(each.why for each in view.blind))}),
        "changes" if changes else "outline": "\n".join(lines),
        **omit_empty({"gone": gone, "left_out": view.left_out, "note": " ".join(view.notes)}),
    }


def illustrated(desktop: Desktop, target: Target, seen: Json, call: CallContext) -> Result:
    """An outline is of use without its picture, so a failed capture is only a note."""
    try:
        shot = screenshot(desktop, target, 20, 1, refs=False, call=call)
    except ToolError as error:
        call.check()
        shot = Result({"note": f"There is no picture. {error}"})
    facts = cast(Json, shot.data)
    note = f"{seen.get('note', '')} {facts.get('note', '')}".strip()
    return Result(seen | omit_empty({"shows": facts.get("shows"), "note": note}), shot.picture)


def screenshot(
    desktop: Desktop, target: Target, margin: float, zoom: float, *, refs: bool, call: CallContext
) -> Result:
    view = target.view
    shot, covered = desktop.observer.picture(view.window, view.passwords, call)
    if view.passwords:  # They may have scrolled since the tree was read.
        shot = shot.masked(desktop.observer.passwords_now(view, call))
    shot = shot.cropped(target.frame.padded(margin))
    shot = shot.scaled(min(zoom * shot.shows.width / shot.image.width, DEFAULT_EDGE / max(shot.image.size)))
    if refs:
        labelled = (item for item in view.items if item.node.role in (*CONTROLS, "ocr", "table_cell"))
        shot = shot.labelled(
            (item.ref, item.node.frame)
            for item in labelled
            if item.node.frame and item.node.frame.intersection(shot.shows).area
        )
    notes = ["Grey parts are covered by other windows."] if covered else []
    notes += ["Where the tree was not read, passwords are not masked."] if view.blind or view.left_out else []
    facts = omit_empty(
        {"window": desktop.describe(view.window), "shows": shot.shows.rounded(), "note": " ".join(notes)}
    )
    return Result(facts, encode_picture(shot.image, DEFAULT_EDGE, lossless=True))
