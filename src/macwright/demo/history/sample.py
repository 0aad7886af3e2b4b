"""The sample web pages, about the same invented plans as the sample messages."""

from contextlib import closing
from datetime import UTC, datetime, timedelta
from pathlib import Path

from macwright.demo.history.browser_files import (
    CHROME_PATH,
    SAFARI_PATH,
    ChromeWriter,
    SafariWriter,
    name_chrome_profiles,
    write_safari_bookmarks,
)

_GUIDE = "https://example.com/tenants"


def build_sample_browsers(home: Path) -> None:
    """Write both browsers' files in their usual places under `home`."""
    with closing(SafariWriter(home / SAFARI_PATH)) as safari:
        safari.visit(_GUIDE, "Renewing your lease: a tenants’ guide", _ago(11), via="https://example.com/t/1")
        safari.visit(_GUIDE, "Renewing your lease: a tenants’ guide", _ago(3))
        safari.visit("https://example.org/recipes/cr%C3%A8me-caramel", "Crème caramel", _ago(30))
        safari.visit("https://example.net/campsites/big-sur", "Big Sur campsites", _ago(2))
    favorites = {_GUIDE: "Tenants’ guide", "https://example.net/weather": "Weather"}
    write_safari_bookmarks(
        home / SAFARI_PATH, favorites, {"https://example.org/tents": ("How to pitch a tent", _ago(1))}
    )
    with closing(ChromeWriter(home / CHROME_PATH / "Profile 1")) as chrome:
        chrome.visit("https://docs.example.com/design-review", "Design review: agenda", _ago(0.1))
    name_chrome_profiles(home / CHROME_PATH, {"Profile 1": "Work"})


def _ago(days: float) -> datetime:
    return datetime.now(UTC) - timedelta(days=days)
