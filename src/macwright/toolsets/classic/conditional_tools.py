"""The tools that not every Classic agent can serve. Each is listed once a Mac has announced it."""

from functools import partial
from typing import Annotated

from pydantic import Field

from macwright.core.context import CallContext
from macwright.core.file_use import Access, FileUse
from macwright.core.results import Result
from macwright.core.tool import Effect, Plan, Tool, plan_with_files, tool
from macwright.toolsets.classic import results
from macwright.toolsets.classic.operations import apps, screen, transfer
from macwright.toolsets.classic.protocol.heartbeat import Capability
from macwright.toolsets.classic.service import Fleet
from macwright.toolsets.classic.tools import MAX_COORDINATE, TIMEOUT, Name, Pixel, Target

_Extent = Annotated[int, Field(ge=1, le=MAX_COORDINATE)] | None
_FourCharCode = Annotated[str, Field(max_length=50)] | None
_LocalPath = Annotated[str, Field(min_length=1, max_length=4096)]
_Overwrite = Annotated[bool, Field(description="Replace a file of that name.")]
# LocalTalk carries about a megabyte a minute.
_TRANSFER_TIMEOUT = 3600


@tool("Take a screenshot of a Classic Mac", Effect.READ, untrusted=True, timeout=_TRANSFER_TIMEOUT)
def classic_mac_screenshot(
    fleet: Fleet,
    call: CallContext,
    x: Annotated[Pixel, Field(description="The region's left edge, in pixels.")] = 0,
    y: Annotated[Pixel, Field(description="The region's top edge, in pixels.")] = 0,
    width: Annotated[_Extent, Field(description="By default, to the right edge of the screen.")] = None,
    height: Annotated[_Extent, Field(description="By default, to the bottom of the screen.")] = None,
    target: Target = None,
) -> Result[results.ClassicScreenshot]:
    """Capture the main screen, or part of it. `shows` is [x, y, width, height], in the pixels of clicks."""
    return screen.screenshot(fleet.find(target), x, y, width, height, call)


@tool("Open a document", Effect.ACT, free_form=True, loggable=("target", "creator"), timeout=TIMEOUT)
def classic_mac_open_document(
    fleet: Fleet,
    call: CallContext,
    path: Annotated[Name, Field(description="Such as `Macintosh HD:Documents:Read Me`.")],
    creator: Annotated[
        _FourCharCode, Field(description="The creator code of another application to open it in.")
    ] = None,
    target: Target = None,
) -> results.ClassicLaunch:
    """Open a document, launching its application if need be."""
    return apps.open_document(fleet.find(target), path, creator, call)


@tool("Send a file", Effect.ACT, free_form=True, loggable=("target",), timeout=_TRANSFER_TIMEOUT)
def classic_mac_send_file(
    fleet: Fleet,
    call: CallContext,
    source: Annotated[_LocalPath, Field(description="A file on this computer.")],
    path: Annotated[Name, Field(description="Its path on the Mac, or a folder's, ending in a colon.")],
    type: Annotated[_FourCharCode, Field(description="The type code to give it, such as `TEXT`.")] = None,  # noqa: A002
    creator: Annotated[
        _FourCharCode, Field(description="The creator code to give it, such as `ttxt`.")
    ] = None,
    unpack: Annotated[bool, Field(description="If it is MacBinary, send the file inside.")] = True,
    overwrite: _Overwrite = False,
    target: Target = None,
) -> Plan[results.ClassicSentFile]:
    """Copy a file to a Mac, with its resource fork and Finder information. Text is not converted."""
    mac = fleet.find(target)
    local = transfer.local_path(source)
    send = partial(
        transfer.send,
        mac,
        local,
        path,
        call,
        file_type=type,
        creator=creator,
        unpack=unpack,
        overwrite=overwrite,
    )
    return plan_with_files(Effect.ACT, send, [FileUse(Access.READ, local)])


@tool(
    "Fetch a file",
    Effect.ACT,
    free_form=True,
    untrusted=True,
    loggable=("target",),
    timeout=_TRANSFER_TIMEOUT,
)
def classic_mac_fetch_file(
    fleet: Fleet,
    call: CallContext,
    path: Annotated[Name, Field(description="A file on the Mac.")],
    destination: Annotated[_LocalPath, Field(description="A file or a folder on this computer.")],
    pack: Annotated[bool, Field(description="Save it all in one MacBinary file.")] = False,
    overwrite: _Overwrite = False,
    target: Target = None,
) -> Plan[results.ClassicFetchedFile]:
    """Copy a file from a Mac, with its resource fork and Finder information. Text is not converted."""
    mac = fleet.find(target)
    local = transfer.fetch_destination(path, destination, pack=pack)
    fetch = partial(transfer.fetch, mac, path, local, call, pack=pack, overwrite=overwrite)
    return plan_with_files(Effect.ACT, fetch, [FileUse(Access.CHANGE, local)])


_REQUIRED_CAPABILITIES = (
    (classic_mac_screenshot, Capability.SCREENSHOT),
    (classic_mac_open_document, Capability.OPEN_DOCUMENT),
    (classic_mac_send_file, Capability.FILE_TRANSFER),
    (classic_mac_fetch_file, Capability.FILE_TRANSFER),
)
CONDITIONAL_TOOLS: tuple[Tool[Fleet], ...] = tuple(each for each, _ in _REQUIRED_CAPABILITIES)


def announced_tools(fleet: Fleet) -> list[Tool[Fleet]]:
    """The conditional tools that at least one Mac of the fleet can serve."""
    capabilities = fleet.capabilities()
    return [each for each, capability in _REQUIRED_CAPABILITIES if capability in capabilities]
