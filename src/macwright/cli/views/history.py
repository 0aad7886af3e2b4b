"""How web pages look on a terminal."""

from rich.text import Text

from macwright.cli.views.console import console, literal
from macwright.cli.views.lists import date_and_time, highlighted, show_hint, show_range
from macwright.toolsets.history.results import WebPage, WebPageList


def show_web_pages(found: WebPageList, words: str | None) -> None:
    out = console()
    show_range(found.get("range"))
    for page in found["pages"]:
        date = literal(f"{date_and_time(page.get('last_visit') or page.get('saved'))} ", "dim")
        title = highlighted(page["title"], words, "bold")
        out.print(Text.assemble(date, title, literal(f"  {_about(page)}", "dim")), soft_wrap=True)
        # Never wrapped, so that the terminal can open it.
        out.print(Text.assemble(" " * 6, highlighted(page["url"], words, "cyan")), soft_wrap=True)
    if not found["pages"]:
        out.print("No pages match.")
    if "not_seen" in found:
        out.print(literal(found["not_seen"], "dim"))
    show_hint("More: --cursor", found.get("cursor"))


def _about(page: WebPage) -> str:
    visits = page.get("visits") or 0
    facts = [
        page["browser"],
        visits > 1 and f"{visits} visits",
        page.get("bookmark"),
        "reading_list" in page and "Reading List",
        "unread" in page and "unread",
    ]
    return " · ".join(str(fact) for fact in facts if fact)
