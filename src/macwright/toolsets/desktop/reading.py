"""What desktop_read returns: which part of a window, and one page of it."""

from dataclasses import replace

from macwright.appdata.words.query import Words
from macwright.core.context import CallContext
from macwright.core.cursors import make_cursor, read_cursor
from macwright.core.errors import ToolError
from macwright.core.results import omit_empty
from macwright.gui.cell_addresses import CellRange, parse_range
from macwright.gui.cell_editor import CLOSE_IT, open_cell_editor
from macwright.gui.desktop import MAX_CANDIDATES, Desktop
from macwright.gui.driver.accessibility import Node
from macwright.gui.observe.observer import WindowObservation
from macwright.gui.observe.outline import OutlineItem
from macwright.gui.observe.tree_walk import descendants
from macwright.gui.read.blocks import Piece, Position, fill_page
from macwright.gui.read.contents import Contents, unread
from macwright.gui.read.markdown import MarkdownReader
from macwright.gui.targets import Target
from macwright.toolsets.desktop.matching_blocks import keep_matching
from macwright.toolsets.desktop.results import DesktopContent

_READ_SECONDS = 30
_CHARS_FOR_OTHER_FIELDS = 1000
_MAX_TITLE_CHARS = 200
_MIN_DOCUMENT_SHARE = 0.4
_CURSOR_KIND = "desktop_read"


def read_content(
    desktop: Desktop,
    target: Target,
    call: CallContext,
    *,
    cells: str | None,
    words: Words,
    cursor: str | None,
    max_chars: int,
) -> DesktopContent:
    """One page of the target's element, or else of its window's document, or else of the whole window."""
    observation = target.observation
    wanted = _parse_cells(cells) if cells else None
    item = _only_sheet(target) if wanted else target.item or _main_document(observation)
    kind = f"{_CURSOR_KIND} {observation.window.id} {item.node.role if item else ''}"
    start = _read_position(kind, cursor) if cursor else Position()

    contents = Contents()
    blocks = MarkdownReader(contents, wanted).read(_node_to_read(observation, item), start.path)
    if words:
        blocks = keep_matching(blocks, words)
    room = max_chars - _CHARS_FOR_OTHER_FIELDS
    pieces, is_cut_short = contents.gather(fill_page(blocks, start, room), _READ_SECONDS, call)
    rest = _take_off_rest(pieces, is_cut_short=is_cut_short)

    notes = [*contents.notes, *_notes_on_pixels(observation, item)]
    if editor := open_cell_editor(observation):
        notes.append(f"Cells may be missing while one is being edited: {editor.line()}. {CLOSE_IT}")
    window = desktop.describe(observation.window)
    window["title"] = window.get("title", "")[:_MAX_TITLE_CHARS]
    result = DesktopContent(
        window=omit_empty(window),
        read=replace(item.element(), name=item.node.name[:_MAX_TITLE_CHARS], value="").summary
        if item
        else "",
        not_matching=sum(piece.left_out for piece in pieces) or None,
        truncated=rest is not None,
        next_cursor=_make_cursor(kind, rest) if rest else "",
        note=" ".join([*notes, *observation.notes]),
        text="",
    )
    return {**omit_empty(result), "text": "".join(piece.markdown for piece in pieces)}


def _take_off_rest(pieces: list[Piece], *, is_cut_short: bool) -> Position | None:
    """Where the next page starts, if there is one. If time ran out, the last piece is left for it."""
    if is_cut_short and len(pieces) < 2:
        cause = "The app did not give its content in time."
        raise ToolError("timeout", cause, "Try again once it answers, or read a smaller part by its `ref`.")
    if is_cut_short or (pieces and not pieces[-1].fits):
        return pieces.pop().start
    return None


def _main_document(observation: WindowObservation) -> OutlineItem | None:
    """The page or the text that fills much of the window.

    A text must scroll by itself. One that does not, such as a page in Word, may have others after it.
    """
    least = _MIN_DOCUMENT_SHARE * observation.window.frame.area
    for item in observation.items:
        node = item.node
        if node.role == "web_area" and node.frame and node.frame.area >= least:
            return next(
                (each for each in observation.items if each.node.sheet and each.node in node.children), item
            )
    scrolled = [child for node in descendants(observation.root) if node.scrolls for child in node.children]
    for item in observation.items:
        node = item.node
        if node.role == "text_area" and node in scrolled and node.frame and node.frame.area >= least:
            return item
    return None


def _only_sheet(target: Target) -> OutlineItem:
    items = [target.item] if target.item else target.observation.items
    sheets = [item for item in items if item.node.sheet]
    if not sheets:
        cause = "`range` is for a spreadsheet, and the tree shows none here."
        raise ToolError("unsupported", cause, "Leave it out, to read whatever is there.")
    if len(sheets) > 1:
        candidates = [{"name": item.line()} for item in sheets[:MAX_CANDIDATES]]
        cause = f"The window has {len(sheets)} tables."
        raise ToolError(
            "ambiguous", cause, "Pass the `ref` of one of the `candidates`.", candidates=candidates
        )
    return sheets[0]


def _node_to_read(observation: WindowObservation, item: OutlineItem | None) -> Node:
    """The element to read. Text that only OCR found comes after what the tree has."""
    node = item.node if item else observation.root
    phrases = _phrases_within(observation, node)
    if not phrases:
        return unread(node)
    lines = Node("group", children=phrases)
    return Node("group", children=[unread(node), lines] if node.handle else [lines])


def _notes_on_pixels(observation: WindowObservation, item: OutlineItem | None) -> list[str]:
    node = item.node if item else observation.root
    if not _phrases_within(observation, node):
        return []
    return [f"Text that the tree lacks was read by OCR, only as far as it is on screen: {_why(observation)}."]


def _phrases_within(observation: WindowObservation, node: Node) -> list[Node]:
    area = node.frame or observation.window.frame
    phrases = (each for each in observation.root.children if each.role == "ocr" and each is not node)
    return [each for each in phrases if each.frame and area.contains(each.frame.centre)]


def _why(observation: WindowObservation) -> str:
    return "; ".join(dict.fromkeys(spot.why for spot in observation.blind_spots))


def _parse_cells(cells: str) -> CellRange:
    wanted = parse_range(cells)
    if wanted is None:
        remedy = "Give a cell or a range of the sheet on screen, such as `B2`, `A1:D20`, `B:C` or `5:9`."
        raise ToolError("invalid_argument", f"`range` {cells!r} is not a range of cells.", remedy)
    return wanted


def _make_cursor(kind: str, position: Position) -> str:
    return make_cursor(kind, [], ".".join(map(str, (position.offset, *position.path))).encode())


def _read_position(kind: str, cursor: str) -> Position:
    _, numbers = read_cursor(kind, cursor, 0)
    offset, *path = map(int, numbers.split(b"."))
    return Position(tuple(path), offset)
