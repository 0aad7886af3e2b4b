"""The environment of `--demo`: sample data and fakes, in a temporary home folder."""

import os
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

from macwright.core.errors import ToolError
from macwright.core.folders import Folders
from macwright.core.settings import Settings, read_settings
from macwright.demo.calendar.sample import build_sample_calendar, build_sample_reminders
from macwright.demo.classic.fleet import sample_fleet
from macwright.demo.history.sample import build_sample_browsers
from macwright.demo.mail.sample import build_sample_mail
from macwright.demo.messages.sample import build_sample_mac
from macwright.demo.notes.sample import build_sample_notes
from macwright.demo.wechat.sample import sample_desktop
from macwright.environment import Environment


@contextmanager
def demo_environment(settings_model: type[Settings], flags: Mapping[str, Any]) -> Iterator[Environment]:
    with ExitStack() as cleanup:
        home = Path(cleanup.enter_context(tempfile.TemporaryDirectory(prefix="macwright-demo-")))
        folders = Folders.under(home / "macwright")
        programs = build_sample_mac(home)
        cleanup.callback(programs.chats.close)
        build_sample_browsers(home)
        samples = {
            "messages_db": programs.chats.path,
            "mail_dir": build_sample_mail(home),
            "notes_db": build_sample_notes(home),
            "calendar_db": build_sample_calendar(home),
            "reminders_dir": build_sample_reminders(home),
            "history_db": None,  # It names one browser, and the samples are in the usual places of both.
            "fleet": cleanup.enter_context(sample_fleet(home / "classic")),
        }
        if any(flags.get(setting) for setting in samples):
            remedy = "Leave out the option that names a file or a folder, such as `--db` or `--config`."
            raise ToolError("invalid_settings", "`--demo` brings its own data.", remedy)
        # Only the flags and the HTTP token carry over, so no setting can lead a demo to real data.
        variables = {name: value for name, value in os.environ.items() if name == "MACWRIGHT_TOKEN"}
        settings = read_settings(settings_model, {**flags, **samples}, variables, folders.config_file)
        yield Environment(
            settings,
            folders,
            programs,
            home,
            sample_desktop(),
            is_granted=lambda _permission: None,
            readable_root=home,
        )
