"""A script that solves each task through `macwright call`. Each knows its answer: they prove the checks."""

import json
import re
import sys
from collections.abc import Callable
from typing import Any

from benchmarks.tasks.attempt import Attempt


class StuckError(Exception):
    """A call failed, or a window lacks what the script expects."""


class Tools:
    def __init__(self, attempt: Attempt, *, verbose: bool) -> None:
        self.folder = attempt.folder
        self._attempt = attempt
        self._verbose = verbose

    def call(self, tool: str, **arguments: Any) -> Any:
        ended = self._attempt.call(f"desktop_{tool}", json.dumps(arguments))
        if self._verbose:
            print(tool, arguments, ended.stdout, sep="\n  ", end="", file=sys.stderr)
        if ended.returncode:
            raise StuckError(f"{tool} {arguments}: {ended.stdout}{ended.stderr}")
        return json.loads(ended.stdout)

    def click(self, text: str, **arguments: Any) -> None:
        self.call("click", text=text, **arguments)

    def fill(self, field: str, text: str) -> None:
        self.call("type", field=field, text=text, replace=True)

    def type(self, text: str) -> None:
        self.call("type", text=text)

    def press(self, keys: str) -> None:
        self.call("key", keys=keys)

    def wait_for(self, window: str) -> None:
        self.call("wait", window=window, text="Cancel", timeout=60)

    def choose_file(self, dialog: str, name: str) -> None:
        self.call("wait", window=dialog)
        self.call("choose_file", window=dialog, file=str(self.folder / name))

    def frame(self, text: str) -> list[int]:
        """The [x, y, width, height] of the last element with this text."""
        outline = self.call("observe", positions=True)["outline"]
        frames = re.findall(rf"{re.escape(text)}.*@(\d+),(\d+),(\d+),(\d+)", outline)
        if not frames:
            raise StuckError(f"There is no {text!r} in:\n{outline}")
        return [int(number) for number in frames[-1]]


SOLUTIONS: dict[str, Callable[[Tools], None]] = {}


def _solution(solve: Callable[[Tools], None]) -> Callable[[Tools], None]:
    SOLUTIONS[solve.__name__.replace("_", "-")] = solve
    return solve


@_solution
def web_delivery(tools: Tools) -> None:
    fields = {"Full name": "Kari Nordmann", "Street": "Storgata 12", "Town": "Oslo", "Postcode": "0155"}
    for field, text in fields.items():
        tools.fill(field, text)
    tools.press("tab n o")
    for text in ("Express", "Send me the newsletter", "Save details"):
        tools.click(text)


@_solution
def web_profile(tools: Tools) -> None:
    tools.press("tab c a n tab f")
    tools.click("Update profile")


@_solution
def web_shop(tools: Tools) -> None:
    tools.click("Only necessary")
    x, y, _, height = tools.frame("Glass kettle")
    tools.call("click", point=[x + 260, y + height / 2])


@_solution
def web_warranty(tools: Tools) -> None:
    tools.press("tab")
    tools.fill("Claim code", "W4218")
    tools.click("Make a claim")


@_solution
def web_invoices(tools: Tools) -> None:
    tools.fill("Invoice number", "5183")
    tools.click("Send reminder")


@_solution
def web_account(tools: Tools) -> None:
    tools.click("Account", pointer=True)
    tools.click("Billing")
    tools.click("Pay yearly")


@_solution
def web_service(tools: Tools) -> None:
    x, y, width, height = tools.frame("Date of service")
    tools.call("click", point=[x + width / 2, y + height / 2])
    for text in ("Prev", "Prev", "Prev", "17", "Log service"):
        tools.click(text, role="button")


@_solution
def web_application(tools: Tools) -> None:
    tools.click("CV", role="button", pointer=True)
    tools.choose_file("Open File", "cv-2025.txt")
    tools.click("Send application", window="Job application")


@_solution
def web_agenda(tools: Tools) -> None:
    x, y, _, height = tools.frame("Budget")
    _, top, _, _ = tools.frame("Hiring")
    tools.call("drag", point=[x + 20, y + height / 2], to_point=[x + 20, top + 3])
    tools.click("Save order")


@_solution
def web_inbox(tools: Tools) -> None:
    tools.press("tab tab tab tab tab space")


def _enter_cells(tools: Tools, address: str, *values: str) -> None:
    tools.press("cmd+shift+f5")
    tools.press(f"{' '.join(address)} enter")
    for value in values:
        tools.type(value)
        tools.press("tab")


@_solution
def calc_total(tools: Tools) -> None:
    _enter_cells(tools, "a7", "Total", "=SUM(B2:B6)", "=SUM(C2:C6)")
    tools.press("cmd+s")


@_solution
def calc_stock(tools: Tools) -> None:
    _enter_cells(tools, "c99", "95")
    tools.press("cmd+s")


@_solution
def calc_sort(tools: Tools) -> None:
    _enter_cells(tools, "b2")
    tools.call("menu", path=["Data", "Sort Descending"])
    tools.press("cmd+s")


@_solution
def writer_replace(tools: Tools) -> None:
    tools.press("cmd+h")
    tools.call("wait", window="Find and Replace", text="Replace All", timeout=60)
    tools.fill("Find", "Northwind")
    tools.fill("Replace", "Southgate")
    tools.click("Replace All", pointer=True)
    tools.press("escape")
    tools.call("key", keys="cmd+s", window="letter.odt")


@_solution
def writer_minutes(tools: Tools) -> None:
    tools.press("cmd+home cmd+1 cmd+end enter")
    tools.type("The next meeting is in May.")
    tools.press("cmd+s")


@_solution
def writer_pdf(tools: Tools) -> None:
    tools.call("menu", path=["File", "Export As", "Export Directly as PDF"])
    tools.choose_file("Export", "halvorsen.pdf")


@_solution
def writer_to_web(tools: Tools) -> None:
    tools.call("window", action="focus", app="Chromium")
    tools.fill("Amount in euros", "1465")
    tools.fill("Reference", "INV-8841")
    tools.click("Pay", role="button")


@_solution
def files_folder(tools: Tools) -> None:
    tools.press("cmd+shift+n")
    tools.wait_for("Create")
    tools.call("type", text="Tax 2025", replace=True)
    tools.press("enter")


@_solution
def files_rename(tools: Tools) -> None:
    tools.click("scan0042.txt")
    tools.press("f2")
    tools.wait_for("Rename")
    tools.call("type", text="lease.txt", replace=True)
    tools.press("enter")


@_solution
def files_move(tools: Tools) -> None:
    tools.click("taxi.txt")
    tools.press("cmd+x")
    tools.click("Receipts", count=2)
    tools.press("cmd+v")


@_solution
def qt_config(tools: Tools) -> None:
    tools.press("cmd+home down down end backspace backspace backspace backspace 9 0 9 0 cmd+s")


@_solution
def qt_copy(tools: Tools) -> None:
    tools.call("window", action="launch", app="FeatherPad")
    tools.press("cmd+o")
    tools.wait_for("Open")
    tools.type(f"{tools.folder}/notes.txt")
    tools.press("enter")
    tools.call("wait", window="notes.txt", text="plumber", timeout=60)
    tools.press("cmd+end")
    tools.type("Buy stamps")
    tools.press("cmd+shift+s")
    tools.wait_for("Save")
    tools.call("type", text=f"{tools.folder}/todo.txt", replace=True)
    tools.press("enter")


@_solution
def tk_order(tools: Tools) -> None:
    tools.click("Paper A4")
    tools.press("tab 1 2")
    tools.click("Place order")


@_solution
def tk_return(tools: Tools) -> None:
    tools.click("Toner cyan")
    tools.fill("Quantity", "3")
    tools.fill("Recipient", "Inkwell Ltd")
    tools.click("Send back")
