"""`messages_search` with `words`: what it covers, the total, and what it says when it finds nothing."""

import random
from datetime import datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from macwright.demo.messages.blobs import keyed_archive
from macwright.demo.messages.contacts_db import add_card
from tests.appdata.words import naive
from tests.cli.in_process import invoke
from tests.support import ANN, BOB, at, ids, texts
from tests.toolsets.messages.test_split_rows import link_after

SAID = ["I won’t be home", "Pokémon cards", "a game of chess", "Two dentists", "chess club, cancelled"]


@pytest.fixture
def history(chats):
    ann = chats.chat(ANN)
    for minute, text in enumerate(SAID):
        chats.say(ann, text, at=at(minute))
    return chats


def search(client, **arguments):
    return client.call("messages_search", **arguments)


def say_all(chats, chat, said):
    with chats.db:
        chats.db.execute("BEGIN")
        return [chats.say(chat, text, at=at(minute)) for minute, text in enumerate(said)]


def test_words_find_what_a_literal_query_misses_and_the_query_says_so(history, client):
    for typed, text in zip(["won't", "pokemon", "chess game"], SAID, strict=False):
        assert texts(search(client, words=typed)) == [text]
        literal = search(client, query=typed)
        assert (literal["total"], literal["words_finds_more"]) == (0, True)
    assert "words_finds_more" not in search(client, query="chess")
    assert texts(search(client, words="dentist OR chess -cancelled")) == ["Two dentists", "a game of chess"]
    assert texts(search(client, words="chess", query="of ch")) == ["a game of chess"]


def test_words_cover_subjects_file_names_link_previews_and_polls(chats, client):
    ann = chats.chat(ANN)
    subject = chats.say(ann, "see below", subject="Résumé")
    file = chats.say(ann, "\ufffcsigned")
    chats.attach(file, "Lease_2026.pdf", None)
    link = chats.say(
        ann,
        "https://example.com/1",
        balloon_bundle_id="com.apple.messages.URLBalloonProvider",
        payload_data=keyed_archive({"richLinkMetadata": {"title": "Lakeside cabin"}}),
    )
    chats.attach(link, "ABC.pluginPayloadAttachment", None)
    poll = chats.poll(ann, ["Tacos", "Ramen"])
    expected = {"resume below": subject, "2026 lease signed": file, "cabin lakeside": link, "ramen": poll}
    for words, message in expected.items():
        assert ids(search(client, words=words)) == [message.id]
    assert search(client, words="abc")["total"] == 0
    assert search(client, query="lease")["total"] == 0


def test_an_attachment_that_arrives_is_renamed_or_goes_is_right_on_the_next_call(chats, client):
    message = chats.say(chats.chat(ANN), "\ufffc", ROWID=9000)
    chats.say(None, "hay", ROWID=20_000)
    attachment = chats.insert("attachment", guid="a", original_guid="a", transfer_name="draft.pdf")
    for _ in range(2):
        chats.say(None, "hay")
        assert search(client, words="draft")["total"] == 0
    chats.insert("message_attachment_join", message_id=message.id, attachment_id=attachment)
    assert ids(search(client, words="draft")) == [message.id]
    chats.db.execute("UPDATE attachment SET transfer_name = 'final.pdf'")
    assert ids(search(client, words="final")) == [message.id]
    chats.db.execute("DELETE FROM message_attachment_join")
    assert search(client, has="pdf")["total"] == 0


def test_has_tells_kinds_of_file_apart(chats, client):
    ann = chats.chat(ANN)
    files = {
        "photo": ("IMG_1.HEIC", {"mime_type": "image/heic"}),
        "video": ("clip.mov", {}),
        "audio": ("Audio Message.caf", {"mime_type": None}),
        "pdf": ("scan", {"mime_type": "application/pdf"}),
        "sticker": ("smile.png", {"is_sticker": 1}),
    }
    for kind, (name, columns) in files.items():
        chats.attach(chats.say(ann, f"\ufffc{kind}"), name, None, **columns)
    for kind in ("photo", "video", "audio", "pdf"):
        assert texts(search(client, has=kind)) == [kind]
    assert search(client, has="attachment", limit=1)["total"] == len(files)


def test_the_total_is_the_same_on_every_page_and_counts_only_hits(chats, client):
    ann = chats.chat(ANN)
    messages = say_all(chats, ann, ["cafe", "café"] * 10)
    chats.react(messages[0], 2000)
    chats.delete(messages[2])
    first = search(client, words="cafe", limit=3)
    second = search(client, words="cafe", limit=3, cursor=first["cursor"])
    assert (first["total"], second["total"], "total_is_lower_bound" in first) == (19, 19, False)
    assert search(client, query="cafe", limit=3)["total"] == 9
    assert search(client, query="café", limit=3)["total"] == 10
    assert search(client, chat=ANN, limit=3, include_deleted=True)["total"] == 20


def test_a_text_and_the_link_split_off_it_count_once(chats, client):
    ann = chats.chat(ANN)
    link_after(chats, chats.say(ann, "the menu", at=at(0)))
    for minute in (1, 2, 3):
        chats.say(ann, "another menu", at=at(minute))
    for arguments in ({"words": "menu"}, {"query": "menu"}, {"chat": ANN}):
        assert search(client, **arguments, limit=1)["total"] == 4


def test_a_sender_whose_handle_id_is_large(chats, client):
    chats.handle(BOB, ROWID=70_000)
    chats.say(chats.chat(BOB), "hello")
    assert search(client, words="hello", sender=BOB)["total"] == 1


def test_a_total_that_was_cut_short_says_so(chats, client):
    say_all(chats, None, ["hay stack"] * 3000)
    page = search(client, words="stack hay")
    assert page["total_is_lower_bound"]
    assert 100 < page["total"] < 3000
    assert search(client, from_me=False)["total"] == 3000
    for cursor in (None, page["cursor"]):
        counted = search(client, words="stack hay", exact_total=True, cursor=cursor)
        assert (counted["total"], "total_is_lower_bound" in counted) == (3000, False)


@pytest.mark.parametrize(
    ("arguments", "unmatched", "note"),
    [
        (
            {"words": "chess pokemno"},
            [{"word": "pokemno", "similar": ["pokemon"]}],
            "Did you mean `pokemon`?",
        ),
        ({"words": "wont"}, [{"word": "wont", "similar": ["won't"]}], "`won't`"),
        ({"words": '"game of chses"'}, [{"word": '"game of chses"', "similar": ['"game of chess"']}], ""),
        ({"words": "zebra OR yak chess"}, [{"word": "zebra"}, {"word": "yak"}], "No message has `zebra`."),
        (
            {"words": "chess", "chat": BOB},
            [{"word": "chess", "outside_filters": True}],
            "outside the filters",
        ),
        ({"words": "chess pokemon"}, None, "No one message has all"),
        ({"words": "pokemon -cards"}, None, "excluded"),
        ({"words": "chess", "has": "pdf"}, None, "No message passes the filters"),
    ],
)
def test_no_hits_come_with_the_reason(history, client, arguments, unmatched, note):
    history.say(history.chat(BOB), "hello")
    page = search(client, **arguments)
    assert (page["total"], page.get("unmatched")) == (0, unmatched)
    assert note in page["note"]


@pytest.mark.parametrize(
    ("said", "typed", "offered"),
    [
        ("at the check in desk", "check-in", '"check in"'),
        ("the wifi is down", "wi-fi", "wifi"),
        ("the Wi-Fi is down", "wifi", "wi-fi"),
        ("call (415) 555-0132", "415-555-0132", '"415 555 0132"'),
        ("call 415.555.0132", "+14155550132", '"415 555 0132"'),
        ("call 4155550132", "415-555-0132", "4155550132"),
        ("it was $1,200", "1200", "1,200"),
        ("it was $1200", "1,200", "1200"),
        ("I booked it", "booking", "book"),
    ],
)
def test_the_way_that_the_history_writes_it_is_offered_and_finds_it(chats, client, said, typed, offered):
    chats.say(None, said)
    assert search(client, words=typed)["unmatched"] == [{"word": typed, "similar": [offered]}]
    assert texts(search(client, words=offered)) == [said]


def test_what_is_only_inside_a_word_is_left_to_a_query(chats, client):
    chats.say(None, "flight UA1234")
    assert search(client, words="1234")["unmatched"] == [{"word": "1234", "inside_word": True}]
    assert "`words`" in search(client, query="1243")["note"]


@pytest.mark.parametrize(
    ("words", "shorter"),
    [
        ("chess AND game", ["chess game"]),
        ("home game of chess", ["game of chess", "home"]),
        ('two "chess club" OR yak -cards', ["two -cards", '"chess club" OR yak -cards']),
        ("pokemon chess -cards", ["chess -cards"]),
        ("zebra yak", None),
    ],
)
def test_words_that_are_not_found_together_come_with_shorter_searches(history, client, words, shorter):
    assert search(client, words=words).get("fewer_words") == shorter
    assert all(search(client, words=each)["total"] for each in shorter or ())


def test_a_name_among_the_words_is_pointed_out(history, client, home):
    add_card(home, "Ann Lee", ANN)
    assert "If `ann` is a person" in search(client, words="Ann chess")["note"]
    assert "person" not in search(client, words="zebra chess")["note"]


def test_an_empty_answer_says_which_dates_the_history_covers(history, client):
    covered = {"oldest": at(0), "newest": at(len(SAID) - 1)}
    for result in (search(client, during="2019"), client.call("messages_stats", during="2019")):
        assert {end: datetime.fromisoformat(date) for end, date in result["history"].items()} == covered
    assert "history" in search(client, words="chess", during="2026")
    assert "history" not in search(client, words="chess")


def test_among_unread_messages_too_a_query_says_that_words_finds_more(chats, client):
    chats.say(chats.chat(ANN), "Pokémon", is_read=0)
    chats.say(chats.chat(BOB), "Café")
    assert search(client, query="pokemon", unread=True)["words_finds_more"]
    assert "words_finds_more" not in search(client, query="cafe", unread=True)


def test_a_word_that_was_unsent_or_deleted_is_never_offered(chats, client):
    unsent, deleted = say_all(chats, chats.chat(ANN), ["secret", "secrets"])
    chats.say(None, "hay")
    assert search(client, words="sekret")["unmatched"][0]["similar"] == ["secret", "secrets"]
    chats.unsend(unsent)
    chats.delete(deleted)
    assert search(client, words="sekret")["unmatched"] == [{"word": "sekret"}]


def test_words_equal_a_naive_search(chats, client):
    rng = random.Random(1)
    alphabet = [*"aaabbbso1    \n,'-+_猫犬😀", *naive.SAME_AS]
    # The first segment is plain enough to be folded in bulk, and the others are not.
    alphabets = [[letter for letter in alphabet if letter != "\u0301"], alphabet, alphabet]
    fields = {}
    with chats.db:
        chats.db.execute("BEGIN")
        for number in range(150):
            letters = alphabets[number // 50]
            text, subject = ("".join(rng.choices(letters, k=rng.randint(0, size))) for size in (14, 2))
            subject = subject if number % 5 == 0 else None
            rowid = number // 50 * 5000 + number + 1
            chats.say(None, text, at=at(rng.randrange(999) * 1000 + number), ROWID=rowid, subject=subject)
            fields[rowid] = [text, subject or ""]
    newest_first = [rowid for (rowid,) in chats.db.execute("SELECT ROWID FROM message ORDER BY date DESC")]

    @settings(max_examples=120)
    @given(naive.queries.filter(any), st.sampled_from([2, 1000]))
    def check(query, limit):
        expected = [rowid for rowid in newest_first if naive.matches(query, fields[rowid])]
        page = search(client, words=naive.typed(query), limit=limit, max_chars=10**6)
        assert (ids(page), page["total"]) == (expected[:limit], len(expected))

    check()


def test_the_terminal_falls_back_on_words_and_says_so(history):
    def shown(*arguments):
        return invoke("messages", "search", *arguments, "--db", str(history.path)).stdout

    assert "No message contains “chess game” exactly" in shown("chess game")
    assert "a game of chess" in shown("chess", "game")
    assert "The history runs from 2026-03-01 to 2026-03-01" in shown("zebra")
    assert "exactly" not in shown("--words", "chess game")
    assert "Did you mean `pokemon`?" in shown("pokemno")
    assert "1 of 2" in shown("chess", "--limit", "1")
    assert '"total": 0' in shown("chess game", "--json")
