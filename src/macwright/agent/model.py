"""Asking a model for one decision, and what its failures mean."""

import json
import time
from collections.abc import Iterator
from contextlib import contextmanager

from anyio.from_thread import BlockingPortal, start_blocking_portal
from pydantic import ValidationError
from pydantic_ai import exceptions
from pydantic_ai.direct import model_request
from pydantic_ai.messages import BinaryContent, ModelRequest, ModelResponse, UserContent, UserPromptPart
from pydantic_ai.models import ModelRequestParameters
from pydantic_ai.output import OutputObjectDefinition
from pydantic_ai.tools import ToolDefinition

from macwright.agent.decision import Decision
from macwright.agent.model_input import INSTRUCTIONS
from macwright.agent.providers import ProviderConnection
from macwright.agent.status import RunEnded
from macwright.core.arguments import describe_problems
from macwright.core.errors import ToolError
from macwright.core.results import Picture
from macwright.core.text import one_line

_PAUSES = (1, 3, 9)
_LONGEST_PAUSE, _REQUEST_SECONDS, _ANSWER_TOKENS = 60, 180, 8000
_PASSING = (
    exceptions.ModelRateLimitError,
    exceptions.ModelUnavailableError,
    exceptions.ModelServerError,
    exceptions.ModelConnectionError,
)
_REMEDIES: dict[type[Exception], str] = {
    exceptions.ModelAuthenticationError: "Check the API key.",
    exceptions.ModelNotFoundError: "Check the model's name, and the base URL.",
    exceptions.ModelContextWindowExceededError: "Lengthen its context, or lower `desktop_max_nodes`.",
    exceptions.ModelConnectionError: "Check the network, and that a local server is running.",
    exceptions.ModelRequestRejectedError: "If it takes no pictures, use `--sight text`.",
}


class Model:
    def __init__(self, connection: ProviderConnection, portal: BlockingPortal) -> None:
        self._model, self._portal = connection.model, portal
        self.tokens, self.seconds = 0, 0.0
        schema = Decision.model_json_schema()
        self._parameters = ModelRequestParameters(
            output_mode=connection.output_mode,
            output_object=OutputObjectDefinition(schema, "decide"),
            output_tools=[
                ToolDefinition(
                    name="decide",
                    description="The next action.",
                    parameters_json_schema=schema,
                    kind="output",
                )
            ],
        )

    def decide(self, text: str, picture: Picture | None, deadline: float) -> Decision:
        """Raises a ToolError for an answer that can be corrected."""
        content: list[UserContent] = [text]
        content += [BinaryContent(picture.data, media_type=picture.mime_type)] if picture else []
        began = time.monotonic()
        try:
            response = self._persist(
                ModelRequest([UserPromptPart(content)], instructions=INSTRUCTIONS), deadline
            )
        finally:
            self.seconds += time.monotonic() - began
        answer = response.tool_calls[0].args_as_json_str() if response.tool_calls else response.text or ""
        # A server that reports no usage must not escape the limit.
        self.tokens += response.usage.total_tokens or len(INSTRUCTIONS + text + answer) // 3
        if response.finish_reason == "content_filter":
            said = (response.provider_details or {}).get("refusal") or answer
            raise RunEnded("gave_up", f"The model refused. {one_line(str(said), 300)}".strip())
        return _parse(answer)

    def _persist(self, request: ModelRequest, deadline: float) -> ModelResponse:
        for pause in (*_PAUSES, None):
            try:
                return self._ask(request, deadline)
            except (exceptions.ModelEmptyResponseError, exceptions.ModelInvalidResponseError):
                raise _unusable("The answer was empty, or not in the provider's format.") from None
            except exceptions.ContentFilterError as error:
                raise RunEnded("gave_up", f"The model refused. {one_line(error.message, 300)}") from None
            except _PASSING as error:
                wait = pause if error.retry_after is None else error.retry_after
                if pause is None or wait is None or wait > min(_LONGEST_PAUSE, deadline - time.monotonic()):
                    raise _failure(error) from None
                time.sleep(wait)
            except (exceptions.AgentRunError, exceptions.UserError) as error:
                raise _failure(error) from None
        raise AssertionError("The last attempt returns or raises.")

    def _ask(self, request: ModelRequest, deadline: float) -> ModelResponse:
        async def ask() -> ModelResponse:
            return await model_request(
                self._model,
                [request],
                model_settings={"timeout": _REQUEST_SECONDS, "max_tokens": _ANSWER_TOKENS},
                model_request_parameters=self._parameters,
            )

        asking = self._portal.start_task_soon(ask)
        try:
            return asking.result(max(0, deadline - time.monotonic()))
        except TimeoutError:
            raise RunEnded("limit", "The time limit came while the model had not answered.") from None
        finally:
            asking.cancel()


@contextmanager
def open_model(connection: ProviderConnection) -> Iterator[Model]:
    """On a thread of its own, so that Ctrl-C is never kept waiting and the caller may have an event loop."""
    with start_blocking_portal() as portal, portal.wrap_async_context_manager(connection.model):
        yield Model(connection, portal)


def _parse(answer: str) -> Decision:
    try:
        # Models wrap it in prose, or in a code fence.
        found, _ = json.JSONDecoder().raw_decode(answer, answer.index("{"))
        json.dumps(found, ensure_ascii=False).encode()  # Refuses half of a surrogate pair.
        return Decision.model_validate(found)
    except ValidationError as error:
        raise _unusable(describe_problems(error)) from None
    except (ValueError, RecursionError):
        # Not quoted: it may hold a password, which is not yet known as one.
        raise _unusable("The answer was not a JSON object.") from None


def _unusable(problem: str) -> ToolError:
    return ToolError("invalid_argument", f"{problem} Nothing was done.", "Answer with one valid object.")


def _failure(error: Exception) -> RunEnded:
    remedy = next((text for kind, text in _REMEDIES.items() if isinstance(error, kind)), "Try again later.")
    return RunEnded(
        "failed", f"The model could not be asked: {one_line(str(error), 400).rstrip('.')}. {remedy}"
    )
