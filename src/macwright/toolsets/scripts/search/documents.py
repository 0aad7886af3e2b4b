"""What search can find: recipes, jobs that a tool does, and topics that nothing covers."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from functools import cache, partial

from macwright.core.tool import Effect
from macwright.toolsets.scripts.recipes.recipe import Recipe
from macwright.toolsets.scripts.search.tokenizer import data_lines, phrasings, query_words, words

# What a term adds to its frequency in a document, by the field that it is in.
TITLE_WEIGHT = 4.0  # The title names the task.
KEYWORD_WEIGHT = 3.0  # Keywords are chosen for search, but related recipes share them.
ID_WEIGHT = 1.5  # An id mostly repeats the title.
FOLDER_WEIGHT = 1.5  # A folder names the app, but not the task.
DESCRIPTION_WEIGHT = 1.0  # A full sentence has incidental words too.
EXAMPLE_WEIGHT = 0.7  # This is for each example, so a word that recurs in them adds up.
DETAIL_WEIGHT = 0.3  # Inputs and notes mention things that the recipe is not for.
SCRIPT_WEIGHT = 0.1  # Enough to find a recipe by a program that only its script names.

# A chat whose app is not named is in Messages.
_WECHAT_NAMES = frozenset(("wechat", "weixin", "moment", "moments"))

Fields = Sequence[tuple[float, list[str]]]


@dataclass(frozen=True, eq=False)
class Document:
    """One entry of the index. With neither a recipe nor a tool, it is a topic that nothing covers."""

    name: str
    examples: Sequence[tuple[float, str]]
    """Ways of asking for it, each with its weight."""
    fields: Callable[[], Fields]
    """Gives its other words, by weight. That is slow, and only building the index needs them."""
    only_reads: bool | None = None
    """None for a topic, which has requests of both kinds."""
    recipe: Recipe | None = None
    tool: str | None = None
    needs_one_of: frozenset[str] = frozenset()
    """If there are any, it matches only a query that has one of these words."""

    @property
    def is_unsupported(self) -> bool:
        return self.recipe is None and self.tool is None


def all_documents(recipes: Collection[Recipe]) -> list[Document]:
    return [*map(recipe_document, recipes), *tool_documents(), *unsupported_documents()]


def recipe_document(recipe: Recipe) -> Document:
    requests = (*recipe.asks, *phrasings().get(recipe.id, ()))
    examples = [(TITLE_WEIGHT, recipe.title), *_examples(requests)]
    fields = partial(_recipe_fields, recipe)
    return Document(recipe.id, examples, fields, only_reads=recipe.effect is Effect.READ, recipe=recipe)


def _recipe_fields(recipe: Recipe) -> Fields:
    inputs = " ".join(" ".join((each.name, *each.choices)) for each in recipe.parameters or ())
    return (
        (KEYWORD_WEIGHT, query_words(" ".join(recipe.keywords))),
        (ID_WEIGHT, words(" ".join((recipe.id, *recipe.aliases)))),
        (FOLDER_WEIGHT, words(recipe.folders[-1])),
        (DESCRIPTION_WEIGHT, query_words(recipe.description)),
        (DETAIL_WEIGHT, words(f"{inputs} {recipe.notes}")),
        (SCRIPT_WEIGHT, words(recipe.script)),
    )


@cache
def tool_documents() -> list[Document]:
    """The jobs in tools.tsv, whether or not their tools are on, so that settings do not change a ranking."""
    documents = []
    for line in data_lines("tools.tsv"):
        name, intent, title, requests = line.split("\t")
        examples = [(TITLE_WEIGHT, title), *_examples(requests.split(" | "))]
        fields = partial(_one_field, ID_WEIGHT, name)
        app_names = _WECHAT_NAMES if name.startswith("wechat_") else frozenset()
        documents.append(
            Document(name, examples, fields, intent == "read", tool=name, needs_one_of=app_names)
        )
    return documents


@cache
def unsupported_documents() -> list[Document]:
    """The topics in unsupported.tsv. Without them, "turn on the lights" is a close match for light mode."""
    documents = []
    for line in data_lines("unsupported.tsv"):
        keywords, requests = line.split("\t")
        fields = partial(_one_field, KEYWORD_WEIGHT, keywords)
        documents.append(Document(keywords, _examples(requests.split(" | ")), fields))
    return documents


def _examples(requests: Sequence[str]) -> list[tuple[float, str]]:
    return [(EXAMPLE_WEIGHT, request) for request in requests]


def _one_field(weight: float, text: str) -> Fields:
    return [(weight, words(text))]
