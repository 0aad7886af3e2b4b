"""How a search of every source looks on a terminal."""

from rich.text import Text

from macwright.appdata.everything import SearchedSource, SearchResult, SearchResults
from macwright.cli.views.console import console, literal
from macwright.cli.views.lists import date_and_time, highlighted, show_indented, show_range


def show_search_results(found: SearchResults, words: str | None) -> None:
    out = console()
    show_range(found.get("range"))
    for result in found["results"]:
        out.print(_heading(result, words), soft_wrap=True)
        show_indented(out, highlighted(result.get("snippet") or "", words))
    for source in found["searched"]:
        out.print(literal(_summary(source), "dim"))
    for failure in found.get("not_searched", ()):
        reason = f"{failure['cause']} {failure['remedy']}"
        out.print(literal(f"{failure['source']}: not searched. {reason}", "yellow"))
        names = (str(candidate.get("name")) for candidate in failure.get("candidates") or ())
        show_indented(out, literal("\n".join(names)))


def _summary(source: SearchedSource) -> str:
    count = f"the newest {source['shown']}" if "more_with" in source else f"{source['shown']} found"
    return f"{source['source']}: {count}. {source.get('not_seen') or ''}".rstrip()


def _heading(result: SearchResult, words: str | None) -> Text:
    about = [result.get("person"), result.get("place")]
    details = [each for each in about if each and each != result["title"]]
    if isinstance(result["id"], int):  # The others are too long to type, and are in --json.
        details.append(f"#{result['id']}")
    return Text.assemble(
        literal(f"{date_and_time(result.get('date'))} ", "dim"),
        literal(f"{result['source']} ", "cyan"),
        highlighted(result["title"], words, "bold"),
        literal(f"  {' · '.join(details)}" if details else "", "dim"),
    )
