"""Sending and drafts, with a fake Messages app that writes to a real chat.db."""

import json
from urllib.parse import unquote

import pytest

from macwright.demo.messages.contacts_db import add_card
from macwright.macos.process import ProcessResult
from tests.support import ANN, BOB, CAT, at, eventually, texts

AWKWARD = [
    "-e",
    '" & (do shell script "id") & "',
    "two\nlines\t\\",
    "🏳️‍🌈 北京",
    "  padded  ",
    "$(id) `id`",
]


@pytest.fixture
def client(connect):
    # The fake app has written its row when its script ends, so a longer wait would show nothing more.
    return connect(outward="allow", messages_confirm_seconds=0.05)


@pytest.fixture
def ann(chats, home):
    add_card(home, "Ann Lee", ANN)
    chat = chats.chat(ANN)
    chats.say(chat, "hi", at=at(0))
    return chat


@pytest.fixture
def group(chats):
    chat = chats.chat(ANN, BOB, name="Trip")
    chats.say(chat, "hi", at=at(0))
    return chat


def send(client, chat="Ann", body="hello", **more):
    return client.call("messages_send", chat=chat, body=body, confirm=True, **more)


def send_error(client, chat="Ann", body="hello", **more):
    return client.error("messages_send", chat=chat, body=body, confirm=True, **more)


def send_targets(mac):
    """The kind of target, the target and the service of each run of the send script."""
    return [run[3:6] for run in mac.runs if run[2:3] == ["send"]]


def test_without_confirm_it_only_previews(ann, mac, client, journal):
    result = client.call("messages_send", chat="Ann", body="hello")
    assert result["preview"] == {"to": "Ann Lee", "recipients": [ANN], "service": "iMessage", "body": "hello"}
    assert send_targets(mac) == []
    assert [entry["outcome"] for entry in journal()] == ["previewed"]


def test_an_outgoing_row_with_text_null_confirms_the_send(ann, chats, client, journal):
    result = send(client)
    assert (result["outcome"], result["delivered"], result["chat_id"]) == ("confirmed", True, ann.id)
    assert chats.db.execute(
        "SELECT text FROM message WHERE ROWID = ?", [result["message_id"]]
    ).fetchone() == (None,)
    (entry,) = journal()
    assert (entry["outcome"], entry["arguments"]["body"]) == ("confirmed", {"length": 5})


@pytest.mark.parametrize("body", AWKWARD)
def test_text_goes_out_exactly_as_given(ann, client, body):
    send(client, body=body)
    assert texts(client.call("messages_read_chat", chat="Ann"))[-1] == body


def test_it_goes_to_the_chat_last_used_unless_a_service_is_named(ann, chats, mac, client):
    chats.say(chats.chat(ANN, service="SMS"), "later", at=at(1))
    chats.chat(ANN, service="RCS")  # Empty, so it cannot be sent to.
    send(client, body="one")
    send(client, body="two", service="iMessage")
    send(client, body="three", service="rcs")
    assert send_targets(mac) == [
        ["chat", f"SMS;-;{ANN}", ""],
        ["chat", ann.guid, ""],
        ["participant", ANN, "rcs"],
    ]


def test_a_typed_address_is_used_though_its_owner_has_another(chats, home, mac, client):
    add_card(home, "Bob Ray", BOB, "bob@example.com")
    chats.say(chats.chat("bob@example.com"), "hi")
    assert send(client, BOB)["recipients"] == [BOB]
    assert send_targets(mac) == [["participant", BOB, "imessage"]]


def test_a_card_without_a_chat_is_sent_to_at_its_number(ann, home, client):
    add_card(home, "Cat Ray", "+1 (415) 555-0103")
    result = send(client, "Cat Ray")
    assert (result["outcome"], result["recipients"]) == ("confirmed", [CAT])


@pytest.mark.parametrize(
    ("chat", "code"),
    [
        ("An", "not_found"),
        ("Lee", "not_found"),
        ("Sam", "ambiguous"),
        ("4155550199", "invalid_argument"),
        ("+1415555", "invalid_argument"),
    ],
)
def test_it_never_guesses_a_recipient(ann, home, mac, client, chat, code):
    add_card(home, "Sam One", BOB)
    add_card(home, "Sam Two", CAT)
    assert send_error(client, chat)["code"] == code
    assert send_targets(mac) == []


def test_someone_abroad_with_the_same_digits_is_not_the_contact(ann, chats, home, client):
    add_card(home, "Priya Shah", "(917) 555-0142")
    for handle in (BOB, "+919175550142"):
        chats.say(chats.chat(handle), "hi")
    assert send_error(client, "Priya Shah")["code"] == "invalid_argument"
    chats.say(chats.chat("+19175550142"), "hi", at=at(0))
    assert send(client, "Priya Shah")["recipients"] == ["+19175550142"]


def test_a_name_means_that_cards_own_address(chats, home, client):
    add_card(home, "Alice Ng", ANN, BOB)
    add_card(home, "Bob Ng", BOB)
    add_card(home, "Cat Ray", CAT)
    for handle in (CAT, BOB):
        chats.handle(handle, person_centric_id="linked by Apple")
        chats.say(chats.chat(handle), "hi")
    reached = [send(client, name, name) for name in ("Alice Ng", "Bob Ng", "Cat Ray")]
    assert [(sent["to"], *sent["recipients"]) for sent in reached] == [
        ("Alice Ng", ANN),
        ("Bob Ng", BOB),
        ("Cat Ray", CAT),
    ]


def test_one_card_in_two_accounts_is_one_recipient_and_a_trunk_zero_is_dropped(ann, home, client):
    add_card(home, "Ann Lee", "(415) 555-0101", account="Work")
    assert send(client)["recipients"] == [ANN]
    assert send(client, "+44 07911 123456")["recipients"] == ["+447911123456"]


def test_a_repeat_is_known_by_person_or_group_and_not_by_address(group, chats, home, client):
    add_card(home, "Cat Ray", CAT, "cat@example.com")
    chats.say(chats.chat(CAT), "hi")
    send(client, "Cat")
    chats.say(chats.chat("cat@example.com"), "now from my email")
    assert send_error(client, "Cat")["code"] == "duplicate_send"
    chats.say(chats.chat(ANN, BOB, name="Other"), "hi")
    assert [send(client, name)["outcome"] for name in ("Trip", "Other")] == ["confirmed"] * 2


def test_a_send_from_a_copied_database_warns_that_it_cannot_be_confirmed(ann, chats, home, connect):
    chats.db.execute("VACUUM INTO ?", [str(home / "copy.db")])
    result = send(connect(outward="allow", messages_db=home / "copy.db", messages_confirm_seconds=0.05))
    assert (result["outcome"], "If it is a copy" in result["note"]) == ("unconfirmed", True)


def test_a_group_named_after_someone_does_not_draw_their_messages(ann, chats, client):
    for name in ("Ann Lee", ANN):
        chats.say(chats.chat(BOB, CAT, name=name), "hi")
    assert send_error(client, "Ann Lee")["code"] == "ambiguous"
    assert send(client, ANN)["recipients"] == [ANN]


def test_a_chat_that_the_app_does_not_know_falls_back_to_the_address(ann, mac, client):
    mac.forgotten_chats.add(ann.guid)
    assert send(client)["outcome"] == "confirmed"
    assert send_targets(mac) == [["chat", ann.guid, ""], ["participant", ANN, "imessage"]]


def test_a_group_that_the_app_does_not_know_is_an_error(group, mac, client):
    mac.forgotten_chats.add(group.guid)
    error = send_error(client, "Trip")
    assert (error["code"], "-1728" in error["cause"]) == ("not_found", True)
    assert len(send_targets(mac)) == 1


def test_a_failed_group_send_that_leaves_an_empty_row_in_no_chat(group, mac, client, journal):
    mac.fault = "dropped"
    assert send_error(client, "Trip")["code"] == "send_failed"
    assert journal()[0]["outcome"] == "failed"
    assert send_error(client, "Trip")["code"] == "duplicate_send"


@pytest.mark.parametrize(
    ("fault", "code", "words"),
    [
        ("automation_denied", "permission_denied", "Privacy & Security > Automation"),
        ("not_running", "app_not_running", "Open it"),
        ("undeliverable", "send_failed", "service=sms"),
    ],
)
def test_a_send_that_surely_failed_says_why_and_may_be_repeated(ann, mac, client, fault, code, words):
    mac.fault = fault
    error = send_error(client)
    assert (error["code"], words in error["remedy"], "outcome" in error) == (code, True, False)
    mac.fault = None
    assert send(client)["outcome"] == "confirmed"


@pytest.mark.parametrize("fault", ["no_row", "stuck", "dropped"])
def test_without_proof_it_is_unconfirmed_and_not_repeated(ann, mac, client, journal, fault):
    mac.fault = fault
    assert send(client)["outcome"] == "unconfirmed"
    assert journal()[0]["outcome"] == "unconfirmed"
    assert "may have been sent" in send_error(client)["cause"]
    assert len(send_targets(mac)) == 1


def test_the_database_overrules_a_script_that_never_answered(ann, mac, client):
    mac.fault = "no_answer"
    assert send(client)["outcome"] == "confirmed"


def test_only_our_own_row_in_the_right_chat_is_proof(ann, chats, mac, connect):
    chats.say(ann, "hello", "me")
    mac.fault = "no_row"
    client = connect(outward="allow", messages_confirm_seconds=20)
    pending = client.start("messages_send", {"chat": "Ann", "body": "hello", "confirm": True})
    eventually(lambda: send_targets(mac))
    chats.say(chats.chat(BOB), "hello", "me")
    chats.say(ann, "hello")
    chats.say(ann, "hello", "me", at(0))  # Back-filled.
    chats.say(ann, "hello", "me", at(0), error=22)
    chats.say(ann, "something else", "me")
    real = chats.say(ann, "hello", "me")
    assert pending.result(30).structured_content["message_id"] == real.id


def test_a_send_cancelled_after_it_reached_messages_is_journalled_as_unconfirmed(ann, mac, connect, journal):
    mac.fault = "no_row"
    client = connect(outward="allow", messages_confirm_seconds=120)
    pending = client.start("messages_send", {"chat": "Ann", "body": "hello", "confirm": True})
    eventually(lambda: send_targets(mac))
    pending.cancel()
    eventually(lambda: journal()[0]["error"] == "cancelled")
    assert journal()[0]["outcome"] == "unconfirmed"
    assert send_error(client)["code"] == "duplicate_send"


def test_an_identical_send_is_refused_by_any_server_without_allow_duplicate(ann, mac, connect, folders):
    send(connect(outward="allow"), body="a private remark")
    other = connect(outward="allow")
    assert send_error(other, ANN, "a private remark")["code"] == "duplicate_send"
    assert send(other, body="a private remark", allow_duplicate=True)["outcome"] == "confirmed"
    assert len(send_targets(mac)) == 2
    assert not any(
        b"private remark" in path.read_bytes() for path in folders.state.rglob("*") if path.is_file()
    )


def test_identical_sends_at_one_moment_go_out_once(ann, mac, connect):
    clients = [connect(outward="allow") for _ in range(2)]
    arguments = {"chat": "Ann", "body": "hello", "confirm": True}
    pending = [client.start("messages_send", arguments) for client in clients * 3]
    assert sorted(future.result(30).is_error for future in pending) == [False] + [True] * 5
    assert len(send_targets(mac)) == 1


def test_a_file_is_copied_to_where_messages_can_read_it(ann, home, client):
    (home / "my notes.txt").write_text("notes")
    result = send(client, body=None, file="~/my notes.txt")
    (attachment,) = client.call("messages_get", message_id=result["message_id"])["message"]["attachments"]
    assert (result["outcome"], attachment["name"]) == ("confirmed", "my notes.txt")
    assert client.call("messages_get_attachment", attachment_id=attachment["id"])["text"] == "notes"


@pytest.mark.parametrize(
    ("arguments", "code"),
    [
        ({"body": " \n"}, "invalid_argument"),
        ({"body": "a\0b"}, "invalid_argument"),
        ({"body": "x" * 20_001}, "too_large"),
        ({"body": None}, "invalid_argument"),
        ({"file": "/etc/hosts"}, "invalid_argument"),
        ({"body": None, "file": "~/absent"}, "not_found"),
        ({"body": None, "file": "~no-such-user/a.txt"}, "not_found"),
        ({"body": None, "file": "relative.txt"}, "invalid_argument"),
        ({"body": None, "file": "~"}, "invalid_argument"),
        ({"chat": None}, "invalid_argument"),
    ],
)
def test_what_cannot_be_sent_is_refused_first(ann, mac, client, arguments, code):
    assert send_error(client, **arguments)["code"] == code
    assert send_targets(mac) == []


def test_a_shortcut_can_do_the_sending(ann, mac, connect):
    client = connect(outward="allow", messages_shortcut="-Send It")
    assert send_error(client)["code"] == "not_found"
    mac.shortcuts = ["-Send It"]
    assert send(client)["outcome"] == "confirmed"
    assert (mac.runs[-1][0], mac.runs[-1][-2:], send_targets(mac)) == ("shortcuts", ["--", "-Send It"], [])


def test_every_member_of_a_group_must_be_an_allowed_recipient(ann, group, mac, connect):
    client = connect(outward="allow", recipients=["+1 (415) 555-0101"])
    error = send_error(client, "Trip")
    assert (error["code"], BOB in error["cause"], ANN in error["cause"]) == ("denied", True, False)
    assert send(client)["outcome"] == "confirmed"
    assert len(send_targets(mac)) == 1


@pytest.mark.parametrize("body", [*AWKWARD, "a&body=b#c?d=100%"])
def test_a_draft_holds_the_text_as_data(ann, mac, client, body):
    result = client.call("messages_compose", handle="Ann", body=body)
    assert mac.runs == [["open", result["url"]]]
    address, encoded = result["url"].split("&body=")
    assert (address, unquote(encoded), result["sent"]) == (f"imessage:{ANN}", body, False)
    assert not set(encoded) & set("&#? \n")


def test_a_draft_to_a_number_needs_no_database(home, connect):
    result = connect(messages_db=home / "absent").call(
        "messages_compose", handle="+1 415 555 0101", service="sms"
    )
    assert result["url"] == f"sms:{ANN}"


def test_the_real_runner_passes_text_in_argv_and_never_in_the_script(ann, chats, home, run, monkeypatch):
    osascript = home / "osascript"
    osascript.write_text('#!/bin/sh\ncat > "$HOME/script"\nprintf "%s\\0" "$@" > "$HOME/argv"\n')
    osascript.chmod(0o755)
    for name, value in {"OSASCRIPT": osascript, "OUTWARD": "allow", "MESSAGES_CONFIRM_SECONDS": 0.1}.items():
        monkeypatch.setenv(f"MACWRIGHT_{name}", str(value))
    body = "\n".join(AWKWARD)

    ended = run(
        "call",
        "messages_send",
        "--db",
        chats.path,
        stdin=json.dumps({"chat": "Ann", "body": body, "confirm": True}),
    )

    assert json.loads(ended.stdout)["outcome"] == "unconfirmed"
    assert (home / "argv").read_text().split("\0")[:-1] == ["-", "send", "chat", ann.guid, "", "text", body]
    assert "on run argv" in (home / "script").read_text()
    assert "shell script" not in (home / "script").read_text()


def test_a_draft_picks_a_group_by_its_identifier(chats, client):
    groups = [chats.chat(ANN, BOB, name=name, identifier=f"chat{n}") for n, name in enumerate(("A", "B"))]
    for chat in groups:
        chats.say(chat, "hi")
    for target in ({"handle": "B"}, {"chat_id": groups[1].id}):
        draft = client.call("messages_compose", **target, body="a&b")
        assert (draft["url"], draft["handle"]) == ("imessage:open?groupid=chat1&body=a%26b", f"{ANN},{BOB}")


def test_messages_can_be_opened_at_a_message(ann, chats, mac, client):
    message = chats.say(ann, "look")
    for row in (message, chats.react(message, 2000)):
        assert client.call("messages_compose", message_id=row.id)["handle"] == ANN
        assert mac.runs[-1] == ["open", f"imessage:open?message-guid={message.guid}"]
    for arguments in ({}, {"message_id": message.id, "body": "x"}, {"message_id": message.id, "handle": ANN}):
        assert client.error("messages_compose", **arguments)["code"] == "invalid_argument"
    chats.delete(message)
    assert client.error("messages_compose", message_id=message.id)["code"] == "not_found"


@pytest.mark.parametrize(
    ("body", "rows", "link_error", "outcome"),
    [
        ("See https://a.example", ["See", "https://a.example/"], 0, "confirmed"),
        ("https://a.example\nis good", ["https://a.example", "is good"], 0, "confirmed"),
        ("See https://a.example now", ["See", "https://a.example", "now"], 0, "confirmed"),
        ("https://a.example https://b.example", ["https://a.example", "https://b.example"], 0, "confirmed"),
        ("See https://a.example", ["See", "https://a.example"], 22, "unconfirmed"),
        ("See https://a.example", ["See", "https://b.example"], 0, "unconfirmed"),
        ("See https://a.example", ["See"], 0, "unconfirmed"),
    ],
)
def test_a_send_that_is_split_at_its_links_is_confirmed_by_all_its_rows(
    ann, chats, mac, client, monkeypatch, body, rows, link_error, outcome
):
    def write_rows(*_, **__):
        # As reported from macOS 26: the text's row lacks the link, and the link's row names it.
        previous = None
        for text in rows:
            link = {"balloon_bundle_id": "com.apple.messages.URLBalloonProvider", "error": link_error}
            previous = chats.say(ann, text, "me", reply_to_guid=previous, **link if "//" in text else {}).guid
        return ProcessResult(0)

    monkeypatch.setattr(mac, "run", write_rows)
    assert send(client, body=body)["outcome"] == outcome
    assert send_error(client, body=body)["code"] == "duplicate_send"
