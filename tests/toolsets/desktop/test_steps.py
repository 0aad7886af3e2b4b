"""Steps in Chromium: a rebuilt button, two kinds of sortable list, and the file dialog."""

from tests.support import eventually
from tests.toolsets.desktop.conftest import accessible_page, appears


def test_the_page_receives_every_step(session, client, site, tmp_path):
    for name in ("cv.txt", "cv.txt.old"):  # The dialog offers to complete the one name to the other.
        (tmp_path / name).write_text("", encoding="utf-8")
    with accessible_page(session, client, f"{site.url}/acting.html", "Prev", window="Acting"):
        previous = {"tool": "click", "ref": appears(client, "Prev")}
        steps = [
            previous,
            previous,
            {"tool": "drag", "text": "Ant", "to_text": "Bee", "drop": "after"},
            {"tool": "drag", "text": "Elm", "to_text": "Hop", "drop": "before"},
            {"tool": "click", "text": "CV"},
            {"tool": "choose_file", "file": str(tmp_path / "cv.txt")},
        ]
        # In three calls, so that each ends within a client's time on a busy machine.
        results = [client.call("desktop_steps", steps=steps[at : at + 2]) for at in (0, 2, 4)]
        assert [result["outcome"] for result in results] == ["confirmed"] * 3
        eventually(lambda: len(site.log) == 5)
    assert site.log == ["April", "March", "Bee Ant Cat", "Fir Gum Elm Hop", "cv.txt"]
