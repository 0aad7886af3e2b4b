"""`macwright messages export --archive`."""

import csv
import errno
import io
import json
import os
import random
import shutil
from datetime import UTC, datetime
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pytest
from PIL import Image

from macwright.macos.process import ProcessResult, SystemProcessRunner
from macwright.toolsets.messages.export.archive import chat_pages
from macwright.toolsets.messages.export.archive.names import file_name
from tests.cli.exporting import Page, killed_export
from tests.support import ANN, BOB, at, outside_data


@pytest.fixture
def root(home):
    return home / "My archive #1"


@pytest.fixture
def archive(export, root):
    """Exports, checks that every link leads somewhere, and returns the summary."""

    def archive(*arguments, **options):
        summary = json.loads(export("--archive", root, "--json", *arguments, **options).stdout)
        pages = {path: read(path) for path in [*root.glob("*.html"), *root.glob("chats/*-*.html")]}
        for path, page in pages.items():
            assert "script" not in page.tags
            for address in map(urlsplit, page.addresses):
                if not address.scheme:
                    target = (path.parent / unquote(address.path)).resolve() if address.path else path
                    assert target.exists()
                    assert target.is_relative_to(root)
                    assert not address.fragment or address.fragment in pages[target].ids
        assert [path.name for path in root.glob(".*")] == [".macwright-archive"]
        return summary

    return archive


@pytest.fixture
def attach(chats):
    chat = chats.chat(ANN)
    return lambda *arguments, **columns: chats.attach(
        chats.say(chat, "\ufffc", at=at(0)), *arguments, **columns
    )


def read(path):
    return Page(path.read_text())


def only_page(root):
    (path,) = root.glob("chats/*")
    return read(path)


def copies(root):
    return {path.name: path.read_bytes() for path in root.glob("attachments/**/*") if path.is_file()}


def states(root):
    return {path: (path.stat().st_ino, path.stat().st_mtime_ns) for path in root.glob("*/**/*.*")}


def picture(format_name):
    file = io.BytesIO()
    Image.new("RGB", (40, 30), "red").save(file, format_name)
    return file.getvalue()


def test_attachments_are_copied_shown_and_private(attach, archive, root):
    files = {"a.JPG": picture("JPEG"), "b.MOV": b"film", "c.m4a": b"sound", "d 50% #1.pdf": b"%PDF-"}
    for name, content in files.items():
        attach(name, content)
    summary = archive()
    assert (summary["files_copied"], summary["files_missing"]) == (4, 0)
    assert copies(root) == files
    page = only_page(root)
    assert {tag: Path(url).name for tag, (url,) in page.sources.items()} == {
        "img": "a.JPG",
        "video": "b.MOV",
        "audio": "c.m4a",
    }
    assert "Europe/Oslo" in page.text
    assert "Europe/Oslo" in read(root / "index.html").text
    assert not any(path.stat().st_mode & 0o077 for path in [root, *root.rglob("*")])


def test_a_sticker_on_a_message_is_copied(chats, archive, root):
    sticker = chats.react(chats.say(chats.chat(ANN), "hello"), 1000)
    chats.attach(sticker, "cat.png", picture("PNG"), is_sticker=1)
    assert archive()["files_copied"] == 1
    assert len(only_page(root).sources["img"]) == 1


def test_apple_s_formats_get_previews_once(attach, archive, root, monkeypatch):
    converted = []

    def afconvert(_self, _program, arguments, _call, timeout):
        converted.append(Path(arguments[-2]).read_bytes())
        Path(arguments[-1]).write_bytes(b"aac")
        return ProcessResult(0 if converted[-1] == b"caff" else 1)

    monkeypatch.setattr(SystemProcessRunner, "has", lambda _self, program: program == "afconvert")
    monkeypatch.setattr(SystemProcessRunner, "run", afconvert)
    attach("scan.tiff", picture("TIFF"))
    attach("Audio Message.caf", b"caff")
    attach("damaged.amr", b"junk")
    archive("--no-previews")
    assert not (root / "previews").exists()
    assert archive()["previews_failed"] == 1
    sources = only_page(root).sources
    assert (root / "chats" / sources["img"][0]).read_bytes().startswith(b"\xff\xd8")
    assert [Path(url).suffix for url in sources["audio"]] == [".m4a", ".amr"]
    before = states(root)
    archive()
    assert states(root) == before
    assert converted.count(b"caff") == 1


def test_every_missing_file_is_reported(attach, archive, export, root, home):
    (home / "secret").write_text("secret")
    attach("elsewhere.txt", None, filename=str(home / "secret"))
    for number in range(30):
        attach(f"=cloud{number}.jpg", None)
    summary = archive()
    assert summary["files_missing"] == 31
    assert "Outside" in summary["missing"][0]["reason"]
    assert not copies(root)
    with (root / "missing.csv").open(encoding="utf-8-sig", newline="") as file:
        names = [row["name"] for row in csv.DictReader(file)]
    assert names == ["elsewhere.txt", *(f"'=cloud{number}.jpg" for number in range(30))]
    assert "=cloud29.jpg" in read(root / "missing.html").text
    assert "Files missing: 31" in export("--archive", root).stderr


def test_a_second_run_copies_only_what_is_new_and_keeps_what_left_the_disk(chats, attach, archive, root):
    chats.say(chats.chat(BOB), "quiet")
    attach("old.jpg", b"old")
    attach("offloaded.jpg", b"offloaded")
    attach("partial.jpg", b"par")
    late = chats.path.parent / "Attachments/late.jpg"
    attach("late.jpg", None, filename=str(late))
    archive()
    before = states(root)
    stored = {path.name: path for path in late.parent.rglob("*.jpg")}
    stored["offloaded.jpg"].unlink()
    stored["partial.jpg"].write_bytes(b"partial")
    os.utime(stored["old.jpg"], (1, 1))
    late.write_bytes(b"late")
    summary = archive()
    assert (summary["files_copied"], summary["files_already_there"], summary["files_missing"]) == (2, 2, 0)
    assert copies(root) == {f"{name}.jpg": name.encode() for name in ("old", "offloaded", "partial", "late")}
    changed = {path.name for path, state in states(root).items() if before.get(path) != state}
    assert changed == {"partial.jpg", "late.jpg", f"{ANN[1:]}-1.html"}
    assert not list(root.glob("missing.*"))


def test_an_emptied_file_is_missing_and_one_cut_short_never_replaces_its_copy(chats, attach, archive, root):
    for name in ("emptied.jpg", "cut.jpg", "redone.jpg"):
        attach(name, b"whole")
    attach("never came.jpg", b"", total_bytes=5)
    attach("sent empty.txt", b"")
    assert [file["name"] for file in archive()["missing"]] == ["never came.jpg"]
    stored = {path.name: path for path in chats.path.parent.rglob("*.jpg")}
    stored["emptied.jpg"].write_bytes(b"")
    stored["cut.jpg"].write_bytes(b"who")
    stored["redone.jpg"].write_bytes(b"new")
    archive()
    expected = {"emptied.jpg": b"whole", "cut.jpg": b"whole", "redone.jpg": b"new", "sent empty.txt": b""}
    assert copies(root) == expected


def test_the_index_marks_junk_and_lists_it_after_the_user_s_chats(chats, archive, root):
    chats.say(chats.chat(ANN), "Dinner?", "me", at(0))
    junk = chats.chat(BOB)
    chats.db.execute("UPDATE chat SET is_filtered = 2 WHERE ROWID = ?", [junk.id])
    chats.say(junk, "STOP", "me", at(1))
    archive()
    personal, others = read(root / "index.html").text.split("Other senders")
    assert ("Dinner?" in personal, "junk · 1 message" in others) == (True, True)


def test_a_second_run_loses_no_message_and_none_of_the_user_s_files(chats, archive, root):
    ann = chats.chat(ANN)
    expired = chats.say(ann, "expired")
    chats.say(ann, "recent")
    chats.say(chats.chat(ANN, BOB, name="Old name"), "in the group")
    archive()
    (root / "chats/mine.html").write_text("mine")
    chats.db.execute("DELETE FROM message WHERE ROWID = ?", [expired.id])
    chats.db.execute("UPDATE chat SET display_name = 'New name' WHERE ROWID = 2")
    assert archive()["earlier_pages_kept"] == 1
    assert archive()["earlier_pages_kept"] == 0
    assert {path.name for path in root.glob("chats/*")} == {
        f"{ANN[1:]}-1.html",
        "New-name-2.html",
        "mine.html",
    }
    assert "expired" not in (root / f"chats/{ANN[1:]}-1.html").read_text()
    (earlier,) = root.glob("earlier/*")
    assert "expired" in earlier.read_text()
    assert f"earlier/{earlier.name}" in read(root / "index.html").addresses


def test_a_folder_that_is_not_this_archive_is_refused(chats, attach, archive, export, root, home):
    attach("a.txt", b"a")
    (home / "index.html").write_text("mine")
    assert "not an archive" in export("--archive", home, "--force", status=1).stderr
    assert "not a folder" in export("--archive", home / "index.html", status=1).stderr
    assert "--output" in export("--archive", root, "-o", home / "a.md", status=2).stderr
    archive()
    assert "--force" in export("--archive", root, "--after", "2027-01-01", status=1).stderr
    assert archive("--after", "2027-01-01", "--force")["earlier_pages_kept"] == 1


def test_two_exports_cannot_share_a_folder(attach, archive, export, meanwhile, root):
    attach("a.txt", b"a")
    refusals = []
    meanwhile(lambda: refusals.append(export("--archive", root, status=1).stderr))
    assert archive()["files_copied"] == 1
    assert "Another export" in refusals[0]


def test_a_kill_or_a_full_disk_leaves_the_last_archive_as_it_was(
    chats, attach, archive, export, root, monkeypatch
):
    def pages():
        return {path: path.read_text() for path in [root / "index.html", *root.glob("chats/*")]}

    def full_disk(*_arguments, **_options):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    attach("first.txt", b"1")
    archive()
    before = pages()
    attach("second.txt", b"2")
    with monkeypatch.context() as patch:
        patch.setattr(os, "utime", full_disk)
        assert "No space" in export("--archive", root, status=1).stderr
    killed_export(chats, "--archive", root)
    assert pages() == before
    assert archive()["files_already_there"] == 2


def test_names_that_others_chose_stay_inside_and_apart(chats, archive, root, home):
    names = ["../../../evil", "/etc/passwd", "a\0b", ".", "", ".hidden", "é" * 400 + ".jpg", "a." + "b" * 400]
    names += [
        "Same.txt",
        "same.txt",
        "CON",
        'x"><script>.png',
        "a\u202egnp.app",
        "page.HTML",
        "a.svg ",
        "a?b#c",
    ]
    for number, name in enumerate(names):
        message = chats.say(chats.chat(ANN, f"{number}@example.com", name=name), "\ufffc")
        chats.attach(
            message, "stored", str(number).encode(), transfer_name=name, guid=f"../../{name}{number}"
        )
    before = set(home.iterdir())
    assert archive()["files_copied"] == len(names)
    assert set(home.iterdir()) - before <= {root, home / "macwright"}
    files = list(root.glob("attachments/*/*/*"))
    assert sorted(int(path.read_text()) for path in files) == list(range(len(names)))
    assert {"page.HTML.txt", "a.svg.txt", "hidden", "_CON"} <= {path.name for path in files}
    assert len(list(root.glob("chats/*"))) == len(names)


def test_any_name_becomes_a_harmless_file_name():
    chance = random.Random(1)
    pieces = [".", "..", " ", "/", "\0", "\xa0", "é" * 59, "😀" * 9, "a", ".html", ".svg", "\n", "\ud800"]
    for _ in range(3000):
        name = file_name("".join(chance.choices(pieces, k=chance.randint(0, 8))))
        assert 0 < len(name.encode()) < 200
        assert not {"/", "\0", "\n"} & set(name)
        assert not name.startswith(".")
        assert not name.endswith((".html", ".svg", ".", " "))


def test_a_package_is_copied_without_its_links(chats, attach, archive, root, home):
    package = chats.path.parent / "Attachments/Plan.pages"
    (package / "Data").mkdir(parents=True)
    (package / "Data/a.txt").write_bytes(b"a")
    attach("Plan.pages", None, filename=str(package))
    assert archive()["files_copied"] == 1
    (home / "secret").write_text("secret")
    (package / "file").symlink_to(home / "secret")
    (package / "folder").symlink_to(home)
    assert "2 parts" in archive()["missing"][0]["reason"]
    assert copies(root) == {"a.txt": b"a"}


def test_a_long_chat_has_a_page_for_each_year(chats, archive, root, monkeypatch):
    monkeypatch.setattr(chat_pages, "MOST_ROWS_ON_ONE_PAGE", 2)
    chat = chats.chat(ANN, BOB, name="Club")
    first = chats.say(chat, "first", at=datetime(2023, 12, 31, 23, 30, tzinfo=UTC))
    chats.react(first, 2000, at=datetime(2025, 1, 2, tzinfo=UTC))
    chats.say(chat, "reply", at=datetime(2026, 5, 1, tzinfo=UTC), thread_originator_guid=first.guid)
    chats.say(chat, "undated", date=0)
    assert archive()["exported"] == 3
    years = ("", ".2001", ".2024", ".2026")
    assert {path.name for path in root.glob("chats/*")} == {f"Club-1{year}.html" for year in years}
    assert f"../chats/Club-1.2024.html#m{first.id}" in read(root / "chats/Club-1.2026.html").addresses
    assert "../chats/Club-1.2026.html" in read(root / "chats/Club-1.2024.html").addresses


def test_a_reply_to_a_link_that_was_split_off_leads_to_its_message(chats, archive, root):
    chat = chats.chat(ANN)
    text = chats.say(chat, "look", at=at(0))
    preview = {"balloon_bundle_id": "com.apple.messages.URLBalloonProvider", "reply_to_guid": text.guid}
    link = chats.say(chat, "https://example.com", at=at(0), **preview)
    chats.say(chat, "nice", "me", at(1), thread_originator_guid=link.guid)
    assert archive()["attached"] == 1
    assert f"#m{link.id}" in only_page(root).addresses


def test_a_real_iphone_s_history(archive, root, home, monkeypatch):
    for kind in ("messages", "contacts"):
        for path in outside_data(f"apps/{kind}/ios14").iterdir():
            shutil.copyfile(path, home / path.name)
    monkeypatch.setenv("MACWRIGHT_ADDRESS_BOOK", str(home / "AddressBook.sqlitedb"))
    summary = archive(db=home / "sms.db")
    assert (summary["in_database"], summary["exported"] + summary["attached"]) == (106, 106)
    assert summary["files_missing"] + summary["files_in_no_message"] == 15
    pages = [read(path) for path in root.glob("chats/*")]
    assert sum(each.startswith("m") for page in pages for each in page.ids) == summary["exported"]
    assert sum(address.startswith("#m") for page in pages for address in page.addresses) == 6
    assert "Josh Hickman" in read(root / "index.html").text
