"""What the WeChat tools share."""

from pathlib import Path

from macwright.core.clock import Clock
from macwright.core.settings import Folders
from macwright.core.state import StateStore
from macwright.gui.desktop import Desktop
from macwright.toolsets.wechat.parsing.labels import load_labels

_KNOWN_SECONDS = 90 * 86400


class WeChat:
    def __init__(self, desktop: Desktop, folders: Folders, clock: Clock) -> None:
        self.desktop = desktop
        self.clock = clock
        self.labels_file = folders.config / "wechat.toml"
        self.labels = load_labels(self.labels_file)
        self.picture_folder: Path = folders.cache / "wechat"
        self.state = StateStore(folders.state / "state.db")

    def is_group(self, chat_name: str) -> bool | None:
        """As its header showed when it was last opened. The sidebar does not say."""
        known: bool | None = self.state.get(("wechat_group", chat_name))
        return known

    def note_group(self, chat_name: str, is_group: bool) -> None:
        self.state.set(("wechat_group", chat_name), is_group, _KNOWN_SECONDS)
