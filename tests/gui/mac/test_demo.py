"""`--demo` on a Mac, where the `ocr` extra installs nothing."""

import json
import sys
from types import SimpleNamespace

from macwright.demo import fake_desktop
from tests.cli.in_process import invoke
from tests.fake_frameworks.installation import installed
from tests.fake_frameworks.model.geometry import Box
from tests.fake_frameworks.pyobjc import vision


def test_the_demo_reads_pixels_with_vision_and_needs_no_permission(fake_mac, monkeypatch):
    monkeypatch.setitem(sys.modules, "rapidocr", None)
    monkeypatch.setattr(fake_desktop, "sys", SimpleNamespace(platform="darwin"))
    # The fake of Vision can read only what the fake Mac drew.
    monkeypatch.setattr(vision, "read_text", lambda image: [("From Vision", Box(20, 20, 160, 24))])
    fake_mac.granted.clear()
    with installed(fake_mac):
        printed = invoke("call", "--demo", "desktop_observe", '{"ocr": true}').stdout
    assert "From Vision" in json.loads(printed)["outline"]
    assert fake_mac.prompts == []
