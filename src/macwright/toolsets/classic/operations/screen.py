"""Taking a screenshot of a Mac."""

from macwright.core.context import CallContext
from macwright.core.pictures import DEFAULT_EDGE, encode_picture
from macwright.core.results import Result
from macwright.toolsets.classic.mac import ClassicMac
from macwright.toolsets.classic.protocol import screens
from macwright.toolsets.classic.protocol.commands import query
from macwright.toolsets.classic.protocol.heartbeat import Capability
from macwright.toolsets.classic.results import ClassicScreenshot


def screenshot(
    mac: ClassicMac, x: int, y: int, width: int | None, height: int | None, call: CallContext
) -> Result[ClassicScreenshot]:
    mac.require_extension(Capability.SCREENSHOT, call)
    with mac.exchange(call) as exchange, exchange.asset() as asset:
        reply = exchange.send(query("screenshot_region", x=x, y=y, w=width, h=height, filename=asset.name))
        content = asset.read(screens.MAX_PACKED_BYTES)
    image = screens.decode_screen(reply, content)
    facts: ClassicScreenshot = {"shows": [x, y, *image.size], "depth": reply.number("DEPTH")}
    picture = encode_picture(image, max(image.size), lossless=True)
    if picture.mime_type != "image/png" or max(image.size) > DEFAULT_EDGE:
        facts["note"] = "This much may be scaled down on its way. For exact pixels, ask for a smaller region."
    return Result(facts, picture)
