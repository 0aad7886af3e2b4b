import codecs
from pathlib import Path

import pytest

from macwright.core.files import FileTooLargeError, atomic_write, expand_home, read_bounded
from macwright.core.text import decode_saved_text


@pytest.mark.parametrize(
    ("given", "expected"),
    [("~", "/h"), ("~/a", "/h/a"), ("~//a", "/h/a"), ("a/~", "a/~"), ("~$draft.docx", "~$draft.docx")],
)
def test_a_tilde_is_expanded_as_a_shell_would(given, expected, monkeypatch):
    assert expand_home(given, Path("/h")) == Path(expected)
    monkeypatch.setenv("HOME", "/h")
    assert expand_home(given) == Path(expected)


def test_a_read_stops_at_its_limit_even_where_a_file_has_no_size(home):
    (home / "five").write_bytes(b"12345")
    assert read_bounded(home / "five", 5) == b"12345"
    for path in (home / "five", Path("/dev/zero")):
        with pytest.raises(FileTooLargeError):
            read_bounded(path, 4)


@pytest.mark.parametrize(("private", "mode"), [(True, 0o600), (False, 0o640)])
def test_an_atomic_write_shows_only_when_it_is_whole(home, private, mode):
    (path := home / "file").write_text("old")
    path.chmod(0o640)
    with atomic_write(path, private=private) as draft:
        draft.write_text("new")
        assert path.read_text() == "old"
    assert (path.read_text(), path.stat().st_mode & 0o777, list(home.iterdir())) == ("new", mode, [path])


def test_a_failed_write_leaves_the_old_file_and_names_it(home):
    (path := home / "file").write_text("old")
    with pytest.raises(KeyError), atomic_write(path, private=True):
        raise KeyError
    assert (path.read_text(), list(home.iterdir())) == ("old", [path])
    with (
        pytest.raises(FileNotFoundError, match="absent/file"),
        atomic_write(home / "absent/file", private=True),
    ):
        pass


@pytest.mark.parametrize(
    ("mark", "encoding"),
    [(b"", "utf-8"), (codecs.BOM_UTF8, "utf-8"), (codecs.BOM_LE, "utf-16-le"), (codecs.BOM_BE, "utf-16-be")],
)
def test_saved_text_reads_the_same_in_any_unicode_encoding(mark, encoding):
    assert decode_saved_text(mark + "zoë\r\n😀\r".encode(encoding)) == "zoë\n😀\n"
