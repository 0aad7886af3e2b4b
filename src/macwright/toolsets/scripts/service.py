"""What the script tools share between calls: the recipes and their index."""

import logging
import threading
import time
from functools import cache, cached_property
from pathlib import Path

from macwright.core.errors import ToolError
from macwright.core.file_guard import private_folders
from macwright.environment import Environment
from macwright.toolsets.scripts.recipes.catalogue import BUNDLED, Catalogue, fingerprint
from macwright.toolsets.scripts.recipes.recipe import Recipe
from macwright.toolsets.scripts.search.disk_cache import cached_index
from macwright.toolsets.scripts.search.matches import FindTool, Matches, choose_matches
from macwright.toolsets.scripts.search.ranking import SearchIndex
from macwright.toolsets.scripts.settings import ScriptsSettings

_RESCAN_SECONDS = 2
_MAX_SUGGESTIONS = 3

log = logging.getLogger(__name__)


class RecipeLibrary:
    """A snapshot of the recipes, with their search index."""

    def __init__(self, catalogue: Catalogue, index_file: Path) -> None:
        self.catalogue = catalogue
        self._index_file = index_file

    @cached_property
    def index(self) -> SearchIndex:
        return cached_index(self.catalogue.recipes.values(), self._index_file)

    def search(self, query: str, category: str | None, find_tool: FindTool = lambda _: None) -> Matches:
        """What answers a query. One that is a recipe's id puts that recipe first."""
        in_category = self.catalogue.in_category(category) if category else []
        if not query.strip():
            return Matches(in_category or list(self.catalogue.recipes.values()))
        hits = self.index.search(query)
        if category:
            wanted = set(in_category)
            hits = [hit for hit in hits if hit.document.recipe in wanted]
        exact = self.catalogue.find(query.strip(" `"))
        if exact and (not category or exact in in_category):
            others = choose_matches([hit for hit in hits if hit.document.recipe], find_tool).recipes
            return Matches(list(dict.fromkeys([exact, *others])))
        return choose_matches(hits, find_tool)

    def recipe(self, recipe_id: str) -> Recipe:
        """The recipe with this id or alias. If there is none, the error suggests others."""
        if found := self.catalogue.find(recipe_id):
            return found
        hints = []
        if similar := self.search(recipe_id, None).recipes[:_MAX_SUGGESTIONS]:
            ids = ", ".join(f"`{recipe.id}`" for recipe in similar)
            hints.append(f"Did you mean {ids}?")
        skipped = [problem for problem in self.catalogue.problems if problem.is_skipped]
        for problem in skipped[:_MAX_SUGGESTIONS]:
            hints.append(f"{problem.path.name} was not loaded: {problem.message}")
        hints.append("Search for it by what it does.")
        raise ToolError("not_found", f"There is no recipe `{recipe_id}`.", " ".join(hints))


class Scripts:
    """The service of the script tools. It keeps the recipe library in step with the user's files."""

    def __init__(self, environment: Environment) -> None:
        settings = environment.settings.section(ScriptsSettings)
        self.environment = environment
        self.tools_by_recipe = environment.tools_by_recipe
        self.programs = environment.programs
        self.home = home = environment.home
        self.private_folders = private_folders(settings, home)
        self.local_folder = settings.local_kb_path or home / ".macos-automator/knowledge_base"
        self._folder_was_chosen = settings.local_kb_path is not None
        self._lock = threading.Lock()
        self._library: RecipeLibrary | None = None
        self._fingerprint: object = None
        self._scanned_at = 0.0

    def library(self, *, fresh: bool = False) -> RecipeLibrary:
        """The bundled recipes and the user's own.

        It may be a few seconds behind the user's edits, which is fine for a search. Pass `fresh` to run one.
        """
        with self._lock:
            is_due = time.monotonic() - self._scanned_at > _RESCAN_SECONDS
            if self._library is None or fresh or is_due:
                current = fingerprint(self.local_folder)
                if self._library is None or current != self._fingerprint:
                    self._library = self._load()
                    self._fingerprint = current
                self._scanned_at = time.monotonic()
            return self._library

    def _load(self) -> RecipeLibrary:
        catalogue = _bundled_catalogue()
        if self._folder_was_chosen or self.local_folder.exists():
            catalogue = catalogue.load(self.local_folder)
        log.info("Loaded %d recipes", len(catalogue.recipes))
        for problem in catalogue.problems:
            log.info("%s: %s", problem.path, problem.message)
        return RecipeLibrary(catalogue, self.environment.folders.cache / "recipes.index")


@cache
def _bundled_catalogue() -> Catalogue:
    """Loaded once in a process, since each `macwright.call` starts a new app."""
    return Catalogue().load(BUNDLED)
