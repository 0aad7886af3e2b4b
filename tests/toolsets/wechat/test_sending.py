"""Sending a message: once, to the right chat, whatever the user or WeChat does meanwhile."""

from functools import partial

import pytest

from macwright.core.context import CallContext
from macwright.demo.wechat.content import Appearance, Faults
from tests.mcp_client import User
from tests.support import eventually
from tests.toolsets.wechat.world import World, chat

TO_ANN = {"chat_name": "Ann", "reply_message": "ok", "confirm": True}


def friends(appearance=None, faults=None):
    chats = [
        chat("Ann", *[">ok"] * 12, draft="half a thought"),
        chat("Bob", "hi", minutes_ago=90, draft="private"),
    ]
    return World(chats, appearance, faults), *chats


@pytest.mark.parametrize(
    ("appearance", "faults"),
    [
        (Appearance(), Faults()),
        (Appearance(), Faults(ignores_set_value=True)),
        (Appearance(sends_with_command=True, has_placeholders=False), Faults()),
    ],
)
def test_it_is_sent_once_and_the_draft_and_clipboard_are_kept(use, appearance, faults):
    world, ann, _ = friends(appearance, faults)
    world.desktop.clipboard = "mine"
    result = use(world).call("wechat_send", **TO_ANN | {"reply_message": "晚上见 👋\r\nsecond line\n"})
    assert (result["outcome"], result["draft_kept"]) == ("confirmed", True)
    assert (world.sent, ann.draft, world.desktop.clipboard) == (
        [("Ann", "晚上见 👋\nsecond line")],
        "half a thought",
        "mine",
    )


def test_the_user_is_asked_and_a_preview_touches_nothing(use):
    world, _, _ = friends()
    user = User(approve=False)
    client = use(world, user, outward="ask")
    assert client.call("wechat_send", chat_name="Ann", reply_message="ok")["preview"] == {
        "chat_name": "Ann",
        "text": "ok",
    }
    assert client.error("wechat_send", **TO_ANN)["code"] == "declined"
    assert (user.questions, world.desktop.counts) == (["Send this on WeChat to Ann?\n\nok"], {})


def test_a_chat_whose_header_only_reads_like_the_name_gets_nothing(use):
    target = chat("Bob(2)", "hi", members=5)
    other = chat("Bob", "hello", members=2, draft="ok")
    world = World([target, other], Appearance(has_name_label=False))
    world.when_written(target, "ok", lambda: world.state.choose(other))
    assert use(world).error("wechat_send", **TO_ANN | {"chat_name": "Bob(2)"})["code"] == "send_failed"
    assert (world.sent, target.draft) == ([], "")


def test_the_recipients_setting_restricts_a_send(use):
    world, _, _ = friends()
    client = use(world, recipients="WeChat:Ann, Bob, wechat:bob")
    assert client.error("wechat_send", **TO_ANN | {"chat_name": "Bob"})["code"] == "denied"
    assert client.call("wechat_send", **TO_ANN)["outcome"] == "confirmed"


def test_the_sidebar_reorders_between_reading_and_clicking(use):
    world, _, bob = friends()
    world.reorder_at_click(bob)
    assert use(world).call("wechat_send", **TO_ANN)["outcome"] == "confirmed"
    assert (world.sent, bob.draft, world.desktop.counts["click"]) == ([("Ann", "ok")], "private", 2)


@pytest.mark.parametrize("other", ["chat", "window"])
@pytest.mark.parametrize("at", ["has_keyboard", "focused_text"])
def test_something_else_takes_the_focus_just_before_return(use, other, at):
    world, ann, bob = friends()
    take_focus = world.state.choose if other == "chat" else world.app.detach
    checks = []

    def is_last_moment(event):
        if event == at and ann.draft == "ok" and "focus" in world.desktop.counts:
            checks.append(event)
        return len(checks) == (2 if at == "has_keyboard" else 1)

    world.once(is_last_moment, lambda: take_focus(bob))
    client = use(world)
    error = client.error("wechat_send", **TO_ANN)
    assert (error["code"], "outcome" in error, world.sent) == ("send_failed", False, [])
    assert (ann.draft, bob.draft) == ("half a thought", "private")
    assert client.call("wechat_send", **TO_ANN)["outcome"] == "confirmed"


def test_a_return_that_only_added_a_line_does_not_count_as_a_send(use):
    world, ann, bob = friends(Appearance(sends_with_command=True))
    world.once(
        lambda _: ann.draft == "ok\n",
        lambda: world.when_written(ann, "ok", lambda: world.state.choose(bob)),
    )
    client = use(world)
    error = client.error("wechat_send", **TO_ANN)
    assert (error["code"], "outcome" in error, world.desktop.counts["key"]) == ("send_failed", False, 1)
    assert client.call("wechat_send", **TO_ANN)["outcome"] == "confirmed"
    assert world.sent == [("Ann", "ok")]


def test_a_send_without_a_new_bubble_is_unconfirmed_and_never_repeated(use, journal):
    world, _, _ = friends(faults=Faults(drops_sends=True))
    client = use(world)
    assert client.call("wechat_send", **TO_ANN)["outcome"] == journal()[0]["outcome"] == "unconfirmed"
    assert client.error("wechat_send", **TO_ANN)["code"] == "duplicate_send"
    assert world.desktop.counts["key"] == 1


@pytest.mark.parametrize("source", ["the other side", "another chat"])
def test_the_same_text_from_elsewhere_does_not_confirm_a_send(use, source):
    ann = chat("Ann", "hi")
    bob = chat("Bob", "one", "two", ">ok", minutes_ago=90)
    world = World([ann, bob], faults=Faults(drops_sends=True))
    state = world.state
    happen = (
        partial(state.choose, bob) if source == "another chat" else partial(state.receive, ann, "Ann", "ok")
    )
    world.once(lambda event: event == "key", lambda: state.schedule(1, happen))
    assert use(world).call("wechat_send", **TO_ANN)["outcome"] == "unconfirmed"


def test_history_that_loads_above_an_old_bubble_does_not_confirm_a_send(use):
    ann = chat("Ann", "older", "old", ">ok")
    older = ann.messages[:2]
    ann.messages = ann.messages[2:]
    world = World([ann], faults=Faults(drops_sends=True))
    state = world.state

    def load():
        ann.messages[:0] = older
        state.listed = None
        state.choose(ann)

    world.once(lambda event: event == "key", load)
    assert use(world).call("wechat_send", **TO_ANN)["outcome"] == "unconfirmed"


def test_a_message_taller_than_the_window_is_confirmed(use):
    client = use(World([chat("Ann", "hi")], Appearance(has_placeholders=False)))
    assert client.call("wechat_send", **TO_ANN | {"reply_message": "line\n" * 40})["outcome"] == "confirmed"


def test_a_send_cancelled_just_after_return_does_not_send_the_draft(use, journal):
    world, ann, _ = friends(faults=Faults(return_delay=0.5))
    calls = []
    world.when_written(ann, "ok", lambda: calls.append(world.clock.last_call))
    world.once(lambda event: event == "key", lambda: calls[0].cancel())
    use(world).raw("wechat_send", **TO_ANN)
    world.clock.sleep(1, CallContext())
    world.state.run_due()
    assert (world.sent, ann.draft, journal()[0]["outcome"]) == (
        [("Ann", "ok")],
        "half a thought",
        "unconfirmed",
    )


def test_text_that_lands_in_another_chat_is_taken_out_and_reported(use):
    world, ann, bob = friends()
    world.once(lambda event: event == "set_value", lambda: world.state.choose(bob))
    error = use(world).error("wechat_send", **TO_ANN)
    assert (world.sent, ann.draft, bob.draft) == ([], "half a thought", "")
    assert error["warnings"] == [
        "Bob opened just as the text was written, which replaced its draft (in the sidebar, 'private')."
    ]


@pytest.mark.parametrize("other", ["chat", "window"])
def test_a_return_that_no_check_could_keep_from_going_astray_is_reported(use, other):
    world, ann, bob = friends()
    world.once(
        lambda event: event == "key",
        partial(world.state.choose if other == "chat" else world.app.detach, bob),
    )
    result = use(world).call("wechat_send", **TO_ANN)
    assert (result["outcome"], ann.draft) == ("unconfirmed", "half a thought")
    assert "took the keyboard" in result["warnings"][0]


def test_nothing_is_written_while_the_user_types(use):
    ann = chat("Ann", "hi")
    world = World([ann])

    def keep_typing(_event):
        if world.state.open is ann:
            ann.draft += "a"

    world.app.hooks.append(keep_typing)
    error = use(world).error("wechat_send", **TO_ANN)
    assert (error["code"], error["retryable"]) == ("busy", True)
    assert (set(ann.draft), world.desktop.counts["set_value"]) == ({"a"}, 0)


def test_a_failed_repeat_does_not_forget_the_first_send(use):
    world, ann, bob = friends()
    client = use(world)
    client.call("wechat_send", **TO_ANN)
    world.when_written(ann, "ok", lambda: world.state.choose(bob))
    assert client.error("wechat_send", **TO_ANN, allow_duplicate=True)["code"] == "send_failed"
    assert client.error("wechat_send", **TO_ANN)["code"] == "duplicate_send"


def test_a_draft_that_cannot_be_restored_is_in_the_result(use):
    world, ann, _ = friends()
    world.once(lambda _: world.sent, lambda: setattr(ann, "draft", "typed since"))
    result = use(world).call("wechat_send", **TO_ANN)
    assert (result["lost_draft"], ann.draft) == ("half a thought", "typed since")


def test_two_chats_with_one_name(use):
    chats = [chat("Li Wei", "the contract"), chat("Li Wei", *"abcdefghij", "badminton?", minutes_ago=99)]
    world = World(chats, Appearance(has_placeholders=False))
    client = use(world)
    message = {"chat_name": "Li Wei", "reply_message": "yes", "confirm": True}
    assert client.error("wechat_send", **message)["code"] == "ambiguous"
    assert client.error("wechat_send", **message, with_preview="an older one")["code"] == "not_found"
    assert client.call("wechat_send", **message, with_preview="badminton?")["outcome"] == "confirmed"
    assert world.state.sent == [(chats[1], "yes")]


def test_chats_with_one_name_that_end_alike_are_refused(use):
    world = World([chat("Li Wei", "ok then"), chat("Li Wei", "ok", minutes_ago=99)])
    error = use(world).error(
        "wechat_send", chat_name="Li Wei", with_preview="ok then", reply_message="hi", confirm=True
    )
    assert (error["code"], error["retryable"], world.sent) == ("busy", False, [])


def test_a_draft_with_a_picture_is_left_alone(use):
    ann = chat("Ann", "hi", draft="look \ufffc")
    world = World([ann])
    assert (use(world).error("wechat_send", **TO_ANN)["code"], ann.draft) == ("busy", "look \ufffc")


def test_a_cancelled_send_puts_the_draft_back(use, journal):
    world, ann, _ = friends()
    client = use(world)
    calls = []

    def cancel():
        eventually(lambda: calls)[0].cancel()
        eventually(lambda: world.clock.last_call.should_stop())

    world.when_written(ann, "ok", cancel)
    calls.append(client.start("wechat_send", TO_ANN))
    eventually(lambda: journal() and journal()[0]["error"] == "cancelled")
    assert (world.sent, ann.draft) == ([], "half a thought")


def test_sends_are_rate_limited_across_servers(use):
    world, _, _ = friends()
    for _ in range(2):
        use(world, wechat_sends_per_minute=2).call("wechat_send", **TO_ANN, allow_duplicate=True)
    error = use(world, wechat_sends_per_minute=2).error("wechat_send", **TO_ANN, allow_duplicate=True)
    assert (error["code"], 0 < error["retry_after_seconds"] <= 60, len(world.sent)) == (
        "rate_limited",
        True,
        2,
    )


@pytest.mark.parametrize("text", ["", " \n", "a\0", "x" * 10_001])
def test_text_that_cannot_be_sent(use, text):
    assert (
        use(friends()[0]).error("wechat_send", **TO_ANN | {"reply_message": text})["code"]
        == "invalid_argument"
    )
