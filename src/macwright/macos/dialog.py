"""Asking the user a yes-or-no question in a macOS dialog."""

import math
import unicodedata
from typing import Literal

from macwright.core.context import CallContext
from macwright.macos.osascript import USER_CANCELLED, error_number
from macwright.macos.process import ProcessRunner

Reply = Literal["yes", "no", "unanswered", "unavailable"]
"""`unanswered`: it was shown until the time ran out. `unavailable`: it could not be shown."""

_DEFAULT_SECONDS = 110
# So that `display dialog` closes by itself before osascript is ended.
_SECONDS_TO_CLOSE = 5
# `display dialog` does not scroll, and nobody should approve text that they cannot see.
_MAX_CHARS = 1_500
_MAX_ROWS = 36
_CHARS_PER_ROW = 60

ASK = """
on run argv
    set reply to display dialog (item 2 of argv) with title "macwright" ¬
        buttons {"Don't Allow", "Allow"} default button "Don't Allow" cancel button "Don't Allow" ¬
        with icon caution giving up after ((item 3 of argv) as integer)
    return button returned of reply
end run
"""

# It has no timer, and closes when osascript is ended.
ASK_WITH_SCROLLING = """
ObjC.import("Cocoa");

function run(argv) {
  const app = $.NSApplication.sharedApplication;
  app.setActivationPolicy($.NSApplicationActivationPolicyAccessory);

  const frame = $.NSMakeRect(0, 0, 560, 360);
  const text = $.NSTextView.alloc.initWithFrame(frame);
  text.editable = false;
  text.richText = false;
  text.verticallyResizable = true;
  text.maxSize = $.NSMakeSize(1e7, 1e7);
  text.autoresizingMask = $.NSViewWidthSizable;
  text.string = argv[1];
  text.font = $.NSFont.systemFontOfSize(13);
  const scroller = $.NSScrollView.alloc.initWithFrame(frame);
  scroller.hasVerticalScroller = true;
  scroller.borderType = $.NSBezelBorder;
  scroller.documentView = text;

  const alert = $.NSAlert.alloc.init;
  alert.messageText = "macwright";
  alert.informativeText = "This is long. Scroll to its end before you allow it.";
  alert.addButtonWithTitle("Don't Allow"); // The first button is the one that Return presses.
  alert.addButtonWithTitle("Allow");
  alert.accessoryView = scroller;
  alert.window.level = $.NSFloatingWindowLevel; // Or it can open behind the client's window.
  app.activateIgnoringOtherApps(true);
  const secondButton = 1001;
  return Number(alert.runModal) === secondButton ? "Allow" : "Don't Allow";
}
"""


def ask_in_dialog(
    programs: ProcessRunner, question: str, call: CallContext, seconds: float | None = None
) -> Reply:
    """Show the whole question for up to `seconds`. Cancelling the call closes the dialog."""
    if not programs.has("osascript"):
        return "unavailable"
    # To `display dialog`, 0 means never to give up.
    timeout = _DEFAULT_SECONDS if seconds is None else max(1, math.ceil(seconds))
    # osascript reads options up to the first plain word, so "ask" keeps a question like `-e` as data.
    if _fits_without_scrolling(question):
        arguments = ["-", "ask", question, str(timeout)]
        process = programs.run("osascript", arguments, call, stdin=ASK, timeout=timeout + _SECONDS_TO_CLOSE)
    else:
        arguments = ["-l", "JavaScript", "-", "ask", question]
        process = programs.run("osascript", arguments, call, stdin=ASK_WITH_SCROLLING, timeout=timeout)

    if process.status:
        return "no" if error_number(process.stderr) == USER_CANCELLED else "unavailable"
    button = process.stdout.strip()
    if process.status is None or not button:
        return "unanswered"
    return "yes" if button == "Allow" else "no"


def _fits_without_scrolling(question: str) -> bool:
    rows = sum(1 + _width(line) // _CHARS_PER_ROW for line in question.split("\n"))
    return len(question) <= _MAX_CHARS and rows <= _MAX_ROWS


def _width(line: str) -> int:
    """In Latin letters. A Chinese character or an emoji takes the room of two."""
    return sum(2 if unicodedata.east_asian_width(letter) in "WF" else 1 for letter in line.expandtabs())
