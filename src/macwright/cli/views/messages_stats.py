"""How the figures about Messages look on a terminal: totals, a chart over time, and the busiest chats."""

import math
from collections.abc import Sequence

from rich.table import Table
from rich.text import Text

from macwright.cli.views.console import console, literal, show_table
from macwright.cli.views.lists import describe_range
from macwright.cli.views.messages import show_history_span
from macwright.toolsets.messages.results.stats_types import MessagesStats, MessageTrend, RankedChat

_LONGEST_BAR = 40
_SENT = ("█", "blue")
_RECEIVED = ("░", "green")
_LEVELS = "·▁▂▃▄▅▆▇█"
_NAME_COLUMN_WIDTH = 24


def show_stats(stats: MessagesStats) -> None:
    out = console()
    if "about" in stats:
        out.print(literal(stats["about"], "bold"))
    if "range" in stats:
        out.print(literal(describe_range(stats["range"]), "dim"))
    if "trend" not in stats:
        out.print("No messages.")
        show_history_span(stats.get("history"))
        return
    counts = {
        "Sent": stats["sent"],
        "Received": stats["received"],
        "Unread": stats["unread_messages"],
        "Chats": stats["total_chats"],
        "Attachments": stats["attachments"],
    }
    out.print("   ".join(f"{name} {count:,}" for name, count in counts.items()))
    out.print()
    show_table(_chart(stats["trend"]))
    for heading, ranked in (("Person", stats.get("top_people")), ("Group", stats.get("top_groups"))):
        if ranked:
            out.print()
            show_table(_ranking(heading, ranked))
    if "previous_range" in stats:
        dates = describe_range(stats["previous_range"]).removeprefix("Dates: ")
        change = _change(stats["total_messages"], stats["previous_total"])
        out.print(literal(f"\nChange: {change} in all, against the time {dates}", "dim"))
    show_history_span(stats.get("history"))
    if "not_ranked" in stats:
        out.print(
            literal(f"Messages in junk or with short codes, not ranked: {stats['not_ranked']:,}", "dim")
        )


def _chart(trend: MessageTrend) -> Table:
    table = Table(box=None, pad_edge=False, header_style="dim")
    table.add_column(trend["unit"].title(), no_wrap=True)
    table.add_column("Sent", justify="right", no_wrap=True)
    table.add_column("Received", justify="right", no_wrap=True)
    table.add_column(Text.assemble(_SENT, " sent  ", _RECEIVED, " received"), no_wrap=True, overflow="crop")
    rows = list(zip(trend["periods"], trend["sent"], trend["received"], strict=True))
    most = max(1, *(sent + received for _, sent, received in rows))
    for period, sent, received in rows:
        bar = Text()
        for count, (mark, colour) in ((sent, _SENT), (received, _RECEIVED)):
            bar.append(mark * math.ceil(_LONGEST_BAR * count / most), colour)
        table.add_row(period, f"{sent:,}", f"{received:,}", bar)
    return table


def _ranking(heading: str, ranked: Sequence[RankedChat]) -> Table:
    table = Table(box=None, pad_edge=False, header_style="dim")
    table.add_column(heading, style="bold", no_wrap=True, width=_NAME_COLUMN_WIDTH)
    columns = {}
    if any(chat["sent"] for chat in ranked):
        columns["Sent"] = [f"{chat['sent']:,}" for chat in ranked]
    columns["Received"] = [f"{chat['received']:,}" for chat in ranked]
    if "previous_total" in ranked[0]:
        columns["Change"] = [_change(chat["total"], chat["previous_total"]) for chat in ranked]
    for name in columns:
        table.add_column(name, justify="right", no_wrap=True, min_width=len(name))
    table.add_column("Trend", style="cyan", overflow="fold")
    for chat, *cells in zip(ranked, *columns.values(), strict=True):
        name = f"{chat['name']} [{chat['filed_as']}]" if "filed_as" in chat else chat["name"]
        table.add_row(literal(name), *cells, _sparkline(chat["trend"]))
    return table


def _change(now: int, before: int) -> str:
    if now == before:
        return "none"
    return f"{(now - before) / before:+,.0%}" if before else "new"


def _sparkline(counts: Sequence[int]) -> str:
    most = max(1, *counts)
    return "".join(_LEVELS[math.ceil((len(_LEVELS) - 1) * count / most)] for count in counts)
