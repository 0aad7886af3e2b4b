"""The recipes that macwright runs itself, because a library does their job better than a script can."""

import codecs
import errno
import os
import re
import stat
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import webencodings

from macwright.core.context import CallContext
from macwright.core.errors import ToolError
from macwright.core.results import Json, omit_empty
from macwright.macos.permissions import protected_file_denied

_STRAY_BYTES = "macwright-stray-bytes"
_FIRST_SMALL_LETTER = 0xE0
"""In Windows-1252."""
_ENCODING_NAMES = {"utf-16le": "UTF-16", "utf-16be": "UTF-16"}
_CHARS_FOR_OTHER_FIELDS = 700
_FEWEST_CHARS = 100
_DOCUMENT_SIGNATURES = (b"%PDF-", b"PK\x03\x04", b"{\\rtf")


def require_within(inputs: Mapping[str, Any], root: Path) -> None:
    """Refuse a file outside the folder, which under `--demo` is its temporary home."""
    if not Path(os.path.realpath(inputs["file_path"])).is_relative_to(root.resolve()):
        raise ToolError("denied", "The demo reads no real files.", "Run it without `--demo`.")


def _decode_stray_bytes(error: UnicodeError) -> tuple[str, int]:
    """An error handler: what is not UTF-8 stands for Windows-1252, unless it is a character cut short.

    Windows-1252 has to read without `encoding`, as it did when the recipe was released. No library does
    both: chardet, charset-normalizer and ftfy can each take UTF-8 that is cut short for Windows-1252.
    """
    assert isinstance(error, UnicodeDecodeError)
    stray = error.object[error.start : error.end]
    is_small_letter = len(stray) == 1 and stray[0] >= _FIRST_SMALL_LETTER
    if error.encoding != "utf-8" or (error.reason == "unexpected end of data" and not is_small_letter):
        return "\ufffd", error.end
    return stray.decode("cp1252", "replace"), error.end


codecs.register_error(_STRAY_BYTES, _decode_stray_bytes)


def _read_text_file(inputs: Mapping[str, Any], _call: CallContext, _max_chars: int) -> Json:
    chosen = inputs["encoding"]
    errors = "replace" if chosen else _STRAY_BYTES
    encoding = _encoding_called(chosen or "utf-8")
    decoder = webencodings.IncrementalDecoder(encoding, errors)
    with _plain_file(inputs["file_path"]) as path, path.open("rb") as file:
        content = file.read(inputs["max_bytes"])
        truncated = bool(file.read(1))
        size = path.stat().st_size
    text = decoder.decode(content, final=not truncated)

    name = (decoder.encoding or encoding).name
    result: Json = {"text": text, "encoding": _ENCODING_NAMES.get(name, name.upper())}
    if not chosen and name == "utf-8" and text.rstrip("\ufffd").encode() not in content:
        result["encoding"] = "WINDOWS-1252"
        result["note"] = (
            "Bytes that are not UTF-8 were read as Windows-1252. If that is wrong, give `encoding`."
        )
    if content.startswith(_DOCUMENT_SIGNATURES):
        result["note"] = "It is not plain text. fileops_read_document reads PDF, Word and RTF files."
    return {**result, "bytes": size, "truncated": truncated}


def _encoding_called(name: str) -> webencodings.Encoding:
    encoding = webencodings.lookup(name) or webencodings.lookup(re.sub("[-_ ]", "", name))
    if encoding is None:
        remedy = "Give a name such as utf-8, utf-16, windows-1252, macintosh, shift_jis, gbk or koi8-r."
        raise ToolError("invalid_argument", f"There is no encoding {name[:80]!r}.", remedy)
    return encoding


def _read_document(inputs: Mapping[str, Any], call: CallContext, max_chars: int) -> Json:
    # Imported here, since they bring in the library for pictures.
    from macwright.appdata.documents.content import part_of_text
    from macwright.appdata.documents.text import Attachment, extract_text

    with _plain_file(inputs["file_path"]) as path:
        document = extract_text(Attachment(path, path.name), call)
    if document is None:
        remedy = (
            "Use fileops_read_text_file for plain text, and documents_export to turn a Pages file into PDF."
        )
        raise ToolError("unsupported", f"{path} is not a PDF, Word or RTF file.", remedy)
    if document.text is None:
        raise ToolError("unsupported", f"{path} cannot be read.", document.note or "")
    room = max(max_chars - _CHARS_FOR_OTHER_FIELDS, _FEWEST_CHARS)
    facts = omit_empty({"pages": document.pages, "note": document.note})
    return {**part_of_text(document.text, inputs["offset"], room), **facts}


@contextmanager
def _plain_file(given: str) -> Iterator[Path]:
    """The path, for a block that reads it. A failure to do so becomes an error with a remedy."""
    path = Path(given)
    try:
        if not stat.S_ISREG(path.stat().st_mode):  # Opening a pipe would block.
            remedy = "List a folder with fileops_list_folder."
            raise ToolError("invalid_argument", f"{path} is not a plain file.", remedy)
        yield path
    except (FileNotFoundError, NotADirectoryError):
        raise ToolError("not_found", f"There is no {path}.", "Check the path.") from None
    except PermissionError as error:
        if error.errno == errno.EPERM:  # How macOS refuses a folder that the user has not granted.
            raise protected_file_denied(f"macOS does not allow {path} to be read.") from None
        raise ToolError("file_error", f"{path} may not be read.", "Check its permissions.") from None


BUILT_IN: dict[str, Callable[[Mapping[str, Any], CallContext, int], Json]] = {
    "fileops_read_text_file": _read_text_file,
    "fileops_read_document": _read_document,
}
"""By recipe id. Each takes its checked inputs, the call, and the size that its result may have."""
