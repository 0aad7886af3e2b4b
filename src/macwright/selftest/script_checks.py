"""osascript, osacompile, dictionaries and Shortcuts. No script here addresses an app."""

import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from macwright.app import App
from macwright.core.context import CallContext
from macwright.core.errors import ToolError
from macwright.macos import dialog
from macwright.macos.process import Program
from macwright.selftest.checks import Check, MismatchError, Skipped, call, expect, require_toolset
from macwright.toolsets.messages import messages_app
from macwright.toolsets.scripts import validation
from macwright.toolsets.scripts.service import Scripts
from macwright.toolsets.scripts.settings import ScriptsSettings

AWKWARD_TEXT = '-e "é" \\ 北京 👍🏽'
_ECHOES = {
    "applescript": "on run argv\nreturn item 1 of argv\nend run",
    "javascript": "function run(argv) { return argv[0] }",
}
_OWN_SCRIPTS = {"send": messages_app.SEND, "names": messages_app.NAMES, "ask": dialog.ASK}


def checks(app: App) -> Iterator[Check]:
    for language in _ECHOES:
        yield Check(f"Text passes through {language}", partial(_echo, app, language))
    yield Check("A syntax error is recognised", partial(_fails_as, app, "set x to to", "syntax_error"))
    yield Check("A slow script is ended", partial(_fails_as, app, "delay 30", "timeout"))
    yield Check("A recipe runs", partial(_read_volume, app))
    yield Check("Every recipe compiles", partial(_compile_recipes, app))
    yield Check("The scripts that send and ask compile", partial(_compile_own, app))
    yield Check("Finder's dictionary is read", partial(_read_dictionary, app))
    yield Check("Shortcuts are listed", partial(_list_shortcuts, app), is_private=True)


def _require(app: App, program: Program) -> None:
    require_toolset(app, "scripts")
    if not app.environment.programs.has(program):
        raise Skipped(f"There is no `{program}` program.")


def _echo(app: App, language: str) -> str:
    _require(app, "osascript")
    given = {"script_content": _ECHOES[language], "language": language, "arguments": [AWKWARD_TEXT]}
    output = call(app, "execute_script", output_format_mode="human_readable", **given)["output"]
    expect(output == AWKWARD_TEXT, f"It came back as {output!r}.")
    return ""


def _fails_as(app: App, script: str, code: str) -> str:
    _require(app, "osascript")
    try:
        call(app, "execute_script", script_content=script, timeout_seconds=1 if code == "timeout" else 20)
    except ToolError as error:
        expect(error.code == code, f"The error was {error.code}: {error.cause}")
        return ""
    raise MismatchError("There was no error.")


def _read_volume(app: App) -> str:
    _require(app, "osascript")
    expect("muted" in call(app, "execute_script", kb_script_id="system_get_volume")["result"], "No volume.")
    return ""


def _compile_recipes(app: App) -> str:
    _require(app, "osacompile")
    given = app.environment
    report = validation.validate(
        Scripts(given.settings.section(ScriptsSettings), given.programs, given.home), CallContext()
    )
    problems = [f"{Path(each['file']).stem}: {each['message']}" for each in report["problems"]]
    expect(not problems, f"{len(problems)} do not. {' '.join(problems[:5])}")
    return f"{report['recipes']} of them."


def _compile_own(app: App) -> str:
    _require(app, "osacompile")
    for name, source in _OWN_SCRIPTS.items():
        problem = validation.compile_source(app.environment.programs, source, "applescript", CallContext())
        expect(problem is None, f"{name}: {problem}")
    return ""


def _read_dictionary(app: App) -> str:
    require_toolset(app, "scripts")
    if sys.platform != "darwin":
        raise Skipped("This is not a Mac.")
    classes = call(app, "get_app_dictionary", app="Finder")["classes"]
    expect(classes, "It has no classes.")
    return f"{len(classes)} classes."


def _list_shortcuts(app: App) -> str:
    _require(app, "shortcuts")
    listed = call(app, "list_shortcuts")["shortcuts"]
    expect(all("id" in each for each in listed), "Some have no id.")
    return f"{len(listed)} of them."
