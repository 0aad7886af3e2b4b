"""`messages_get_attachment`: pictures, texts, and files that must not be read."""

import base64
import io
import random
from pathlib import Path

import pytest
from PIL import ExifTags, Image

from tests.support import ANN


@pytest.fixture
def attach(chats):
    message = chats.say(chats.chat(ANN), "\ufffc")
    return lambda name, content, **columns: chats.attach(message, name, content, **columns)


def encode_image(image, kind, **options):
    file = io.BytesIO()
    image.save(file, kind, **options)
    return file.getvalue()


def get_picture(client, attachment_id, **more):
    result = client.raw("messages_get_attachment", attachment_id=attachment_id, **more)
    assert result.structured_content is None
    assert len(result.model_dump_json()) < 1_000_000
    image = Image.open(io.BytesIO(base64.b64decode(result.content[1].data)))
    assert result.content[1].mime_type == Image.MIME[image.format]
    return image


def test_heic_arrives_as_a_picture_that_a_model_can_see(client, attach):
    # 64 by 48, red on the left and blue on the right.
    image = get_picture(client, attach("IMG.HEIC", Path(__file__).with_name("red-blue.heic").read_bytes()))
    assert (image.format, image.size) == ("JPEG", (64, 48))
    assert image.getpixel((10, 24)) == pytest.approx((255, 0, 0), abs=20)
    assert image.getpixel((54, 24)) == pytest.approx((0, 0, 255), abs=20)


def test_a_photo_is_turned_upright_scaled_and_stripped_of_its_metadata(client, attach):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6  # Turned a quarter.
    exif[ExifTags.Base.Make] = "Camera maker"
    image = get_picture(
        client, attach("a.jpg", encode_image(Image.new("RGB", (400, 200)), "JPEG", exif=exif)), max_edge=100
    )
    assert (image.size, dict(image.getexif())) == ((50, 100), {})


def test_a_picture_that_does_not_compress_still_fits(client, attach):
    noise = Image.frombytes("RGB", (1600, 1600), random.Random(0).randbytes(3 * 1600**2))
    assert get_picture(client, attach("noise.png", encode_image(noise, "PNG", compress_level=0))).width > 600


def test_text_is_given_as_text_and_anything_else_by_its_path(client, attach):
    card = client.call("messages_get_attachment", attachment_id=attach("A.VCF", "é\r\nb".encode("utf-16")))
    document = client.call("messages_get_attachment", attachment_id=attach("a.pdf", b"%PDF-1.4"))
    assert card["text"] == "é\nb"
    assert Path(document["path"]).read_bytes() == b"%PDF-1.4"


def test_missing_and_broken_files_are_explained(client, attach):
    cut = encode_image(Image.effect_noise((300, 300), 50), "JPEG")[:2000]
    errors = [
        client.error("messages_get_attachment", attachment_id=given)
        for given in (99, attach("offloaded.jpg", None), attach("cut.jpg", cut))
    ]
    assert [error["code"] for error in errors] == ["not_found", "not_found", "file_error"]
    assert "iCloud" in errors[1]["remedy"]
    emptied = attach("emptied.jpg", b"", total_bytes=5)
    assert client.error("messages_get_attachment", attachment_id=emptied)["code"] == "not_found"
    assert "damaged" in client.call("messages_get_attachment", attachment_id=attach("a.jpg", b"junk"))["note"]


@pytest.mark.parametrize(
    "stored",
    [
        "{home}/secret.txt",
        "~/secret.txt",
        "~/Library/Messages/Attachments/../../../secret.txt",
        "~/Library/Messages/Attachments/link.txt",
        "~/Library/Messages/AttachmentsOther/secret.txt",
        "~/Library/Messages/chat.db",
    ],
)
@pytest.mark.parametrize("compat", [None, "apple-messages"])
def test_only_files_in_messages_own_folders_are_read(home, connect, attach, stored, compat):
    attach("makes the folder.txt", b"x")
    (home / "secret.txt").write_text("secret")
    (home / "Library/Messages/Attachments/link.txt").symlink_to(home / "secret.txt")
    attachment_id = attach("secret.txt", None, filename=stored.format(home=home))
    tool = "get_attachment" if compat else "messages_get_attachment"
    assert connect(compat=compat).error(tool, attachment_id=attachment_id)["code"] == "outside_messages"
