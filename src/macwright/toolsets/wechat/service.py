"""The service that the WeChat tools share."""

import logging
from logging.handlers import RotatingFileHandler
from pathlib import Path

from macwright.environment import Environment
from macwright.toolsets.wechat.parsing.labels import load_labels
from macwright.toolsets.wechat.settings import WeChatSettings

_MAX_LOG_BYTES = 1_000_000
_REMEMBER_GROUP_SECONDS = 90 * 86400


class WeChat:
    """What outlasts one call: the settings, the desktop, WeChat's labels and the stored state."""

    def __init__(self, environment: Environment) -> None:
        self.settings = environment.settings.section(WeChatSettings)
        self.desktop = environment.open_desktop()
        self.clock = environment.clock
        self.state = environment.state
        self.labels_file = environment.folders.config / "wechat.toml"
        self.labels = load_labels(self.labels_file)
        self.picture_folder = environment.folders.cache / "wechat"
        log_folder = self.settings.wechat_mcp_log_dir
        self._log_handler = _start_log(log_folder) if log_folder else None

    def close(self) -> None:
        if self._log_handler:
            logging.getLogger("macwright").removeHandler(self._log_handler)
            self._log_handler.close()

    def is_group(self, chat_name: str) -> bool | None:
        """Whether the chat's header was a group's when it was last opened. The sidebar does not say."""
        known: bool | None = self.state.get(("wechat_group", chat_name))
        return known

    def remember_is_group(self, chat_name: str, is_group: bool) -> None:
        self.state.set(("wechat_group", chat_name), is_group, _REMEMBER_GROUP_SECONDS)


def _start_log(folder: Path) -> logging.Handler:
    """Also log to the file that wechat-mcp writes."""
    folder.mkdir(parents=True, exist_ok=True)
    path = folder / "wechat_mcp.log"
    path.touch(0o600)
    handler = RotatingFileHandler(path, maxBytes=_MAX_LOG_BYTES, backupCount=1, encoding="utf-8")
    handler.setFormatter(logging.Formatter("%(asctime)s %(levelname)s %(message)s"))
    logging.getLogger("macwright").addHandler(handler)
    return handler
