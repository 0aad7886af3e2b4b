"""Approval under `outward = "ask"`, in the current protocol and in the one before 2026-07-28."""

import pytest
from mcp import types

from tests.mcp_client import User
from tests.support import ANN, BOB, CAT

SEND = {"chat": "Trip", "body": "hello", "confirm": True}
both_protocols = pytest.mark.parametrize("mode", ["auto", "legacy"])


@pytest.fixture(autouse=True)
def group(chats):
    chat = chats.chat(ANN, BOB, name="Trip")
    chats.say(chat, "hi")
    return chat


def count_sends(mac):
    return sum(run[2] == "send" for run in mac.runs)


@both_protocols
def test_one_question_shows_everything_and_a_yes_sends_once(connect, mac, journal, mode):
    user = User()
    assert connect(mode=mode, user=user).call("messages_send", **SEND)["outcome"] == "confirmed"
    assert user.questions == [f"Send this to the group Trip ({ANN}, {BOB}) by iMessage?\n\nhello"]
    assert (count_sends(mac), len(journal())) == (1, 1)


@both_protocols
@pytest.mark.parametrize("reply", [("accept", False), ("decline",), ("cancel",)])
def test_anything_but_yes_is_no(connect, mac, mode, reply):
    assert connect(mode=mode, user=User(*reply)).error("messages_send", **SEND)["code"] == "declined"
    assert count_sends(mac) == 0


@both_protocols
def test_a_yes_does_not_cover_a_member_who_joined_meanwhile(connect, chats, group, mac, mode):
    user = User(
        meanwhile=lambda: chats.insert("chat_handle_join", chat_id=group.id, handle_id=chats.handle(CAT))
    )
    error = connect(mode=mode, user=user).error("messages_send", **SEND)
    assert (error["code"], error["preview"]["recipients"]) == ("plan_changed", [ANN, BOB, CAT])
    assert count_sends(mac) == 0


@both_protocols
def test_no_lock_is_held_while_the_user_thinks(connect, mac, mode):
    other = connect(outward="allow")
    user = User(meanwhile=lambda: other.call("messages_send", **SEND | {"body": "other"}))
    connect(mode=mode, user=user).call("messages_send", **SEND)
    assert count_sends(mac) == 2


@both_protocols
@pytest.mark.parametrize(("answer", "code"), [(True, None), (False, "declined"), (None, "needs_approval")])
def test_where_the_client_cannot_ask_a_dialog_does(connect, mac, mode, answer, code):
    mac.dialog_answer = answer
    assert connect(mode=mode).raw("messages_send", **SEND).structured_content.get("code") == code
    assert count_sends(mac) == (code is None)


@pytest.mark.parametrize(
    "body", ["字" * 1200, "x" * 5000 + "end", "x\n" * 40 + "end", "x\n" * 25 + "x" * 1200 + "end"]
)
@pytest.mark.parametrize(("answer", "code"), [(True, None), (False, "declined"), (None, "needs_approval")])
def test_a_long_text_is_shown_whole_in_a_dialog_that_scrolls(connect, mac, body, answer, code):
    mac.dialog_answer = answer
    assert connect().raw("messages_send", **SEND | {"body": body}).structured_content.get("code") == code
    (dialog,) = [run for run in mac.runs if "ask" in run]
    assert dialog[1:3] == ["-l", "JavaScript"]
    assert dialog[-1].endswith(body)
    assert count_sends(mac) == (code is None)


def test_an_answer_counts_once_and_only_for_its_own_question(connect, mac):
    client = connect(user=User())
    arguments = SEND | {"allow_duplicate": True}
    yes = {"approve": types.ElicitResult(action="accept", content={"approve": True})}

    def attempt(arguments, ticket=None):
        answer = {"request_state": ticket, "input_responses": yes} if ticket else {}
        return client.run(
            client.sdk.session.call_tool, "messages_send", arguments, allow_input_required=True, **answer
        )

    assert isinstance(attempt(arguments, "made up"), types.InputRequiredResult)
    ticket = attempt(arguments).request_state
    assert attempt(arguments | {"body": "other"}, ticket).structured_content["code"] == "plan_changed"
    ticket = attempt(arguments).request_state
    assert not attempt(arguments, ticket).is_error
    assert isinstance(attempt(arguments, ticket), types.InputRequiredResult)
    assert count_sends(mac) == 1


def test_deny_asks_nobody(connect, mac):
    user = User()
    assert connect(user=user, outward="deny").error("messages_send", **SEND)["code"] == "denied"
    assert (user.questions, count_sends(mac)) == ([], 0)
