"""Choosing an export format. Each yields its text as the messages come, and keeps none of them."""

from collections.abc import Iterator

from macwright.toolsets.messages.export.csv_table import render_csv
from macwright.toolsets.messages.export.json_lines import render_json_lines
from macwright.toolsets.messages.export.markdown import render_markdown
from macwright.toolsets.messages.export.stream import ChatStream, PictureLoader

FORMAT_OF_SUFFIX = {
    "": "jsonl",
    ".jsonl": "jsonl",
    ".ndjson": "jsonl",
    ".json": "jsonl",
    ".csv": "csv",
    ".md": "md",
    ".markdown": "md",
    ".html": "html",
    ".htm": "html",
}


def render(format_name: str, title: str, chats: ChatStream, load_picture: PictureLoader) -> Iterator[str]:
    """The document, a piece at a time."""
    if format_name == "html":
        # Imported here, so that the other formats do not load Jinja.
        from macwright.toolsets.messages.export.html import render_html

        return render_html(title, chats, load_picture)
    if format_name == "jsonl":
        return render_json_lines(chats)
    if format_name == "csv":
        return render_csv(chats)
    return render_markdown(chats)
