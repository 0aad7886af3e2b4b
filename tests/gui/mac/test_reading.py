"""desktop_read on pages, lists and documents, as AppKit, WebKit and Chromium give them."""

import json

import pytest

from tests.fake_frameworks.apps.controls import ScrollArea, TextField, button, label, scrolling_table
from tests.fake_frameworks.apps.web import ENGINES, Page
from tests.fake_frameworks.model.element import Element
from tests.gui.mac.conftest import add, pages


@pytest.fixture(params=ENGINES)
def page(request):
    return Page(request.param)


def show(window, page, *elements):
    add(window, page.area("Shop", (0, 28, 400, 272), *elements))


def row(page, *texts):
    return [lambda frame, text=text: page.text(text, frame) for text in texts]


def test_a_page_is_markdown_and_nothing_is_touched(fake_mac, client, window, page):
    link = page.link("the terms", (75, 90, 60, 18), url="https://example.com/terms (new)")
    show(
        window,
        page,
        page.heading("Your order", (20, 40, 300, 32)),
        page.group((20, 90, 300, 18), page.text("Read *all* ", (20, 90, 55, 18)), link),
        page.group((20, 120, 300, 18), page.text("# of cups", (20, 120, 80, 18))),
        page.group((20, 150, 300, 22), page.field((20, 150, 200, 22), "Oslo", placeholder="Town")),
        page.group((20, 900, 300, 22), page.check_box("Gift wrap", (20, 900, 100, 20))),
    )
    copies = fake_mac.pasteboard.change_count
    assert client.call("desktop_read")["text"].split("\n\n") == [
        "# Your order",
        r"Read \*all\* [the terms](https://example.com/terms%20%28new%29)",
        r"\# of cups",
        '[field "Town" ="Oslo"]',
        "[ ] Gift wrap",
    ]
    assert (fake_mac.devices.events, fake_mac.pasteboard.change_count) == ([], copies)


def test_a_password_is_not_read(client, window, page):
    show(window, page, page.field((20, 900, 200, 22), "hunter2", AXSubrole="AXSecureTextField"))
    assert client.call("desktop_read")["text"] == "[password]"


def test_a_table_comes_as_rows_and_each_part_repeats_the_header(client, window, page):
    rows = [row(page, f"Item {number}", f"{number} | kg") for number in range(200)]
    show(window, page, page.table((20, 60), [row(page, "Name", "Weight"), *rows]))
    parts = [text.splitlines() for text in pages(client, max_chars=2500)]
    assert len(parts) > 2
    assert {tuple(part[:2]) for part in parts} == {("| Name | Weight |", "|---|---|")}
    assert [line for part in parts for line in part[2:]] == [
        rf"| Item {number} | {number} \| kg |" for number in range(200)
    ]


def test_a_part_of_a_long_list_costs_only_its_own_rows(fake_mac, client, window):
    area = add(window, scrolling_table((0, 28, 400, 240), [f"Invoice {number}" for number in range(2000)]))
    first = client.call("desktop_read", max_chars=2000)
    second = client.call("desktop_read", max_chars=2000, cursor=first["next_cursor"])
    read = f"{first['text']}\n{second['text']}".splitlines()
    assert read == [f"- Invoice {number}" for number in range(len(read))]
    assert 100 < len(read) <= sum(row in fake_mac.elements_read for row in area.children[0].rows) < 200
    assert area.scrolled == 0


def test_a_plain_text_is_given_as_it_is_in_parts_that_fit(client, window):
    text = "\n".join(f'# {number} *北京* "x"' for number in range(500))
    add(window, ScrollArea((0, 28, 400, 272), TextField((0, 28, 400, 9000), text, role="AXTextArea")))
    assert client.call("desktop_read")["text"] == text
    assert "\n".join(pages(client, max_chars=2000)) == text
    assert len(json.dumps(client.call("desktop_read", max_chars=2000), ensure_ascii=False)) <= 2000


def test_a_window_without_a_document_is_read_whole_or_by_ref(client, window):
    window.root.add(label("Delete 3 files?", (20, 40, 200, 20)), button("Keep", (20, 90, 80, 20)))
    whole = client.call("desktop_read")
    assert (whole["text"], "read" in whole) == ('Delete 3 files?\n[button "Keep"]', False)
    ref = client.call("desktop_observe", text="Keep")["outline"].split()[0]
    assert client.call("desktop_read", ref=ref)["text"] == '[button "Keep"]'


def test_a_tab_is_named_once_and_what_it_holds_is_read(client, window):
    inside = (label("Files", (20, 40, 60, 20)), label("3 items", (20, 90, 100, 20)))
    add(window, Element("AXRadioButton", (20, 40, 60, 20), *inside, AXSubrole="AXTabButton", AXTitle="Files"))
    assert client.call("desktop_read")["text"].split() == ["[tab", '"Files"]', "3", "items"]


def test_a_tree_that_holds_itself_is_read_once(client, window):
    group = add(window, Element("AXGroup", (0, 28, 400, 272), label("Once", (20, 60, 100, 20))))
    group.attributes["AXChildren"] = [*group.children, group, group]
    assert client.call("desktop_read")["text"] == "Once"


def test_a_frozen_app_is_read_from_its_pixels(client, notes, window):
    add(window, label("Draft saved", (20, 60, 100, 20)))
    notes.is_hung = True
    result = client.call("desktop_read", app="Notes")
    assert ("Draft saved" in result["text"], "OCR" in result["note"]) == (True, True)


def test_a_cursor_is_good_only_for_its_own_window(client, notes, window):
    add(window, scrolling_table((0, 28, 400, 240), [f"Invoice {number}" for number in range(200)]))
    cursor = client.call("desktop_read", max_chars=2000)["next_cursor"]
    notes.open_window("Other", (100, 450, 400, 200), label("Hello", (20, 40, 200, 20)))
    assert client.error("desktop_read", window="Other", cursor=cursor)["code"] == "invalid_argument"
    assert client.error("desktop_read", window="Other", range="A1")["code"] == "unsupported"


def test_words_keep_the_matching_paragraphs_and_rows_in_every_part(client, window, page):
    rows = [row(page, f"Item {number}", "_due_" if number % 2 else "paid") for number in range(300)]
    notes = [page.group((20, 40, 300, 18), page.text(text, (20, 40, 80, 18))) for text in ("Hi", "_Due_ now")]
    show(window, page, *notes, page.table((20, 60), [row(page, "Name", "State"), *rows]))
    first, *others = pages(client, words="_due_", max_chars=2500)
    assert first.startswith("\\_Due\\_ now\n\n| Name | State |\n|---|---|\n| Item 1 |")
    assert {text.splitlines()[0] for text in others} == {"| Name | State |"}
    found = [line for text in (first, *others) for line in text.splitlines() if "Item" in line]
    assert found == [rf"| Item {number} | \_due\_ |" for number in range(1, 300, 2)]
    assert client.call("desktop_read", words="_due_")["not_matching"] == 151


def test_words_keep_the_matching_lines_of_a_plain_text(client, window):
    frame = (0, 28, 400, 272)
    add(window, ScrollArea(frame, TextField(frame, "Tea\nCafé au lait\n\nMilk", role="AXTextArea")))
    result = client.call("desktop_read", words="cafe")
    assert (result["text"], result["not_matching"]) == ("Café au lait", 2)
