"""The pure parts, on real captures and on generated input."""

import json
from datetime import date
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from macwright.gui.geometry import Rect
from macwright.gui.observe.screenshot import Screenshot
from macwright.toolsets.wechat.parsing.chats import parse_chat
from macwright.toolsets.wechat.parsing.labels import load_labels
from macwright.toolsets.wechat.parsing.pages import Page, Row, align, safe_step
from macwright.toolsets.wechat.parsing.pixels import picture_in, sender_of
from macwright.toolsets.wechat.parsing.times import parse_time_label
from tests.support import outside_data

LABELS = load_labels(Path("absent.toml"))
FRIDAY = date(2026, 3, 6)


def real_rows(error=1.0):
    for facts in json.loads(outside_data("wechat/labels.json").read_text(encoding="utf-8"))["images"]:
        with Image.open(outside_data(f"wechat/{facts['file']}")) as image:
            scale = facts["approx_scale"] * error
            screenshot = Screenshot(
                image.convert("RGB"), Rect(0, 0, image.width / scale, image.height / scale)
            )
        for row in facts["rows"]:
            yield screenshot, screenshot.transform.rect(row["box"]), row


@pytest.mark.parametrize("error", [0.9, 1, 1.1], ids="scale x{}".format)
def test_senders_in_real_captures(error):
    rows = list(real_rows(error))
    assert len(rows) == 10
    for screenshot, rect, row in rows:
        assert sender_of(screenshot, rect) in (
            row["sender"],
            "UNKNOWN" if row.get("clipped") else row["sender"],
        ), row


def test_the_jump_button_beside_an_avatar_never_makes_a_row_the_users():
    screenshot, rect, _ = next(real_rows())
    pill = screenshot.image.crop((430, 272, 622, 313))
    for has_avatar in (True, False):
        for top in range(0, 60, 4):
            image = screenshot.image.copy()
            image.paste(pill, (430, top))
            if not has_avatar:
                image.paste(image.getpixel((2, 2)), (20, 0, 72, 100))
            assert sender_of(Screenshot(image, screenshot.shows), rect) == (
                "OTHER" if has_avatar else "UNKNOWN"
            )


def test_a_real_picture_is_cropped_to_its_edges():
    screenshot, rect, _ = next(each for each in real_rows() if each[2].get("media") == "image")
    assert picture_in(screenshot.cropped(rect).image, rect.width, "ME").size == pytest.approx(
        (370, 123), abs=2
    )


@pytest.mark.parametrize(
    ("label", "expected"),
    [
        ("09:05", "2026-03-06T09:05"),
        ("下午3:05", "2026-03-06T15:05"),
        ("12:10 AM", "2026-03-06T00:10"),
        ("昨天", "2026-03-05"),
        ("Yesterday 23:59", "2026-03-05T23:59"),
        ("Friday", "2026-02-27"),
        ("星期二 9:30", "2026-03-03T09:30"),
        ("12/24", "2025-12-24"),
        ("3/1 08:00", "2026-03-01T08:00"),
        ("24/7/9", "2024-07-09"),
        ("2024-7-9 10:00", "2024-07-09T10:00"),
        ("2024年7月9日 星期二 10:00", "2024-07-09T10:00"),
        *((text, "None") for text in ("", "25:00", "2/30", "Ann recalled a message", "at 10:00")),
    ],
)
def test_times(label, expected):
    assert str(parse_time_label(label, LABELS, FRIDAY))[:16] == expected


@pytest.mark.parametrize(
    "title",
    [
        "Team\n已置顶\n[4条] \nAnn: hi\n15:09\n消息免打扰\n",
        "\u200eTeam\n已置顶\n[4条] \n[4条] [有人@我] Ann: hi\n15:09\n消息免打扰\n",
        "Team\nStuck on Top\n[4] Ann: hi\n15:09\nMute Notifications\n",
    ],
)
def test_sidebar_rows(title):
    chat = parse_chat("session_item_Team", title, LABELS, FRIDAY)
    assert (chat.preview, chat.time_label, chat.unread, chat.pinned, chat.muted) == (
        "Ann: hi",
        "15:09",
        4,
        True,
        True,
    )


@given(st.text("ab:/ \n0139[]条月日昨天Team", max_size=40))
def test_any_title_parses(title):
    assert parse_chat("session_item_Team", title, LABELS, FRIDAY).name == "Team"
    when = parse_time_label(title, LABELS, FRIDAY)
    assert when is None or when.latest.year >= 2000


@given(
    st.lists(st.sampled_from(["ok", "ok", "ok", "longer", "x"]), min_size=40, max_size=40),
    st.integers(0, 300),
    st.floats(0, 1),
)
def test_after_a_safe_step_the_alignment_is_the_true_one_even_without_positions(texts, start, share):
    heights = [40 + 13 * len(text) for text in texts]
    tops = [sum(heights[:at]) for at in range(len(texts))]

    def page(top):
        shown = [at for at in range(len(texts)) if tops[at] < top + 500 and tops[at] + heights[at] > top]
        rows = (Row("m", texts[at], tops[at] - top, heights[at], at - shown[0]) for at in shown)
        return Page(tuple(rows), 500), shown[0]

    lower, lower_first = page(1000 + start)
    step = int(share * min(safe_step(lower), 420))
    upper, upper_first = page(1000 + start - step)
    assert align(upper, lower) == (lower_first - upper_first, step)
