"""Whom a name, an address or a chat's id reaches."""

import shutil

import pytest

from macwright.demo.messages.contacts_db import add_card
from tests.mcp_client import User
from tests.support import ANN, BOB, CAT, at, outside_data, texts

ME = "me@example.com"
OMA = "+436641234567"
GERMANS = [f"+4917620000{number:03}" for number in range(12)]


@pytest.fixture
def talk(chats):
    """Adds a chat whose one message, its GUID, is later than any so far. Other keywords set its columns."""

    def talk(*members, name="", identifier="", service="iMessage", **columns):
        chat = chats.chat(*members, name=name, identifier=identifier, service=service)
        for column, value in columns.items():
            chats.db.execute(f"UPDATE chat SET {column} = ? WHERE ROWID = ?", [value, chat.id])
        chats.say(chat, chat.guid, at=at(chat.id))
        return chat

    return talk


def reached(client, chat=None, **more):
    return client.call("messages_send", chat=chat, body="hello", **more)["preview"]["recipients"]


def refusal(client, chat=None, **more):
    return client.error("messages_send", chat=chat, body="hello", **more)


def names(client):
    return sorted(chat["name"] for chat in client.call("messages_list_chats")["chats"])


@pytest.mark.parametrize("own_number", [None, "+436760000001", "+4917699999999", "+14155550199"])
@pytest.mark.parametrize("germans_write_directly", [False, True])
def test_a_local_number_reaches_its_chat_wherever_the_others_live(
    talk, home, client, own_number, germans_write_directly
):
    add_card(home, "Oma", "0664 1234567")
    chat = talk(OMA, last_addressed_handle=own_number)
    talk(*GERMANS, name="Work")
    for german in GERMANS if germans_write_directly else ():
        talk(german)
    assert reached(client, "Oma") == [OMA]
    assert texts(client.call("messages_read_chat", chat="Oma")) == [chat.guid]


def test_a_country_is_never_guessed(talk, home, mac, client):
    add_card(home, "Cat Ray", "(415) 555-0103")
    add_card(home, "Dan Roe", "(415) 555-0104", "dan@example.com")
    talk(ANN, last_addressed_handle=BOB)
    for error in (refusal(client, "Cat Ray"), client.error("messages_compose", handle="Cat Ray")):
        assert (error["code"], "country code" in error["remedy"]) == ("invalid_argument", True)
    assert refusal(client, "Dan Roe")["code"] == "ambiguous"
    assert mac.runs == []


def test_a_number_that_is_only_likely_is_named_and_offered_but_not_sent_to(talk, home, client):
    add_card(home, "Oma", "06641234567")
    talk(OMA, last_addressed_handle=ANN)
    assert names(client) == ["Oma"]
    assert refusal(client, "Oma")["candidates"] == [{"name": "Oma", "handles": [OMA]}]


@pytest.mark.parametrize(
    ("on_card", "stranger", "own_number", "other_card"),
    [
        ("0664 1234567", "+496641234567", None, ANN),
        ("06641234567", "+496641234567", None, ANN),
        ("11 5988-0584", "+411159880584", None, ANN),
        ("601 234 567", "+34601234567", None, "+48512000001"),
        ("0664 1234567", "+496641234567", GERMANS[0], "+436760000001"),
    ],
)
def test_a_stranger_with_a_cards_digits_is_not_sent_to(
    talk, home, client, on_card, stranger, own_number, other_card
):
    add_card(home, "Oma", on_card)
    add_card(home, "Other", other_card)
    talk(stranger, last_addressed_handle=own_number)
    assert "country code" in refusal(client, "Oma")["remedy"]


def test_an_email_address_is_read_as_people_paste_it_or_refused(client):
    for typed in (f"<{ME}>", f"Ann Lee <{ME}>", f"{ME}\u200b"):
        assert reached(client, typed) == [ME]
    for typed in (f"{ME}.", f"'{ME}'", f"({ME})", "m\u200be@example.com", f"{ME} <ann@example.com>"):
        assert refusal(client, typed)["code"] == "not_found"


def test_one_name_on_a_couples_card_does_not_choose_between_their_numbers(talk, home, client):
    add_card(home, "Mum & Dad", ANN, BOB)
    talk(BOB)
    assert refusal(client, "Mum")["candidates"][0]["name"] == "Mum & Dad"
    assert reached(client, "Mum & Dad") == [BOB]


def test_an_exit_code_gives_a_number_in_full(talk, home, client):
    add_card(home, "Oma", "0043 664 1234567")
    talk(GERMANS[0])
    assert reached(client, "Oma") == [OMA]


def test_a_full_number_never_goes_to_a_chat_that_lacks_its_country_code(talk, home, client):
    add_card(home, "Ann Lee", ANN)
    talk("4155550101", service="SMS")
    for typed in ("Ann Lee", ANN):
        preview = client.call("messages_send", chat=typed, body="hello")["preview"]
        assert (preview["recipients"], preview["service"]) == ([ANN], "SMS")


@pytest.mark.parametrize(
    ("on_card", "handle"),
    [
        ("11 5555-0103", "+5491155550103"),
        ("011 15-5555-0103", "+5491155550103"),
        ("+54 11 5555-0103", "+5491155550103"),
        ("55 1234 5678", "+5215512345678"),
        ("(11) 8765-4321", "+5511987654321"),
        ("+44 07911 123456", "+447911123456"),
    ],
)
def test_a_number_is_the_same_with_or_without_its_mobile_prefix(talk, home, client, on_card, handle):
    add_card(home, "Ann Lee", on_card)
    talk(handle)
    assert (names(client), reached(client, "Ann")) == (["Ann Lee"], [handle])


def test_direct_chats_that_list_the_user_stay_apart(chats, talk, client, connect):
    me = chats.handle(ME)
    rows = {address: talk(address) for address in (ANN, BOB)}
    for chat in rows.values():
        chats.insert("chat_handle_join", chat_id=chat.id, handle_id=me)
    compat = connect(outward="allow", compat="apple-messages", recipients=[ANN])
    assert names(client) == [ANN, BOB]
    for address, chat in rows.items():
        assert reached(client, chat_id=chat.id) == [address]
    assert compat.call("send_message", chat_id=rows[ANN].id, body="hi", confirm=True)["sent"]


def test_a_direct_chat_that_lists_someone_else_is_sent_to_by_its_address(talk, mac, client):
    chat = talk(BOB, identifier=ANN)
    client.call("messages_send", chat_id=chat.id, body="hello", confirm=True)
    assert mac.runs[-1][3:5] == ["participant", ANN]


def test_the_user_is_no_member_of_a_group_nor_a_contacts_address(talk, home, client):
    add_card(home, "Ann Lee", ANN, ME)
    talk(ANN, account_login=f"E:{ME}")
    talk(ME, account_login=f"E:{ME}")
    talk(ME, ANN, BOB, name="Trip", last_addressed_handle=ME)
    assert [reached(client, typed) for typed in ("Trip", "Ann", ME)] == [[ANN, BOB], [ANN], [ME]]


@pytest.mark.parametrize("copy", ["Nana🌷", "nana", "🌷 Nana", "Nana 🌷\ufe0f"])
def test_copies_of_a_card_are_one_person(talk, home, client, copy):
    add_card(home, "Nana 🌷", ANN, "nana@example.com")
    add_card(home, copy, ANN)
    email = talk("nana@example.com")
    talk(ANN)
    assert len(client.call("messages_read_chat", chat="Nana")["messages"]) == 2
    assert reached(client, "Nana") == reached(client, "Nana🌷") == reached(client, chat_id=email.id) == [ANN]


def test_namesakes_who_share_a_home_phone_are_two_people(talk, home, client):
    for mobile in (ANN, BOB):
        add_card(home, "John Roe", mobile, CAT)
    rows = {address: talk(address) for address in (ANN, BOB, CAT)}
    assert refusal(client, "John Roe")["code"] == "ambiguous"
    for address, chat in rows.items():
        assert reached(client, chat_id=chat.id) == [address]


@pytest.mark.parametrize("cards", [{"Ann": [ANN], "Bob": [BOB]}, {"Mum & Dad": [ANN, BOB]}])
def test_a_chat_id_reaches_the_same_person_after_others_are_linked(chats, talk, home, client, cards):
    for name, addresses in cards.items():
        add_card(home, name, *addresses)
        if len(cards) > 1:
            chats.handle(addresses[0], person_centric_id="linked by Apple")
    rows = {address: talk(address) for address in (ANN, BOB)}
    for address, chat in rows.items():
        assert reached(client, chat_id=chat.id) == [address]


def test_the_id_of_a_shared_phones_chat_does_not_follow_a_link_to_one_persons_mobile(
    chats, talk, home, client
):
    add_card(home, "Ann Lee", ANN, CAT)
    add_card(home, "Bob Lee", BOB, CAT)
    for address in (CAT, ANN):
        chats.handle(address, person_centric_id="linked by Apple")
    shared = talk(CAT)
    talk(ANN)
    assert reached(client, chat_id=shared.id) == [CAT]


@pytest.mark.parametrize(("on_card", "typed"), [("Ba", "Bà"), ("Bà", "Ba"), ("Zoë Lee", "zoe")])
def test_a_name_with_other_accents_is_only_a_candidate(talk, home, client, on_card, typed):
    add_card(home, on_card, ANN)
    talk(ANN)
    for error in (refusal(client, typed), client.error("messages_compose", handle=typed)):
        assert (error["code"], error["candidates"][0]["name"]) == ("not_found", on_card)
    assert client.call("messages_read_chat", chat=typed)["messages"]


def test_names_that_differ_by_an_accent_or_emoji_each_reach_their_own(talk, home, client):
    cards = {"Ba": ANN, "Bà": BOB, "Alex ❤️": CAT, "Alex 🔧": OMA}
    add_card(home, "Me", ME, relations={"Grandmother": "Bà"}, is_me=True)
    for name, address in cards.items():
        add_card(home, name, address)
        chat = talk(address)
        assert texts(client.call("messages_read_chat", chat=name)) == [chat.guid]
    assert [reached(client, name) for name in cards] == [[address] for address in cards.values()]
    assert reached(client, "BA\u0300") == reached(client, "grandma") == [BOB]
    assert refusal(client, "Alex")["code"] == "ambiguous"


def test_a_text_sender_called_like_a_contact_does_not_draw_their_messages(talk, home, client):
    add_card(home, "Mum", ANN)
    talk("MUM", service="SMS")
    assert reached(client, "Mum") == [ANN]


@pytest.mark.parametrize("stray_address", ["chat123", "iMessage;+;chat123"])
def test_a_stray_chat_named_for_a_group_is_never_sent_to(talk, client, connect, stray_address):
    group = talk(ANN, BOB, identifier="chat123")
    stray = talk(stray_address)
    assert reached(client, stray_address) == [ANN, BOB]
    assert texts(client.call("messages_read_chat", chat=stray_address)) == [group.guid]
    compat = connect(outward="allow", compat="apple-messages")
    for error in (
        refusal(client, chat_id=stray.id),
        compat.error("send_message", chat_id=stray.id, body="hi", confirm=True),
    ):
        assert (error["code"], error["candidates"][0]["chat_id"]) == ("ambiguous", group.id)


def test_rows_with_one_group_id_are_one_chat(talk, mac, client):
    old, new = (talk(ANN, BOB, name="Book club", group_id="G") for _ in range(2))
    talk(CAT, OMA, name="Other", group_id="G")
    assert texts(client.call("messages_read_chat", chat="Book club")) == [old.guid, new.guid]
    for target in ({"chat": "Book club"}, {"chat_id": old.id}):
        client.call("messages_send", **target, body=str(target), confirm=True)
        assert mac.runs[-1][3:5] == ["chat", new.guid]


def test_a_groups_id_does_not_follow_it_to_other_members(talk, client):
    old = talk(ANN, BOB, name="Book club", group_id="G")
    new = talk(ANN, CAT, name="Book club", group_id="G")
    assert refusal(client, chat_id=old.id)["code"] == "ambiguous"
    assert reached(client, "Book club") == reached(client, chat_id=new.id) == [ANN, CAT]
    assert reached(client, old.guid) == [ANN, BOB]


def test_nor_does_it_follow_to_other_members_under_the_same_identifier(talk, client):
    old = talk(ANN, BOB, identifier="chat1")
    new = talk(CAT, OMA, identifier="chat1", service="SMS")
    assert refusal(client, chat_id=old.id)["code"] == "ambiguous"
    assert reached(client, old.guid) == [ANN, BOB]
    assert reached(client, chat_id=new.id) == [CAT, OMA]


@pytest.mark.parametrize(
    "typed", ["Liz & Josh", "josh and liz", "Liz Roe, Josh Ng", f"Liz, and {ANN}", "Josh, Liz and me"]
)
def test_an_untitled_group_is_found_by_its_members(talk, home, connect, typed):
    add_card(home, "Josh Ng", ANN)
    add_card(home, "Liz Roe", BOB)
    group = talk(ANN, BOB)
    talk(ANN, BOB, CAT)
    talk(ANN, BOB, name="Surprise party")
    user = User()
    client = connect(user=user)
    assert texts(client.call("messages_read_chat", chat=typed)) == [group.guid]
    sent = client.call("messages_send", chat=typed, body="hello", confirm=True)
    assert (sent["chat_id"], sent["to"]) == (group.id, "Josh Ng, Liz Roe")
    assert f"(Josh Ng {ANN}, Liz Roe {BOB})" in user.questions[0]


def test_a_titled_group_is_a_candidate_for_its_members_and_its_preview_names_them(talk, home, client):
    add_card(home, "Josh Ng", ANN)
    add_card(home, "Liz Roe", BOB)
    talk(ANN, BOB, name="Trip")
    assert refusal(client, "Liz & Josh")["candidates"][0]["name"] == "Trip"
    preview = client.call("messages_send", chat="Trip", body="hello")["preview"]
    assert preview["members"] == [f"Josh Ng {ANN}", f"Liz Roe {BOB}"]


@pytest.mark.parametrize(
    ("listed", "address", "is_allowed"),
    [
        ("+44 (0)7911 123456", "+447911123456", True),
        ("(+44) 7911/123456", "+447911123456", True),
        ("\u2066+44\u00a07911\u2011123456\u2069", "+447911123456", True),
        ("tel:＋４４７９１１１２３４５６", "+447911123456", True),
        (" Ann@Example.com", "ann@example.com", True),
        ("07911 123456", "+447911123456", False),
        ("447911123456", "+447911123456", False),
        ("ann@strasse.example", "ann@straße.example", False),
    ],
)
def test_the_list_of_recipients_matches_whole_addresses_only(talk, connect, listed, address, is_allowed):
    talk(address)
    client = connect(outward="allow", recipients=[listed])
    result = client.raw("messages_send", chat=address, body="hello", confirm=True)
    assert ('"denied"' not in result.content[0].text, not result.is_error) == (is_allowed, is_allowed)


def test_a_real_iphones_history_and_address_book(home, connect):
    for app in ("messages", "contacts"):
        shutil.copytree(outside_data(f"apps/{app}/ios14"), home / app, copy_function=shutil.copyfile)
    client = connect(outward="allow", messages_db=home / "messages", address_book=home / "contacts")
    assert reached(client, "Josh") == reached(client, "(919) 579-0479") == ["+19195790479"]
    # This card is there twice, and one chat names its number as the phone's own.
    assert reached(client, "This Is DFIR Two") == ["+19198887386"]
    for chat in client.call("messages_list_chats", limit=100)["chats"]:
        assert reached(client, chat_id=chat["id"]) == chat["participants"][0]["handles"]
