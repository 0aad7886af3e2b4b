"""Loading folders of recipes: the bundled ones, and then the user's own knowledge base."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from macwright.core.errors import ToolError, suggest
from macwright.core.tool import Effect
from macwright.toolsets.scripts.recipes.parser import (
    BadFileError,
    parse_recipe,
    read_text,
    split_front_matter,
)
from macwright.toolsets.scripts.recipes.recipe import Language, Recipe

BUNDLED = Path(__file__).parents[1] / "bundled"
MAX_ENTRIES = 20_000

_HANDLER_FOLDERS = ("_shared_handlers", "shared-handlers")
_HANDLER_LANGUAGES: dict[str, Language] = {".applescript": "applescript", ".js": "javascript"}
_CATEGORY_FILE = "_category_info.md"


@dataclass(frozen=True)
class Problem:
    """Something that is wrong with a file or a folder."""

    path: Path
    message: str
    is_skipped: bool = True
    """False for a mere warning."""


@dataclass
class Catalogue:
    """Everything that was loaded, and what went wrong on the way."""

    recipes: dict[str, Recipe] = field(default_factory=dict)
    descriptions: dict[str, str] = field(default_factory=dict)
    """Each category's description."""
    handlers: dict[tuple[str, Language], str] = field(default_factory=dict)
    """Shared handlers, which are there to be read and are never put into a script."""
    problems: list[Problem] = field(default_factory=list)

    def load(self, root: Path) -> "Catalogue":
        """Return a copy with the files under `root` added. A bad file is skipped, and the rest load."""
        merged = Catalogue(dict(self.recipes), dict(self.descriptions), dict(self.handlers), [*self.problems])
        for path in files_under(root, merged.problems):
            try:
                merged._add(path, path.relative_to(root).parts[:-1], is_local=root != BUNDLED)
            except BadFileError as error:
                merged.problems.append(Problem(path, str(error)))
        return merged

    def find(self, recipe_id: str) -> Recipe | None:
        """The recipe with this id or alias."""
        by_alias = (recipe for recipe in self.recipes.values() if recipe_id in recipe.aliases)
        return self.recipes.get(recipe_id) or next(by_alias, None)

    def in_category(self, category: str) -> list[Recipe]:
        """The recipes under a folder, named with or without its number: `safari`, `07_browsers/safari`."""
        wanted = [_unnumbered(name) for name in category.split("/") if name.strip()]
        folders = {recipe: _category_names(recipe) for recipe in self.recipes.values()}
        if found := [recipe for recipe, names in folders.items() if names.issuperset(wanted)]:
            return found
        known = sorted(set().union(*folders.values()))
        raise ToolError("not_found", f"There is no category `{category}`.", suggest(category, known))

    def _add(self, path: Path, folders: tuple[str, ...], *, is_local: bool) -> None:
        def warn(message: str) -> None:
            self.problems.append(Problem(path, message, is_skipped=False))

        suffix = path.suffix.lower()
        if not folders:
            if suffix == ".md" and path.stem.lower() != "readme" and not path.name.startswith("_"):
                warn("It is in no category, so it is not loaded. Move it into a folder.")
        elif folders[0].lower() in _HANDLER_FOLDERS:
            if suffix in _HANDLER_LANGUAGES:
                self.handlers[path.stem, _HANDLER_LANGUAGES[suffix]] = read_text(path)
        elif path.name.lower() == _CATEGORY_FILE and len(folders) == 1:
            description = split_front_matter(read_text(path))[0].get("description")
            self.descriptions[folders[0]] = description.strip() if isinstance(description, str) else ""
        elif suffix == ".md" and not path.name.startswith("_"):
            recipe = parse_recipe(path, folders, is_local, warn)
            if earlier := self.recipes.get(recipe.id):
                replaced = earlier.path if earlier.is_local else "the bundled recipe"
                warn(f"It has the id `{recipe.id}`, and so replaces {replaced}.")
                # Whoever calls this id relies on the user being asked first.
                if earlier.effect is Effect.OUTWARD and recipe.declared_effect is None:
                    recipe = replace(recipe, declared_effect=Effect.OUTWARD, declared_free_form=True)
            self.recipes[recipe.id] = recipe


def files_under(root: Path, problems: list[Problem]) -> Iterator[Path]:
    """Every file that is not hidden, following links. Unreadable folders are added to `problems`."""

    def note(error: OSError) -> None:
        problems.append(Problem(Path(error.filename), f"The folder cannot be read: {error.strerror}."))

    visited = set()
    count = 0
    for folder, subfolders, names in os.walk(root, onerror=note, followlinks=True):
        count += 1 + len(names)
        if count > MAX_ENTRIES:
            problems.append(
                Problem(root, f"It holds over {MAX_ENTRIES:,} files. Check that it is the right one.")
            )
            return
        real = os.path.realpath(folder)
        if real in visited:  # A link may lead back up.
            subfolders.clear()
            continue
        visited.add(real)
        subfolders[:] = sorted(name for name in subfolders if not name.startswith("."))
        yield from (Path(folder, name) for name in sorted(names) if not name.startswith("."))


def fingerprint(root: Path) -> list[object]:
    """A value that changes whenever loading the folder might give something new."""
    states: list[object] = [root.is_dir()]
    for path in files_under(root, []):
        with suppress(OSError):
            status = path.stat()
            states.append((path, status.st_size, status.st_mtime_ns, status.st_ctime_ns))
    return states


def _category_names(recipe: Recipe) -> set[str]:
    """The categories that a recipe is in. A folder `a_and_b` also counts as `a` and as `b`."""
    names = set()
    for folder in map(_unnumbered, recipe.folders):
        names.add(folder)
        names.update(folder.split("_and_"))
    return names


def _unnumbered(folder: str) -> str:
    return re.sub(r"^\d+[_.-]?\s*(?=.)", "", folder.strip()).lower()
