"""How handles, chats and contact cards become people and conversations, and how a name finds them."""

import pytest

from macwright.demo.messages.contacts_db import add_card
from tests.support import ANN, BOB, CAT, at, texts


def names(client):
    return sorted(chat["name"] for chat in client.call("messages_list_chats")["chats"])


def names_finding(client):
    findings = client.call("doctor")["toolsets"][0]["findings"]
    return next(finding for finding in findings if finding["subject"] == "names")


def test_one_number_with_three_handles_is_one_conversation(chats, client):
    for minute, service in enumerate(("iMessage", "SMS", "RCS")):
        chats.say(chats.chat(ANN, service=service), f"by {service}", at=at(minute))

    (chat,) = client.call("messages_list_chats")["chats"]

    assert (chat["services"], chat["message_count"]) == (["RCS", "SMS", "iMessage"], 3)
    for named in ({"chat": ANN}, {"chat": "(415) 555-0101"}, {"chat_id": 2}):
        assert texts(client.call("messages_read_chat", **named)) == ["by iMessage", "by SMS", "by RCS"]
    assert len(client.call("messages_search", sender=ANN)["messages"]) == 3


@pytest.mark.parametrize(
    ("on_card", "handle"),
    [
        ("123 45 678", "+4712345678"),
        ("07700 900123", "+447700900123"),
        ("+44 (0)7700 900123", "+447700900123"),
        ("0047 123 45 678", "+4712345678"),
        ("\u202a+1 (415) 555\u20110101\u202c", ANN),
        ("+1 415 555 0101", "4155550101"),
        ("Ann@Example.COM", "ann@example.com"),
        ("22395", "22395"),
    ],
)
def test_a_card_names_its_handle_however_the_number_was_typed(chats, home, client, on_card, handle):
    add_card(home, "Ann Lee", on_card)
    chats.handle(handle, country=None)
    chats.say(chats.chat(handle), "hi")
    assert names(client) == ["Ann Lee"]


def test_similar_numbers_stay_different_people(chats, home, client):
    add_card(home, "Ann Lee", "+47 123 45 678")
    for handle in ("+4712345678", "+4512345678", "+14112345678"):
        chats.say(chats.chat(handle), "hi")
    assert names(client) == ["+14112345678", "+4512345678", "Ann Lee"]


def test_a_card_joins_a_number_and_an_email_but_a_shared_phone_joins_nobody(chats, home, client):
    add_card(home, "Ann Lee", ANN, "ann@example.com", CAT)
    add_card(home, "Bob Lee", BOB, CAT, account="Work")
    for handle in (ANN, "ann@example.com", BOB, CAT):
        chats.say(chats.chat(handle), handle)
    assert names(client) == ["Ann Lee", "Ann Lee or Bob Lee", "Bob Lee"]


def test_apples_own_link_between_handles_counts(chats, client):
    for handle in (ANN, "ann@example.com"):
        chats.handle(handle, person_centric_id="P1")
        chats.say(chats.chat(handle), handle)
    assert names(client) == [ANN]


def test_groups_merge_by_identifier_and_not_by_members(chats, client):
    chats.say(chats.chat(ANN, BOB, name="Trip", identifier="chat1"), "a")
    chats.say(chats.chat(ANN, BOB, service="SMS", identifier="chat1"), "b")
    chats.say(chats.chat(ANN, BOB, name="Work"), "c")
    assert names(client) == ["Trip", "Work"]
    assert texts(client.call("messages_read_chat", chat="trip")) == ["a", "b"]


@pytest.mark.parametrize("typed", ["Zoë Lee", "zoe lee", "ZOË", "lee", "zo", "Zozo", "mother", "my mum"])
def test_a_person_is_found_by_name_nickname_or_relation(chats, home, client, typed):
    add_card(home, "Me Myself", "me@example.com", relations={"Mother": "Zoë Lee"}, is_me=True)
    add_card(home, "Zoë Lee", ANN, nickname="Zozo")
    add_card(home, "Bob Ray", BOB, relations={"Mother": "Cat Ray"})
    add_card(home, "Cat Ray", CAT)
    for handle in (ANN, BOB, CAT):
        chats.say(chats.chat(handle), handle)
    assert texts(client.call("messages_read_chat", chat=typed)) == [ANN]
    assert texts(client.call("messages_search", sender=typed)) == [ANN]


def test_an_ambiguous_name_gives_the_candidates(chats, home, client):
    for name, handle in (("Sam One", ANN), ("Sam Two", BOB)):
        add_card(home, name, handle)
        chats.say(chats.chat(handle), "hi")
    for error in (
        client.error("messages_read_chat", chat="Sam"),
        client.error("messages_search", sender="Sam"),
    ):
        assert error["code"] == "ambiguous"
        assert [(found["name"], found["handles"]) for found in error["candidates"]] == [
            ("Sam One", [ANN]),
            ("Sam Two", [BOB]),
        ]


def test_a_name_on_a_card_is_not_taken_for_the_start_of_another(chats, home, client):
    add_card(home, "Dan Roe", ANN)
    add_card(home, "Danielle Fox", BOB)
    chats.say(chats.chat(BOB), "hi")
    for error in (
        client.error("messages_read_chat", chat="Dan"),
        client.error("messages_search", sender="Dan"),
    ):
        assert "Dan Roe" in error["cause"]
        assert error["candidates"][0]["name"] == "Danielle Fox"


def test_a_misspelt_name_is_not_guessed(chats, home, client):
    add_card(home, "Ann Lee", ANN)
    chats.say(chats.chat(ANN), "hi")
    error = client.error("messages_read_chat", chat="Anne Lea")
    assert (error["code"], error["candidates"][0]["name"]) == ("not_found", "Ann Lee")


def test_without_an_address_book_names_come_from_messages(chats, mac, client):
    mac.participant_names = {ANN: "Ann Lee"}
    for handle in (ANN, BOB):
        chats.say(chats.chat(handle), "hi")
    assert names(client) == [BOB, "Ann Lee"]


def test_a_new_card_and_a_new_chat_show_on_the_next_call(chats, home, client):
    chats.say(chats.chat(ANN), "hi")
    assert names(client) == [ANN]
    add_card(home, "Ann Lee", ANN)
    chats.say(chats.chat(BOB), "hi")
    assert names(client) == [BOB, "Ann Lee"]


def test_a_damaged_address_book_loses_only_its_own_names(chats, home, client):
    add_card(home, "Ann Lee", ANN)
    add_card(home, "Bob Ray", BOB, account="Work")
    next(home.rglob("Work/*.abcddb")).write_bytes(b"garbage" * 100)
    for handle in (ANN, BOB):
        chats.say(chats.chat(handle), "hi")
    assert names(client) == [BOB, "Ann Lee"]
    assert "Could not read" in names_finding(client)["detail"]
    assert names_finding(client)["key"] != "no_contacts"


def test_doctor_has_a_key_for_finding_no_contacts(chats, home, client):
    assert names_finding(client)["key"] == "no_contacts"
    add_card(home, "Ann Lee", ANN)
    assert names_finding(client)["key"] != "no_contacts"
