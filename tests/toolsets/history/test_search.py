"""`history_search`, on generated files and on those that Safari and Chrome wrote."""

import json
import plistlib
import random
import shutil
import sqlite3
from contextlib import closing
from urllib.parse import quote, unquote

import pytest

from macwright.appdata.words.query import parse_words
from macwright.demo.history.browser_files import (
    CHROME_PATH,
    SAFARI_PATH,
    ChromeWriter,
    SafariWriter,
    name_chrome_profiles,
    write_chrome_bookmarks,
    write_safari_bookmarks,
)
from macwright.demo.sample_db import SampleDatabase
from macwright.selftest import history_checks
from macwright.selftest.worker import open_session, run_check
from tests.support import at, outside_data, without_privilege

CONTAINER = "Library/Containers/com.apple.Safari/Data/Library/Safari"


@pytest.fixture
def safari(home):
    with closing(SafariWriter(home / SAFARI_PATH)) as writer:
        yield writer


@pytest.fixture
def chrome(home):
    with closing(ChromeWriter(home / CHROME_PATH / "Default")) as writer:
        name_chrome_profiles(home / CHROME_PATH, {"Default": "Work"})
        yield writer


@pytest.fixture(params=["safari", "chrome"])
def browser(request):
    return request.getfixturevalue(request.param)


@pytest.fixture
def client(connect):
    return connect(toolsets="history")


def urls(client, **arguments):
    return [page["url"] for page in client.call("history_search", **arguments)["pages"]]


def test_history_is_off_until_it_is_asked_for(connect, safari):
    safari.visit("https://a.example/", "Lease", at(0))
    client = connect(toolsets=None, history_db=safari.path)
    assert "history_search" not in client.tools()
    (hit,) = connect(toolsets="history").call("search_everything", words="lease")["results"]
    assert (hit["source"], hit["place"]) == ("history", "https://a.example/")


def test_a_page_is_one_hit_without_its_redirects(client, browser):
    browser.visit("https://a.example/", "Lease", at(0), via="https://short.example/lease")
    browser.visit("https://b.example/", "Lease terms", at(1))
    browser.visit("https://a.example/", "Lease", at(2 * 24 * 60))
    first, second = client.call("history_search", words="lease")["pages"]
    assert (first["url"], first["visits"], first["last_visit"]) == (
        "https://a.example/",
        2,
        "2026-03-03T13:00:00+01:00",
    )
    assert second["url"] == "https://b.example/"
    on_the_day = client.call("history_search", during="2026-03-01")["pages"]
    assert [(page["url"], page["visits"]) for page in on_the_day] == [
        ("https://b.example/", 1),
        ("https://a.example/", 1),
    ]
    assert "goes back to 2026-03-01" in client.call("history_search", words="short")["not_seen"]


def test_the_anchors_of_a_page_are_one_hit_and_the_screens_of_a_web_app_are_not(client, browser):
    screens = [f"https://mail.example/#{each}" for each in ("inbox/1", "inbox/2", "gid=0")]
    anchors = ["", "#install", "#:~:text=a", *(f"#part-{number}" for number in range(9))]
    for minute, url in enumerate([*screens, *(f"https://a.example/guide{each}" for each in anchors)]):
        browser.visit(url, "Title", at(minute))
    first = client.call("history_search", limit=1)
    (guide,) = first["pages"]
    assert (guide["url"], guide["visits"]) == ("https://a.example/guide#part-8", 12)
    assert urls(client, cursor=first["cursor"]) == screens[::-1]
    by_anchor = client.call("history_search", words="install")["pages"]
    assert by_anchor == [{**guide, "url": "https://a.example/guide#install"}]


def test_every_profile_and_bookmark_is_merged_by_address(client, home, safari, chrome):
    with closing(SafariWriter(home / CONTAINER / "Profiles/ab-12")) as school:
        school.visit("https://a.example/", "A", at(3))
    schema = """CREATE TABLE bookmarks (title, subtype, external_uuid);
        INSERT INTO bookmarks VALUES ('School', 2, 'AB-12');"""
    SampleDatabase(home / CONTAINER / "SafariTabs.db", schema).close()
    safari.visit("https://a.example/", "A", at(0))
    chrome.visit("https://a.example/", "A", at(1))
    write_safari_bookmarks(
        safari.path.parent,
        {"https://a.example": "Mine", "https://c.example/": "C"},
        {"https://r.example/": ("R", at(2))},
    )
    write_chrome_bookmarks(
        chrome.path.with_name("AccountBookmarks"), "Trips", {"https://t.example/": "T"}, at(-9)
    )

    found = client.call("history_search")
    assert found["browsers"] == ["Safari", "Safari/School", "Chrome/Work"]
    a, r, t, c = found["pages"]
    assert (a["visits"], a["browser"], a["bookmark"]) == (3, "Safari/School", "Favorites")
    assert (r["reading_list"], r["unread"], t["bookmark"], c["title"]) == (
        True,
        True,
        "Bookmarks bar/Trips",
        "C",
    )
    assert client.call("history_search", words="mine")["pages"] == [{**a, "title": "Mine"}]
    assert urls(client, kind="reading_list") == [r["url"]]
    assert urls(client, kind="bookmarks", words="trips") == [t["url"]]
    assert urls(client, browser="work") == [a["url"], t["url"]]
    assert "Chrome/Work" in client.error("history_search", browser="Firefox")["remedy"]


def test_pages_agree_with_a_plain_scan(client, browser):
    rng = random.Random(1)
    vocabulary = [
        "café",
        "cafe\u0301",
        "CAFE",
        "Straße",
        "ｃａｆｅ",
        "北京",
        "Привет",
        "art",
        "start",
        "c++",
        "50%",
        "it’s",
        "–",
    ]
    pages = {
        f"https://{number}.example/{quote(rng.choice(vocabulary))}": " ".join(rng.sample(vocabulary, 2))
        for number in range(60)
    }
    order = [*pages, *rng.choices(list(pages), k=100), *[next(iter(pages))] * 600]
    browser.db.execute("BEGIN")
    for minute, url in enumerate(order):
        browser.visit(url, pages[url], at(minute))
    browser.db.execute("COMMIT")
    newest_first = list(dict.fromkeys(reversed(order)))
    for words in [
        "",
        "cafe",
        "strasse art",
        "京 OR привет",
        "art -café",
        "c++",
        "50%",
        "it's",
        '"cafe art"',
        "_",
        "'",
    ]:
        expected = [url for url in newest_first if parse_words(words).matches(unquote(url), pages[url])]
        found = []
        page = {"cursor": None}
        while "cursor" in page:
            page = client.call("history_search", words=words, limit=9, cursor=page["cursor"])
            found += [each["url"] for each in page["pages"]]
        assert found == expected, words


def test_chrome_is_read_while_it_holds_its_lock_and_a_cleared_page_is_gone(client, chrome, folders):
    chrome.db.execute("PRAGMA locking_mode = EXCLUSIVE")
    chrome.visit("https://a.example/", "A", at(0))
    chrome.visit("https://frame.example/", "Advert", at(1))
    chrome.db.execute("UPDATE visits SET transition = transition + 3 WHERE id = 2")
    assert urls(client) == ["https://a.example/"]
    assert not list(folders.cache.glob("history/*"))
    chrome.visit("https://b.example/" + "b" * 9000, "B", at(2))
    chrome.db.execute("DELETE FROM visits WHERE id = 1")
    assert list(map(len, urls(client))) == [2000]


def test_a_file_that_cannot_be_read_is_named_and_the_others_are_searched(client, safari, chrome):
    safari.visit("https://a.example/", "A", at(0))
    safari.db.execute("INSERT INTO history_visits (history_item, visit_time, title) VALUES (1, 1e300, x'ff')")
    chrome.db.execute("ALTER TABLE visits RENAME TO views")
    chrome.path.with_name("Bookmarks").write_text("[" * 5000)
    cycle = {"Title": "Loop", "Children": []}
    cycle["Children"] += [cycle, 5, {"URLString": "https://loop.example/"}]
    safari.path.with_name("Bookmarks.plist").write_bytes(plistlib.dumps(cycle, fmt=plistlib.FMT_BINARY))
    found = client.call("history_search")
    assert [page["url"] for page in found["pages"]] == ["https://a.example/", "https://loop.example/"]
    assert "Default/Bookmarks" in found["not_seen"]
    assert "Default/History" in found["not_seen"]
    assert client.error("history_search", browser="chrome")["code"] == "database_damaged"


def test_a_missing_or_refused_history_is_an_error(client, connect, run, home):
    assert client.error("history_search")["code"] == "database_missing"
    assert (
        connect(toolsets="history", history_db=home / "None.db").error("history_search")["code"]
        == "database_missing"
    )
    (home / SAFARI_PATH).mkdir(parents=True, mode=0)
    assert "Full Disk Access" in run("history", status=1, prefix=without_privilege()).stderr
    (home / SAFARI_PATH).chmod(0o700)


def test_a_hidden_profile_site_or_folder_of_bookmarks_is_not_searched(connect, safari, chrome):
    chrome.visit("https://secret.example/", "Secret", at(0))
    safari.visit("https://www.bank.example:8443/secret", "Secret", at(1))
    safari.visit("https://riverbank.example/", "Shown", at(2))
    write_safari_bookmarks(
        safari.path.parent,
        {"https://secret.example/2": "Secret"},
        {"https://bank.example/": ("Secret", at(0))},
    )
    client = connect(toolsets="history", hide=["history:Chrome/Work", "bank.example", "Safari/Favorites"])
    assert urls(client) == ["https://riverbank.example/"]
    said = json.dumps([client.call("history_search", words="secret"), client.call("search_everything")])
    assert "secret" not in said.lower()
    assert "Work" not in said
    (chrome.path.parents[1] / "Local State").write_text("{")
    assert urls(client) == ["https://riverbank.example/"]
    assert "its name cannot be read" in client.call("history_search")["not_seen"]


def test_safaris_own_files(connect, tmp_path):
    path = shutil.copyfile(outside_data("apps/safari/2022/History.db"), tmp_path / "copy.db")
    with closing(sqlite3.connect(path)) as db:
        sql = """SELECT DISTINCT url FROM history_items JOIN history_visits ON history_item = history_items.id
            WHERE redirect_destination IS NULL"""
        expected = {url.partition("#")[0] for (url,) in db.execute(sql)}
    client = connect(toolsets="history", history_db=path)
    assert sorted(url.partition("#")[0] for url in urls(client, limit=100)) == sorted(expected)
    (cnn,) = client.call("history_search", words="cnn")["pages"]
    assert (cnn["url"], cnn["visits"], cnn["last_visit"]) == (
        "https://www.cnn.com/",
        2,
        "2022-06-26T19:17:24+02:00",
    )

    shutil.copyfile(outside_data("apps/safari/Bookmarks.plist"), tmp_path / "Bookmarks.plist")
    assert len(urls(client, kind="bookmarks")) == 3
    (entry,) = client.call("history_search", words="colorful grid")["pages"]
    assert (entry["title"], entry["saved"], entry["unread"]) == (
        "Creating Generative SVG Grids",
        "2022-02-09T22:09:26+01:00",
        True,
    )


def test_chromes_own_file(connect, tmp_path):
    path = shutil.copyfile(outside_data("apps/chrome/2021/History"), tmp_path / "History")
    for chosen in (path, tmp_path):
        client = connect(toolsets="history", history_db=chosen)
        assert [page["visits"] for page in client.call("history_search")["pages"]] == [1, 5]
        (page,) = client.call("history_search", words="ポニーテール")["pages"]
        assert (page["browser"], page["last_visit"]) == ("Chrome", "2021-04-01T08:59:07+02:00")


def test_the_command_and_the_selftest(run, safari, tmp_path, monkeypatch):
    shown = run("history", "lease", "--demo").stdout
    assert "Safari · 2 visits · Favorites\n      https://example.com/tenants\n" in shown
    safari.visit("https://a.example/", "Hush – hush", at(0))
    monkeypatch.setenv("MACWRIGHT_TOOLSETS", "history")
    with open_session(tmp_path) as session:
        (check,) = history_checks.checks(session)
        assert run_check(check).detail == "1 of them, by title."
        safari.visit("https://b.example/", "Later", at(50_000_000))
        assert run_check(check).detail == "A visit is in the future."
