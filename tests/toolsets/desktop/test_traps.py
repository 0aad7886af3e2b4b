"""A page on which a careless driver clicks the wrong thing, or reports the wrong outcome."""

import pytest

from tests.support import needs_ocr
from tests.toolsets.desktop.conftest import accessible_page, appears, outline


@pytest.fixture(scope="module")
def server(watching_server):
    return watching_server


@pytest.fixture
def page(session, client, site):
    with accessible_page(session, client, f"{site.url}/traps.html", "Under", window="Traps"):
        yield


def test_outcomes_beside_a_counter_that_ticks(page, client):
    inert, later, another = (
        client.call("desktop_click", text=text) for text in ("Inert", "Later", "Another")
    )
    assert [each["outcome"] for each in (inert, later, another)] == ["unconfirmed", "confirmed", "confirmed"]
    assert ("09:45" in str(later["changed"]), "Apple" in str(another["changed"])) == (True, True)
    many = client.call("desktop_click", text="Many")
    assert (len(many["changed"]), many["more_changes"]) == (40, 5)


def test_a_control_that_only_changes_its_colour_and_a_click_that_is_held(page, client, site):
    focused, again = (client.call("desktop_click", text="Seat") for _ in range(2))
    assert (focused["outcome"], "only the focus" in focused["note"]) == ("unconfirmed", True)
    assert (again["outcome"], again["pixels_changed"]) == ("confirmed", True)
    client.call("desktop_click", text="Hold", pointer=True)
    assert site.log[0] >= 75


def test_fields_of_every_kind(page, client, site):
    assert client.error("desktop_type", field="Locked", text="x", replace=True)["code"] == "unsupported"
    typed = {"Secret": "hunter2", "Editor": "one\ntwo", "Volume": "80", "City": "!"}
    results = [client.call("desktop_type", field=field, text=text) for field, text in typed.items()]
    assert [each["outcome"] for each in results] == ["confirmed"] * 4
    assert ("hunter2" in str(results), "Hoehe!" in outline(client), site.log) == (False, True, ["80"])


@needs_ocr
def test_only_what_can_be_seen_is_clicked(page, client, site):
    assert "row three" not in outline(client)
    client.call("desktop_click", text="text three")  # Its box is scrolled, or the button below would be hit.
    client.call("desktop_click", text="Touchy", pointer=True)
    client.call("desktop_click", text="Painted")
    assert site.log == ["pointer", "canvas"]


@needs_ocr
def test_text_is_not_typed_at_words_in_pixels_that_lead_to_no_field(session, client, site):
    with session.chromium(f"{site.url}/traps.html", accessible=False):
        appears(client, "Not a label", window="Traps")
        assert (
            client.call("desktop_type", field="City", text="Bergen", replace=True)["outcome"] == "confirmed"
        )
        assert client.error("desktop_type", field="Not a label", text="hunter2")["code"] == "not_found"
        assert "hunter2" not in outline(client)
