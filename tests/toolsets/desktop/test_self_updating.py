"""A real page that replaces its elements while they are being read."""

import pytest

from tests.toolsets.desktop.conftest import accessible_page
from tests.toolsets.desktop.linux_desktop import serve_pages


@pytest.fixture(scope="module")
def client(session, watching_server):
    server = watching_server
    with (
        serve_pages() as site,
        accessible_page(session, server, f"{site.url}/self_updating.html", "Restart", "Restless"),
    ):
        yield server


def test_what_is_rebuilt_is_never_missed_in_silence(client):
    texts = ("Loading", "Stop Import", "Stop Export", "alpha", "Restart")
    observations = [client.call("desktop_observe", ocr=False) for _ in range(16)]
    whole = [each["outline"] for each in observations if "left_out" not in each]
    assert whole
    assert [outline for outline in whole if not all(text in outline for text in texts)] == []
    assert client.error("desktop_wait", text="Loading", gone=True, timeout=2)["code"] == "timeout"


def test_rebuilding_and_counting_confirm_nothing_and_hide_nothing(client):
    inert, queued = (client.call("desktop_click", text=text) for text in ("Inert", "Queue"))
    assert (inert["outcome"], queued["outcome"]) == ("unconfirmed", "confirmed"), (inert, queued)
    assert "Backup" in str(queued["changed"])
    lamp = client.call("desktop_click", text="Lamp")
    assert (lamp["outcome"], "animation" in lamp["note"]) == ("unconfirmed", True)
