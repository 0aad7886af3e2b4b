"""`messages export`: choose the messages, write them to a file or an archive, and say what was written."""

import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager, nullcontext
from dataclasses import dataclass
from functools import partial
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from macwright.cli.output import show_json
from macwright.cli.tool_runner import progress_bar
from macwright.cli.views.lists import describe_range
from macwright.core.context import CallContext
from macwright.core.errors import ToolError
from macwright.core.files import expand_home
from macwright.core.pictures import load_picture
from macwright.core.results import Picture
from macwright.core.text import one_line, printable
from macwright.core.time_range import TimeRange
from macwright.environment import Environment
from macwright.toolsets.messages.export.archive.folder import EVERYTHING, INDEX, MISSING_PAGE, open_archive
from macwright.toolsets.messages.export.counts import explain_counts, plural
from macwright.toolsets.messages.export.formats import FORMAT_OF_SUFFIX, render
from macwright.toolsets.messages.export.output_file import open_output
from macwright.toolsets.messages.export.selection import Selection
from macwright.toolsets.messages.export.stream import encode
from macwright.toolsets.messages.queries.read_chat import named_conversation
from macwright.toolsets.messages.service import MessageHistory, Messages
from macwright.toolsets.messages.store.attachments import find_attachment
from macwright.toolsets.messages.store.source import MessagesDb
from macwright.toolsets.messages.tools import messages_read_chat

if TYPE_CHECKING:
    from macwright.toolsets.messages.export.archive.writer import ArchiveReport

_PICTURE_EDGE = 1024
_MISSING_FILES_SHOWN = 10
_NAME_CHARS = 80


@dataclass(frozen=True)
class Export:
    """One run of the command."""

    environment: Environment
    arguments: dict[str, Any]
    """Those of `messages_read_chat`. Without a `chat` among them, every chat is exported."""
    force: bool
    as_json: bool

    def to_file(self, output: str | None, format_name: str | None) -> None:
        """Write to the file `output`, or else to stdout."""
        path = None
        if output is not None and output != "-":
            path = expand_home(output).absolute()
        format_name = format_name or FORMAT_OF_SUFFIX.get(path.suffix.lower() if path else "")
        if format_name is None:
            remedy = "End the name in .jsonl, .csv, .md or .html, or pass --format."
            raise ToolError("invalid_argument", f"No format goes with the name {output}.", remedy)

        destination = open_output(path, replace=self.force) if path else nullcontext(sys.stdout.buffer)
        # A progress bar would get mixed up with an export to stdout.
        with destination as file, self._select(show_progress=bool(path)) as selection:
            title = selection.only.name if selection.only else "Messages"
            pieces = render(format_name, title, selection.chats(), partial(_load_picture, selection.db))
            file.writelines(map(encode, pieces))
            counts = selection.counts()
        summary = selection.dates.add_to({"path": output, **counts})
        lines = list(explain_counts(counts))
        if path and self.as_json:
            show_json(summary)
        elif path or lines:
            _tell(
                f"Wrote {plural(counts['exported'], 'message')} to {output if path else 'stdout'}",
                summary,
                lines,
            )

    def to_archive(self, output: str, *, make_previews: bool) -> None:
        # Imported here, so that the other formats do not load Jinja.
        from macwright.toolsets.messages.export.archive.writer import explain_files, write_archive

        root = expand_home(output).absolute()
        with (
            self._select(show_progress=True) as selection,
            open_archive(root, self._scope(selection), force=self.force) as folder,
        ):
            report = write_archive(selection, folder, self.environment.programs, make_previews=make_previews)
            counts = selection.counts()
        summary = selection.dates.add_to({"path": output, **counts, **report})
        if self.as_json:
            show_json(summary)
            return
        written = f"{plural(counts['exported'], 'message')} in {plural(report['chats'], 'chat')}"
        lines = chain(explain_counts(counts), _describe_files(report, Path(output)), explain_files(report))
        _tell(f"Wrote {written} to {Path(output, INDEX)}", summary, list(lines))

    @contextmanager
    def _select(self, *, show_progress: bool) -> Iterator[Selection]:
        """The messages as they are now. Those that arrive or change meanwhile are for the next export."""
        asked = messages_read_chat.arguments.validate(self.arguments)
        dates = TimeRange.of(asked["after"], asked["before"], asked["during"])
        with (
            closing(Messages(self.environment)) as messages,
            progress_bar() as progress,
            messages.read(CallContext(progress if show_progress else None)) as live,
            live.private_copy() as db,
        ):
            history = MessageHistory(db, messages.directory(db))
            only = named_conversation(history, asked["chat"], None)
            yield Selection(history, only, dates, asked["include_deleted"])

    def _scope(self, selection: Selection) -> str:
        """Dates are given as they were typed, so that `--after 1y` is the same scope tomorrow."""
        limits = [f"chat {selection.only.id}"] if selection.only else []
        for name in ("after", "before", "during"):
            if self.arguments[name]:
                limits.append(f"--{name} {self.arguments[name].strip()}")
        return " ".join(limits) or EVERYTHING


def _load_picture(db: MessagesDb, attachment_id: int) -> Picture | None:
    try:
        _, path = find_attachment(db, attachment_id)
        return load_picture(path, _PICTURE_EDGE, db.call)
    except (ToolError, OSError):
        return None  # Offloaded to iCloud, most likely. The page still names it.


def _describe_files(report: "ArchiveReport", root: Path) -> Iterator[str]:
    yield f"Files: {report['files_copied']:,} copied, {report['files_already_there']:,} already there"
    if count := report["files_missing"]:
        yield f"Files missing: {count:,}, all listed in {root / MISSING_PAGE}"
        for file in report["missing"][:_MISSING_FILES_SHOWN]:
            name = one_line(file["name"], _NAME_CHARS)
            yield f"  {name} ({one_line(file['chat'], _NAME_CHARS)}, {file['date'][:10]}): {file['reason']}"
    if count := report["earlier_pages_kept"]:
        yield f"Pages kept in {root / 'earlier'}, since they hold messages that this export lacks: {count:,}"


def _tell(heading: str, summary: dict[str, Any], lines: list[str]) -> None:
    dates = [describe_range(summary["range"])] if "range" in summary else []
    click.echo(printable("\n".join([heading, *dates, *(f"  {line}" for line in lines)])), err=True)
