"""Asking a model for one decision: the request, retries, parsing, and what each failure means."""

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

_RETRY_DELAYS = (1, 3, 9)
_MAX_RETRY_DELAY = 60
_REQUEST_SECONDS = 180
_MAX_ANSWER_TOKENS = 8000
_CHARS_PER_TOKEN = 3
_TRANSIENT_ERRORS = (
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
    """A blocking client for one model, which totals the tokens and seconds that it has used."""

    def __init__(self, connection: ProviderConnection, portal: BlockingPortal) -> None:
        self._model = connection.model
        self._portal = portal
        self.tokens = 0
        self.seconds = 0.0
        schema = Decision.model_json_schema()
        del schema["description"]  # That is the class docstring, which is not written for the model.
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
        """Ask for the next action. Raise ToolError for an answer that the model can correct."""
        content: list[UserContent] = [text]
        if picture:
            content.append(BinaryContent(picture.data, media_type=picture.mime_type))
        request = ModelRequest([UserPromptPart(content)], instructions=INSTRUCTIONS)
        began = time.monotonic()
        try:
            response = self._send_with_retries(request, deadline)
        finally:
            self.seconds += time.monotonic() - began
        answer = response.tool_calls[0].args_as_json_str() if response.tool_calls else response.text or ""
        # A server that reports no usage must not escape the limit.
        self.tokens += response.usage.total_tokens or len(INSTRUCTIONS + text + answer) // _CHARS_PER_TOKEN
        if response.finish_reason == "content_filter":
            refusal = (response.provider_details or {}).get("refusal") or answer
            raise RunEnded("gave_up", f"The model refused. {one_line(str(refusal), 300)}".strip())
        return _parse_decision(answer)

    def _send_with_retries(self, request: ModelRequest, deadline: float) -> ModelResponse:
        delays = iter(_RETRY_DELAYS)
        while True:
            try:
                return self._send(request, deadline)
            except (exceptions.ModelEmptyResponseError, exceptions.ModelInvalidResponseError):
                raise _bad_answer("The answer was empty, or not in the provider's format.") from None
            except exceptions.ContentFilterError as error:
                raise RunEnded("gave_up", f"The model refused. {one_line(error.message, 300)}") from None
            except _TRANSIENT_ERRORS as error:
                delay: float | None = next(delays, None)
                if delay is not None and error.retry_after is not None:
                    delay = error.retry_after
                if delay is None or delay > min(_MAX_RETRY_DELAY, deadline - time.monotonic()):
                    raise _request_failed(error) from None
                time.sleep(delay)
            except (exceptions.AgentRunError, exceptions.UserError) as error:
                raise _request_failed(error) from None

    def _send(self, request: ModelRequest, deadline: float) -> ModelResponse:
        async def send() -> ModelResponse:
            return await model_request(
                self._model,
                [request],
                model_settings={"timeout": _REQUEST_SECONDS, "max_tokens": _MAX_ANSWER_TOKENS},
                model_request_parameters=self._parameters,
            )

        future = self._portal.start_task_soon(send)
        try:
            return future.result(max(0, deadline - time.monotonic()))
        except TimeoutError:
            raise RunEnded("limit", "The time limit was reached while waiting for the model.") from None
        finally:
            future.cancel()


@contextmanager
def open_model(connection: ProviderConnection) -> Iterator[Model]:
    """Run the client on its own thread, so that Ctrl-C acts at once and the caller may have an event loop."""
    with start_blocking_portal() as portal, portal.wrap_async_context_manager(connection.model):
        yield Model(connection, portal)


def _parse_decision(answer: str) -> Decision:
    try:
        # Models wrap the object in prose, or in a code fence.
        fields, _ = json.JSONDecoder().raw_decode(answer, answer.index("{"))
        json.dumps(fields, ensure_ascii=False).encode()  # Refuses half of a surrogate pair.
        return Decision.model_validate(fields)
    except ValidationError as error:
        raise _bad_answer(describe_problems(error)) from None
    except (ValueError, RecursionError):
        # The answer is not quoted: it may hold a password, which is not yet known as one.
        raise _bad_answer("The answer was not a JSON object.") from None


def _bad_answer(problem: str) -> ToolError:
    return ToolError("invalid_argument", f"{problem} Nothing was done.", "Answer with one valid object.")


def _request_failed(error: Exception) -> RunEnded:
    remedy = next((text for kind, text in _REMEDIES.items() if isinstance(error, kind)), "Try again later.")
    reason = one_line(str(error), 400).rstrip(".")
    return RunEnded("failed", f"The model could not be asked: {reason}. {remedy}")
