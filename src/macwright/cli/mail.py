"""The `mail` commands, which put the Mail tools on the command line."""

import os
from typing import Any

import click

from macwright.cli import options
from macwright.core.limits import LARGEST_MAX_CHARS

_json_and_source = options.combine(
    options.as_json,
    click.option("--dir", "mail_dir", metavar="FOLDER", help="A copy of ~/Library/Mail."),
    options.demo,
)


@click.group()
def mail() -> None:
    """Search and read Apple Mail."""


@mail.command()
@options.words
@click.option("--sender", "--from", "sender", metavar="PERSON", help="A name, address or domain, or `me`.")
@click.option("--to", metavar="PERSON", help="Written like --sender. Includes Cc.")
@click.option("--mailbox", metavar="NAME", help="Such as inbox, sent, or a Gmail label.")
@click.option("--account", metavar="NAME", help="Its name or address.")
@click.option("--unread", is_flag=True, help="Only unread messages.")
@click.option("--flagged", is_flag=True, help="Only flagged messages.")
@click.option("--has-attachment", is_flag=True, help="Only messages with attachments.")
@options.date_range
@click.option("--include-deleted", is_flag=True, help="Also Junk and Trash.")
@click.option(
    "--wait/--no-wait", "wait_for_index", default=True, help="Whether to let indexing finish first."
)
@options.limit(20)
@options.cursor
@_json_and_source
def search(as_json: bool, mail_dir: str | None, demo: bool, **arguments: Any) -> None:
    """Find the mail that has all of WORDS, newest first. Without WORDS, list it.

    For a phrase, or to exclude a word, quote it all: '"door code" -old'.
    """
    from macwright.cli.output import show_json
    from macwright.cli.tool_runner import open_runner
    from macwright.cli.views.mail import show_mail_page
    from macwright.toolsets.mail.tools import mail_search

    with open_runner({"toolsets": "mail", "mail_dir": mail_dir, "demo": demo}, native=True) as runner:
        page = runner.data(mail_search, max_chars=LARGEST_MAX_CHARS, **arguments)
    if as_json:
        show_json(page)
    else:
        show_mail_page(page, arguments["words"])


@mail.command()
@click.argument("message_id", metavar="ID")
@click.option("--thread", is_flag=True, help="The whole thread, without repeated quotations.")
@click.option("--attachment", metavar="NAME", help="Read this one instead, by its name or id.")
@click.option("--offset", type=int, default=0, help="Where to start in a text, or a scan's page from 0.")
@_json_and_source
def read(as_json: bool, mail_dir: str | None, demo: bool, message_id: str, **arguments: Any) -> None:
    """Print a message as Markdown. ID is the number that a search shows."""
    from macwright.cli.output import show_json
    from macwright.cli.tool_runner import open_runner
    from macwright.cli.views.mail import show_mail
    from macwright.core.folders import Folders
    from macwright.core.pictures import save_picture
    from macwright.toolsets.mail.tools import mail_read

    arguments |= {"id": message_id.removeprefix("#"), "max_chars": LARGEST_MAX_CHARS}
    with open_runner({"toolsets": "mail", "mail_dir": mail_dir, "demo": demo}, native=True) as runner:
        result = runner.run(mail_read, arguments)
        attachment = result.data.get("attachment")
        if attachment and result.picture and ("path" not in attachment or "pages" in result.data):
            attachment["path"] = str(
                save_picture(result.picture, Folders.find(os.environ).cache / "pictures")
            )
    if as_json:
        show_json(result.data)
    else:
        show_mail(result.data)
