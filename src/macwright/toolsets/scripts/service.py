"""What the script tools share between calls: the recipes and their index."""

import logging
import threading
import time
from functools import cached_property
from pathlib import Path

from macwright.core.errors import ToolError
from macwright.macos.process import ProcessRunner
from macwright.toolsets.scripts.recipes.catalogue import BUNDLED, Catalogue, fingerprint
from macwright.toolsets.scripts.recipes.recipe import Recipe
from macwright.toolsets.scripts.search.ranking import SearchIndex
from macwright.toolsets.scripts.settings import ScriptsSettings

_SECONDS_BETWEEN_LOOKS = 2

log = logging.getLogger(__name__)


class RecipeLibrary:
    """The recipes as they stood at one moment."""

    def __init__(self, catalogue: Catalogue) -> None:
        self.catalogue = catalogue

    @cached_property
    def index(self) -> SearchIndex:
        return SearchIndex(self.catalogue.recipes.values())

    def search(self, request: str, category: str | None) -> list[Recipe]:
        among = self.catalogue.in_category(category) if category else None
        if not request.strip():
            return among or list(self.catalogue.recipes.values())
        found = self.index.search(request, among and set(among))
        exact = self.catalogue.find(request.strip(" `"))
        return list(dict.fromkeys([exact, *found])) if exact and (not among or exact in among) else found

    def recipe(self, recipe_id: str) -> Recipe:
        if found := self.catalogue.find(recipe_id):
            return found
        similar = ", ".join(f"`{each.id}`" for each in self.search(recipe_id, None)[:3])
        remedy = f"Did you mean {similar}? " if similar else ""
        skipped = [problem for problem in self.catalogue.problems if problem.is_skipped]
        remedy += "".join(
            f"{problem.path.name} was not loaded: {problem.message} " for problem in skipped[:3]
        )
        raise ToolError(
            "not_found", f"There is no recipe `{recipe_id}`.", f"{remedy}Search for it by what it does."
        )


class Scripts:
    def __init__(self, settings: ScriptsSettings, programs: ProcessRunner, home: Path) -> None:
        self.programs = programs
        self.home = home
        self.local_folder = settings.local_kb_path or home / ".macos-automator/knowledge_base"
        self._folder_was_chosen = settings.local_kb_path is not None
        self._lock = threading.Lock()
        self._loaded: tuple[object, RecipeLibrary] | None = None
        self._looked_at = 0.0

    @cached_property
    def _bundled(self) -> Catalogue:
        return Catalogue().load(BUNDLED)

    def shelf(self, *, fresh: bool = False) -> RecipeLibrary:
        """A search may be moments behind the user's edits. What is about to run must not be."""
        with self._lock:
            if self._loaded is None or fresh or time.monotonic() - self._looked_at > _SECONDS_BETWEEN_LOOKS:
                state = fingerprint(self.local_folder)
                if self._loaded is None or self._loaded[0] != state:
                    self._loaded = state, RecipeLibrary(self._load())
                self._looked_at = time.monotonic()
            return self._loaded[1]

    def _load(self) -> Catalogue:
        if self._folder_was_chosen or self.local_folder.exists():
            catalogue = self._bundled.load(self.local_folder)
        else:
            catalogue = self._bundled
        log.info("Loaded %d recipes", len(catalogue.recipes))
        for problem in catalogue.problems:
            log.info("%s: %s", problem.path, problem.message)
        return catalogue
