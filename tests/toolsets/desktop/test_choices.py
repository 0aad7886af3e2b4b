"""Chromium's dropdowns, rich text and dialogs, whose trees say less than they show."""

from tests.support import needs_ocr
from tests.toolsets.desktop.conftest import accessible_page


def test_the_present_option_a_grouped_one_and_several_lines(session, client, site):
    typed = [("Fruit", "Fig"), ("Car", "Volvo"), ("Note", " line\nSecond line")]
    steps = [{"tool": "type", "field": field, "text": text} for field, text in typed]
    with accessible_page(session, client, f"{site.url}/choices.html", "Note", window="Choices"):
        assert client.call("desktop_steps", steps=steps)["outcome"] == "confirmed"
        text = client.call("desktop_read")["text"]
    assert all(part in text for part in ('"Fruit" ="Fig"', '"Car" ="Volvo"', "First line", "Second line"))


@needs_ocr
def test_text_that_only_ocr_finds_behind_a_modal_dialog_is_refused(session, client, site):
    with accessible_page(session, client, f"{site.url}/choices.html", "Note", window="Choices"):
        client.call("desktop_click", text="Discard")
        assert "behind" in client.error("desktop_click", text="Discard")["cause"]
