"""The Classic Mac tools. Each docstring is what an agent reads."""

from functools import partial
from typing import Annotated

from pydantic import Field

from macwright.core.context import CallContext
from macwright.core.limits import DEFAULT_MAX_CHARS
from macwright.core.results import Json, MaxChars
from macwright.core.tool import Effect, Tool, tool
from macwright.toolsets.classic.fleet_file import MAX_TIMEOUT_SECONDS
from macwright.toolsets.classic.operations import apps, clipboard, controls, liveness, queries, type_text
from macwright.toolsets.classic.service import Fleet

INSTRUCTIONS = (
    "Classic Macs (System 7 to Mac OS 9): `target` is an id or alias from classic_mac_list_targets, and can "
    "be left out if there is one Mac. Text must be MacRoman, and paths use colons. Clicks and keys are only "
    "queued, so they are `unconfirmed`. What a Mac's agent would get wrong is refused as `unsupported`."
)
Target = Annotated[str, Field(max_length=200)] | None
Name = Annotated[str, Field(min_length=1, max_length=2000)]
MaybeName = Annotated[str, Field(max_length=2000)] | None
Pixel = Annotated[int, Field(ge=0, le=32_767)]
_MAX_TEXT = 100_000

# Each wait has its own limit, from the fleet entry. This one only has to leave room for them.
TIMEOUT = 3 * MAX_TIMEOUT_SECONDS
_watches = partial(tool, effect=Effect.READ, untrusted=True, worker_pool="watching", timeout=TIMEOUT)
_looks = partial(tool, effect=Effect.READ, untrusted=True, timeout=TIMEOUT)
_acts = partial(
    tool,
    effect=Effect.ACT,
    free_form=True,
    loggable=("target", "name", "app", "event", "creator"),
    timeout=TIMEOUT,
)


@_watches("List Classic Macs", worker_pool="surveying")
def classic_mac_list_targets(
    fleet: Fleet, call: CallContext, max_chars: MaxChars = DEFAULT_MAX_CHARS
) -> Json:
    """List the Classic Macs, each with its state, front application and capabilities."""
    return {"targets": liveness.survey(fleet, call)}


@_watches("Read a heartbeat")
def classic_mac_heartbeat(fleet: Fleet, call: CallContext, target: Target = None) -> Json:
    """Tell from its heartbeat whether a Mac is alive, without sending it anything."""
    return liveness.health(fleet.find(target), fleet.state, call)


@_looks("Ping a Mac", untrusted=False)
def classic_mac_ping(fleet: Fleet, call: CallContext, target: Target = None) -> Json:
    """Check that a Mac answers commands."""
    return queries.ping(fleet.find(target), call)


@_looks("Describe a Mac")
def classic_mac_get_about(fleet: Fleet, call: CallContext, target: Target = None) -> Json:
    """Get a Mac's system version, Gestalt machine number and memory."""
    return queries.about(fleet.find(target), call)


@_looks("List windows")
def classic_mac_list_windows(fleet: Fleet, call: CallContext, target: Target = None) -> Json:
    """List windows, front to back, with the bounds of their content."""
    return queries.windows(fleet.find(target), call)


@_looks("Get the front window")
def classic_mac_get_front_window(fleet: Fleet, call: CallContext, target: Target = None) -> Json:
    """Get the front window's title and bounds."""
    return queries.front_window(fleet.find(target), call)


@_looks("List processes")
def classic_mac_list_processes(fleet: Fleet, call: CallContext, target: Target = None) -> Json:
    """List the running applications, with their creator codes."""
    return queries.processes(fleet.find(target), call)


@_looks("List menus")
def classic_mac_list_menus(fleet: Fleet, call: CallContext, target: Target = None) -> Json:
    """List the titles in the menu bar."""
    return queries.menus(fleet.find(target), call)


@_looks("List a menu's items")
def classic_mac_get_menu_items(fleet: Fleet, call: CallContext, menu: Name, target: Target = None) -> Json:
    """List the items of the menu with this title."""
    return queries.menu_items(fleet.find(target), menu, call)


@_acts("Choose a menu item")
def classic_mac_menu_select(
    fleet: Fleet, call: CallContext, menu: Name, item: Name, target: Target = None
) -> Json:
    """Choose a menu item. Needs the capability `menu_select`."""
    return controls.choose(fleet.find(target), menu, item, call)


@_acts("Click")
def classic_mac_click(
    fleet: Fleet,
    call: CallContext,
    x: Pixel,
    y: Pixel,
    clicks: Annotated[int, Field(ge=1, le=3)] = 1,
    button: Annotated[int, Field(ge=1, le=3)] = 1,
    target: Target = None,
) -> Json:
    """Click at a point, in pixels from the top left of the screen."""
    return controls.click(fleet.find(target), x, y, clicks, button, call)


@_acts("Move the mouse")
def classic_mac_mouse_move(
    fleet: Fleet, call: CallContext, x: Pixel, y: Pixel, target: Target = None
) -> Json:
    """Move the pointer."""
    return controls.move(fleet.find(target), x, y, call)


@_acts("Drag")
def classic_mac_mouse_drag(
    fleet: Fleet, call: CallContext, x1: Pixel, y1: Pixel, x2: Pixel, y2: Pixel, target: Target = None
) -> Json:
    """Drag from one point to another."""
    return controls.drag(fleet.find(target), x1, y1, x2, y2, call)


@_acts("Type", timeout=type_text.MAX_SECONDS + TIMEOUT)
def classic_mac_type_text(
    fleet: Fleet,
    call: CallContext,
    text: Annotated[str, Field(min_length=1, max_length=_MAX_TEXT)],
    target: Target = None,
) -> Json:
    """Type into the front application, at about 10 characters a second. A line break presses Return."""
    return type_text.type_text(fleet.find(target), text, call)


@_acts("Press a key")
def classic_mac_key_press(
    fleet: Fleet,
    call: CallContext,
    key: Annotated[
        str,
        Field(min_length=1, max_length=50, description="One character, or such as return, tab, up or f1."),
    ],
    modifiers: Annotated[
        str | None,
        Field(max_length=100, description="Such as `cmd,shift`. Needs the capability `modifiers`."),
    ] = None,
    target: Target = None,
) -> Json:
    """Press one key."""
    return controls.press(fleet.find(target), key, modifiers or "", call)


@_looks("Read the clipboard")
def classic_mac_get_clipboard(
    fleet: Fleet, call: CallContext, target: Target = None, max_chars: MaxChars = DEFAULT_MAX_CHARS
) -> Json:
    """Get the text on a Mac's clipboard."""
    return clipboard.read(fleet.find(target), call)


@_acts("Set the clipboard")
def classic_mac_set_clipboard(
    fleet: Fleet, call: CallContext, text: Annotated[str, Field(max_length=_MAX_TEXT)], target: Target = None
) -> Json:
    """Put up to 32 KB of text on a Mac's clipboard."""
    return clipboard.write(fleet.find(target), text, call)


@_acts("Launch an application")
def classic_mac_launch_app(
    fleet: Fleet,
    call: CallContext,
    path: Annotated[MaybeName, Field(description="Such as `Macintosh HD:Applications:SimpleText`.")] = None,
    creator: Annotated[MaybeName, Field(description="Such as `ttxt`. May find only what is running.")] = None,
    target: Target = None,
) -> Json:
    """Launch an application."""
    return apps.launch(fleet.find(target), path, creator, call)


@_acts("Bring an application forward")
def classic_mac_activate_app(fleet: Fleet, call: CallContext, name: Name, target: Target = None) -> Json:
    """Bring a running application to the front."""
    return apps.activate(fleet.find(target), name, call)


@_acts("Quit an application")
def classic_mac_quit_app(fleet: Fleet, call: CallContext, name: Name, target: Target = None) -> Json:
    """Ask an application to quit, and see whether it did."""
    return apps.quit_app(fleet.find(target), name, call)


@_acts("Send an Apple Event")
def classic_mac_send_appleevent(
    fleet: Fleet,
    call: CallContext,
    app: Annotated[Name, Field(description="A running application's name or creator code.")],
    event: Annotated[Name, Field(description="Such as `oapp` or `quit`.")],
    params: Annotated[MaybeName, Field(description="Needs the capability `event_params`.")] = None,
    target: Target = None,
) -> Json:
    """Send an Apple Event."""
    return apps.send_event(fleet.find(target), app, event, params, call)


@_looks("List volumes")
def classic_mac_get_volumes(fleet: Fleet, call: CallContext, target: Target = None) -> Json:
    """List the mounted volumes, with their sizes."""
    return queries.volumes(fleet.find(target), call)


@_looks("List a folder")
def classic_mac_list_folder(
    fleet: Fleet,
    call: CallContext,
    path: Annotated[Name, Field(description="Such as `Macintosh HD:System Folder:`.")],
    target: Target = None,
    max_chars: MaxChars = DEFAULT_MAX_CHARS,
) -> Json:
    """List a folder. Sizes are of data forks. Some agents list their default volume, whichever is named."""
    return queries.folder(fleet.find(target), path, max_chars, call)


TOOLS: tuple[Tool, ...] = (
    classic_mac_list_targets,
    classic_mac_heartbeat,
    classic_mac_ping,
    classic_mac_get_about,
    classic_mac_list_windows,
    classic_mac_get_front_window,
    classic_mac_list_processes,
    classic_mac_list_menus,
    classic_mac_get_menu_items,
    classic_mac_menu_select,
    classic_mac_click,
    classic_mac_mouse_move,
    classic_mac_mouse_drag,
    classic_mac_type_text,
    classic_mac_key_press,
    classic_mac_get_clipboard,
    classic_mac_set_clipboard,
    classic_mac_launch_app,
    classic_mac_activate_app,
    classic_mac_quit_app,
    classic_mac_send_appleevent,
    classic_mac_get_volumes,
    classic_mac_list_folder,
)
