from datetime import UTC, datetime, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from macwright.core.times import parse_time, show_time


@pytest.mark.parametrize(
    ("typed", "shown"),
    [
        ("2026-01-05", "2026-01-05T00:00:00+01:00"),
        ("2026-07-05 14:30", "2026-07-05T14:30:00+02:00"),
        (" 2026-07-05t14:30z ", "2026-07-05T16:30:00+02:00"),
    ],
)
def test_a_time_without_an_offset_is_local(typed, shown):
    assert show_time(parse_time(typed)) == shown


@pytest.mark.parametrize(
    ("typed", "hours"),
    [("24h", 24), ("7D", 168), ("90 minutes ago", 1.5), ("now", 0), ("+2d", -48), ("in 2 hours", -2)],
)
def test_ages(typed, hours):
    assert (datetime.now(UTC) - parse_time(typed)) / timedelta(hours=1) == pytest.approx(hours, abs=0.01)


def test_yesterday_starts_at_local_midnight():
    yesterday = datetime.now().astimezone().date() - timedelta(days=1)
    assert show_time(parse_time("Yesterday")).startswith(f"{yesterday}T00:00:00")


@pytest.mark.parametrize("typed", ["01/02/2026", "", "999999w", "2026-13-01", "0001-01-01T00:00+14:00"])
def test_what_is_unclear_or_out_of_range_is_refused(typed):
    with pytest.raises(ValueError, match="not a time"):
        parse_time(typed)


@given(st.integers(0, 2**32))
def test_a_shown_time_reads_back(seconds):
    moment = datetime.fromtimestamp(seconds, UTC)
    assert parse_time(show_time(moment)) == moment
