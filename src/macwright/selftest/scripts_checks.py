"""Checks of osascript, osacompile, scripting dictionaries and Shortcuts. No script here addresses an app."""

import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from macwright.app import App
from macwright.core.context import CallContext
from macwright.core.errors import Code, ToolError
from macwright.macos import dialog
from macwright.selftest.checks import (
    Check,
    MismatchError,
    Session,
    Skipped,
    call_tool,
    expect,
    require_scripting,
    require_toolset,
    run_recipe,
)
from macwright.toolsets.messages import messages_app
from macwright.toolsets.scripts import validation
from macwright.toolsets.scripts.recipes.recipe import Language
from macwright.toolsets.scripts.service import Scripts
from macwright.toolsets.scripts.tools import execute_script, get_app_dictionary, list_shortcuts

_AWKWARD_TEXT = '-e "é" \\ 北京 👍🏽'
_ECHO_SCRIPTS = {
    "applescript": "on run argv\nreturn item 1 of argv\nend run",
    "javascript": "function run(argv) { return argv[0] }",
}
_OWN_SCRIPTS: dict[str, tuple[str, Language]] = {
    "send": (messages_app.SEND, "applescript"),
    "names": (messages_app.NAMES, "applescript"),
    "ask": (dialog.ASK, "applescript"),
    "ask with scrolling": (dialog.ASK_WITH_SCROLLING, "javascript"),
}
_PROBLEMS_SHOWN = 5
_DIALOG_SECONDS = 3


def checks(session: Session) -> Iterator[Check]:
    app = session.app
    for language in _ECHO_SCRIPTS:
        yield Check(f"Text passes through {language}", partial(_echo, app, language))
    yield Check("A syntax error is recognised", partial(_expect_error, app, "set x to to", "syntax_error"))
    yield Check("A slow script is ended", partial(_expect_error, app, "delay 30", "timeout", timeout=1))
    yield Check("A recipe runs", partial(_read_volume, app))
    yield Check("Every recipe compiles", partial(_compile_recipes, app))
    yield Check("The scripts that send and ask compile", partial(_compile_own_scripts, app))
    yield Check("A long question can be shown", partial(_show_long_question, app))
    yield Check("Finder's dictionary is read", partial(_read_dictionary, app))
    yield Check("Shortcuts are listed", partial(_list_shortcuts, app), is_private=True)


def _echo(app: App, language: str) -> str:
    require_scripting(app)
    output = call_tool(
        app,
        execute_script,
        script_content=_ECHO_SCRIPTS[language],
        language=language,
        arguments=[_AWKWARD_TEXT],
        output_format_mode="human_readable",
    )["output"]
    expect(output == _AWKWARD_TEXT, f"It came back as {output!r}.")
    return ""


def _expect_error(app: App, script: str, code: Code, timeout: int = 20) -> str:
    require_scripting(app)
    try:
        call_tool(app, execute_script, script_content=script, timeout_seconds=timeout)
    except ToolError as error:
        expect(error.code == code, f"The error was {error.code}: {error.cause}")
        return ""
    raise MismatchError("There was no error.")


def _read_volume(app: App) -> str:
    expect("muted" in run_recipe(app, "system_get_volume"), "It returned no volume.")
    return ""


def _compile_recipes(app: App) -> str:
    require_scripting(app, "osacompile")
    report = validation.validate(Scripts(app.environment), CallContext())
    problems = [f"{Path(each['file']).stem}: {each['message']}" for each in report["problems"]]
    expect(not problems, f"{len(problems)} do not. {' '.join(problems[:_PROBLEMS_SHOWN])}")
    return f"{report['recipes']} of them."


def _compile_own_scripts(app: App) -> str:
    require_scripting(app, "osacompile")
    for name, (source, language) in _OWN_SCRIPTS.items():
        problem = validation.compile_source(app.environment.programs, source, language, CallContext())
        expect(problem is None, f"{name}: {problem}")
    return ""


def _show_long_question(app: App) -> str:
    require_scripting(app)
    question = "This is a test of macwright's dialog. It closes by itself.\n" * 100
    reply = dialog.ask_in_dialog(app.environment.programs, question, CallContext(), _DIALOG_SECONDS)
    expect(reply != "unavailable", "The dialog did not open. Is this user logged in at the Mac?")
    return ""


def _read_dictionary(app: App) -> str:
    require_toolset(app, "scripts")
    if sys.platform != "darwin":
        raise Skipped("This is not a Mac.")
    classes = call_tool(app, get_app_dictionary, app="Finder")["classes"]
    expect(classes, "It has no classes.")
    return f"{len(classes)} classes."


def _list_shortcuts(app: App) -> str:
    require_scripting(app, "shortcuts")
    shortcuts = call_tool(app, list_shortcuts)["shortcuts"]
    expect(all("id" in shortcut for shortcut in shortcuts), "Some have no id.")
    return f"{len(shortcuts)} of them."
