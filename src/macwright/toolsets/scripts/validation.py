"""Checking recipes without running them."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

from macwright.core.context import CallContext
from macwright.core.results import Json
from macwright.core.toolset import Finding
from macwright.macos.process import ProcessRunner
from macwright.toolsets.scripts.recipes.catalogue import Problem
from macwright.toolsets.scripts.recipes.jxa_bundle import whole_script
from macwright.toolsets.scripts.recipes.placeholders import Substitution
from macwright.toolsets.scripts.recipes.recipe import Language, Recipe
from macwright.toolsets.scripts.running.failures import explain
from macwright.toolsets.scripts.running.script import Script
from macwright.toolsets.scripts.service import Scripts


def validate(scripts: Scripts, call: CallContext) -> Json:
    catalogue, programs = scripts.shelf(fresh=True).catalogue, scripts.programs
    recipes, problems = list(catalogue.recipes.values()), list(catalogue.problems)
    can_compile = programs.has("osacompile")
    for done, recipe in enumerate(recipes if can_compile else ()):
        call.progress(done, len(recipes), "Compiling recipes")
        if failure := compile_source(programs, _without_placeholders(recipe), recipe.language, call):
            problems.append(Problem(recipe.path, failure))
    return {
        "ok": not any(problem.is_skipped for problem in problems),
        "recipes": len(recipes),
        "local": sum(recipe.is_local for recipe in recipes),
        "local_folder": str(scripts.local_folder),
        "compiled": can_compile,
        "problems": [
            {
                "file": str(each.path),
                "level": "error" if each.is_skipped else "warning",
                "message": each.message,
            }
            for each in problems
        ],
    }


def _without_placeholders(recipe: Recipe) -> str:
    return Substitution(recipe.language, {}, ()).apply(whole_script(recipe))


def compile_source(programs: ProcessRunner, source: str, language: Language, call: CallContext) -> str | None:
    """Why it does not compile, if it does not."""
    name = "JavaScript" if language == "javascript" else "AppleScript"
    with tempfile.TemporaryDirectory() as folder:
        arguments = ["-l", name, "-o", str(Path(folder, "compiled.scpt"))]
        ended = programs.run("osacompile", arguments, call, stdin=source, timeout=20)
    if ended.status is None:
        return "It did not compile in time. macOS may be asking where an app that it names is."
    return explain(ended, Script(language, source.replace("\0", ""))).cause if ended.status else None


def diagnose(scripts: Scripts, call: CallContext) -> Iterator[Finding]:
    catalogue = scripts.shelf(fresh=True).catalogue
    local = sum(recipe.is_local for recipe in catalogue.recipes.values())
    yield Finding("recipes", "ok", f"{len(catalogue.recipes)}, with {local} from {scripts.local_folder}.")
    if skipped := [problem for problem in catalogue.problems if problem.is_skipped]:
        detail = f"{len(skipped)} could not be loaded. {skipped[0].path}: {skipped[0].message}"
        yield Finding("your files", "note", detail, "`macwright recipes validate` lists them.")
    if scripts.programs.has("osascript"):
        yield Finding("running", "ok", "Through osascript. macOS asks for Automation once for each app.")
    else:
        yield Finding("running", "note", "Not possible here: it needs macOS. Search and dictionaries work.")
