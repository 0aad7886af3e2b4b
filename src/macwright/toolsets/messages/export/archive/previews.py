"""Copies that any browser can show or play, of pictures and recordings in Apple's formats."""

from contextlib import suppress
from pathlib import Path

from macwright.core.context import CallContext
from macwright.core.errors import ToolError
from macwright.core.pictures import load_picture
from macwright.macos.process import ProcessRunner
from macwright.toolsets.messages.export.archive.folder import ArchiveFolder

_PICTURES = (".heic", ".heif", ".heics", ".tif", ".tiff")
_RECORDINGS = (".caf", ".amr", ".aif", ".aiff")
_SUFFIX_OF_TYPE = {"image/jpeg": ".jpg", "image/png": ".png"}
_RECORDING_SUFFIX = ".m4a"
_PICTURE_EDGE = 1024
_SECONDS_FOR_A_RECORDING = 120


class Previews:
    """Makes previews, and finds those of an earlier run."""

    def __init__(
        self, folder: ArchiveFolder, programs: ProcessRunner, call: CallContext, make_new: bool
    ) -> None:
        self._folder = folder
        self._programs = programs
        self._call = call
        self._make_new = make_new
        self.failed = 0
        """How many files needed a preview that could not be made."""

    def of(self, original: Path, suffix: str, stem: Path, *, is_new: bool) -> Path | None:
        """The preview of a file in the format that `suffix` names: `stem` with a suffix of its own.

        None if the file needs none, or none can be made.
        """
        if suffix not in _PICTURES + _RECORDINGS:
            return None
        for earlier in map(stem.with_suffix, (*_SUFFIX_OF_TYPE.values(), _RECORDING_SUFFIX)):
            if is_new:
                earlier.unlink(missing_ok=True)
            elif earlier.exists():
                return earlier
        if not self._make_new:
            return None
        convert = self._convert_picture if suffix in _PICTURES else self._convert_recording
        with suppress(ToolError):  # It is damaged or too large. The page still links to the original.
            if preview := convert(original, stem):
                return preview
        self.failed += 1
        return None

    def _convert_picture(self, original: Path, stem: Path) -> Path | None:
        picture = load_picture(original, _PICTURE_EDGE, self._call)
        if picture is None:
            return None
        preview = stem.with_suffix(_SUFFIX_OF_TYPE[picture.mime_type])
        with self._folder.new_file(preview) as draft:
            draft.write_bytes(picture.data)
        return preview

    def _convert_recording(self, original: Path, stem: Path) -> Path | None:
        if not self._programs.has("afconvert"):
            return None
        converted = self._folder.drafts / f"converted{_RECORDING_SUFFIX}"
        converted.unlink(missing_ok=True)
        arguments = ["-f", "m4af", "-d", "aac", str(original), str(converted)]
        # A context of its own, so that the program's progress is not taken for the export's.
        ended = self._programs.run("afconvert", arguments, CallContext(), timeout=_SECONDS_FOR_A_RECORDING)
        if ended.status != 0 or not converted.exists():
            return None
        preview = stem.with_suffix(_RECORDING_SUFFIX)
        with self._folder.new_file(preview) as draft:
            draft.write_bytes(converted.read_bytes())
        return preview
