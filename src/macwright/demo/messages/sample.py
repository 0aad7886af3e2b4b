"""The sample history. Everyone in it is invented, and the numbers are from ranges kept for fiction."""

import io
from datetime import datetime, timedelta
from itertools import cycle
from pathlib import Path

from macwright.demo.fake_programs import FakeProcessRunner
from macwright.demo.fake_recipes import install_sample_app
from macwright.demo.messages.blobs import Url, keyed_archive
from macwright.demo.messages.chat_db import ChatWriter, WrittenChat
from macwright.demo.messages.contacts_db import add_card

MAYA = "+14155550132"
MOTHER = "+14155550118"
SAM = "+14155550164"
OTHER_SAM = "sam.whitfield@example.com"
WEI = "+14155550177"
DENTIST = "+14155550109"
SPAMMER = "+14155550190"
SHOP = "55501(smsfp)"

# Tapbacks, as values of `associated_message_type`.
_LOVE = 2000
_LIKE = 2001
_LAUGH = 2003
_EMOJI = 2006
_GROUP_RENAMED = 2
"""A value of `item_type`."""
_JUNK = 2
_PROMOTIONS = 3
"""Values of `is_filtered`."""


def build_sample_mac(home: Path) -> FakeProcessRunner:
    """Write sample contacts, messages and an app under `home`, and return fake programs that use them."""
    add_card(home, "Alex Rivera", "alex@example.com", relations={"Mother": "Elena Rivera"}, is_me=True)
    add_card(home, "Maya Chen", "(415) 555-0132", "maya@example.com")
    add_card(home, "Elena Rivera", "415-555-0118")
    add_card(home, "Sam Okafor", "+1 415 555 0164")
    add_card(home, "Sam Whitfield", OTHER_SAM)
    add_card(home, "Wei Zhang", WEI, nickname="小张")
    chats = ChatWriter(home / "Library/Messages/chat.db")
    _add_short_chats(chats)
    _add_chat_with_mother(chats)
    _add_trip_group(chats)
    _add_chat_with_maya(chats)
    _add_filed_away(chats)
    _add_earlier_months(chats)
    install_sample_app(home)
    return FakeProcessRunner(chats, shortcuts=["Start Focus", "Lights Off"])


def _ago(days: int, hours: float = 0) -> datetime:
    """A time in the past. Earlier days count back from the evening, so that nobody texts at 4 a.m."""
    start = datetime.now().astimezone()
    if days:
        start = start.replace(hour=21, minute=0)
    return start - timedelta(days=days, hours=hours)


def _add_short_chats(chats: ChatWriter) -> None:
    wei = chats.chat(WEI)
    chats.say(wei, "我下个月去北京出差，要带什么吗？", at=_ago(40, 3))
    chats.say(wei, "帮我带点茶叶吧，谢谢！", "me", _ago(40, 2.9))
    landlord = chats.chat(OTHER_SAM)
    chats.say(landlord, "Rent goes up 3% from March. The new lease is attached.", at=_ago(12, 5))
    lease = chats.say(landlord, "\ufffc", at=_ago(12, 4.99))
    chats.attach(lease, "Lease.pdf", None, total_bytes=184_000)
    chats.say(chats.chat(SAM), "Can I borrow your roof rack for the trip?", at=_ago(5, 1))
    reminder = [
        ("Bay Dental: your check-up is ", {}),
        ("Tuesday at 9:30", {"__kIMCalendarEventAttributeName": b""}),
        (". Reply C to confirm.", {}),
    ]
    chats.say(chats.chat(DENTIST, service="SMS"), reminder, at=_ago(0, 7), is_read=0)


def _add_chat_with_mother(chats: ChatWriter) -> None:
    by_sms = chats.chat(MOTHER, service="SMS")
    chats.say(by_sms, "No signal up here, will call when we are down", at=_ago(9, 2))
    chat = chats.chat(MOTHER)
    chats.say(chat, "Home safe. Are you still coming for dinner on Sunday?", at=_ago(8, 1))
    answer = chats.say(chat, "Yes! I'll bring dessert", "me", _ago(8, 0.8))
    chats.react(answer, _LOVE, at=_ago(8, 0.7))
    voice = [
        ("\ufffc", {"IMAudioTranscription": "Your father says bring the lemon cake, not the other one."})
    ]
    note = chats.say(chat, voice, at=_ago(0, 3), is_audio_message=1, is_read=0)
    chats.attach(note, "Audio Message.caf", None, total_bytes=41_000)


def _add_trip_group(chats: ChatWriter) -> None:
    group = chats.chat(MAYA, SAM, WEI, name="Tahoe weekend")
    chats.say(group, None, MAYA, _ago(6, 4), item_type=_GROUP_RENAMED, group_title="Tahoe weekend")
    url = "https://cabins.example.com/pine-hollow"
    preview = {
        "title": "Pine Hollow Cabin",
        "summary": "Sleeps 6, two minutes from the lake",
        "URL": Url(url),
    }
    link = chats.say(
        group,
        [(url, {"__kIMLinkAttributeName": Url(url)})],
        MAYA,
        _ago(6, 3.9),
        balloon_bundle_id="com.apple.messages.URLBalloonProvider",
        payload_data=keyed_archive({"richLinkMetadata": preview}),
    )
    chats.react(link, _LOVE, SAM, _ago(6, 3.8))
    chats.react(link, _EMOJI, "me", _ago(6, 3.7), associated_message_emoji="🏔️")
    poll = chats.poll(group, ["Leave Friday night", "Leave Saturday at 6"], SAM, at=_ago(6, 3))
    chats.vote(poll, ["Leave Friday night"], SAM, _ago(6, 2.5))
    chats.vote(poll, ["Leave Friday night"], "me", _ago(6, 2.5))
    chats.vote(poll, ["Leave Saturday at 6"], WEI, _ago(6, 2.5))
    address = ("418 Alder Lane, Tahoe City", {"__kIMAddressAttributeName": b""})
    booked = chats.say(
        group, [("Booked", {"__kIMTextBoldAttributeName": 1}), ("! It's at ", {}), address], MAYA, _ago(2, 6)
    )
    mistyped = chats.say(group, "Door code is 4471", MAYA, _ago(2, 5.9))
    chats.edit(mistyped, "Door code is 4417")
    chats.say(group, "Is there room to park two cars?", WEI, _ago(2, 5), thread_originator_guid=booked.guid)
    chats.unsend(chats.say(group, "wrong chat", SAM, _ago(2, 4)))
    offer = chats.say(group, "I'll do dinner on the first night", "me", _ago(2, 3))
    chats.react(offer, _LIKE, MAYA, _ago(2, 2.9))


def _add_chat_with_maya(chats: ChatWriter) -> None:
    chat = chats.chat(MAYA)
    chats.say(chat, "That café on Valencia does a proper crème brûlée now", at=_ago(20, 2))
    chats.delete(chats.say(chat, "Surprise party is on the 14th, delete this", at=_ago(15)))
    photo = chats.say(chat, "\ufffcThe view from the cabin last year", at=_ago(0, 1.2))
    chats.attach(photo, "IMG_2041.jpeg", _lake_picture())
    joke = chats.say(chat, "Worth the five hours of traffic", "me", _ago(0, 1.1))
    chats.react(joke, _LAUGH, at=_ago(0, 1))
    chats.say(chat, "Can you pick me up at 6 on Friday?", at=_ago(0, 0.2), is_read=0)


def _add_filed_away(chats: ChatWriter) -> None:
    for sender, folder, text, days in (
        (SPAMMER, _JUNK, "Your parcel is held. Pay the fee at parcel.example.com", 14),
        (SHOP, _PROMOTIONS, "Boots are 30% off until midnight. Reply STOP to opt out", 13),
    ):
        chat = chats.chat(sender, service="SMS")
        chats.db.execute("UPDATE chat SET is_filtered = ? WHERE ROWID = ?", [folder, chat.id])
        chats.say(chat, text, at=_ago(days, 4), is_read=0)


def _add_earlier_months(chats: ChatWriter) -> None:
    """Small talk, so that the figures show a trend: more with Maya each month, and less with Sam."""
    small_talk = cycle([("Lunch?", "Sure"), ("On my way", "See you soon"), ("Call me later", "Will do")])
    for address, exchanges_by_month in ((MAYA, (6, 5, 3, 1, 1)), (SAM, (0, 1, 2, 3, 4))):
        (chat_id,) = chats.db.execute(
            "SELECT ROWID FROM chat WHERE chat_identifier = ?", [address]
        ).fetchone()
        chat = WrittenChat(chat_id, f"iMessage;-;{address}", "iMessage", (address,))
        for month, exchanges in enumerate(exchanges_by_month):
            for number in range(exchanges):
                days = 45 + 30 * month + 4 * number
                said, answer = next(small_talk)
                chats.say(chat, said, at=_ago(days, 9))
                chats.say(chat, answer, "me", _ago(days, 8.9))


def _lake_picture() -> bytes:
    from PIL import Image, ImageDraw, ImageOps

    image = ImageOps.colorize(Image.linear_gradient("L").resize((800, 500)), "#3d6fb4", "#ffd9a8")
    draw = ImageDraw.Draw(image)
    draw.ellipse((560, 120, 640, 200), "#fff3cf")
    draw.polygon(
        [(0, 340), (170, 150), (300, 280), (430, 170), (620, 310), (720, 250), (800, 340)], "#4b5d78"
    )
    draw.polygon([(170, 150), (134, 190), (168, 180), (208, 188)], "white")
    draw.rectangle((0, 340, 800, 500), "#2c6791")
    for x, height in ((50, 190), (120, 140), (730, 170)):
        draw.polygon([(x - 42, 500), (x, 500 - height), (x + 42, 500)], "#173b2c")
    encoded = io.BytesIO()
    image.save(encoded, "JPEG", quality=85)
    return encoded.getvalue()
