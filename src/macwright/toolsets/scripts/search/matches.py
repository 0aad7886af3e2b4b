"""Judging a ranking: which recipes to list, whether a tool fits better, and whether anything fits."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from macwright.core.tool import Tool
from macwright.toolsets.scripts.recipes.recipe import Recipe
from macwright.toolsets.scripts.search.ranking import Hit

MIN_SHARE_OF_BEST = 0.4  # A hit that is further behind the best would only cost the reader tokens.
MIN_GOOD_SCORE = 15  # About the most that one shared word, such as "airport", can give.
MIN_GOOD_SCORE_OF_TOOL = 13  # A tool has fewer words that a request could share by chance.
RIVAL_WEIGHT = 0.5  # The more a request resembles an unsupported topic, the more a hit must score.
MIN_GOOD_COVERAGE = 0.55  # A short query cannot score much, so it is enough that most of it matches.
MAX_SHARE_FOR_RIVAL = 0.6  # That holds only while every unsupported topic is this far behind.
MIN_SHARE_OF_UNAVAILABLE = 0.9  # Further behind a job that cannot be done, a hit only shares its words.

FindTool = Callable[[str], Tool | None]
"""Gives the tool of that name, if it is on."""


@dataclass(frozen=True)
class Matches:
    """The answer to a search."""

    recipes: list[Recipe]
    """Best first."""
    tool: Tool | None = None
    """One that fits better than any recipe."""
    has_good_match: bool = True


def choose_matches(hits: Sequence[Hit], find_tool: FindTool) -> Matches:
    """Judge hits that are sorted best first."""
    if not hits:
        return Matches([], has_good_match=False)
    best = hits[0].score
    threshold = min(best, MIN_SHARE_OF_BEST * best)  # The best is kept even if its score is negative.
    near = [hit for hit in hits if hit.score >= threshold]
    recipes = [hit.document.recipe for hit in near if hit.document.recipe]
    rival = max((hit.score for hit in hits if hit.document.is_unsupported), default=0)
    for hit in near:
        recipe = hit.document.recipe
        if recipe and recipe is recipes[0]:
            # The user's own recipe may well do what no bundled one does.
            if _fits(hit, best, rival) or (recipe.is_local and _fits(hit, best=0, rival=0)):
                return Matches(recipes)
        elif hit.document.tool and _fits(hit, best, rival) and (tool := find_tool(hit.document.tool)):
            return Matches(recipes, tool)
    return Matches(recipes, has_good_match=False)


def _fits(hit: Hit, best: float, rival: float) -> bool:
    """`best` may be the score of a tool that is off. `rival` is that of the nearest unsupported topic."""
    if hit.score < MIN_SHARE_OF_UNAVAILABLE * best:
        return False
    if hit.coverage >= MIN_GOOD_COVERAGE and rival <= MAX_SHARE_FOR_RIVAL * hit.score:
        return True
    needed = MIN_GOOD_SCORE_OF_TOOL if hit.document.tool else MIN_GOOD_SCORE
    return hit.score - RIVAL_WEIGHT * rival >= needed
