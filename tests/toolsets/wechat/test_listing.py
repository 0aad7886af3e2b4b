"""Listing the sidebar, and the errors for a WeChat that cannot be read."""

from datetime import UTC, datetime, timedelta

import pytest

from macwright.demo.wechat.content import Appearance, Faults
from tests.support import needs_ocr
from tests.toolsets.wechat.world import World, chat


def names(result):
    return [each["name"] for each in result["chats"]]


def many_chats(count):
    return [chat(f"Friend {at % 50}", f"hello {at}", minutes_ago=1 + 600 * at) for at in range(count)]


@pytest.mark.parametrize("language", ["en", "zh-Hans", "zh-Hant"])
def test_a_row_is_parsed_in_each_language(use, language):
    team = chat("Team", "12:30\nor later", members=9, unread=4, pinned=True, muted=True, minutes_ago=1)
    team.messages[0].speaker = "Ann"
    old = chat("Bob(2)", "15:09", minutes_ago=400 * 1440)
    world = World([old, chat("Official Accounts", "news"), team, chat("Empty")], Appearance(language))
    listed = use(world).call("wechat_list_chats")["chats"]
    assert listed[0] == {
        "name": "Team",
        "kind": "probably_group",
        "preview": "Ann: 12:30\nor later",
        "time": team.messages[0].at.astimezone().replace(second=0, microsecond=0).isoformat(),
        "unread": 4,
        "pinned": True,
        "muted": True,
    }
    day = str(old.messages[0].at.astimezone().date())
    assert (listed[1]["kind"], *listed[2:]) == (
        "folder",
        {"name": "Bob(2)", "preview": "15:09", "time": day},
        {"name": "Empty"},
    )
    assert (world.state.open, team.unread, world.desktop.counts["click"]) == (None, 4, 0)


@pytest.mark.parametrize("has_placeholders", [True, False])
def test_recycled_rows_are_walked_from_the_top_and_duplicates_kept(use, has_placeholders):
    world = World(many_chats(53), Appearance(has_placeholders=has_placeholders), Faults(merges_swipes=0.3))
    world.state.sidebar_offset = 68 * 20
    listed = use(world).call("wechat_list_chats")["chats"]
    assert [each["preview"] for each in listed] == [f"hello {at}" for at in range(53)]
    assert [at for at, each in enumerate(listed) if each.get("duplicate_name")] == [0, 1, 2, 50, 51, 52]


def test_a_chat_that_jumps_to_the_top_during_the_walk_is_not_lost(use):
    chats = many_chats(40)
    world = World(chats)
    world.once(lambda _: world.state.sidebar_offset > 500, lambda: world.bump(chats[39]))
    assert names(use(world).call("wechat_list_chats")) == [each.name for each in [chats[39], *chats[:39]]]


def test_a_cursor_gives_only_what_changed(use):
    chats = [
        chat("Ann", "ok", minutes_ago=0, unread=2),
        chat("Bob", "ok", minutes_ago=0, unread=2),
        *many_chats(12),
    ]
    world = World(chats)
    client = use(world)
    cursor = client.call("wechat_list_chats")["cursor"]
    client.call("wechat_read_chat", chat_name="Bob")
    assert names(client.call("wechat_list_chats", cursor=cursor)) == []
    world.state.receive(chats[0], "Ann", "ok")
    world.state.receive(chats[-1], "Friend 11", "hello 11")
    changed = client.call("wechat_list_chats", cursor=cursor)
    assert names(changed) == ["Friend 11", "Ann"]
    assert names(client.call("wechat_list_chats", cursor=changed["cursor"])) == []
    assert client.error("wechat_list_chats", cursor="nonsense")["code"] == "invalid_argument"


def test_a_cursor_notices_messages_that_arrive_days_late(use):
    days = 1440
    chats = [chat(name, "old", minutes_ago=age * days) for name, age in (("Ann", 5), ("Bob", 30), ("Cy", 40))]
    client = use(World(chats))
    cursor = client.call("wechat_list_chats")["cursor"]
    chats[1].messages += chat("Bob", "while the Mac was off", minutes_ago=3 * days).messages
    chats[2].messages += chat("Cy", "long", "ago", minutes_ago=9 * days).messages
    chats[2].unread = 2
    changed = client.call("wechat_list_chats", cursor=cursor)
    assert names(changed) == ["Bob", "Cy"]
    assert names(client.call("wechat_list_chats", cursor=changed["cursor"])) == []


def test_a_sidebar_that_scrolls_late_or_never_is_not_cut_short(use):
    assert len(names(use(World(many_chats(12), Appearance(delay=1))).call("wechat_list_chats"))) == 12
    assert (
        use(World(many_chats(12), Appearance(points_per_unit=0))).error("wechat_list_chats")["code"] == "busy"
    )


def test_since_and_a_size_limit(use):
    client = use(World(many_chats(45)))
    since = (datetime.now(UTC) - timedelta(minutes=700)).isoformat()
    assert names(client.call("wechat_list_chats", since=since)) == ["Friend 0", "Friend 1"]
    cut = client.call("wechat_list_chats", max_chars=2000)
    assert (cut["truncated"], "cursor" in cut) == (True, False)


def test_a_chat_that_was_opened_is_known_for_a_group_or_not(use):
    client = use(World([chat("Team", ">mine", members=3), chat("Ann", "Note: bring cash", minutes_ago=90)]))
    assert [each.get("kind") for each in client.call("wechat_list_chats")["chats"]] == [
        None,
        "probably_group",
    ]
    for name in ("Team", "Ann"):
        client.call("wechat_read_chat", chat_name=name)
    assert [each["kind"] for each in client.call("wechat_list_chats")["chats"]] == ["group", "direct"]


@pytest.mark.parametrize(
    ("set_fault", "code", "hint"),
    [
        (lambda world: setattr(world.state.faults, "has_empty_tree", True), "empty_tree", "OCR"),
        (
            lambda world: setattr(world.desktop, "may_use_accessibility", False),
            "permission_denied",
            "Accessibility",
        ),
        (lambda world: setattr(world.app, "is_running", False), "app_not_running", "open it"),
        (lambda world: setattr(world.state.faults, "is_logged_out", True), "logged_out", "log in"),
    ],
)
def test_four_ways_not_to_work_are_four_errors(use, set_fault, code, hint):
    world = World(many_chats(2))
    set_fault(world)
    client = use(world)
    error = client.error("wechat_list_chats")
    assert (error["code"], hint in error["remedy"]) == (code, True)
    assert client.call("doctor")["toolsets"][0]["findings"][0]["detail"] == error["cause"]


@needs_ocr
def test_the_desktop_tools_read_an_empty_tree_by_ocr(use):
    client = use(World([chat("Margaret", "hello")], faults=Faults(has_empty_tree=True)), toolsets="desktop")
    seen = client.call("desktop_observe", app="WeChat")
    assert (seen["channel"], "Margaret" in seen["outline"]) == ("ocr", True)


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ('\ufeff[Sidebar]\r\nFolders = "Friend 1"\r\n', "folder"),
        ('[identifiers]\nsidebar = ["renamed"]', "wechat.toml"),
        ('[sidebar]\nfolder = ["x"]', "sidebar.folders"),
        ("[sidebar]\nfolders = []", "none of them empty"),
        ('[media]\nimage = ["("]', "not a regular expression"),
    ],
)
def test_labels_can_be_overridden(use, folders, content, expected):
    folders.config.mkdir()
    (folders.config / "wechat.toml").write_bytes(content.encode())
    assert expected in use(World(many_chats(2))).raw("wechat_list_chats").content[0].text
