import pytest
from PIL import Image, ImageDraw

from macwright.gui.driver import rapid_ocr

pytest.importorskip("rapidocr")


def test_a_thin_strip_across_a_wide_window_is_read():
    strip = Image.new("RGB", (2560, 20), "white")
    ImageDraw.Draw(strip).text((1200, 0), "Default Page Style", fill="black", font_size=17)
    [words] = rapid_ocr.read_words(strip)
    assert [word.text for word in words] == ["Default", "Page", "Style"]
    assert words[0].box[0] == pytest.approx(1200, abs=15)
