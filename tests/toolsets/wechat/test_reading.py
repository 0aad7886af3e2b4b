"""Reading a chat: its texts, senders and pictures, and why a read stops."""

import random
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest
from PIL import Image

from macwright.demo.wechat.content import ME, Appearance, Chat, Faults, Message
from tests.support import needs_ocr
from tests.toolsets.wechat.trials import FAULTS, trial
from tests.toolsets.wechat.world import World, chat, conversation


def texts_of(result):
    """The text of each message, after a `>` if it is the user's own."""
    messages = [each for each in result["messages"] if "sender" in each]
    return [f">{each['text']}" if each["sender"] == "ME" else each["text"] for each in messages]


def numbered_chat(count):
    return chat("Ann", *(f"number {at}" for at in range(count)))


@pytest.mark.parametrize("seed", [191, 1031, 1055, 3000])
def test_seeded_conversations_with_faults(seed, home):
    tally = trial(seed, home)
    assert ([fault for fault in FAULTS if tally[fault]], tally["unknown"]) == ([], 0)


@pytest.mark.parametrize(
    ("appearance", "faults"),
    [
        (Appearance(), Faults()),
        (Appearance(has_placeholders=False, points_per_unit=2.2, page=7), Faults(merges_swipes=0.3)),
        (Appearance(has_sized_rows=False, dark=True), Faults(jumps=True)),
    ],
)
def test_24_messages_of_which_most_are_ok(use, appearance, faults):
    texts = ["first", ">ok", "ok", "then", *["ok"] * 17, ">ok", "12:30", ">Image"]
    result = use(World([chat("Ann", *texts)], appearance, faults)).call("wechat_read_chat", chat_name="Ann")
    assert (texts_of(result), result["stopped"]) == (texts, "top")
    assert [each["kind"] for each in result["messages"]] == ["timestamp"] + ["message"] * 24
    assert not any("media" in each for each in result["messages"])


def test_a_read_says_why_it_stopped(use):
    result = use(World([numbered_chat(70)])).call("wechat_read_chat", chat_name="Ann", last_n=45)
    assert (texts_of(result), result["stopped"]) == ([f"number {at}" for at in range(25, 70)], "last_n")
    stuck = World([numbered_chat(70)], faults=Faults(stops_loading=True))
    result = use(stuck).call("wechat_read_chat", chat_name="Ann")
    assert (len(texts_of(result)), result["stopped"]) == (30, "stalled")


def test_since_drops_only_what_must_be_older(use):
    def ago(minutes, text):
        return Message(datetime.now(UTC) - timedelta(minutes=minutes), "Ann", text)

    messages = [
        *(ago(9000 - at, "old") for at in range(40)),
        ago(66, "before"),
        ago(62, "maybe"),
        ago(58, "after"),
        ago(5, "new"),
    ]
    world = World([Chat("Ann", messages)])
    result = use(world).call("wechat_read_chat", chat_name="Ann", since="63m")
    assert (texts_of(result), result["stopped"], world.desktop.counts["capture"]) == (
        ["maybe", "after", "new"],
        "since",
        1,
    )


def test_it_starts_from_the_newest_message_and_marks_the_chat_read(use, journal):
    ann = numbered_chat(25)
    world = World([ann])
    client = use(world)
    client.call("wechat_read_chat", chat_name="Ann", last_n=1)
    world.state.offset_from_end = 700
    ann.unread = 3
    assert texts_of(client.call("wechat_read_chat", chat_name="Ann", last_n=1)) == ["number 24"]
    assert (ann.unread, journal()[0]["outcome"]) == (0, "confirmed")
    assert use(world, read_only=True).tools().keys() == {"wechat_list_chats", "doctor"}


@pytest.mark.parametrize("has_name_label", [True, False])
def test_a_person_called_bob_2_is_not_the_group_bob(use, has_name_label):
    chats = [chat("Bob", "in the group", members=2), chat("Bob(2)", "in person")]
    client = use(World(chats, Appearance(has_name_label=has_name_label, delay=0.3)))
    results = [client.call("wechat_read_chat", chat_name=name) for name in ("Bob", "Bob(2)", "Bob")]
    group = (["in the group"], True)
    assert [(texts_of(each), each["is_group"]) for each in results] == [group, (["in person"], False), group]


def test_of_two_chats_with_one_name_the_caller_picks(use):
    world = World([chat("Li Wei", "the contract"), chat("Li Wei", "badminton?", minutes_ago=99)])
    client = use(world)
    error = client.error("wechat_read_chat", chat_name="Li Wei")
    assert (error["code"], world.state.open) == ("ambiguous", None)
    for candidate in error["candidates"]:
        result = client.call("wechat_read_chat", chat_name="Li Wei", with_preview=candidate["preview"])
        assert texts_of(result) == [candidate["preview"]]


def test_an_unknown_name_opens_nothing_and_lists_the_nearest(use):
    world = World([chat("Bob", "hi"), chat("Annа", "with a Cyrillic а")])
    error = use(world).error("wechat_read_chat", chat_name="Anna")
    assert (error["code"], error["candidates"][0], world.state.open) == ("not_found", {"name": "Annа"}, None)


def test_another_chat_opened_midway_is_an_error_and_not_a_mixture(use):
    bob = chat("Bob", *["other"] * 40)
    world = World([numbered_chat(60), bob])
    world.once(lambda _: world.state.offset_from_end > 900, lambda: world.state.choose(bob))
    assert use(world).error("wechat_read_chat", chat_name="Ann")["code"] == "busy"


def test_an_empty_chat_does_not_get_the_messages_of_the_one_before(use):
    bob = chat("Bob", "from Bob")
    world = World([chat("Empty"), bob])
    world.state.choose(bob)
    result = use(world).call("wechat_read_chat", chat_name="Empty")
    assert (result["messages"], result["stopped"], "warnings" in result) == ([], "top", False)


@pytest.mark.parametrize("is_another_open", [True, False])
def test_a_slow_wechat_is_waited_for(use, is_another_open):
    bob = chat("Bob", "from Bob")
    world = World([numbered_chat(14), bob], Appearance(delay=1))
    if is_another_open:
        world.state.choose(bob)
    result = use(world).call("wechat_read_chat", chat_name="Ann", last_n=12)
    assert texts_of(result) == [f"number {at}" for at in range(2, 14)]


def test_rows_that_never_follow_the_header_are_not_this_chats(use):
    bob = chat("Bob", "from Bob")
    ann = numbered_chat(3)
    world = World([ann, bob])
    world.state.choose(bob)
    world.once(lambda _: world.state.open is ann, lambda: setattr(world.state, "listed", ann))
    assert "the chat before" in use(world).error("wechat_read_chat", chat_name="Ann")["cause"]


def test_a_chat_that_a_slipped_click_marked_as_read_is_named(use):
    bob = chat("Bob", "hi", minutes_ago=90)
    world = World([numbered_chat(2), bob])
    world.reorder_at_click(bob)
    assert use(world).call("wechat_read_chat", chat_name="Ann")["warnings"] == [
        "Bob was opened by accident, which marked it as read."
    ]


@pytest.mark.parametrize("key", ["chat_prefix", "messages", "message"])
def test_a_changed_identifier_is_an_error_that_names_its_entry(use, folders, key):
    folders.config.mkdir()
    (folders.config / "wechat.toml").write_text(f'[identifiers]\n{key} = "renamed"', encoding="utf-8")
    error = use(World([numbered_chat(2)])).error("wechat_read_chat", chat_name="Ann")
    assert (error["code"], f"`{key}`" in error["remedy"]) == ("unsupported", True)


def test_a_typed_image_is_not_saved_as_a_picture_where_rows_have_no_size(use, home):
    world = World([chat("Ann", "hi", ">Image")], Appearance(has_sized_rows=False))
    last = use(world).call("wechat_read_chat", chat_name="Ann")["messages"][-1]
    assert (last, list(home.rglob("*.png"))) == ({"kind": "message", "sender": "ME", "text": "Image"}, [])


def test_pictures_are_cropped_and_no_text_reaches_the_disk(use, home):
    now = datetime.now(UTC)
    messages = [
        Message(now, "Ann", "", "image", (200, 700)),
        Message(now, ME, "hush-hush.pdf", "file"),
        Message(now, "Ann", "6", "voice"),
    ]
    client = use(
        World([Chat("Annabel", [*messages, Message(now, ME, "a hush-hush")])], Appearance("zh-Hans"), scale=2)
    )
    result = client.call("wechat_read_chat", chat_name="Annabel")
    assert [each.get("media") for each in result["messages"]] == [None, "image", "file", "voice", None]
    path = Path(result["messages"][1]["image_path"])
    with Image.open(path) as picture:
        assert (picture.size, path.stat().st_mode & 0o777) == ((400, 1400), 0o600)
    stored = b"".join(each.read_bytes() for each in home.rglob("*") if each.is_file())
    assert (b"hush-hush" in stored, b"Annabel" in stored) == (False, False)
    assert (
        "image_path"
        not in client.call("wechat_read_chat", chat_name="Annabel", save_media=False)["messages"][1]
    )


def test_without_screen_recording_it_degrades_and_says_so(use):
    team = conversation(random.Random(3), "Team", 20)
    world = World([team])
    world.desktop.may_record_screen = False
    result = use(world).call("wechat_read_chat", chat_name="Team", sender_names=True)
    assert [each["sender"] for each in result["messages"] if "sender" in each] == [
        "UNKNOWN" for each in team.messages if each.speaker
    ]
    assert "Screen Recording" in result["warnings"][0]


@needs_ocr
def test_names_in_a_group_are_read_and_compared_with_the_preview(use):
    team = chat("Team", "hello", ">hi", "bye", members=3)
    team.messages[0].speaker = "Margaret"
    team.messages[2].speaker = "Jonas"
    world = World([team])
    client = use(world)
    result = client.call("wechat_read_chat", chat_name="Team", sender_names=True)
    assert [each.get("sender_name") for each in result["messages"]] == [None, "Margaret", None, "Jonas"]
    assert "warnings" not in result
    # The sidebar now knows of a message that the chat does not show.
    team.messages.append(Message(datetime.now(UTC), ME, "bye"))
    assert "to the user" in client.call("wechat_read_chat", chat_name="Team")["warnings"][0]
    team.messages.append(Message(datetime.now(UTC), ME, "newer"))
    assert "'newer'" in client.call("wechat_read_chat", chat_name="Team")["warnings"][0]
    assert world.sent == []


def test_a_result_that_is_too_large_keeps_the_newest(use):
    result = use(World([numbered_chat(40)])).call("wechat_read_chat", chat_name="Ann", max_chars=2000)
    assert (result["truncated"], texts_of(result)[-1]) == (True, "number 39")
