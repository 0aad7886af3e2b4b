"""How mail looks on a terminal."""

import shlex

from rich.text import Text

from macwright.cli.views.console import console, literal
from macwright.cli.views.lists import date_and_time, highlighted, show_hint, show_indented, show_range
from macwright.toolsets.mail.results import MailContent, MailHit, MailPage, MailSummary

_NO_SUBJECT = "(no subject)"
_OPTIONS = {"`include_deleted`": "--include-deleted", "`wait_for_index`": "--wait"}


def show_mail_page(page: MailPage, words: str | None) -> None:
    out = console()
    show_range(page.get("range"))
    for hit in page["messages"]:
        date = literal(f"{date_and_time(hit.get('date'))} ", "dim")
        subject = highlighted(hit["subject"] or _NO_SUBJECT, words, "bold")
        out.print(Text.assemble(date, subject, literal(f"  #{hit['id']}", "dim")))
        sender = highlighted(hit.get("sender", ""), words, "green")
        show_indented(out, Text.assemble(sender, literal(f"  {_about_hit(hit)}", "dim")))
        show_indented(out, highlighted(hit.get("snippet", ""), words))
        if names := hit.get("attachments"):
            show_indented(out, highlighted(f"Attached: {', '.join(names)}", words, "dim"))
    if not page["messages"]:
        out.print("No mail matches.")
    if note := page.get("note"):
        for argument, option in _OPTIONS.items():
            note = note.replace(argument, option)
        out.print(literal(note, "dim"))
    show_hint("More: --cursor", page.get("cursor"))


def show_mail(mail: MailContent) -> None:
    out = console()
    aside = console(stderr=True)
    if attachment := mail.get("attachment"):  # Only its text goes to stdout, so that it can be saved.
        if shown := mail.get("text", attachment.get("path")):
            out.print(literal(shown), soft_wrap=True)
    else:
        _show_headers(mail)
        out.print(literal(f"\n{mail.get('text', '')}"), soft_wrap=True)
    if note := mail.get("note"):
        aside.print(literal(note, "yellow"))
    for each in mail.get("attachments", ()):
        size = f"{each['size']:,} bytes" if "size" in each else "not downloaded"
        aside.print(literal(f"--attachment {shlex.quote(each['name'])}  {size}", "dim"))
    if "next_offset" in mail:
        aside.print(literal(f"More: --offset {mail['next_offset']}", "dim"))


def _show_headers(mail: MailContent) -> None:
    thread = f"thread of {mail['thread_length']}" if "thread_length" in mail else ""
    headers = {
        "Subject": mail["subject"] or _NO_SUBJECT,
        "From": mail.get("sender"),
        "Reply-To": mail.get("reply_to"),
        "To": ", ".join(mail.get("to", ())),
        "Cc": ", ".join(mail.get("cc", ())),
        "Bcc": ", ".join(mail.get("bcc", ())),
        "Date": date_and_time(mail.get("date")),
        "In": _about(mail, thread),
    }
    for name, value in headers.items():
        if value:
            console().print(Text.assemble(literal(f"{name}: ", "dim"), literal(value)))


def _about_hit(hit: MailHit) -> str:
    gap = hit.get("body")
    return _about(hit, f"body {gap.replace('_', ' ')}" if gap else "")


def _about(mail: MailSummary, remark: str) -> str:
    place = "/".join(filter(None, [mail.get("account"), mail.get("mailbox")]))
    return " · ".join(
        filter(None, [place, *(flag for flag in ("unread", "flagged") if flag in mail), remark])
    )
