"""How the list of tools, `doctor`, `selftest` and the journal look on a terminal."""

import json
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from rich.table import Table
from rich.text import Text

from macwright.cli.views.console import STATUS_COLOURS, console, literal, show_table, status
from macwright.core.doctor import (
    DoctorReport,
    FindingReport,
    PermissionsReport,
    PermissionStatus,
    PolicyReport,
)
from macwright.core.results import Json
from macwright.core.tool import Tool

if TYPE_CHECKING:
    from macwright.install.doctor import RegisteredClient

_MARKS = {"ok": "✓", "note": "•", "problem": "✗"}
_PERMISSION_STATUSES: dict[str, Literal["ok", "note", "problem"]] = {
    "granted": "ok",
    "missing": "problem",
    "unknown": "note",
}
_CHECK_STATUS_WIDTH = 9
_DATE_AND_TIME_CHARS = len("2026-03-01T13:05:00")


def show_tools(tools: Sequence[Tool]) -> None:
    table = Table.grid(padding=(0, 2))
    table.add_column(no_wrap=True)
    table.add_column(no_wrap=True)
    for tool in tools:
        summary = tool.description.partition("\n")[0]
        table.add_row(literal(tool.name, "bold"), status(tool.effect), literal(summary))
    show_table(table)


def show_doctor(report: DoctorReport, clients: "Sequence[RegisteredClient]") -> None:
    out = console()
    out.print(literal(f"macwright {report['version']} on {report['system']}", "bold"))
    out.print(literal(f"Settings: {report['config_file']}"), soft_wrap=True)
    out.print(literal(f"Policy: {_describe_policy(report['policy'])}"))
    _show_findings(folder for folder in report["folders"] if folder["status"] != "ok")
    for toolset in report["toolsets"]:
        out.print(Text.assemble("\n", (f"{toolset['name']}: ", "bold"), status(toolset["status"])))
        _show_findings(toolset["findings"])
    # Off a Mac, all of them are unknown.
    if any(permission["status"] != "unknown" for permission in report["permissions"]):
        out.print()
        show_permissions(report)
    if clients:
        heading = "Clients, each with its own permissions. Ask one to call `doctor` for those."
        out.print(literal(f"\n{heading}", "bold"))
        _show_findings(_client_finding(client) for client in clients)


def _describe_policy(policy: PolicyReport) -> str:
    if policy["read_only"]:
        return "read-only"
    recipients = "anyone"
    if policy["recipients"] is not None:
        recipients = ", ".join(policy["recipients"]) or "nobody"
    return f"outward = {policy['outward']}, to {recipients}"


def show_permissions(report: PermissionsReport) -> None:
    out = console()
    out.print(literal(f"Permissions of {report['measured_for']}", "bold"), soft_wrap=True)
    if "next_steps" in report:
        for step in report["next_steps"]:
            out.print(literal(step, "cyan"), soft_wrap=True)
    else:
        _show_findings(_permission_finding(permission) for permission in report["permissions"])
        if any(permission["status"] == "missing" for permission in report["permissions"]):
            out.print(literal("Add `--request all` to this command to make macOS ask for them.", "cyan"))
    if "warning" in report:
        out.print(literal(report["warning"], "yellow"))


def _permission_finding(permission: PermissionStatus) -> FindingReport:
    return FindingReport(
        subject=permission["name"],
        status=_PERMISSION_STATUSES[permission["status"]],
        detail=f"{permission['status'].capitalize()}. {permission['needed_for']}.",
    )


def _client_finding(client: "RegisteredClient") -> FindingReport:
    lines = [f"Grant permissions to {client['host_app']}."]
    if "granted" in client:
        lines.append(f"It has {', '.join(client['granted']) or 'none yet'}.")
    if "warning" in client:
        lines.append(client["warning"])
    return FindingReport(
        subject=client["name"],
        status="problem" if "remedy" in client else "note",
        detail=" ".join(lines),
        remedy=client.get("remedy"),
    )


def _show_findings(findings: Iterable[FindingReport]) -> None:
    table = Table.grid(padding=(0, 1))
    table.add_column(no_wrap=True)
    table.add_column(no_wrap=True)
    table.add_column(overflow="fold")
    for finding in findings:
        detail = literal(finding.get("detail", ""))
        if remedy := finding.get("remedy"):
            detail.append(literal(f"\n{remedy}", "cyan"))
        mark = literal(f"  {_MARKS[finding['status']]}", STATUS_COLOURS[finding["status"]])
        table.add_row(mark, literal(finding["subject"], "dim"), detail)
    show_table(table)


def show_check(name: str, result: str, detail: str) -> None:
    """Print the result of one selftest check on stderr, which leaves stdout for `--json`."""
    padding = " " * (_CHECK_STATUS_WIDTH - len(result))
    line = Text.assemble(status(result), padding, literal(name), literal(f"  {detail}", "dim"))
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
        outcome = status(str(entry["outcome"]))
        if error := entry.get("error"):
            outcome += literal(f" ({error})")
        arguments = json.dumps(entry.get("arguments", {}), ensure_ascii=False)
        time = str(entry["time"])[:_DATE_AND_TIME_CHARS].replace("T", " ")
        table.add_row(
            literal(time, "dim"), literal(entry["tool"], "bold"), outcome, literal(arguments, "dim")
        )
    show_table(table)
