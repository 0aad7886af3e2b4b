"""The recipes for Mail, against the fake."""

import time

import pytest

from tests.mcp_client import User
from tests.toolsets.scripts.conftest import JxaPrograms
from tests.toolsets.scripts.jxa.explorer import Cost

REPLY = {"message_id": 7, "subject": "Lunch", "recipient": "ann@example.com", "text": "Yes, at noon."}


def message(number, *, hours_ago=1, **values):
    ann = "Ann <ann@example.com>"
    date = {"date": (time.time() - hours_ago * 3600) * 1000}
    usual = {
        "subject": "Lunch",
        "sender": ann,
        "replyTo": ann,
        "content": "Shall we?\nAnn",
        "readStatus": True,
    }
    return {"id": number, "dateReceived": date, "dateSent": date, **usual, **values}


def mailbox(name, *messages, inside=()):
    return {"name": name, "message": messages, "mailbox": inside}


def mail(*mailboxes, inbox=(), trash=(), keeps_deleted=True, **plan):
    account = {"name": "Work", "moveDeletedMessagesToTrash": keeps_deleted, "mailbox": mailboxes}
    standard = {"inbox": inbox, "trashMailbox": trash, "sentMailbox": (), "draftsMailbox": ()}
    contents = {key: mailbox(key, *messages) for key, messages in standard.items()}
    return {"contents": {"Mail": {"account": [account], **contents}}, **plan}


NESTED = (
    mailbox("Clients", inside=[mailbox("2026", message(7))]),
    mailbox("Taxes", inside=[mailbox("2026", message(8), message(9))]),
)


def test_nested_mailboxes_are_listed_and_reached_by_their_paths(run_recipe):
    (account,) = run_recipe("mail_list_accounts", mail(*NESTED))["accounts"]
    assert account["mailboxes"] == ["Clients", "Clients/2026", "Taxes", "Taxes/2026"]
    for path in ("Taxes/2026", "work/taxes/2026"):
        assert run_recipe("mail_list_messages", mail(*NESTED), mailbox=path)["total"] == 2
    refusal = run_recipe("mail_list_messages", mail(*NESTED), mailbox="2026")["refused"]
    assert [each["id"] for each in refusal["candidates"]] == ["Work/Clients/2026", "Work/Taxes/2026"]


@pytest.mark.parametrize(
    ("recipe_id", "inputs"),
    [
        ("mail_read_message", {"message_id": 9}),
        ("mail_draft_reply", {"message_id": 9, "text": "Yes"}),
        ("mail_draft_forward", {"message_id": 9, "recipient": "bob@example.com"}),
        ("mail_move_message", {"message_id": 9, "destination": "Clients"}),
        ("mail_save_attachments", {"message_id": 9, "folder_path": "~"}),
        ("mail_mark_messages", {"message_ids": [9], "mark": "flagged"}),
    ],
)
@pytest.mark.parametrize("hint", ["inbox", "Taxes/2026", "[Gmail]/All Mail"])
def test_a_mail_is_reached_by_its_id_without_a_search(run_recipe, recipe_id, inputs, hint):
    result = run_recipe(recipe_id, mail(*NESTED), mailbox=hint, **inputs)
    assert result.get("confirmed") or result["id"] == 9
    assert not run_recipe.searched("message")


def test_an_id_that_no_mailbox_holds_is_not_found(run_recipe):
    assert run_recipe("mail_read_message", mail(*NESTED), message_id=1)["refused"]["code"] == "not_found"


@pytest.mark.parametrize(("limit", "events"), [(5, 33), (60, 9)])
def test_a_listing_filters_nothing_and_reads_little_of_what_it_leaves_out(run_recipe, limit, events):
    inbox = [message(each, hours_ago=400.5 - each, readStatus=bool(each % 2)) for each in range(400)]
    result = run_recipe("mail_list_messages", mail(inbox=inbox), only="unread", limit=limit)
    assert (result["total"], [each["id"] for each in result["messages"][:2]]) in [
        (total, [398, 396])
        for total in (167, 168)  # Fourteen days may hold a change of the clocks.
    ]
    assert Cost.of(run_recipe.last)[:2] == (events, 0)


def test_a_search_looks_in_bodies_only_when_asked(run_recipe):
    plan = mail(inbox=[message(1, subject="Invoice"), message(2, content="the invoice"), message(3)])
    totals = [
        run_recipe("mail_search", plan, text="INVOICE", search_body=each)["total"] for each in (False, True)
    ]
    assert totals == [1, 2]


def test_a_drafted_reply_has_its_text_and_quotes_the_original(run_recipe):
    result = run_recipe("mail_draft_reply", mail(inbox=[message(7)]), message_id=7, text="Yes")
    (draft,) = run_recipe.left("message", "draftsMailbox")
    assert draft["content"].startswith("Yes\n\nOn ")
    assert draft["content"].endswith("Ann <ann@example.com> wrote:\n> Shall we?\n> Ann")
    assert (result["confirmed"], "quotation" in result["note"]) == (True, True)


@pytest.mark.parametrize("stays", [False, True])
def test_gmail_archives_to_all_mail_and_only_a_mail_that_left_is_confirmed(run_recipe, stays):
    gmail = (mailbox("INBOX", message(7)), mailbox("[Gmail]", inside=[mailbox("All Mail")]))
    result = run_recipe("mail_move_message", mail(*gmail, moveLeavesOriginal=stays), message_id=7)
    assert len(run_recipe.left("message", "All Mail")) == 1
    assert result.get("confirmed", False) is not stays


def test_a_mail_is_not_erased_for_good(run_recipe):
    def trash(plan, **inputs):
        return run_recipe("mail_move_message", plan, message_id=7, destination="trash", **inputs)

    assert trash(mail(*NESTED))["confirmed"]
    assert trash(mail(*NESTED, keeps_deleted=False))["refused"]["code"] == "denied"
    assert trash(mail(trash=[message(7)]), mailbox="trash")["refused"]["code"] == "denied"


def test_a_reply_is_sent_as_the_user_saw_it(connect, home):
    user = User()
    programs = JxaPrograms(home, mail(inbox=[message(7)]))
    client = connect(user=user, programs=programs)
    inputs = {**REPLY, "cc": "bob@example.com"}
    result = client.call("execute_script", kb_script_id="mail_send_reply", input_data=inputs, confirm=True)
    assert result["outcome"] == "confirmed"
    assert result["result"] == {"subject": "Re: Lunch", "to": ["ann@example.com"], "cc": ["bob@example.com"]}
    (sent,) = [each for each in programs.runs[0].objects if each.get("in") == "sentMailbox"]
    assert sent["content"] == REPLY["text"]
    (question,) = user.questions
    assert all(part in question for part in ("Lunch", "ann@example.com", "bob@example.com", "Yes, at noon."))


@pytest.mark.parametrize("values", [{"replyTo": "eve@example.org"}, {"subject": "Salaries"}])
def test_a_reply_is_not_sent_to_anyone_or_about_anything_unapproved(run_recipe, values):
    refusal = run_recipe("mail_send_reply", mail(inbox=[message(7, **values)]), **REPLY)["refused"]
    assert next(iter(values.values())) in refusal["cause"]
    assert run_recipe.left("outgoing message") == run_recipe.left("message", "sentMailbox") == []


@pytest.mark.parametrize(
    ("recipe_id", "inputs"),
    [
        ("mail_send_reply", REPLY),
        ("mail_send_email_direct", {"recipient": "ann@example.com", "subject": "Hi"}),
    ],
)
def test_the_preview_and_the_approval_say_that_a_mail_may_look_like_a_quotation(connect, recipe_id, inputs):
    user = User(approve=False)
    client = connect(user=user)
    preview = client.call("execute_script", kb_script_id=recipe_id, input_data=inputs)["preview"]
    assert (preview["recipients"], "quotation" in preview["caution"]) == (["ann@example.com"], True)
    client.error("execute_script", kb_script_id=recipe_id, input_data=inputs, confirm=True)
    assert preview["caution"] in user.questions[0]
