"""The tools that only some agents can serve. Each is on offer once a Mac of the fleet has announced it."""

from typing import Annotated

from pydantic import Field

from macwright.core.context import CallContext
from macwright.core.results import Json, Result
from macwright.core.tool import Effect, Tool, tool
from macwright.toolsets.classic.operations import apps, screen, transfer
from macwright.toolsets.classic.protocol.heartbeat import Capability
from macwright.toolsets.classic.service import Fleet
from macwright.toolsets.classic.tools import TIMEOUT, Name, Pixel, Target

Extent = Annotated[int, Field(ge=1, le=32_767)] | None
Code = Annotated[str, Field(max_length=50)] | None
LocalPath = Annotated[str, Field(min_length=1, max_length=4096)]
# LocalTalk carries about a megabyte a minute.
_COPYING_SECONDS = 3600


@tool("Picture a Classic Mac's screen", Effect.READ, untrusted=True, timeout=_COPYING_SECONDS)
def classic_mac_screenshot(
    fleet: Fleet,
    call: CallContext,
    x: Pixel = 0,
    y: Pixel = 0,
    width: Extent = None,
    height: Extent = None,
    target: Target = None,
) -> Result:
    """Picture the main screen, or part of it. `shows` is [x, y, width, height], as clicks count them."""
    return screen.screenshot(fleet.find(target), x, y, width, height, call)


@tool("Open a document", Effect.ACT, free_form=True, loggable=("target", "creator"), timeout=TIMEOUT)
def classic_mac_open_document(
    fleet: Fleet,
    call: CallContext,
    path: Annotated[Name, Field(description="Such as `Macintosh HD:Documents:Read Me`.")],
    creator: Annotated[
        Code, Field(description="Of the application to use, if not the document's own.")
    ] = None,
    target: Target = None,
) -> Json:
    """Open a document, launching its application if need be."""
    return apps.open_document(fleet.find(target), path, creator, call)


@tool("Send a file", Effect.ACT, free_form=True, loggable=("target",), timeout=_COPYING_SECONDS)
def classic_mac_send_file(
    fleet: Fleet,
    call: CallContext,
    source: Annotated[LocalPath, Field(description="A file on this computer.")],
    path: Annotated[Name, Field(description="Its path on the Mac, or a folder's, ending in a colon.")],
    type: Annotated[Code, Field(description="Such as `TEXT`, for a file that has none.")] = None,  # noqa: A002
    creator: Annotated[Code, Field(description="Such as `ttxt`.")] = None,
    unpack: Annotated[bool, Field(description="If it is MacBinary, send the file inside.")] = True,
    overwrite: bool = False,
    target: Target = None,
) -> Json:
    """Copy a file to a Mac, with its resource fork and Finder information. Text is not converted."""
    codes = {"type": type, "creator": creator}
    return transfer.send(
        fleet.find(target), source, path, call, codes=codes, unpack=unpack, overwrite=overwrite
    )


@tool(
    "Fetch a file", Effect.ACT, free_form=True, untrusted=True, loggable=("target",), timeout=_COPYING_SECONDS
)
def classic_mac_fetch_file(
    fleet: Fleet,
    call: CallContext,
    path: Annotated[Name, Field(description="A file on the Mac.")],
    destination: Annotated[LocalPath, Field(description="A file or a folder on this computer.")],
    pack: Annotated[bool, Field(description="Save it all in one MacBinary file.")] = False,
    overwrite: bool = False,
    target: Target = None,
) -> Json:
    """Copy a file from a Mac, with its resource fork and Finder information. Text is not converted."""
    return transfer.fetch(fleet.find(target), path, destination, call, pack=pack, overwrite=overwrite)


_NEEDS = (
    (classic_mac_screenshot, Capability.SCREENSHOT),
    (classic_mac_open_document, Capability.OPEN_DOCUMENT),
    (classic_mac_send_file, Capability.FILE_TRANSFER),
    (classic_mac_fetch_file, Capability.FILE_TRANSFER),
)
CONDITIONAL_TOOLS: tuple[Tool, ...] = tuple(extra for extra, _ in _NEEDS)


def announced_tools(fleet: Fleet) -> list[Tool]:
    capabilities = fleet.capabilities()
    return [extra for extra, capability in _NEEDS if capability in capabilities]
