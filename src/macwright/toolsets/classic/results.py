"""What the Classic Mac tools return. Each docstring is published in docs/tools.md."""

from typing import Literal, NotRequired

from typing_extensions import TypedDict

from macwright.core.results import Outcome

MacState = Literal["alive", "stale", "unknown", "unreachable"]


class ClassicHealth(TypedDict):
    """Whether a Mac is running, and what its last heartbeat says."""

    state: MacState
    """`stale` if its heartbeat has stopped, `unknown` if it has none, `unreachable` if its folder fails."""
    version: NotRequired[str | None]
    """The version of the protocol that the Classic agent speaks."""
    uptime_seconds: NotRequired[int | None]
    """The uptime that the Classic agent reports."""
    front_app: NotRequired[str | None]
    """The application in front."""
    free_kb: NotRequired[int | None]
    """Free memory, in KB."""
    mac_time: NotRequired[str | None]
    """The time by the Mac's own clock, which may be far off."""
    file_time: NotRequired[str | None]
    """When the heartbeat file was last written, by the file system's clock."""
    capabilities: NotRequired[list[str]]
    """What the Classic agent announces, and what the fleet file adds."""
    note: NotRequired[str | None]
    """Why it is not `alive`."""


class ClassicIdentity(TypedDict):
    """What the fleet file says of a Mac."""

    id: str
    """Give this as `target`."""
    alias: NotRequired[str | None]
    """Another name that `target` takes."""
    arch: NotRequired[str | None]
    """Its processor family, from the fleet file."""
    os_version: NotRequired[str | None]
    """Its system version, from the fleet file."""


class ClassicTarget(ClassicIdentity, ClassicHealth):
    """One Mac of the fleet, and its state."""


class ClassicTargetList(TypedDict):
    """The fleet."""

    targets: list[ClassicTarget]
    """Every Mac, in the fleet file's order."""


class ClassicPing(TypedDict):
    """A Mac's answer to a ping."""

    sequence: int | None
    """The number of the command."""
    milliseconds: int
    """How long the answer took."""


class ClassicSystemInfo(TypedDict):
    """What a Mac says about itself."""

    agent: NotRequired[str | None]
    """The name of its Classic agent."""
    protocol: NotRequired[str | None]
    """The version of the protocol."""
    os_version: NotRequired[str | None]
    """The system version."""
    machine: NotRequired[str | None]
    """The Gestalt number of its model."""
    ram_kb: NotRequired[int | None]
    """Installed memory, in KB."""
    free_kb: NotRequired[int | None]
    """Free memory, in KB."""
    uptime_seconds: NotRequired[int | None]
    """The uptime that the Classic agent reports."""


class ClassicTruncation(TypedDict):
    """The fields of a result that may be incomplete."""

    truncated: NotRequired[bool]
    """There is more, or may be."""
    truncated_note: NotRequired[str]
    """Why it was cut, and how to get the rest if that is possible."""


class ClassicVisibility(TypedDict):
    """The field of a result that may not cover every application."""

    note: NotRequired[str]
    """Which windows or menus the Classic agent cannot see."""


class ClassicBounds(TypedDict):
    """A rectangle, in pixels from the top left of the screen."""

    left: int
    """The x of its left edge."""
    top: int
    """The y of its top edge."""
    right: int
    """The x of its right edge."""
    bottom: int
    """The y of its bottom edge."""


class ClassicWindow(TypedDict):
    """One window."""

    title: str
    """Its title, which may be empty."""
    app: NotRequired[str]
    """The application that owns it, if that is known."""
    front: NotRequired[bool]
    """It is the front window."""
    bounds: ClassicBounds
    """Its content, without the title bar."""


class ClassicWindowList(ClassicTruncation, ClassicVisibility):
    """The windows on a Mac."""

    windows: list[ClassicWindow]
    """From front to back."""


class ClassicFrontWindow(ClassicVisibility):
    """The front window of a Mac."""

    window: ClassicWindow | None
    """Null if the Classic agent sees none."""


class ClassicProcess(TypedDict):
    """One running application."""

    name: str
    """Its name."""
    creator: str
    """Its creator code, such as `ttxt`."""
    pid: int
    """Its process number."""
    memory_kb: int
    """The size of its memory partition, in KB."""


class ClassicProcessList(ClassicTruncation):
    """The applications that are running."""

    processes: list[ClassicProcess]
    """In the order that the Mac gives."""


class ClassicMenu(TypedDict):
    """One menu in the menu bar."""

    title: str
    """Give this as `menu`."""
    apple_menu: NotRequired[bool]
    """It is the Apple menu, whose title is a control character."""


class ClassicMenuList(ClassicVisibility):
    """The menu bar."""

    menus: list[ClassicMenu]
    """From left to right."""


class ClassicMenuItem(TypedDict):
    """One item of a menu."""

    name: str
    """Give this as `item`."""
    enabled: bool
    """It can be chosen."""
    shortcut: NotRequired[str]
    """Its keyboard shortcut, such as `Cmd-S`."""


class ClassicMenuItemList(ClassicTruncation, ClassicVisibility):
    """The items of one menu."""

    menu: str
    """The menu's title."""
    items: list[ClassicMenuItem]
    """From top to bottom."""


class ClassicVolume(TypedDict):
    """One mounted volume."""

    name: str
    """Paths on it start with this."""
    free_kb: NotRequired[int]
    """Free space, in KB."""
    total_kb: NotRequired[int]
    """Its size, in KB."""
    size_unknown: NotRequired[bool]
    """The Classic agent gave impossible sizes, so they are left out."""


class ClassicVolumeList(TypedDict):
    """The mounted volumes."""

    volumes: list[ClassicVolume]
    """In the order that the Mac gives."""


class ClassicFolderEntry(TypedDict):
    """One file or folder."""

    name: str
    """Its name."""
    folder: NotRequired[bool]
    """It is a folder, and so has no type, creator or size."""
    type: NotRequired[str]
    """Its type code, such as `TEXT`."""
    creator: NotRequired[str]
    """Its creator code, such as `ttxt`."""
    bytes: NotRequired[int]
    """The size of its data fork."""


class ClassicFolderListing(ClassicTruncation):
    """What is in a folder."""

    path: str
    """The folder, as it was given."""
    entries: list[ClassicFolderEntry]
    """Its files and folders."""


class ClassicClipboard(ClassicTruncation):
    """The text on a Mac's clipboard."""

    text: str
    """The text, with LF between lines."""
    length: int
    """How many characters the Mac holds, which may be more than `text` has."""


class ClassicAction(TypedDict):
    """What was observed of an action on a Mac."""

    outcome: Outcome
    """`confirmed` if its effect was observed. `unconfirmed` if it may have happened."""
    note: NotRequired[str]
    """Why it is `unconfirmed`."""


class ClassicPointerMove(ClassicAction):
    """A move of the pointer that the Mac has queued."""

    x: int
    """Pixels from the left of the screen."""
    y: int
    """Pixels from the top of the screen."""


class ClassicClick(ClassicPointerMove):
    """A click that the Mac has queued."""

    clicks: int
    """2 for a double click."""


class ClassicDrag(ClassicAction):
    """A drag that the Mac has queued."""

    x1: int
    """The x where it starts."""
    y1: int
    """The y where it starts."""
    x2: int
    """The x where it ends."""
    y2: int
    """The y where it ends."""


class ClassicKeyPress(ClassicAction):
    """A key press that the Mac has queued."""

    key: str
    """The key, by the protocol's name for it."""
    modifiers: NotRequired[str]
    """The keys held with it, such as `cmd,shift`."""


class ClassicMenuChoice(ClassicAction):
    """A choice from a menu that the Mac has queued."""

    menu: str
    """The menu's title."""
    item: str
    """The item's name."""


class ClassicTyping(ClassicAction):
    """Text that the Mac has queued as keys."""

    characters: int
    """The length of the text, as it was given."""


class ClassicClipboardWrite(ClassicAction):
    """The result of setting the clipboard."""

    length: NotRequired[int]
    """How many characters the Mac now holds, if that is as many as were sent."""


class ClassicAppAction(ClassicAction):
    """The result of activating or quitting an application."""

    name: str
    """The application, as it was given."""


class ClassicLaunch(ClassicAction):
    """The result of launching an application, or of opening a document in one."""

    result: NotRequired[str | None]
    """The Classic agent's word for what it did, such as `launched` or `already_running`."""
    pid: NotRequired[int | None]
    """The application's process number."""


class ClassicAppleEvent(ClassicAction):
    """An Apple Event that was sent."""

    result: NotRequired[str | None]
    """The Classic agent's word for what it did, such as `oapp_sent`."""


class ClassicScreenshot(TypedDict):
    """What a screenshot shows."""

    shows: list[int]
    """The region as [x, y, width, height], in the pixels that clicks take."""
    depth: int | None
    """The screen's bits per pixel."""
    note: NotRequired[str]
    """A warning that the picture is large enough to be scaled down."""


class ClassicFileInfo(TypedDict):
    """The codes and sizes of a file that was copied."""

    type: NotRequired[str]
    """Its type code, such as `TEXT`."""
    creator: NotRequired[str]
    """Its creator code, such as `ttxt`."""
    data_bytes: int
    """The size of its data fork."""
    resource_bytes: int
    """The size of its resource fork."""


class ClassicSentFile(ClassicAction, ClassicFileInfo):
    """A file that was copied to a Mac."""

    path: str
    """Its path on the Mac."""


class ClassicFetchedFile(ClassicFileInfo):
    """A file that was copied from a Mac."""

    outcome: Outcome
    """Always `confirmed`: the file is whole, and saved."""
    destination: str
    """Its path on this computer."""
    resource_file: NotRequired[str | None]
    """The AppleDouble file that holds its resource fork and Finder information, if one was needed."""
