"""A check of WeChat's window. It does not bring WeChat forward, and reports nothing that it reads."""

from collections.abc import Iterator
from functools import partial

from macwright.app import App
from macwright.selftest.checks import Check, Session, Skipped, expect, findings_by_key


def checks(session: Session) -> Iterator[Check]:
    app = session.app_without_scripts
    yield Check("WeChat's sidebar is recognised", partial(_check_sidebar, app), is_private=True)


def _check_sidebar(app: App) -> str:
    findings = findings_by_key(app, "wechat")
    if "window_closed" in findings:
        raise Skipped("Its window is not open.")
    expect("sidebar" in findings, f"It is not: {', '.join(findings)}. `macwright doctor` says why.")
    return ""
