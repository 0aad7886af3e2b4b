"""What an action's result adds: a new window's outline, new refs, and what it took from the user."""

import pytest

from tests.fake_frameworks.apps.controls import button, check_box, label
from tests.fake_frameworks.apps.panels import open_sheet
from tests.fake_frameworks.model.app import App
from tests.fake_frameworks.model.element import Element
from tests.gui.mac.conftest import add


@pytest.mark.parametrize(
    ("tool", "arguments", "took"),
    [
        ("click", {"text": "Pinned"}, None),
        ("click", {"text": "Pinned", "pointer": True}, ["focus", "pointer"]),
        ("key", {"keys": "tab"}, ["focus"]),
        ("window", {"action": "focus"}, ["focus"]),
        ("window", {"action": "move", "to": [90, 90]}, None),
    ],
    ids=str,
)
def test_a_result_says_what_was_taken_from_the_user(fake_mac, client, window, tool, arguments, took):
    add(window, check_box("Pinned", (20, 60, 100, 20)))
    mail = fake_mac.activate(App(fake_mac, "Mail", "com.apple.mail"))
    mail.open_window("Inbox", (600, 100, 400, 300))
    assert client.call(f"desktop_{tool}", app="Notes", **arguments).get("took") == took
    assert (fake_mac.front_app is mail) == (took is None)


def test_the_refs_in_a_new_windows_outline_work(client, window):
    def ask():
        sheet = open_sheet(window, (300, 100), button("OK", (200, 60, 80, 24), lambda: sheet.close()))

    add(window, button("Rename", (20, 200, 80, 24), ask))
    result = client.call("desktop_click", text="Rename")
    assert "took" not in result
    client.call("desktop_click", ref=result["outline"].splitlines()[-1].split()[0])
    assert not window.has_sheet


def test_a_long_outline_is_cut_and_says_so(client, notes, window):
    rows = [label(f"Line {number} {'long ' * 12}", (10, 30 + 12 * number, 500, 12)) for number in range(60)]
    add(
        window, button("Show", (20, 60, 80, 24), lambda: notes.open_window("Log", (520, 40, 600, 800), *rows))
    )
    outline = client.call("desktop_click", text="Show")["outline"]
    assert len(outline) < 2_600
    assert "desktop_observe has" in outline.splitlines()[-1]


def test_a_control_that_is_rebuilt_can_be_clicked_again(client, window):
    months = []

    def show():
        for child in calendar.children:
            child.remove()
        months.append(f"Month {len(months)}")
        page = Element("AXGroup", (0, 28, 400, 200), AXDescription=months[-1])
        calendar.add(page.add(button("Prev", (20, 60, 80, 24), show), label(months[-1], (20, 100, 100, 20))))

    calendar = add(window, Element("AXGroup", (0, 28, 400, 272)))
    show()
    ref = client.call("desktop_observe", text="Prev")["outline"].split()[0]
    ref = client.call("desktop_click", ref=ref).get("new_refs", {}).get(ref, ref)
    client.call("desktop_steps", steps=[{"tool": "click", "ref": ref}] * 3)
    assert len(months) == 5
