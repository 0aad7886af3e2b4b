"""The desktop tools. Each docstring is what an agent reads."""

from functools import partial
from typing import Annotated, Literal

from pydantic import Field

from macwright.core.arguments import AnyCase
from macwright.core.context import CallContext
from macwright.core.errors import ToolError
from macwright.core.limits import DEFAULT_MAX_CHARS
from macwright.core.locks import locked
from macwright.core.results import Json, MaxChars, Result, omit_empty
from macwright.core.tool import Effect, Tool, tool
from macwright.gui.actions import keyboard, menus, mouse, windows
from macwright.gui.actions.actionability import until
from macwright.gui.desktop import Desktop
from macwright.gui.driver.platform import Button
from macwright.gui.lock import DESKTOP_LOCK
from macwright.gui.targets import TargetQuery, find_target
from macwright.gui.verify.capture import wait_until_stable
from macwright.toolsets.desktop import results

INSTRUCTIONS = (
    "Desktop: desktop_observe gives refs to act on. A target is a `ref`, or some text, or a `point` "
    "[x, y] in screen points. `app` and `window` (part of a title, or an id) default to the front "
    "window. Each action returns what changed, so there is seldom a need to observe again."
)
Name = Annotated[str, Field(min_length=1)] | None
Pair = Annotated[list[float], Field(min_length=2, max_length=2)] | None

_looks = partial(tool, effect=Effect.READ, untrusted=True, lock=DESKTOP_LOCK)
_acts = partial(
    tool,
    effect=Effect.ACT,
    untrusted=True,
    free_form=True,
    lock=DESKTOP_LOCK,
    loggable=("ref", "app", "action"),
)


@tool("List apps and windows", Effect.READ, untrusted=True)
def desktop_list_apps(desktop: Desktop, call: CallContext) -> Json:
    """List the apps that have windows, front to back."""
    apps: dict[int, Json] = {}
    for window in desktop.platform.windows():
        facts = desktop.describe(window)
        app = apps.setdefault(window.pid, {"app": facts.pop("app", ""), "pid": window.pid, "windows": []})
        app["windows"].append({name: value for name, value in facts.items() if name != "app"})
    return {"apps": list(apps.values())}


@_looks("Observe a window")
def desktop_observe(
    desktop: Desktop,
    call: CallContext,
    app: Name = None,
    window: Name = None,
    ref: Annotated[Name, Field(description="Only this element, in full, and what it holds.")] = None,
    text: Annotated[Name, Field(description="Only elements with this text.")] = None,
    changes: Annotated[bool, Field(description="Only what changed since the last look.")] = False,
    positions: Annotated[bool, Field(description="Add @x,y,width,height.")] = False,
    ocr: Annotated[bool | None, Field(description="By default, only where accessibility fails.")] = None,
    picture: Annotated[bool, Field(description="Add a screenshot.")] = False,
    max_chars: MaxChars = DEFAULT_MAX_CHARS,
) -> Result:
    """Outline what a window shows, a line each: ref, role, "name", ="value", states."""
    target = find_target(desktop, TargetQuery(ref, app=app, window=window, ocr=ocr), call, required=False)
    seen = results.observation(desktop, target, text, only_changes=changes, positions=positions)
    return results.illustrated(desktop, target, seen, call) if picture else Result(seen)


@_looks("Picture a window")
def desktop_screenshot(
    desktop: Desktop,
    call: CallContext,
    app: Name = None,
    window: Name = None,
    ref: Annotated[Name, Field(description="Crop around this, or around `point`.")] = None,
    point: Pair = None,
    zoom: Annotated[float, Field(gt=0, le=8)] = 1,
    refs: Annotated[bool, Field(description="Draw refs on it.")] = False,
) -> Result:
    """Picture one window. `shows` is the screen rectangle [x, y, width, height] that the image spans."""
    wanted = TargetQuery(ref, point=point, app=app, window=window, ocr=None if refs or ref else False)
    target = find_target(desktop, wanted, call, required=False)
    return results.screenshot(desktop, target, 120 if point else 20, zoom, refs=refs, call=call)


@_acts("Click")
def desktop_click(
    desktop: Desktop,
    call: CallContext,
    ref: Name = None,
    text: Name = None,
    role: Name = None,
    point: Pair = None,
    app: Name = None,
    window: Name = None,
    button: Annotated[Button, AnyCase] = "left",
    count: Annotated[int, Field(ge=1, le=3)] = 1,
    modifiers: list[str] | None = None,
    pointer: Annotated[bool, Field(description="Use the mouse even for a button.")] = False,
) -> Json:
    """Click a target, and report what changed."""
    target = find_target(desktop, TargetQuery(ref, text, role, point, app, window), call)
    return mouse.click(desktop, target, button, count, modifiers or (), call, may_press=not pointer)


@_acts("Type")
def desktop_type(
    desktop: Desktop,
    call: CallContext,
    text: Annotated[str, Field(pattern=r"^[^\x00]*$")],
    ref: Name = None,
    field: Annotated[Name, Field(description="Instead of `ref`: its name.")] = None,
    point: Pair = None,
    app: Name = None,
    window: Name = None,
    replace: bool = False,
) -> Json:
    """Put text into a field, a slider, or where the focus is. A line break never presses Return."""
    target = find_target(desktop, TargetQuery(ref, field, None, point, app, window), call, required=False)
    return keyboard.type_text(desktop, target, text, replace=replace, call=call)


@_acts("Press keys")
def desktop_key(
    desktop: Desktop,
    call: CallContext,
    keys: Annotated[
        str, Field(pattern=r"\S", max_length=250, description="Such as `cmd+s`, or `down down enter`.")
    ],
    app: Name = None,
    window: Name = None,
) -> Json:
    """Press keys or shortcuts in a window."""
    target = find_target(desktop, TargetQuery(app=app, window=window), call, required=False)
    return keyboard.press_keys(desktop, target, keys.split(), call)


@_acts("Scroll")
def desktop_scroll(
    desktop: Desktop,
    call: CallContext,
    direction: Annotated[Literal["up", "down", "left", "right"], AnyCase] = "down",
    amount: Annotated[int, Field(ge=1, le=500, description="Wheel steps.")] = 5,
    ref: Name = None,
    point: Pair = None,
    app: Name = None,
    window: Name = None,
) -> Json:
    """Scroll over a target, or the middle of a window."""
    target = find_target(desktop, TargetQuery(ref, point=point, app=app, window=window), call, required=False)
    across, down = {"up": (0, -1), "down": (0, 1), "left": (-1, 0), "right": (1, 0)}[direction]
    return mouse.scroll(desktop, target, across * amount, down * amount, call)


@_acts("Drag")
def desktop_drag(
    desktop: Desktop,
    call: CallContext,
    ref: Name = None,
    point: Pair = None,
    to_ref: Name = None,
    to_point: Pair = None,
) -> Json:
    """Drag from one target to another."""
    end = find_target(desktop, TargetQuery(to_ref, point=to_point), call)
    return mouse.drag(desktop, find_target(desktop, TargetQuery(ref, point=point), call), end, call)


@_acts("Choose a menu item")
def desktop_menu(
    desktop: Desktop, call: CallContext, path: list[str], app: Name = None, window: Name = None
) -> Json:
    """Choose a menu item, such as ["File", "Save"]. A path that ends at a menu lists it."""
    return menus.choose(
        desktop, find_target(desktop, TargetQuery(app=app, window=window), call, required=False), path, call
    )


@_acts("Manage a window or app")
def desktop_window(
    desktop: Desktop,
    call: CallContext,
    action: Annotated[Literal["launch", "focus", "move", "resize", "close", "quit"], AnyCase],
    app: Name = None,
    window: Name = None,
    to: Annotated[Pair, Field(description="The new [x, y] or [width, height].")] = None,
) -> Json:
    """Launch or quit an app, or focus, move, resize or close a window."""
    is_placing = action in ("move", "resize")
    if (
        not (app or (window and action != "launch"))
        or is_placing != bool(to)
        or max(map(abs, to or [0])) > 30_000
    ):
        raise ToolError(
            "invalid_argument",
            f"`{action}` lacks what it needs.",
            "Give `app`, and `to` only to move or resize.",
        )
    if action == "launch":
        return windows.launch(desktop, app or "", call)
    chosen = desktop.choose(app, window)
    if is_placing:
        return windows.place(desktop, chosen, action, [round(each) for each in to or ()], call)
    if action == "focus":
        return windows.focus(desktop, chosen, call)
    return windows.close(desktop, chosen, call, whole_app=action == "quit")


@tool("Wait", Effect.READ, untrusted=True, worker_pool="waiting", timeout=330)
def desktop_wait(
    desktop: Desktop,
    call: CallContext,
    text: Name = None,
    gone: bool = False,
    app: Name = None,
    window: Name = None,
    timeout: Annotated[float, Field(ge=0, le=300)] = 10,
) -> Json:
    """Wait for text to appear in a window, or to be `gone`. Without text, wait for the window to be still."""
    found: list[str] = []

    def is_met() -> bool:
        try:
            chosen = desktop.choose(app, window)
        except ToolError as error:
            if error.code != "not_found":
                raise
            found[:] = [error.cause]  # So that a misspelt name does not pass for success in silence.
            return gone
        with locked(desktop.lock_file, call):  # Only for each look, so that others can act meanwhile.
            view = desktop.observer.observe(chosen, call)
        found[:] = [
            item.line() for item in view.items if wanted in f"{item.node.name} {item.node.value}".casefold()
        ]
        # What could not be read may still be there.
        return (not found and not view.notes and not view.left_out) if gone else bool(found)

    wanted = (text or "").casefold()
    if not (
        until(is_met, timeout, call)
        if text
        else wait_until_stable(desktop, desktop.choose(app, window).id, call, 0.5, timeout)
    ):
        what = f"{text!r} had not {'gone' if gone else 'appeared'}" if text else "The window was not still"
        raise ToolError("timeout", f"{what} after {timeout:g} seconds.", "Observe the window, or wait again.")
    return {
        "met": True,
        **(omit_empty({"note": " ".join(found)}) if gone else omit_empty({"found": found[:20]})),
    }


@_looks("Read the clipboard")
def desktop_get_clipboard(
    desktop: Desktop, call: CallContext, max_chars: MaxChars = DEFAULT_MAX_CHARS
) -> Json:
    """Get the clipboard's text."""
    if desktop.platform.clipboard_is_secret():
        raise ToolError(
            "denied", "The clipboard is marked as holding a secret.", "Only the user can paste it."
        )
    return {"text": desktop.platform.clipboard_text()}


@tool("Set the clipboard", Effect.ACT, lock=DESKTOP_LOCK)
def desktop_set_clipboard(desktop: Desktop, call: CallContext, text: str) -> Json:
    """Put text on the clipboard."""
    desktop.platform.set_clipboard_text(text)
    return {
        "outcome": "confirmed"
        if until(lambda: desktop.platform.clipboard_text() == text, 2, call)
        else "unconfirmed"
    }


TOOLS: tuple[Tool, ...] = (
    desktop_list_apps,
    desktop_observe,
    desktop_screenshot,
    desktop_click,
    desktop_type,
    desktop_key,
    desktop_scroll,
    desktop_drag,
    desktop_menu,
    desktop_window,
    desktop_wait,
    desktop_get_clipboard,
    desktop_set_clipboard,
)
