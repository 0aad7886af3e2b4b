"""The user's own Messages, Contacts and WeChat. They are only read, and only counts are told."""

from collections.abc import Iterator
from functools import partial

from macwright.app import App
from macwright.core.limits import LARGEST_MAX_CHARS
from macwright.core.results import Json
from macwright.selftest.checks import Check, Skipped, call, expect, require_toolset

_SAMPLE = 200


def checks(app: App) -> Iterator[Check]:
    yield Check("The Messages schema is known", partial(_schema, app), is_private=True)
    yield Check("The latest messages decode", partial(_decode, app), is_private=True)
    yield Check("A search finds the latest text", partial(_search, app), is_private=True)
    yield Check("Contacts are read", partial(_contacts, app), is_private=True)
    yield Check("WeChat's sidebar is recognised", partial(_wechat, app), is_private=True)


def _findings(app: App, toolset: str) -> dict[str, Json]:
    require_toolset(app, toolset)
    report = next(each for each in call(app, "doctor")["toolsets"] if each["name"] == toolset)
    findings = {each["subject"]: each for each in report["findings"]}
    if lacking := findings.keys() & {"permission_denied", "database_missing"}:
        raise Skipped(f"See `macwright doctor`: {lacking.pop()}.")
    return findings


def _schema(app: App) -> str:
    findings = _findings(app, "messages")
    expect("schema has" in findings, f"It could not be opened: {', '.join(findings)}.")
    lacking = findings.get("schema lacks", {}).get("detail", "nothing")
    return f"It lacks {lacking}." + " It is read from a copy." * ("snapshot" in findings)


def _latest(app: App) -> list[Json]:
    _findings(app, "messages")
    found = call(app, "messages_search", after="1971-01-01", limit=_SAMPLE, max_chars=LARGEST_MAX_CHARS)[
        "messages"
    ]
    if not found:
        raise Skipped("There are no messages.")
    return list(found)


def _decode(app: App) -> str:
    messages = _latest(app)
    spoilt = sum("damaged" in each for each in messages)
    expect(not spoilt, f"{spoilt} of {len(messages)} do not.")
    return f"{len(messages)} of them."


def _search(app: App) -> str:
    message = next((each for each in _latest(app) if each.get("text", "")[:4].isalpha()), None)
    if message is None:
        raise Skipped("None of them starts with a word.")
    found = call(
        app, "messages_search", query=message["text"][:4], limit=_SAMPLE, max_chars=LARGEST_MAX_CHARS
    )
    expect(any(each["id"] == message["id"] for each in found["messages"]), "It was not found.")
    return ""


def _contacts(app: App) -> str:
    names = _findings(app, "messages").get("names")
    if names is None or names["detail"].startswith(("No cards", "Not looked")):
        raise Skipped("There are no cards, or it needs Full Disk Access.")
    expect(names["status"] == "ok", "Some of its databases could not be read.")
    return ""


def _wechat(app: App) -> str:
    window = _findings(app, "wechat").get("window", {})
    if window.get("status") == "note":
        raise Skipped("Its window is not open.")
    expect(window.get("status") == "ok", "It is not. `macwright doctor` says why.")
    return ""
