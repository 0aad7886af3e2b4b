"""Which boxes beside a label are taken for its field."""

import pytest
from PIL import Image, ImageDraw

from macwright.gui.geometry import Rect
from macwright.gui.observe.drawn_field import point_in_field_beside
from macwright.gui.observe.screenshot import Screenshot

LABEL = Rect(20, 90, 70, 20)
BOX = Rect(200, 86, 180, 28)


def found_among(boxes, texts, scale):
    image = Image.new("RGB", (400 * scale, 200 * scale), "#d9d9d9")
    pen = ImageDraw.Draw(image)
    for box in boxes:
        pen.rectangle([edge * scale for edge in box.edges], "white", "gray", 2 * scale)
    for left, text in [(LABEL.x, "Quantity"), *texts]:
        pen.text((left * scale, 93 * scale), text, "black", font_size=13 * scale)
    return point_in_field_beside(Screenshot(image, Rect(0, 0, 400, 200)), LABEL)


@pytest.mark.parametrize("scale", [1, 2])
@pytest.mark.parametrize("texts", [[], [(205, "12 boxes")]])
def test_a_field_is_empty_or_has_its_text_at_the_left(texts, scale):
    assert BOX.contains(found_among([BOX], texts, scale))


@pytest.mark.parametrize(
    ("boxes", "texts"),
    [
        pytest.param([], [], id="nothing"),
        pytest.param([BOX], [(270, "Delete")], id="a button"),
        pytest.param([BOX], [(205, "Norway"), (365, "v")], id="a dropdown"),
        pytest.param([BOX], [(130, "Price")], id="another label's field"),
        pytest.param([Rect(14, 86, 186, 28), BOX], [], id="a placeholder"),
    ],
)
def test_anything_else_is_left_alone(boxes, texts):
    assert found_among(boxes, texts, 1) is None
