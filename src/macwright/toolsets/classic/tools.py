"""The Classic Mac tools. Each docstring is what the AI agent reads, in the compat profile too."""

from functools import partial
from typing import Annotated

from pydantic import Field

from macwright.core.context import CallContext
from macwright.core.limits import DEFAULT_MAX_CHARS
from macwright.core.results import MaxChars
from macwright.core.tool import Effect, Tool, tool
from macwright.core.toolset import WAITING_POOL
from macwright.toolsets.classic import results
from macwright.toolsets.classic.fleet_file import MAX_TIMEOUT_SECONDS
from macwright.toolsets.classic.operations import apps, clipboard, controls, liveness, queries, type_text
from macwright.toolsets.classic.service import Fleet

INSTRUCTIONS = (
    "Classic Macs (System 7 to Mac OS 9): `target` is an id or alias from classic_mac_list_targets, and can "
    "be left out if there is one Mac. Text must be MacRoman, and paths use colons. Clicks and keys are only "
    "queued, so they are `unconfirmed`. What a Mac's agent would get wrong is refused as `unsupported`."
)
MAX_COORDINATE = 32_767
Target = Annotated[
    Annotated[str, Field(max_length=200)] | None,
    Field(description="A Mac's id or alias. Optional if there is only one."),
]
Name = Annotated[str, Field(min_length=1, max_length=2000)]
OptionalName = Annotated[str, Field(max_length=2000)] | None
Pixel = Annotated[int, Field(ge=0, le=MAX_COORDINATE)]
_X = Annotated[Pixel, Field(description="Pixels from the left of the screen.")]
_Y = Annotated[Pixel, Field(description="Pixels from the top of the screen.")]
_MenuTitle = Annotated[Name, Field(description="A title from classic_mac_list_menus.")]
_AppName = Annotated[Name, Field(description="A name from classic_mac_list_processes.")]
_MAX_TEXT_CHARS = 100_000

# Each wait has its own limit, from the fleet entry. This one only has to leave room for them.
TIMEOUT = 3 * MAX_TIMEOUT_SECONDS
_heartbeat_tool = partial(tool, effect=Effect.READ, untrusted=True, worker_pool=WAITING_POOL, timeout=TIMEOUT)
_query_tool = partial(tool, effect=Effect.READ, untrusted=True, timeout=TIMEOUT)
_action_tool = partial(
    tool,
    effect=Effect.ACT,
    free_form=True,
    loggable=("target", "name", "app", "event", "creator"),
    timeout=TIMEOUT,
)


@_heartbeat_tool("List Classic Macs")
def classic_mac_list_targets(
    fleet: Fleet, call: CallContext, max_chars: MaxChars = DEFAULT_MAX_CHARS
) -> results.ClassicTargetList:
    """List the Classic Macs, each with its state, front application and capabilities."""
    return {"targets": liveness.check_fleet(fleet, call)}


@_heartbeat_tool("Read a heartbeat")
def classic_mac_heartbeat(fleet: Fleet, call: CallContext, target: Target = None) -> results.ClassicHealth:
    """Tell from its heartbeat whether a Mac is alive, without sending it anything."""
    return liveness.check_health(fleet.find(target), fleet.state, call)


@_query_tool("Ping a Mac", untrusted=False)
def classic_mac_ping(fleet: Fleet, call: CallContext, target: Target = None) -> results.ClassicPing:
    """Check that a Mac answers commands."""
    return queries.ping(fleet.find(target), call)


@_query_tool("Describe a Mac")
def classic_mac_get_about(
    fleet: Fleet, call: CallContext, target: Target = None
) -> results.ClassicSystemInfo:
    """Get a Mac's system version, Gestalt machine number and memory."""
    return queries.system_info(fleet.find(target), call)


@_query_tool("List windows")
def classic_mac_list_windows(
    fleet: Fleet, call: CallContext, target: Target = None
) -> results.ClassicWindowList:
    """List windows, front to back, with the bounds of their content."""
    return queries.list_windows(fleet.find(target), call)


@_query_tool("Get the front window")
def classic_mac_get_front_window(
    fleet: Fleet, call: CallContext, target: Target = None
) -> results.ClassicFrontWindow:
    """Get the front window's title and bounds."""
    return queries.front_window(fleet.find(target), call)


@_query_tool("List processes")
def classic_mac_list_processes(
    fleet: Fleet, call: CallContext, target: Target = None
) -> results.ClassicProcessList:
    """List the running applications, with their creator codes."""
    return queries.list_processes(fleet.find(target), call)


@_query_tool("List menus")
def classic_mac_list_menus(fleet: Fleet, call: CallContext, target: Target = None) -> results.ClassicMenuList:
    """List the titles in the menu bar."""
    return queries.list_menus(fleet.find(target), call)


@_query_tool("List a menu's items")
def classic_mac_get_menu_items(
    fleet: Fleet, call: CallContext, menu: _MenuTitle, target: Target = None
) -> results.ClassicMenuItemList:
    """List the items of the menu with this title."""
    return queries.list_menu_items(fleet.find(target), menu, call)


@_action_tool("Choose a menu item")
def classic_mac_menu_select(
    fleet: Fleet,
    call: CallContext,
    menu: _MenuTitle,
    item: Annotated[Name, Field(description="A name from classic_mac_get_menu_items.")],
    target: Target = None,
) -> results.ClassicMenuChoice:
    """Choose a menu item. Needs the capability `menu_select`."""
    return controls.choose_menu_item(fleet.find(target), menu, item, call)


@_action_tool("Click")
def classic_mac_click(
    fleet: Fleet,
    call: CallContext,
    x: _X,
    y: _Y,
    clicks: Annotated[int, Field(ge=1, le=3, description="2 for a double click.")] = 1,
    button: Annotated[int, Field(ge=1, le=3, description="Any but 1 needs the capability `buttons`.")] = 1,
    target: Target = None,
) -> results.ClassicClick:
    """Click at a point, in pixels from the top left of the screen."""
    return controls.click(fleet.find(target), x, y, clicks, button, call)


@_action_tool("Move the mouse")
def classic_mac_mouse_move(
    fleet: Fleet, call: CallContext, x: _X, y: _Y, target: Target = None
) -> results.ClassicPointerMove:
    """Move the pointer."""
    return controls.move(fleet.find(target), x, y, call)


@_action_tool("Drag")
def classic_mac_mouse_drag(
    fleet: Fleet,
    call: CallContext,
    x1: Annotated[Pixel, Field(description="Where it starts, in pixels from the left.")],
    y1: Annotated[Pixel, Field(description="Where it starts, in pixels from the top.")],
    x2: Annotated[Pixel, Field(description="Where it ends, in pixels from the left.")],
    y2: Annotated[Pixel, Field(description="Where it ends, in pixels from the top.")],
    target: Target = None,
) -> results.ClassicDrag:
    """Drag from one point to another."""
    return controls.drag(fleet.find(target), x1, y1, x2, y2, call)


@_action_tool("Type", timeout=type_text.MAX_SECONDS + TIMEOUT)
def classic_mac_type_text(
    fleet: Fleet,
    call: CallContext,
    text: Annotated[
        str,
        Field(min_length=1, max_length=_MAX_TEXT_CHARS, description="What to type, in MacRoman characters."),
    ],
    target: Target = None,
) -> results.ClassicTyping:
    """Type into the front application, at about 10 characters a second. A line break presses Return."""
    return type_text.type_text(fleet.find(target), text, call)


@_action_tool("Press a key")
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
) -> results.ClassicKeyPress:
    """Press one key."""
    return controls.press_key(fleet.find(target), key, modifiers or "", call)


@_query_tool("Read the clipboard")
def classic_mac_get_clipboard(
    fleet: Fleet, call: CallContext, target: Target = None, max_chars: MaxChars = DEFAULT_MAX_CHARS
) -> results.ClassicClipboard:
    """Get the text on a Mac's clipboard."""
    return clipboard.read(fleet.find(target), call)


@_action_tool("Set the clipboard")
def classic_mac_set_clipboard(
    fleet: Fleet,
    call: CallContext,
    text: Annotated[str, Field(max_length=_MAX_TEXT_CHARS, description="The text, in MacRoman characters.")],
    target: Target = None,
) -> results.ClassicClipboardWrite:
    """Put up to 32 KB of text on a Mac's clipboard."""
    return clipboard.write(fleet.find(target), text, call)


@_action_tool("Launch an application")
def classic_mac_launch_app(
    fleet: Fleet,
    call: CallContext,
    path: Annotated[
        OptionalName, Field(description="Such as `Macintosh HD:Applications:SimpleText`.")
    ] = None,
    creator: Annotated[
        OptionalName, Field(description="Such as `ttxt`. May find only what is running.")
    ] = None,
    target: Target = None,
) -> results.ClassicLaunch:
    """Launch an application."""
    return apps.launch(fleet.find(target), path, creator, call)


@_action_tool("Bring an application forward")
def classic_mac_activate_app(
    fleet: Fleet, call: CallContext, name: _AppName, target: Target = None
) -> results.ClassicAppAction:
    """Bring a running application to the front."""
    return apps.activate(fleet.find(target), name, call)


@_action_tool("Quit an application")
def classic_mac_quit_app(
    fleet: Fleet, call: CallContext, name: _AppName, target: Target = None
) -> results.ClassicAppAction:
    """Ask an application to quit, and see whether it did."""
    return apps.quit_app(fleet.find(target), name, call)


@_action_tool("Send an Apple Event")
def classic_mac_send_appleevent(
    fleet: Fleet,
    call: CallContext,
    app: Annotated[Name, Field(description="A running application's name or creator code.")],
    event: Annotated[Name, Field(description="Such as `oapp` or `quit`.")],
    params: Annotated[OptionalName, Field(description="Needs the capability `event_params`.")] = None,
    target: Target = None,
) -> results.ClassicAppleEvent:
    """Send an Apple Event."""
    return apps.send_event(fleet.find(target), app, event, params, call)


@_query_tool("List volumes")
def classic_mac_get_volumes(
    fleet: Fleet, call: CallContext, target: Target = None
) -> results.ClassicVolumeList:
    """List the mounted volumes, with their sizes."""
    return queries.list_volumes(fleet.find(target), call)


@_query_tool("List a folder")
def classic_mac_list_folder(
    fleet: Fleet,
    call: CallContext,
    path: Annotated[Name, Field(description="Such as `Macintosh HD:System Folder:`.")],
    target: Target = None,
    max_chars: MaxChars = DEFAULT_MAX_CHARS,
) -> results.ClassicFolderListing:
    """List a folder. Sizes are of data forks. Some agents list their default volume, whichever is named."""
    return queries.list_folder(fleet.find(target), path, max_chars, call)


TOOLS: tuple[Tool[Fleet], ...] = (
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
