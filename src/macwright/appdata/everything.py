"""The `search_everything` tool, which puts one question to every toolset that has a `search`."""

import logging
import math
import time
from collections.abc import Mapping, Sequence
from concurrent.futures import Future, wait
from datetime import datetime
from functools import partial
from itertools import zip_longest
from typing import Annotated, Any, NotRequired

from pydantic import BeforeValidator, Field
from typing_extensions import TypedDict

from macwright.appdata.words.query import WordsArgument
from macwright.core.argument_repair import is_filler_text
from macwright.core.context import CallContext
from macwright.core.errors import ToolError, file_error, suggest
from macwright.core.limits import DEFAULT_MAX_CHARS
from macwright.core.results import Json, count_fitting, omit_empty
from macwright.core.search_source import Hit, SourceAnswer, SourceQuery
from macwright.core.threads import run_in_daemon_thread
from macwright.core.time_range import During, TimeRange, UsedRange
from macwright.core.tool import Effect, tool
from macwright.core.toolset import Toolset

SECONDS_FOR_A_SOURCE = 10.0
SECONDS_WITHOUT_PROGRESS = 30.0
"""Even `wait_for_index` gives up when no source has reported progress for this long."""
_SECONDS_WHILE_INDEXING = 3_600.0
_SECONDS_TO_EXPLAIN = 0.5
"""A source that runs out of time gets this long to say why, such as that it is still indexing."""
_SECONDS_BETWEEN_CHECKS = 0.05
_MAX_TITLE_CHARS = 200

Sources = Mapping[str, Toolset[Any]]

log = logging.getLogger(__name__)


class SearchResult(Hit):
    """One item, from any source."""

    source: str
    """The name of its toolset."""


class SearchedSource(TypedDict):
    """A source that answered."""

    source: str
    """The name of its toolset."""
    shown: int
    """How many of the results are from it."""
    more_with: NotRequired[str]
    """If it has more matches, the tool that gives them."""
    not_seen: NotRequired[str | None]
    """What it could not look at."""


class UnsearchedSource(TypedDict):
    """A source that failed, was too slow, or cannot apply a filter. It may still hold matches."""

    source: str
    """The name of its toolset."""
    code: str
    """The error's code. `unsupported` means that a filter does not apply to it."""
    cause: str
    """What went wrong."""
    remedy: str
    """What to do about it."""
    candidates: NotRequired[list[Json] | None]
    """Whom `person` could mean, if that was the trouble."""


class SearchResults(TypedDict):
    """The matches of every source, and what was and was not searched."""

    results: list[SearchResult]
    """Newest first. Each source has up to `limit`, so that none can crowd out another."""
    searched: list[SearchedSource]
    """The sources that answered."""
    not_searched: NotRequired[list[UnsearchedSource]]
    """The sources that did not."""
    range: NotRequired[UsedRange]
    """The dates as they were understood, if any were given."""


def _as_list(value: object) -> object:
    """Take one source's name without a list around it, too."""
    is_name = isinstance(value, str) and not value.startswith("[") and not is_filler_text(value)
    return [value] if is_name else value


@tool("Search everything", Effect.READ, untrusted=True, timeout=_SECONDS_WHILE_INDEXING)
def search_everything(
    available: Sources,
    call: CallContext,
    words: WordsArgument = None,
    person: Annotated[
        str | None, Field(max_length=500, description="Only from this name, number or email.")
    ] = None,
    during: During = None,
    sources: Annotated[
        list[str] | None, BeforeValidator(_as_list), Field(description="Only these, such as mail, notes.")
    ] = None,
    limit: Annotated[int, Field(ge=1, le=100, description="Most from each source.")] = 10,
    wait_for_index: Annotated[bool, Field(description="First let indexing finish.")] = False,
) -> SearchResults:
    """Search messages, mail, notes and any other data that is on, in one call, newest first."""
    query = SourceQuery(words, (person or "").strip() or None, during or TimeRange(), limit, wait_for_index)
    outcomes = _ask_all(_chosen(available, sources), query, call)
    answers = {name: each for name, each in outcomes.items() if isinstance(each, SourceAnswer)}
    failures = [
        _describe_failure(name, each) for name, each in outcomes.items() if isinstance(each, ToolError)
    ]

    results = _taking_turns(answers)
    beside = failures, [_describe_source(name, answer, []) for name, answer in answers.items()]
    results = results[: count_fitting(results, DEFAULT_MAX_CHARS, beside)]
    found = SearchResults(
        results=sorted(results, key=_timestamp, reverse=True),
        searched=[_describe_source(name, answer, results) for name, answer in answers.items()],
    )
    if failures:
        found["not_searched"] = failures
    return query.dates.add_to(found)


def _chosen(available: Sources, typed: Sequence[str] | None) -> Sources:
    names = [name for each in typed or () for name in each.lower().replace(",", " ").split()]
    for name in names:
        if name not in available:
            cause = f"There is no source `{name[:100]}`, or it is off (`doctor` tells)."
            raise ToolError("invalid_argument", cause, suggest(name, available))
    return {name: available[name] for name in names or available}


def _ask_all(sources: Sources, query: SourceQuery, call: CallContext) -> dict[str, SourceAnswer | ToolError]:
    """Ask all the sources at once. One that is stuck, as on a dead mount, is left behind."""
    seconds = call.clamp(_SECONDS_WHILE_INDEXING if query.wait_for_index else SECONDS_FOR_A_SOURCE)
    began = last_progress = time.monotonic()

    def report(done: float, total: float, doing: str) -> None:
        nonlocal last_progress
        last_progress = time.monotonic()
        call.progress(done, total, doing)

    # The sources' own context, so that their time can run out while the call still has time to answer.
    searching = CallContext(report)
    searching.limit_time(seconds)
    futures = {
        name: run_in_daemon_thread(partial(_ask, toolset, searching, query), f"search {name}")
        for name, toolset in sources.items()
    }
    try:
        while wait(futures.values(), _SECONDS_BETWEEN_CHECKS).not_done and not searching.should_stop():
            call.check()
            if time.monotonic() - last_progress > SECONDS_WITHOUT_PROGRESS:
                seconds = round(time.monotonic() - began)
                break
        wait(futures.values(), _SECONDS_TO_EXPLAIN)
        return {name: _outcome(name, future, seconds) for name, future in futures.items()}
    finally:
        searching.cancel()


def _ask(toolset: Toolset[Any], call: CallContext, query: SourceQuery) -> SourceAnswer:
    assert toolset.search
    return toolset.search(toolset.service(), call, query)


def _outcome(name: str, future: Future[SourceAnswer], seconds: float) -> SourceAnswer | ToolError:
    if not future.done():
        cause = f"It did not answer within {seconds:g} seconds."
        return ToolError("timeout", cause, "Use its own search tool, which waits longer.")
    try:
        return future.result()
    except ToolError as error:
        return error
    except OSError as error:
        return file_error(error)
    except Exception as error:
        log.exception("Searching %s failed", name)
        cause = f"The search hit a fault in macwright ({type(error).__name__})."
        return ToolError("internal_error", cause, "Please report it, with the server's log.")


def _taking_turns(answers: Mapping[str, SourceAnswer]) -> list[SearchResult]:
    """Every source's first hit, then every second one, so that a cut to fit costs each source the same."""
    lists = ([_as_result(name, hit) for hit in answer.hits] for name, answer in answers.items())
    return [result for turn in zip_longest(*lists) for result in turn if result]


def _as_result(source: str, hit: Hit) -> SearchResult:
    return {"source": source, **omit_empty(hit), "title": hit["title"][:_MAX_TITLE_CHARS]}


def _timestamp(result: SearchResult) -> float:
    try:
        return datetime.fromisoformat(result.get("date") or "").timestamp()
    except (ValueError, OverflowError):
        return -math.inf


def _describe_source(name: str, answer: SourceAnswer, results: Sequence[SearchResult]) -> SearchedSource:
    shown = sum(result["source"] == name for result in results)
    report = SearchedSource(source=name, shown=shown, not_seen=answer.not_seen)
    if answer.has_more or shown < len(answer.hits):
        report["more_with"] = answer.tool
    return omit_empty(report)


def _describe_failure(name: str, error: ToolError) -> UnsearchedSource:
    return omit_empty(
        UnsearchedSource(
            source=name,
            code=error.code,
            cause=error.cause,
            remedy=error.remedy,
            candidates=error.details.get("candidates"),
        )
    )
