"""Typing into a queue that is small, slow, and goes on after the call has ended."""

import pytest

from tests.support import eventually
from tests.toolsets.classic.manual_share import answer, next_command

TYPE = "classic_mac_type_text"


def document(mac):
    return mac.machine.running("SimpleText").windows[0]


def test_forty_kilobytes_are_typed_in_pieces_with_no_line_lost(client, switch_on):
    mac = switch_on(poll_seconds=0.0005)
    text = "\n\n" + ("é" * 63 + "\n\n+one\n---\n" + "word " * 80 + ("x" + "\n" * 199) * 65) * 3
    assert client.call(TYPE, text=text)["characters"] == len(text) > 40_000
    eventually(lambda: document(mac).text == text.replace("\n", "\r"))


def test_a_mac_that_is_slower_than_expected_loses_no_text_and_no_line_break(client, quadra, requests):
    quadra.machine.events_per_second = 1000
    text = "".join(f"{number} " for number in range(95)) + "\n" * 130 + "end"
    client.call(TYPE, text=text)
    eventually(lambda: document(quadra).text.endswith("end"))
    assert document(quadra).text == text.replace("\n", "\r")


def test_line_breaks_are_not_pressed_into_a_full_queue_and_reported_as_typed(host, quadra):
    quadra.machine.events_per_second = 1e-6
    error = host(timeout=0.3).error(TYPE, text="x" * 193 + "\n" * 70)
    assert (error["code"], error["characters_queued"]) == ("busy", 192)


def test_an_opening_line_break_that_a_full_queue_may_have_dropped_is_not_counted(client, quadra):
    quadra.machine.events_per_second = 1e-6
    client.call(TYPE, text="x" * 256)
    error = client.error(TYPE, text="\nabc")
    assert (error["code"], error["characters_queued"], error["characters_uncertain"]) == ("busy", 0, 1)


def test_more_line_breaks_than_a_piece_can_carry_are_refused(client, quadra, requests):
    assert (client.error(TYPE, text="x" + "\n" * 201)["code"], requests) == ("unsupported", [])


def test_an_exact_agent_gets_its_line_breaks_as_text(client, switch_on, requests):
    mac = switch_on(quirks=False)
    client.call(TYPE, text="\n" * 201 + "x")
    eventually(lambda: document(mac).text == "\r" * 201 + "x")
    assert {request.name for request in requests} == {"type_text"}


@pytest.mark.parametrize(("unit", "queued"), [("xy", 256), ("e\u0301\r\n", 512)])
def test_typing_that_stops_says_how_far_it_got_in_the_callers_text(host, quadra, unit, queued):
    quadra.machine.events_per_second = 1e-6
    error = host(timeout=0.3).error(TYPE, text=unit * 250)
    assert (error["code"], error["outcome"]) == ("busy", "unconfirmed")
    assert error["retryable"] is False
    assert (error["characters_queued"], error["characters_uncertain"]) == (queued, 0)


def test_a_piece_that_got_no_answer_is_counted_as_uncertain(host, share):
    call = host(timeout=0.4).start(TYPE, {"text": "x" * 100})
    answer(next_command(share), "RESULT text_typed\rSTATUS ok\r")
    error = call.result(20).structured_content
    assert (error["characters_queued"], error["characters_uncertain"]) == (64, 36)


@pytest.mark.parametrize("is_cancelled", [False, True])
def test_another_host_cannot_switch_applications_while_keys_are_queued(host, quadra, requests, is_cancelled):
    quadra.machine.events_per_second = 400
    other, typing = host(), host(typing_rate=150).start(TYPE, {"text": "x" * (64 if is_cancelled else 100)})
    eventually(lambda: document(quadra).text)
    if is_cancelled:
        typing.cancel()
    assert other.call("classic_mac_activate_app", name="finder")["outcome"] == "confirmed"
    assert document(quadra).text == "".join(request.get("TEXT") for request in requests)
    assert is_cancelled or not typing.result(20).is_error
