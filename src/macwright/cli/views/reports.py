"""How the list of tools, `doctor`, `selftest` and the journal look on a terminal."""

import json
from collections.abc import Iterable, Sequence
from pathlib import Path

from rich.table import Table
from rich.text import Text

from macwright.cli.views.console import COLOURS, console, literal, show_table, status
from macwright.core.results import Json
from macwright.core.tool import Tool

_MARKS = {"ok": "✓", "note": "•", "problem": "✗"}


def show_tools(tools: Sequence[Tool]) -> None:
    table = Table.grid(padding=(0, 2))
    table.add_column(no_wrap=True)
    table.add_column(no_wrap=True)
    for tool in tools:
        summary = tool.description.partition("\n")[0]
        table.add_row(literal(tool.name, "bold"), status(tool.effect), literal(summary))
    show_table(table)


def show_doctor(report: Json) -> None:
    out, policy = console(), report["policy"]
    out.print(literal(f"macwright {report['version']} on {report['system']}", "bold"))
    out.print(literal(f"Settings: {report['config_file']}"), soft_wrap=True)
    recipients = "anyone" if policy["recipients"] is None else ", ".join(policy["recipients"]) or "nobody"
    rules = "read-only" if policy["read_only"] else f"outward = {policy['outward']}, to {recipients}"
    out.print(literal(f"Policy: {rules}"))
    for toolset in report["toolsets"]:
        out.print(Text.assemble("\n", (f"{toolset['name']}: ", "bold"), status(toolset["status"])))
        _show_findings(toolset["findings"])
    _show_permissions(report)


def _show_permissions(report: Json) -> None:
    out, statuses = console(), {"granted": "ok", "missing": "problem", "unknown": "note"}
    if any(each["status"] != "unknown" for each in report["permissions"]):
        out.print(literal(f"\nPermissions of {report['measured_for']}", "bold"))
        _show_findings(
            each | {"subject": each["name"], "status": statuses[each["status"]], "detail": each["needed_for"]}
            for each in report["permissions"]
        )
    if report["clients"]:
        out.print(
            literal("\nClients, each with its own permissions. Ask one to call `doctor` for those.", "bold")
        )
        _show_findings(
            each
            | {"subject": each["name"], "detail": f"Grant permissions to {each['host_app']}."}
            | {"status": "problem" if "remedy" in each else "note"}
            for each in report["clients"]
        )


def _show_findings(findings: Iterable[Json]) -> None:
    table = Table.grid(padding=(0, 1))
    table.add_column(no_wrap=True)
    table.add_column(no_wrap=True)
    table.add_column(overflow="fold")
    for finding in findings:
        detail = literal(finding["detail"])
        if "remedy" in finding:
            detail.append(literal(f"\n{finding['remedy']}", "cyan"))
        mark = literal(f"  {_MARKS[finding['status']]}", COLOURS[finding["status"]])
        table.add_row(mark, literal(finding["subject"], "dim"), detail)
    show_table(table)


def show_check(name: str, result: str, detail: str) -> None:
    line = Text.assemble(
        status(result), " " * (9 - len(result)), literal(name), literal(f"  {detail}", "dim")
    )
    console(stderr=True).print(line)


def show_journal(entries: Sequence[Json], path: Path) -> None:
    if not entries:
        console().print(literal(f"Nothing has been recorded in {path}."), soft_wrap=True)
        return
    table = Table.grid(padding=(0, 2))
    for _ in range(3):
        table.add_column(no_wrap=True)
    table.add_column(overflow="fold")
    for entry in entries:
        outcome = status(str(entry["outcome"])) + literal(
            f" ({entry['error']})" if entry.get("error") else ""
        )
        arguments = json.dumps(entry.get("arguments", {}), ensure_ascii=False)
        time = str(entry["time"])[:19].replace("T", " ")
        table.add_row(
            literal(time, "dim"), literal(entry["tool"], "bold"), outcome, literal(arguments, "dim")
        )
    show_table(table)
