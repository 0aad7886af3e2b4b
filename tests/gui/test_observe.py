"""What needs no display: coordinates, walks, outlines, blind spots and OCR."""

import json
import threading

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from macwright.core.context import CallContext
from macwright.core.errors import ToolError
from macwright.gui.driver.accessibility import Node
from macwright.gui.driver.platform import OcrWord
from macwright.gui.geometry import ImageTransform, Rect
from macwright.gui.observe.blind_spots import find_blind_spots
from macwright.gui.observe.change_lines import gone_lines
from macwright.gui.observe.ocr import OcrCache
from macwright.gui.observe.outline import outline
from macwright.gui.observe.screenshot import Screenshot
from macwright.gui.observe.tree_walk import TreeWalk, WalkLimits, descendants
from tests.support import outside_data

WINDOW = Rect(0, 0, 800, 600)
SMALL = Rect(10, 10, 50, 20)
rects = st.builds(
    Rect, st.integers(-4000, 4000), st.integers(-4000, 4000), st.integers(40, 400), st.integers(40, 400)
)
fractions = st.floats(0, 1)


def walk(children_of, nodes=500, depth=40, clip=WINDOW, root=None):
    root = root or Node("window", frame=clip)
    TreeWalk(WalkLimits(nodes, depth, 0.02), children_of, ()).fill(root, clip, CallContext())
    return root


@given(rects, st.sampled_from([1, 1.5, 2, 0.37]), fractions, fractions)
def test_a_point_survives_any_display_and_scale(rect, scale, across, down):
    transform = ImageTransform(rect, (round(rect.width * scale), round(rect.height * scale)))
    pixel = transform.to_image(rect.at(across, down))
    assert pixel == pytest.approx((across * transform.pixels[0], down * transform.pixels[1]), abs=1e-6)
    assert transform.to_screen(pixel) == pytest.approx(rect.at(across, down), abs=1e-6)


@given(rects, st.sampled_from([1, 2]), st.sampled_from([0.5, 1, 3]), fractions, fractions)
def test_a_spot_is_found_again_in_a_cropped_and_zoomed_picture(rect, scale, zoom, across, down):
    spot = Rect(*map(round, rect.padded(-10).at(across, down)), 0, 0)
    screenshot = Screenshot(Image.new("RGB", (rect.width * scale, rect.height * scale)), rect).masked(
        [spot.padded(4)]
    )
    screenshot = screenshot.cropped(spot.padded(33)).scaled(zoom)
    assert screenshot.transform.rect(screenshot.image.getbbox()).centre == pytest.approx(
        spot.centre, abs=1.5 / zoom + 0.5
    )


def test_a_walk_survives_cycles_and_says_what_it_left_out():
    assert len(list(descendants(walk(lambda _: [Node("group", identity="same", frame=SMALL)])))) == 2
    endless = list(descendants(walk(lambda _: [Node("group", frame=SMALL)], depth=7)))
    assert (len(endless), endless[-1].unread) == (8, "too deep")
    wide = walk(lambda _: [Node("group", frame=SMALL) for _ in range(100)], nodes=30)
    assert (len(wide.children), wide.unread) == (30, "too many nodes")


def test_what_is_off_screen_costs_nothing_and_a_hung_part_spares_the_rest():
    released = threading.Event()

    def children_of(node):
        if node.role == "table":
            released.wait(20)
        rows = [Node("button", str(row), frame=Rect(0, 300 * row, 50, 20)) for row in range(1000)]
        return [Node("table", frame=Rect(100, 0, 700, 600)), *rows] if node.role == "window" else []

    root = walk(children_of, nodes=10)
    released.set()
    items = outline(root)
    assert [item.line() for item in items] == ["table (timed out)", 'button "0"', 'button "1"']
    assert [each.region for each in find_blind_spots(root, items, WINDOW)] == [Rect(100, 0, 700, 600)]


def walk_while_replaced(moment, times):
    """Walk a list whose row is dropped at that moment. The next row reuses its identity."""
    dropped = set()
    rows = []

    def children_of(node):
        if node.role == "window":
            return [Node("list", frame=SMALL), Node("button", "OK", frame=SMALL)]
        if node.role == "list":
            row = Node("list_item", frame=SMALL, identity="row")
            rows.append(row)
            if len(rows) <= times:
                dropped.add(row)
                if moment == "as it is read":
                    row.frame = None
                    row.visible = False
                    row.states = ("disabled",)
            return [row]
        return [Node("link", "Open", frame=SMALL)] if node in rows and node not in dropped else []

    root = Node("window", frame=WINDOW)
    TreeWalk(WalkLimits(500, 40, 1), children_of, (), dropped.__contains__).fill(root, WINDOW, CallContext())
    return root


@pytest.mark.parametrize("moment", ["as it is read", "just after"])
def test_what_is_replaced_during_a_walk_is_read_again_or_reported(moment):
    lines = [item.line() for item in outline(walk_while_replaced(moment, times=3))]
    assert lines == ["list", "list_item", 'link "Open"', 'button "OK"']
    root = walk_while_replaced(moment, times=99)
    assert find_blind_spots(root, outline(root), WINDOW) == [
        (SMALL, "a list was not read: kept changing", "kept changing")
    ]


@pytest.mark.parametrize(
    ("children", "frame", "why"),
    [
        ([Node("button", "OK", frame=SMALL)], WINDOW, None),
        ([Node("group", frame=WINDOW)], WINDOW, "is empty"),
        ([Node("title_bar_button", frame=SMALL), Node("menu_item", "File", frame=SMALL)], WINDOW, "chrome"),
        ([Node("button", "OK", frame=Rect(0, 0, 0, 0))] * 3, WINDOW, "no frames"),
        ([Node("button", "OK", frame=SMALL)], Rect(900, 0, 800, 600), "not where the window is"),
        (
            [Node("button", "OK", frame=SMALL), Node("image", frame=Rect(0, 50, 800, 500))],
            WINDOW,
            "a large part",
        ),
    ],
)
def test_a_useless_tree_is_recognised_by_what_it_holds(children, frame, why):
    root = Node("window", frame=frame, children=children)
    spots = find_blind_spots(root, outline(root), WINDOW)
    assert [why in spot.why for spot in spots] == ([True] if why else [])


def test_identical_elements_without_an_identity_go_stale_when_one_goes():
    def keys(count):
        return {
            item.key
            for item in outline(Node("window", children=[Node("button", "Delete", frame=SMALL)] * count))
        }

    assert (len(keys(3)), keys(3) == keys(3), keys(3) & keys(2)) == (3, True, set())


def test_a_rows_button_does_not_pass_its_ref_to_the_row_that_scrolls_into_its_place():
    def key_of_button(text):
        cells = [Node("static_text", text, frame=SMALL), Node("button", "Delete", frame=SMALL)]
        return outline(Node("window", children=[Node("table_row", frame=SMALL, children=cells)]))[-1].key

    assert key_of_button("Ann") == key_of_button("Ann") != key_of_button("Bob")


def test_text_in_pixels_does_not_pass_its_ref_to_the_same_text_in_another_row():
    def key_of_first_delete(*invoices):
        words = [
            Node("ocr", text, frame=Rect(x, 30 * row, 50, 20))
            for row, invoice in enumerate(invoices)
            for x, text in ((0, invoice), (100, "Delete"))
        ]
        return outline(Node("window", children=words))[1].key

    assert key_of_first_delete("1", "2") == key_of_first_delete("1", "2") != key_of_first_delete("2", "3")


def test_unchanged_pixels_are_read_once_and_far_words_are_separate_phrases():
    images_read = []

    def read_words(image):
        images_read.append(image)
        return [
            [
                OcrWord("Save", (0, 0, 40, 20)),
                OcrWord("As", (46, 0, 60, 20)),
                OcrWord("Edit", (100, 0, 140, 20)),
            ]
        ]

    reader = OcrCache(read_words)
    blank = Screenshot(Image.new("RGB", (100, 40)), Rect(-500, 30, 100, 40))
    screenshot = blank.masked([Rect(-500, 30, 5, 5)])
    for _ in range(2):
        assert [(node.name, node.frame) for node in reader.read(screenshot, CallContext())] == [
            ("Save As", (-500, 30, 30, 10)),
            ("Edit", (-450, 30, 20, 10)),
        ]
    assert len(images_read) == 1


def test_the_recorded_stocks_window_gives_a_sensible_outline():
    roles = {
        "AXButton": "button",
        "AXStaticText": "static_text",
        "AXTextField": "text_field",
        "AXHeading": "heading",
    }

    def node(recorded):
        frame = Rect(*map(float, f"{recorded['absolute_position']};{recorded['size']}".split(";")))
        return Node(
            roles.get(recorded["role"], "group"),
            recorded["description"] or "",
            str(recorded["value"] or ""),
            frame,
            handle=recorded,
        )

    root = node(json.loads(outside_data("ax/guirilla_stocks.json").read_text(encoding="utf-8")))
    walk(lambda parent: [node(child) for child in parent.handle["children"]], clip=root.frame, root=root)
    items = outline(root)
    buttons = [each for each in descendants(root) if each.role == "button" and each.name]
    assert len(buttons) >= 15
    assert set(buttons) <= {item.node for item in items}
    assert (len(items) < 70, find_blind_spots(root, items, root.frame)) == (True, [])


def test_what_has_gone_is_quoted_briefly_and_without_what_it_held():
    dialog = Node("dialog", "Save", frame=SMALL, children=[Node("button", "OK", frame=SMALL)])
    texts = [Node("static_text", letter * 200, frame=SMALL) for letter in "abcdefg"]
    lines = gone_lines(outline(Node("window", children=[dialog, *texts])))
    assert lines == ['dialog "Save"', *(f'"{letter * 60}…"' for letter in "abcd")]


def test_a_call_does_not_wait_for_ocr_past_its_deadline():
    may_finish = threading.Event()
    reader = OcrCache(lambda _image: may_finish.wait() and [])
    screenshot = Screenshot(Image.new("RGB", (100, 40)), Rect(0, 0, 100, 40)).masked([Rect(0, 0, 5, 5)])
    call = CallContext()
    call.limit_time(0.1)
    with pytest.raises(ToolError, match="did not finish"):
        reader.read(screenshot, call)
    may_finish.set()
    assert reader.read(screenshot, CallContext()) == []


@pytest.mark.parametrize(
    ("seconds", "load_per_core", "stretched"), [(0.2, 0.3, 0.2), (0.2, 2, 0.4), (0.2, 50, 0.8), (3, 50, 3)]
)
def test_an_app_gets_longer_to_answer_on_a_busy_computer(seconds, load_per_core, stretched):
    assert WalkLimits(500, 40, seconds).for_load(load_per_core) == WalkLimits(500, 40, stretched)
