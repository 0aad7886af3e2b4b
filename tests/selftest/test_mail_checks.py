"""The selftest's checks on Mail, with a stand-in for what scripting says."""

import json
from contextlib import closing

import pytest

from macwright.selftest import mail_checks
from macwright.selftest.worker import open_session, run_check
from tests.toolsets.mail.conftest import Store
from tests.toolsets.scripts.conftest import Osascript


@pytest.mark.parametrize(
    ("differences", "expected"),
    [
        ({}, "The ids, subjects, dates, flags and text of 1."),
        ({"subject": "Another"}, "An id leads to another subject."),
        ({"date": "2026-03-01T14:01:00+01:00"}, "A date differs."),
        ({"read": False}, "A message's read status differs."),
        ({"text": "Hush and much more"}, "A message lacks text that scripting gives."),
    ],
)
def test_selftest_compares_mail_with_scripting(home, tmp_path, monkeypatch, differences, expected):
    with closing(Store(home)) as store:
        mail = store.send(html="<b>Hush</b> now", subject="Re: Secret")
        store.plain("Damaged").path.write_bytes(b"damage")
    osascript = Osascript(home)
    scripted = {"subject": "Re: Secret", "date": "2026-03-01T13:01:00+01:00", "read": True, "flagged": False}
    osascript.prints({**scripted, "text": "Hush now\ufffc", **differences})
    monkeypatch.setenv("MACWRIGHT_OSASCRIPT", str(osascript.path))
    monkeypatch.setenv("MACWRIGHT_TOOLSETS", "scripts, mail")
    with open_session(tmp_path) as session:
        details = [run_check(check).detail for check in mail_checks.checks(session)]
    assert details == ["1 of 2 do not.", expected]
    assert json.loads(osascript.runs[0]["argv"][0])["message_id"] == mail.id
