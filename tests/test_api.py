"""Approval through the public Python functions."""

import pytest

import macwright
from tests.support import ANN


def send(approve, body="hello"):
    arguments = {"chat": ANN, "body": body, "confirm": True}
    return macwright.call("messages_send", arguments, approve=approve, demo=True)


async def async_no(question):
    return False


@pytest.mark.parametrize("approve", [lambda _: "no", lambda _: 1, async_no])
def test_only_true_approves(approve):
    with pytest.raises(macwright.ToolError, match="only True approves") as raised:
        send(approve)
    assert raised.value.code == "declined"


def test_the_question_spells_out_what_cannot_be_seen_and_leaves_ordinary_spelling():
    hidden = "\U000e0041\u200b\u200d\u200f\u2060\u202e\u2028\ufeff\u00ad\u3164\ufe0f\U000e0100"
    ordinary = [
        "❤\ufe0f",
        "👩🏽\u200d💻",
        "🏳\ufe0f\u200d🌈",
        "1\ufe0f\u20e3",
        "\u0645\u06cc\u200c\u0631\u0648\u0645",
        "🏴\U000e0067\U000e0062\U000e0073\U000e0063\U000e0074\U000e007f",
    ]
    behind_emoji = "🏴\U000e0068\U000e0069\U000e007f😀\ufe0f\ufe0f"
    questions = []

    def approve(question):
        questions.append(question)
        return True

    assert send(approve, f"a{hidden}b {' '.join(ordinary)} {behind_emoji}")["outcome"] == "confirmed"
    assert questions[0].split("\n")[-1].split(" ") == [
        f"a{ascii(hidden)[1:-1]}b",
        *ordinary,
        "🏴\\U000e0068\\U000e0069\\U000e007f😀\ufe0f\\ufe0f",
    ]
