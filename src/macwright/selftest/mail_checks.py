"""Checks on the user's own mail. They only read, build no index, and report only counts."""

import re
from collections import Counter
from collections.abc import Iterator
from datetime import datetime
from functools import partial
from typing import Any

from macwright.app import App
from macwright.appdata.words.folding import fold
from macwright.core.limits import LARGEST_MAX_CHARS
from macwright.selftest.checks import Check, Session, Skipped, call_tool, expect, findings_by_key, run_recipe
from macwright.toolsets.mail.results import MailContent, MailHit
from macwright.toolsets.mail.tools import mail_read, mail_search

_SAMPLE_SIZE = 50
_SCRIPTED_SAMPLE_SIZE = 3
_SECONDS_APART = 1
_SHARE_OF_WORDS = 0.8
"""Mail makes its own text of HTML, which differs a little from ours."""


def checks(session: Session) -> Iterator[Check]:
    yield Check("The latest mail decodes", partial(_check_decoding, session.app), is_private=True)
    yield Check("Mail agrees with scripting", partial(_check_against_scripting, session.app), is_private=True)


def _check_decoding(app: App) -> str:
    hits = _latest_mail(app)
    gaps = Counter(hit.get("body") for hit in hits)
    expect(not gaps["damaged"], f"{gaps['damaged']} of {len(hits)} do not.")
    expect(gaps[None], f"The files of all {len(hits)} are missing, or are not where they were looked for.")
    return f"{gaps[None]} of {len(hits)} have a body."


def _check_against_scripting(app: App) -> str:
    hits = [hit for hit in _latest_mail(app) if "body" not in hit][:_SCRIPTED_SAMPLE_SIZE]
    if not hits:
        raise Skipped("None of the latest has been downloaded.")
    for hit in hits:
        scripted = run_recipe(app, "mail_read_message", message_id=hit["id"], mailbox=hit.get("mailbox"))
        _compare(call_tool(app, mail_read, id=hit["id"], max_chars=LARGEST_MAX_CHARS), scripted)
    return f"The ids, subjects, dates, flags and text of {len(hits)}."


def _compare(stored: MailContent, scripted: dict[str, Any]) -> None:
    expect(_words(scripted.get("subject")) == _words(stored["subject"]), "An id leads to another subject.")
    expect(
        abs(_seconds(scripted.get("date")) - _seconds(stored.get("date"))) <= _SECONDS_APART,
        "A date differs.",
    )
    expect(scripted.get("read") == ("unread" not in stored), "A message's read status differs.")
    expect(scripted.get("flagged") == ("flagged" in stored), "A message's flag differs.")
    expected = _words(scripted.get("text"))
    shared = expected & _words(stored.get("text"))
    expect(len(shared) >= _SHARE_OF_WORDS * len(expected), "A message lacks text that scripting gives.")


def _latest_mail(app: App) -> list[MailHit]:
    findings = findings_by_key(app, "mail")  # Skips the check if the store is out of reach.
    expect("store" in findings, f"The store could not be opened: {', '.join(findings)}.")
    hits = call_tool(app, mail_search, limit=_SAMPLE_SIZE, max_chars=LARGEST_MAX_CHARS)["messages"]
    if not hits:
        raise Skipped("There is no mail.")
    return hits


def _words(text: str | None) -> set[str]:
    return set(re.findall(r"[^\W_]+", fold(text or "")))


def _seconds(date: str | None) -> float:
    return datetime.fromisoformat(date).timestamp() if date else 0
