"""Checks on the user's own Messages and Contacts. They only read, and report only counts."""

from collections.abc import Iterator
from functools import partial

from macwright.app import App
from macwright.core.limits import LARGEST_MAX_CHARS
from macwright.selftest.checks import Check, Session, Skipped, call_tool, expect, findings_by_key
from macwright.toolsets.messages.results.message_types import AppleMessage
from macwright.toolsets.messages.tools import messages_search

_SAMPLE_SIZE = 200
_QUERY_CHARS = 4


def checks(session: Session) -> Iterator[Check]:
    # With no contacts, a read would ask Messages for names, and macOS would ask the user for Automation.
    app = session.app_without_scripts
    yield Check("The Messages schema is known", partial(_check_schema, app), is_private=True)
    yield Check("The latest messages decode", partial(_check_decoding, app), is_private=True)
    yield Check("A search finds the latest text", partial(_check_search, app), is_private=True)
    yield Check("Contacts are read", partial(_check_contacts, app), is_private=True)


def _check_schema(app: App) -> str:
    findings = findings_by_key(app, "messages")
    expect("schema_features" in findings, f"It could not be opened: {', '.join(findings)}.")
    missing = findings["schema_gaps"]["detail"] if "schema_gaps" in findings else "nothing"
    detail = f"It lacks {missing}."
    if "snapshot" in findings:
        detail += " It is read from a copy."
    return detail


def _check_decoding(app: App) -> str:
    messages = _latest_messages(app)
    damaged = sum("damaged" in message for message in messages)
    expect(not damaged, f"{damaged} of {len(messages)} do not.")
    return f"{len(messages)} of them."


def _check_search(app: App) -> str:
    for message in _latest_messages(app):
        query = (message.get("text") or "")[:_QUERY_CHARS]
        if query.isalpha():
            found = _search(app, query=query)
            expect(any(hit["id"] == message["id"] for hit in found), "It was not found.")
            return ""
    raise Skipped("None of them starts with a word.")


def _check_contacts(app: App) -> str:
    findings = findings_by_key(app, "messages")
    expect("contacts_unreadable" not in findings, "Some of its databases could not be read.")
    if "contacts" not in findings:
        raise Skipped("There are no contacts, or reading them needs Full Disk Access.")
    return ""


def _latest_messages(app: App) -> list[AppleMessage]:
    findings_by_key(app, "messages")  # Skips the check if the database is out of reach.
    messages = _search(app, after="1971-01-01")
    if not messages:
        raise Skipped("There are no messages.")
    return messages


def _search(app: App, **filters: str) -> list[AppleMessage]:
    found = call_tool(app, messages_search, limit=_SAMPLE_SIZE, max_chars=LARGEST_MAX_CHARS, **filters)
    return found["messages"]
