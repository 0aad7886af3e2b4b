"""What one message shows: its body, and the tapbacks, votes and replies on it."""

import pytest

from macwright.demo.messages.blobs import Url, attributed_body, binary_plist, keyed_archive
from macwright.demo.messages.contacts_db import add_card
from tests.support import ANN, BOB, at, texts

LOVE = 2000
LIKE = 2001
EMOJI = 2006
WITHDRAWN = 1000  # Added to a tapback's type.


@pytest.fixture
def group(chats, home):
    add_card(home, "Ann Lee", ANN)
    add_card(home, "Bob Ray", BOB)
    return chats.chat(ANN, BOB, name="Trip")


@pytest.fixture
def read(client, group):
    return lambda **more: client.call("messages_read_chat", chat_id=group.id, **more)["messages"]


@pytest.mark.parametrize("size", [1, 127, 128, 255, 256, 3548, 32_767, 32_768, 70_000])
def test_a_body_of_any_length_is_whole_when_text_is_null(chats, group, read, size):
    body = ("abcdefghij" * size)[:size]
    chats.say(group, body, text=None)
    assert read(max_chars=100_000)[0]["text"] == body


def test_a_bold_run_after_a_flag_covers_the_right_letters(chats, group, read):
    chats.say(group, [("🏳️‍🌈 ", {}), ("pride", {"__kIMTextBoldAttributeName": 1}), (" today", {})])
    (message,) = read()
    assert message["styles"] == [
        {"text": "pride", "start": message["text"].index("pride"), "styles": ["bold"]}
    ]


def test_mentions_and_links(chats, group, read):
    mention = ("Bob", {"__kIMMentionConfirmedMention": BOB})
    link = ("this", {"__kIMLinkAttributeName": Url("https://example.com/a")})
    chats.say(group, [mention, (" see ", {}), link], at=at(0))
    chats.say(group, None, at=at(1), text="An old SMS: http://example.com/b.")
    marked, plain = read()
    assert marked["mentions"] == [{"text": "Bob", "handle": BOB, "name": "Bob Ray"}]
    assert (marked["links"], plain["links"]) == (["https://example.com/a"], ["http://example.com/b"])


def test_tapbacks_show_on_their_target_in_their_latest_state(chats, group, read):
    message = chats.say(group, "hello", at=at(0))
    chats.react(message, LIKE, ANN, at(2))
    chats.react(message, LOVE, ANN, at(1))  # Arrives later, but was made earlier.
    chats.react(message, LOVE, BOB, at(1))
    chats.react(message, LOVE + WITHDRAWN, BOB, at(2))
    chats.react(message, EMOJI, "me", at(3), associated_message_emoji="🦆")
    (shown,) = read()
    assert shown["tapbacks"] == [
        {"kind": "liked", "sender": "Ann Lee"},
        {"kind": "reacted", "emoji": "🦆", "sender": "Me"},
    ]


@pytest.mark.parametrize("prefix", ["", "bp:", "p:0/", "p:1/"])
def test_every_form_of_reference_finds_its_target(chats, group, read, prefix):
    message = chats.say(group, "\ufffccaption", at=at(0))
    chats.react(message, LOVE, BOB, at(1), associated_message_guid=prefix + message.guid)
    assert [tapback["sender"] for shown in read() for tapback in shown["tapbacks"]] == ["Bob Ray"]


def test_a_tapback_whose_target_is_gone_is_not_lost(chats, group, read):
    chats.say(group, "Loved “old”", associated_message_guid="p:0/GONE", associated_message_type=LOVE)
    (shown,) = read()
    assert (shown["reaction"], shown["text"]) == ({"kind": "loved"}, "Loved “old”")


def test_replies_form_a_thread(chats, group, read, client):
    first = chats.say(group, "question", ANN, at(0))
    chats.say(group, "unrelated", BOB, at(1), reply_to_guid=first.guid)
    answer = chats.say(group, "answer", BOB, at(2), thread_originator_guid=first.guid)
    question, unrelated, reply = read()
    assert question["replies"] == 1
    assert "reply_to" not in unrelated
    assert reply["reply_to"] == {"id": first.id, "sender": "Ann Lee", "text": "question"}
    thread = client.call("messages_get", message_id=answer.id)["thread"]
    assert [message["text"] for message in thread] == ["question", "answer"]


def test_an_edit_and_an_unsend_are_told_apart(chats, group, read):
    chats.edit(chats.say(group, "at 5", at=at(0)), "at 6")
    chats.unsend(chats.say(group, "oops", at=at(5)))
    edited, unsent = read()
    assert (edited["text"], edited["edited"], "unsent" in edited) == ("at 6", True, False)
    assert [(edit["date"][11:16], edit["text"]) for edit in edited["edits"]] == [
        ("13:00", "at 5"),
        ("13:01", "at 6"),
    ]
    assert (unsent["unsent"], "edited" in unsent, "text" in unsent) == (True, False, False)


def test_unsending_one_part_leaves_the_rest(chats, group, read):
    summary = binary_plist({"otr": {"0": {}, "1": {}}, "rp": [1]})
    chats.say(group, "kept", message_summary_info=summary, date_retracted=1)
    (shown,) = read()
    assert (shown["text"], shown["unsent_parts"], "unsent" in shown) == ("kept", [1], False)


def test_a_deleted_part_shows_only_on_request(chats, group, read):
    message = chats.say(group, "kept")
    part = {"message_id": message.id, "part_index": 1, "part_text": attributed_body("gone")}
    chats.insert("recoverable_message_part", chat_id=group.id, **part)
    assert "deleted_parts" not in read()[0]
    assert read(include_deleted=True)[0]["deleted_parts"] == [{"part": 1, "text": "gone"}]


@pytest.mark.parametrize(
    ("columns", "sentence"),
    [
        ({"item_type": 1, "other_handle": 2}, "Ann Lee added Bob Ray"),
        ({"item_type": 1, "other_handle": 1}, "Ann Lee changed their number"),
        ({"item_type": 1, "other_handle": 2, "group_action_type": 1}, "Ann Lee removed Bob Ray"),
        ({"item_type": 2, "group_title": "{other}"}, "Ann Lee named the chat “{other}”"),
        ({"item_type": 3}, "Ann Lee left the chat"),
        ({"item_type": 3, "group_action_type": 1}, "Ann Lee changed the group photo"),
        ({"item_type": 4, "share_status": 1}, "Ann Lee stopped sharing location"),
        ({"item_type": 77}, "Ann Lee did something that macwright does not know"),
    ],
)
def test_group_events(chats, group, read, columns, sentence):
    chats.say(group, None, ANN, **columns)
    assert read()[0]["event"]["text"] == sentence


def test_attachments_come_in_the_order_of_the_body(chats, group, read):
    runs = [("\ufffc", {"__kIMFileTransferGUIDAttributeName": guid}) for guid in ("B", "A")]
    message = chats.say(group, runs)
    chats.attach(message, "a.png", None, guid="A")
    chats.attach(message, "b.png", None, guid="B", transfer_name=None)
    chats.attach(message, "1.pluginPayloadAttachment", None)
    (shown,) = read()
    assert [attachment["name"] for attachment in shown["attachments"]] == ["b.png", "a.png"]
    assert "text" not in shown


def test_audio_transcripts_from_either_place_are_shown_and_searched(chats, group, read, client):
    chats.say(group, [("\ufffc", {"IMAudioTranscription": "spoken one"})], at=at(0), is_audio_message=1)
    second = chats.say(group, "\ufffc", at=at(1), is_audio_message=1)
    assert len(client.call("messages_search", query="spoken")["messages"]) == 1
    chats.attach(second, "Audio.caf", None, user_info=binary_plist({"audio-transcription": "spoken two"}))
    assert [message["transcript"] for message in read()] == ["spoken one", "spoken two"]
    assert len(client.call("messages_search", query="spoken")["messages"]) == 2


def test_link_preview(chats, group, read):
    preview = {
        "title": "Cabin",
        "summary": "Sleeps 6",
        "siteName": "Cabins",
        "URL": Url("https://example.com"),
    }
    payload = keyed_archive({"richLinkMetadata": preview})
    chats.say(
        group,
        "https://example.com",
        balloon_bundle_id="com.apple.messages.URLBalloonProvider",
        payload_data=payload,
    )
    expected = {
        "kind": "link",
        "source": "Cabins",
        "title": "Cabin",
        "summary": "Sleeps 6",
        "url": "https://example.com",
    }
    assert read()[0]["card"] == expected


def test_a_poll_shows_each_voters_latest_choice_and_later_options(chats, group, read):
    poll = chats.poll(group, ["tea", "coffee"], at=at(0))
    chats.vote(poll, ["tea"], ANN, at(1))
    chats.vote(poll, ["coffee"], ANN, at(2))
    update = chats.poll(group, ["tea", "coffee", "juice"], BOB, at=at(3), associated_message_guid=poll.guid)
    chats.vote(update, ["coffee", "juice"], BOB, at(4))
    (shown,) = read()
    assert shown["poll"]["options"] == [
        {"text": "tea", "voters": []},
        {"text": "coffee", "voters": ["Ann Lee", "Bob Ray"]},
        {"text": "juice", "voters": ["Bob Ray"]},
    ]


@pytest.mark.parametrize(
    "columns",
    [
        {"attributedBody": b"\x00\x01 not a body"},
        {"attributedBody": attributed_body("cut short here")[:80]},
        {"attributedBody": 17},
        {"message_summary_info": b"bplist00Rec garbage"},
        {"balloon_bundle_id": "com.example.app", "payload_data": b"garbage"},
        {"balloon_bundle_id": "com.apple.messages.Polls", "payload_data": keyed_archive({"URL": "data:,!"})},
    ],
)
def test_a_damaged_row_is_marked_and_spares_its_neighbours(chats, group, read, client, columns):
    chats.say(group, "before", at=at(0))
    chats.say(group, "damaged", at=at(1), **columns)
    chats.say(group, "after", at=at(2))
    assert [message.get("damaged", False) for message in read()] == [False, True, False]
    assert texts(client.call("messages_search", query="before")) == ["before"]


@pytest.mark.parametrize("junk", [None, "text", b"\xff\xfe\x00", -(2**63), 2**63 - 1, 1e300])
def test_any_column_may_hold_anything(chats, group, client, junk):
    columns = [row[1] for row in chats.db.execute("PRAGMA table_info(message)")][2:]
    for column in columns:
        chats.update(chats.say(group, "needle", at=at(0)), **{column: junk})
    assert len(client.call("messages_read_chat", chat_id=group.id, limit=1000)["messages"]) == len(columns)
    assert len(client.call("messages_search", query="needle", limit=1000)["messages"]) >= len(columns) - 2
    assert client.call("messages_list_chats")["total"] == 1
    assert client.call("messages_stats")["total_messages"] == len(columns)
