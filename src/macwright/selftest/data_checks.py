"""Checks on the user's own Messages, Contacts and WeChat. They only read, and report only counts."""

from collections.abc import Iterator
from functools import partial

from macwright.app import App
from macwright.core.doctor import FindingReport, doctor
from macwright.core.limits import LARGEST_MAX_CHARS
from macwright.selftest.checks import Check, Skipped, call_tool, expect, require_toolset
from macwright.toolsets.messages.results.message_types import AppleMessage
from macwright.toolsets.messages.tools import messages_search

_SAMPLE_SIZE = 200
_QUERY_CHARS = 4


def checks(app: App) -> Iterator[Check]:
    yield Check("The Messages schema is known", partial(_check_schema, app), is_private=True)
    yield Check("The latest messages decode", partial(_check_decoding, app), is_private=True)
    yield Check("A search finds the latest text", partial(_check_search, app), is_private=True)
    yield Check("Contacts are read", partial(_check_contacts, app), is_private=True)
    yield Check("WeChat's sidebar is recognised", partial(_check_wechat, app), is_private=True)


def _check_schema(app: App) -> str:
    findings = _diagnose_or_skip(app, "messages")
    expect("schema has" in findings, f"It could not be opened: {', '.join(findings)}.")
    missing = findings["schema lacks"]["detail"] if "schema lacks" in findings else "nothing"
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
    names = _diagnose_or_skip(app, "messages").get("names")
    if names is None or names.get("key") in ("no_contacts", "contacts_not_checked"):
        raise Skipped("There are no contacts, or reading them needs Full Disk Access.")
    expect(names["status"] == "ok", "Some of its databases could not be read.")
    return ""


def _check_wechat(app: App) -> str:
    window = _diagnose_or_skip(app, "wechat").get("window")
    status = window["status"] if window else None
    if status == "note":
        raise Skipped("Its window is not open.")
    expect(status == "ok", "It is not. `macwright doctor` says why.")
    return ""


def _diagnose_or_skip(app: App, toolset: str) -> dict[str, FindingReport]:
    """Return `doctor`'s findings on a toolset by subject, or skip the check if its data is out of reach."""
    require_toolset(app, toolset)
    report = next(each for each in call_tool(app, doctor)["toolsets"] if each["name"] == toolset)
    findings = {finding["subject"]: finding for finding in report["findings"]}
    # When a toolset cannot start, the finding's subject is the error's code.
    for code in ("permission_denied", "database_missing"):
        if code in findings:
            raise Skipped(f"See `macwright doctor`: {code}.")
    return findings


def _latest_messages(app: App) -> list[AppleMessage]:
    _diagnose_or_skip(app, "messages")
    messages = _search(app, after="1971-01-01")
    if not messages:
        raise Skipped("There are no messages.")
    return messages


def _search(app: App, **filters: str) -> list[AppleMessage]:
    found = call_tool(app, messages_search, limit=_SAMPLE_SIZE, max_chars=LARGEST_MAX_CHARS, **filters)
    return found["messages"]
