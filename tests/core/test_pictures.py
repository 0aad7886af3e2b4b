"""Decoding picture files within a limit on memory. benchmarks/load.py measures the large cases."""

import io
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from PIL import ExifTags, Image, ImageChops, ImageOps, ImageStat

from macwright.core import decoders, pictures
from macwright.core.context import CallContext
from macwright.core.errors import ToolError


def load(path, max_edge=100, call=None):
    return Image.open(io.BytesIO(pictures.load_picture(path, max_edge, call or CallContext()).data))


@pytest.mark.parametrize(
    ("name", "mode", "orientation"),
    [
        ("a.png", "RGBA", 6),
        ("a.gif", "P", 1),
        ("a.tiff", "RGB", 8),
        ("a.webp", "RGB", 3),
        ("a.jpg", "CMYK", 5),
    ],
)
def test_scaling_in_strips_gives_the_picture_that_scaling_it_whole_does(home, name, mode, orientation):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = orientation
    Image.effect_mandelbrot((1003, 701), (-2, -0.5, 1, 1), 30).convert(mode).save(home / name, exif=exif)
    with Image.open(home / name) as whole:
        expected = ImageOps.exif_transpose(whole).convert("RGB")
    expected.thumbnail((100, 100))
    found = load(home / name).convert("RGB")
    assert found.size == expected.size
    assert max(ImageStat.Stat(ImageChops.difference(found, expected)).mean) < 4


def test_a_decoder_that_passes_the_limit_is_stopped_and_the_next_picture_is_shown(home, monkeypatch):
    monkeypatch.setattr(decoders, "MAX_DECODER_BYTES", 80_000_000)
    Image.new("RGB", (6000, 5000)).save(home / "large.png", compress_level=1)
    Image.new("RGB", (60, 50)).save(home / "small.png")
    with pytest.raises(ToolError, match="too much memory") as refusal:
        load(home / "large.png")
    assert refusal.value.code == "too_large"
    assert load(home / "small.png").size == (60, 50)


def test_a_picture_waits_for_the_one_before_it_and_can_be_cancelled_meanwhile(home, monkeypatch):
    began = threading.Event()
    may_end = threading.Event()

    def slow_decoder(*_):
        assert not began.is_set()
        began.set()
        may_end.wait(20)
        return pictures.Status.NOT_A_PICTURE, b""

    monkeypatch.setattr(decoders, "_run_within_limits", slow_decoder)
    cancelled = CallContext()
    cancelled.cancel()
    with ThreadPoolExecutor() as pool:
        pool.submit(pictures.load_picture, b"", 100, CallContext())
        assert began.wait(20)
        with pytest.raises(ToolError, match="cancelled"):
            load(home, call=cancelled)
        may_end.set()
