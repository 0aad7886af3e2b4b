"""A check on the user's own browser history. It only reads, and reports only counts."""

from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from functools import partial

from macwright.app import App
from macwright.selftest.checks import Check, Session, Skipped, call_tool, expect, findings_by_key
from macwright.toolsets.history.tools import history_search

_SEARCHED_AGAIN = 3
_MAX_WORDS_CHARS = 200


def checks(session: Session) -> Iterator[Check]:
    """The toolset is usually off, and a skipped check would then make every run incomplete."""
    if any(toolset.name == "history" for toolset in session.app.registry.toolsets):
        yield Check("The latest web pages are found", partial(_check_search, session.app), is_private=True)


def _check_search(app: App) -> str:
    """Scripting has no history to compare with."""
    findings = findings_by_key(app, "history")
    failures = [key for key in findings if key.startswith("file_")]
    expect(not failures, f"Some files could not be read: {', '.join(failures)}.")
    latest = call_tool(app, history_search, kind="history")
    pages = [page for page in latest["pages"] if page["title"]][:_SEARCHED_AGAIN]
    if not pages:
        raise Skipped("The history is empty.")
    for page in pages:
        visited = page.get("last_visit") or ""
        expect(
            datetime.fromisoformat(visited) < datetime.now(UTC) + timedelta(days=1),
            "A visit is in the future.",
        )
        words = " ".join(word for word in page["title"][:_MAX_WORDS_CHARS].split() if word.isalnum())
        found = call_tool(app, history_search, words=words, after=visited, limit=100)["pages"]
        expect(any(each["id"] == page["id"] for each in found), "A page is not found by its title.")
    return f"{len(pages)} of them, by title."
