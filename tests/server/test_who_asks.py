"""Approval from clients that announce elicitation and may never show it, and within a call's time limit.

The behaviours are those reported in anthropics/claude-code#79174 and #88901, openai/codex#45621 and #17164,
and tufantunc/ssh-mcp#91.
"""

import threading
import time

import anyio
import pytest
from mcp import types

from macwright.core.time_limit import ClientTimeLimit
from macwright.macos.process import ProcessResult
from macwright.server import elicitation
from tests.fake_programs import FakePrograms
from tests.mcp_client import User
from tests.server.test_approval import both_protocols, count_sends
from tests.support import ANN, eventually

SEND = {"chat": ANN, "body": "hello", "confirm": True}
YES = types.ElicitResult(action="accept", content={"approve": True})
REFUSALS = {
    "decline": types.ElicitResult(action="decline"),
    "cancel": types.ElicitResult(action="cancel"),
    "unticked": types.ElicitResult(action="accept", content={"approve": False}),
    "empty": types.ElicitResult(action="accept"),
    "text": types.ElicitResult(action="accept", content={"approve": "true"}),
}
each_refusal = pytest.mark.parametrize("refusal", REFUSALS.values(), ids=REFUSALS)


class MacWithDialogs(FakePrograms):
    """With `is_ignored`, a dialog stays open until it is withdrawn, and Allow is pressed just too late."""

    is_ignored = False
    dialogs = 0
    withdrawn = 0

    def run(self, program, arguments, call, **options):
        if "ask" in arguments:
            self.dialogs += 1
            if self.is_ignored:
                eventually(call.should_stop)
                self.withdrawn += 1
                return ProcessResult(0, "Allow\n")
        return super().run(program, arguments, call, **options)


class Client:
    """Gives its reply once `when` is true."""

    def __init__(self, reply, when=lambda: True):
        self._reply = reply
        self._when = when
        self.was_withdrawn = threading.Event()

    async def __call__(self, context, params):
        try:
            while not self._when():
                await anyio.sleep(0.005)
        except anyio.get_cancelled_exc_class():
            self.was_withdrawn.set()
            raise
        return self._reply


def silent():
    return Client(YES, when=lambda: False)


@pytest.fixture
def mac(chats):
    chats.say(chats.chat(ANN), "hi")
    return MacWithDialogs(chats)


@pytest.fixture(autouse=True)
def timing(monkeypatch):
    """Says how a client's replies count, so that no test depends on how fast it runs."""

    def timing(*, is_a_person=False, silence=600):
        monkeypatch.setattr(elicitation, "FASTEST_PERSON_SECONDS", 0 if is_a_person else 600)
        monkeypatch.setattr(elicitation, "SILENCE_SECONDS", silence)

    timing()
    return timing


@pytest.fixture
def little_time_to_answer(monkeypatch):
    monkeypatch.setattr(ClientTimeLimit, "ask_until", property(lambda _: time.monotonic() + 0.5))


@both_protocols
@each_refusal
def test_after_an_instant_refusal_the_dialog_decides(connect, mac, mode, refusal):
    client = connect(mode=mode, user=Client(refusal))
    mac.dialog_answer = False
    assert client.error("messages_send", **SEND)["cause"].startswith("The user did not approve")
    mac.dialog_answer = None
    error = client.error("messages_send", **SEND)
    assert error["code"] == "declined"
    assert "may not have shown the question" in error["cause"]
    assert "`approval`" in error["remedy"]
    assert count_sends(mac) == 0
    mac.dialog_answer = True
    assert client.call("messages_send", **SEND)["outcome"] == "confirmed"
    assert count_sends(mac) == 1


@both_protocols
@each_refusal
def test_a_persons_refusal_is_final(connect, mac, timing, mode, refusal):
    timing(is_a_person=True)
    mac.dialog_answer = True
    error = connect(mode=mode, user=Client(refusal)).error("messages_send", **SEND)
    assert error["code"] == "declined"
    assert ("closed without an answer" in error["cause"]) == (refusal.action == "cancel")
    assert (mac.dialogs, count_sends(mac)) == (0, 0)


@pytest.mark.parametrize("answer", [True, False])
def test_after_silence_an_answer_in_the_dialog_withdraws_the_form(connect, mac, timing, answer):
    timing(silence=0.2)
    mac.dialog_answer = answer
    client = silent()
    assert connect(mode="legacy", user=client).raw("messages_send", **SEND).is_error != answer
    assert count_sends(mac) == answer
    assert client.was_withdrawn.wait(20)


@both_protocols
@pytest.mark.parametrize(("reply", "sends"), [(YES, 1), (REFUSALS["decline"], 0)])
def test_a_slow_answer_in_the_client_withdraws_the_dialog(connect, mac, timing, mode, reply, sends):
    timing(is_a_person=True, silence=0)
    mac.is_ignored = True
    connect(mode=mode, user=Client(reply, when=lambda: mac.dialogs)).raw("messages_send", **SEND)
    eventually(lambda: mac.withdrawn)
    assert count_sends(mac) == sends


def test_a_client_that_never_came_back_is_not_asked_again(connect, mac, timing):
    timing(silence=0)
    mac.dialog_answer = True
    client = connect(user=silent())
    abandoned = client.start("messages_send", SEND)
    eventually(lambda: mac.dialogs)
    abandoned.cancel()
    assert count_sends(mac) == 0  # No request is open, so the agent would never learn of a send.
    assert client.call("messages_send", **SEND)["outcome"] == "confirmed"
    assert count_sends(mac) == 1


def test_nor_is_it_asked_about_other_calls_once_the_user_has_answered_in_the_dialog(connect, mac, timing):
    timing(silence=0)
    mac.dialog_answer = True
    client = connect(user=silent())
    abandoned = client.start("messages_send", SEND)
    eventually(lambda: any("Your client was asked this too" in " ".join(run) for run in mac.runs))
    abandoned.cancel()
    timing(silence=600)

    def is_sent_without_the_client():
        send = client.sdk.session.call_tool
        result = client.run(send, "messages_send", SEND | {"body": "other"}, allow_input_required=True)
        return isinstance(result, types.CallToolResult)

    eventually(is_sent_without_the_client)  # The dialog's answer takes a moment to reach the server.
    assert [run[-1] for run in mac.runs if "send" in run] == ["other"]


def test_silence_without_a_dialog_ends_with_the_likely_cause(connect, timing, little_time_to_answer):
    timing(silence=0)
    client = connect(mode="legacy", user=silent(), approval="client")
    error = client.error("messages_send", **SEND)
    assert error["code"] == "needs_approval"
    assert "may not have shown the question" in error["cause"]


@both_protocols
def test_a_yes_after_the_answer_sends_nothing(connect, mac, mode, little_time_to_answer):
    mac.is_ignored = True
    client = connect(mode=mode, user=Client(REFUSALS["decline"]))
    assert "Nobody answered" in client.error("messages_send", **SEND)["cause"]
    eventually(lambda: mac.withdrawn == mac.dialogs)
    assert count_sends(mac) == 0


def test_cancelling_the_call_withdraws_the_dialog(connect, mac):
    mac.is_ignored = True
    call = connect(mode="legacy").start("messages_send", SEND)
    eventually(lambda: mac.dialogs)
    call.cancel()
    eventually(lambda: mac.withdrawn)
    assert count_sends(mac) == 0


@both_protocols
def test_a_setting_chooses_who_asks(connect, mac, mode):
    mac.dialog_answer = True
    only_client = connect(mode=mode, user=Client(REFUSALS["decline"]), approval="client")
    assert only_client.error("messages_send", **SEND)["code"] == "declined"
    assert mac.dialogs == 0
    user = User()
    connect(mode=mode, user=user, approval="dialog").call("messages_send", **SEND)
    assert (user.questions, mac.dialogs, count_sends(mac)) == ([], 1, 1)
