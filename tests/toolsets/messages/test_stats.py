"""Who the user texts most, and how that has changed."""

import json
import random
from collections import Counter
from contextlib import closing
from datetime import datetime, timedelta

import pytest

from macwright.demo.messages.chat_db import ChatWriter
from macwright.demo.messages.schemas import schema_of
from tests.support import ANN, BOB, CAT


def local(text):
    return datetime.fromisoformat(text).astimezone()


def ranked(stats, key="top_people"):
    return [(each["name"], each["sent"], each["received"]) for each in stats.get(key, ())]


@pytest.fixture
def history(chats):
    ann = chats.chat(ANN)
    bob = chats.chat(BOB)
    group = chats.chat(ANN, BOB, CAT, name="Trip")
    chats.say(bob, "before", at=local("2024-06-01"))
    chats.say(bob, "the last second", "me", local("2024-12-31T23:59:59.5"))
    first = chats.say(ann, "the first second", at=local("2025-01-01"))
    chats.react(first, 2000, "me", local("2025-01-02"))
    chats.say(chats.chat(ANN, service="SMS"), "by SMS", "me", local("2025-03-01"))
    chats.attach(chats.say(ann, "\ufffc", "me", local("2025-03-31T23:30")), "a.txt", b"a")
    chats.delete(chats.say(ann, "deleted", at=local("2025-04-01")))
    chats.say(bob, "once", at=local("2025-12-31"), is_read=0)
    for by in (CAT, CAT, ANN, "me"):
        chats.say(group, "in the group", by, local("2025-07-01"))
    chats.say(group, None, BOB, local("2025-07-02"), item_type=3)


@pytest.mark.usefixtures("history")
def test_a_year_has_its_totals_ranking_trend_and_the_year_before(client):
    stats = client.call("messages_stats", during="2025")
    counts = ("total_messages", "sent", "received", "attachments", "recently_deleted", "unread_messages")
    assert [stats[name] for name in counts] == [11, 3, 5, 1, 1, 1]
    assert stats["by_service"] == {"iMessage": 10, "SMS": 1}
    assert ranked(stats) == [(ANN, 2, 1), (BOB, 0, 1)]
    assert ranked(stats, "top_groups") == [("Trip", 1, 3)]
    assert stats["trend"]["periods"] == [f"2025-{month:02}" for month in range(1, 13)]
    assert stats["top_people"][0]["trend"] == [1, 0, 2, *[0] * 9]
    assert [(each["total"], each["previous_total"]) for each in stats["top_people"]] == [(4, 0), (1, 2)]
    assert (
        stats["previous_total"]
        == client.call("messages_stats", during="2025", chat=BOB)["previous_total"]
        == 2
    )
    assert stats["oldest_message"] == stats["range"]["after"] == "2025-01-01T00:00:00+01:00"


@pytest.mark.usefixtures("history")
def test_a_group_ranks_its_members_and_a_person_counts_in_groups(client):
    group = client.call("messages_stats", chat="Trip")
    person = client.call("messages_stats", person=ANN)
    assert (group["sent"], group["total_chats"], ranked(group)) == (1, 1, [(CAT, 0, 2), (ANN, 0, 1)])
    assert group["trend"]["periods"] == ["2025-07-01", "2025-07-02"]
    assert (ranked(person), ranked(person, "top_groups")) == ([(ANN, 2, 1)], [("Trip", 0, 1)])
    assert client.error("messages_stats", chat="Trip", person=ANN)["code"] == "invalid_argument"


@pytest.mark.usefixtures("history")
@pytest.mark.parametrize(
    ("during", "unit", "previous"),
    [
        ("2025-03", "day", ("2025-02-01T00:00:00+01:00", "2025-02-28T23:59:59+01:00")),
        ("2025-03-31", "day", ("2025-03-30T00:00:00+01:00", "2025-03-30T23:59:59+02:00")),
        ("2025-01..2025-03", "week", ("2024-10-01T00:00:00+02:00", "2024-12-31T23:59:59+01:00")),
        ("2025", "month", ("2024-01-01T00:00:00+01:00", "2024-12-31T23:59:59+01:00")),
    ],
)
def test_the_unit_and_the_span_to_compare_with_follow_the_calendar(client, during, unit, previous):
    stats = client.call("messages_stats", during=during)
    assert (stats["trend"]["unit"], tuple(stats["previous_range"].values())) == (unit, previous)


@pytest.mark.usefixtures("history")
@pytest.mark.parametrize(("during", "is_said"), [("2024", True), ("2025", True), ("2025-03", False)])
def test_it_says_when_the_history_starts_within_the_dates_or_those_compared(client, during, is_said):
    stats = client.call("messages_stats", during=during)
    assert stats.get("history", {}).get("oldest") == ("2024-06-01T00:00:00+02:00" if is_said else None)


def test_a_period_that_is_still_running_is_compared_with_as_much_of_the_last(chats, client):
    ann = chats.chat(ANN)
    now = datetime.now().astimezone()
    chats.say(ann, "long ago", at=now - timedelta(days=900))
    chats.say(ann, "now")
    end = datetime.fromisoformat(
        client.call("messages_stats", during="this year")["previous_range"]["before"]
    )
    assert timedelta(days=364) < now - end < timedelta(days=367)


@pytest.mark.usefixtures("history")
def test_dates_with_no_messages_give_zeros(client):
    for during in ("1999", "2025-02", "2090-01-01"):
        stats = client.call("messages_stats", during=during)
        assert (stats["total_messages"], stats["newest_message"], "trend" in stats) == (0, None, False)


@pytest.mark.parametrize("year", [2015, 2025])
def test_the_figures_equal_a_plain_count_and_stay_small(connect, home, year):
    chance = random.Random(year)
    expected = Counter()
    with closing(ChatWriter(home / "old/chat.db", schema_of(year))) as writer:
        people = [writer.chat(f"+141555502{number:02}") for number in range(14)]
        groups = [writer.chat(ANN, BOB, name=f"{number} " + "long name " * 20) for number in range(7)]
        for _ in range(400):
            chat = chance.choice(people + groups)
            moment = local("2024-10-01") + timedelta(days=chance.uniform(0, 500))
            by = chance.choice(["me", None])
            message = writer.say(chat, "text", by, moment)
            if chance.random() < 0.2 and year > 2015:  # Some links lack their copy of the date.
                writer.db.execute(
                    "UPDATE chat_message_join SET message_date = 0 WHERE message_id = ?", [message.id]
                )
            expected[moment.astimezone().year, chat.id, by] += 1
    client = connect(messages_db=home / "old/chat.db")

    stats = client.call("messages_stats", during="2025")

    for each in stats["top_people"] + stats["top_groups"]:
        chat_id = each["chat_id"]
        assert (each["sent"], each["received"]) == (
            expected[2025, chat_id, "me"],
            expected[2025, chat_id, None],
        )
        assert each["previous_total"] == expected[2024, chat_id, "me"] + expected[2024, chat_id, None]
        assert sum(each["trend"]) == each["sent"] + each["received"]
    totals = sorted(expected[2025, chat.id, "me"] + expected[2025, chat.id, None] for chat in people)
    assert [sum(each["trend"]) for each in stats["top_people"]] == totals[:-11:-1]
    assert len(json.dumps(stats)) < 5_000
