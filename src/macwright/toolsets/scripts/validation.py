"""Checking recipes without running them."""

import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Literal

from typing_extensions import TypedDict

from macwright.core.context import CallContext
from macwright.core.toolset import Finding
from macwright.macos.process import ProcessRunner
from macwright.toolsets.scripts.recipes.catalogue import Problem
from macwright.toolsets.scripts.recipes.jxa_bundle import whole_script
from macwright.toolsets.scripts.recipes.placeholders import Substitution
from macwright.toolsets.scripts.recipes.recipe import Language, Recipe
from macwright.toolsets.scripts.running.failures import explain_failure
from macwright.toolsets.scripts.running.script import Script
from macwright.toolsets.scripts.service import Scripts

_COMPILE_SECONDS = 20


class RecipeProblem(TypedDict):
    """Something that is wrong with one file."""

    file: str
    """Its path."""
    level: Literal["error", "warning"]
    """An `error` means that the recipe cannot be used."""
    message: str
    """What is wrong, and how to fix it."""


class ValidationReport(TypedDict):
    """What `macwright recipes validate` found."""

    ok: bool
    """No problem is an error."""
    recipes: int
    """How many recipes were loaded."""
    local: int
    """How many of them are the user's own."""
    local_folder: str
    """Where the user's own are read from."""
    compiled: bool
    """The scripts were compiled too, which needs macOS."""
    problems: list[RecipeProblem]
    """Every error and warning."""


def validate(scripts: Scripts, call: CallContext) -> ValidationReport:
    """Load every recipe and, where there is a compiler, compile its script."""
    catalogue = scripts.library(fresh=True).catalogue
    recipes = list(catalogue.recipes.values())
    problems = list(catalogue.problems)
    can_compile = scripts.programs.has("osacompile")
    if can_compile:
        scripted = [recipe for recipe in recipes if not recipe.is_built_in]
        for done, recipe in enumerate(scripted):
            call.progress(done, len(scripted), "Compiling recipes")
            failure = compile_source(scripts.programs, _without_placeholders(recipe), recipe.language, call)
            if failure:
                problems.append(Problem(recipe.path, failure))
    return {
        "ok": not any(problem.is_skipped for problem in problems),
        "recipes": len(recipes),
        "local": sum(recipe.is_local for recipe in recipes),
        "local_folder": str(scripts.local_folder),
        "compiled": can_compile,
        "problems": [_describe(problem) for problem in problems],
    }


def _describe(problem: Problem) -> RecipeProblem:
    return {
        "file": str(problem.path),
        "level": "error" if problem.is_skipped else "warning",
        "message": problem.message,
    }


def _without_placeholders(recipe: Recipe) -> str:
    return Substitution(recipe.language, {}, ()).apply(whole_script(recipe))


def compile_source(programs: ProcessRunner, source: str, language: Language, call: CallContext) -> str | None:
    """Compile a script with osacompile. Return why that failed, or None if it compiled."""
    name = "JavaScript" if language == "javascript" else "AppleScript"
    with tempfile.TemporaryDirectory() as folder:
        arguments = ["-l", name, "-o", str(Path(folder, "compiled.scpt"))]
        process = programs.run("osacompile", arguments, call, stdin=source, timeout=_COMPILE_SECONDS)
    if process.status is None:
        return "It did not compile in time. macOS may be asking where to find an app that it names."
    if process.status == 0:
        return None
    return explain_failure(process, Script(language, source.replace("\0", ""))).error.cause


def diagnose(scripts: Scripts, call: CallContext) -> Iterator[Finding]:
    """What `doctor` reports about this toolset."""
    catalogue = scripts.library(fresh=True).catalogue
    local = sum(recipe.is_local for recipe in catalogue.recipes.values())
    yield Finding("recipes", "ok", f"{len(catalogue.recipes)}, with {local} from {scripts.local_folder}.")
    if skipped := [problem for problem in catalogue.problems if problem.is_skipped]:
        detail = f"{len(skipped)} could not be loaded. {skipped[0].path}: {skipped[0].message}"
        yield Finding("your files", "note", detail, "`macwright recipes validate` lists them.")
    if scripts.programs.has("osascript"):
        yield Finding("running", "ok", "Through osascript. macOS asks for Automation once for each app.")
    else:
        yield Finding("running", "note", "Not possible here: it needs macOS. Search and dictionaries work.")
