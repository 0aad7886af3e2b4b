"""Asking a model for one decision: the request, retries, and what each failure means."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

from anyio.from_thread import BlockingPortal, start_blocking_portal
from pydantic_ai import exceptions
from pydantic_ai.direct import model_request
from pydantic_ai.messages import BinaryContent, ModelRequest, ModelResponse, UserContent, UserPromptPart
from pydantic_ai.models import ModelRequestParameters
from pydantic_ai.output import OutputObjectDefinition
from pydantic_ai.tools import ToolDefinition

from macwright.agent.answer import answer_schema, bad_answer, parse_answer
from macwright.agent.context_window import was_cut
from macwright.agent.decision import Decision
from macwright.agent.model_input import instructions
from macwright.agent.providers import ProviderConnection
from macwright.agent.status import RunEnded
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
    exceptions.ModelContextWindowExceededError: "Lengthen its context, or give `--context-tokens` its size.",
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
        self._is_own_server = connection.output_mode == "native"
        self._pointing = connection.pointing
        self._instructions = instructions(connection.pointing)
        schema = answer_schema()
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

    def decide(self, text: str, picture: Picture | None, deadline: float, *, sends_picture: bool) -> Decision:
        """Ask for the next action. Raise ToolError for an answer that the model can correct."""
        content: list[UserContent] = [text]
        extent = self._pointing.extent(picture) if picture else None
        if picture and extent and sends_picture:
            sized = self._pointing.resize(picture)
            content.append(f"The picture's bottom right corner is at x {extent[0]}, y {extent[1]}.")
            content.append(BinaryContent(sized.data, media_type=sized.mime_type))
        request = ModelRequest([UserPromptPart(content)], instructions=self._instructions)
        began = time.monotonic()
        try:
            response = self._send_with_retries(request, deadline)
        finally:
            self.seconds += time.monotonic() - began
        answer = response.tool_calls[0].args_as_json_str() if response.tool_calls else response.text or ""
        # A server that reports no usage must not escape the limit.
        estimate = len(self._instructions + text + answer) // _CHARS_PER_TOKEN
        self.tokens += response.usage.total_tokens or estimate
        if response.finish_reason == "content_filter":
            details = response.provider_details or {}
            raise _refused(str(details.get("refusal") or answer), details.get("refusal_category"))
        if self._is_own_server and was_cut(text, response.usage.input_tokens):
            raise _prompt_was_cut(response.usage.input_tokens)
        return parse_answer(answer, extent)

    def _send_with_retries(self, request: ModelRequest, deadline: float) -> ModelResponse:
        delays = iter(_RETRY_DELAYS)
        while True:
            try:
                return self._send(request, deadline)
            except (exceptions.ModelEmptyResponseError, exceptions.ModelInvalidResponseError):
                raise bad_answer("The answer was empty, or not in the provider's format.") from None
            except exceptions.ContentFilterError as error:
                raise _refused(error.message) from None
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


def _refused(explanation: str, category: str | None = None) -> RunEnded:
    refused = f"The model refused ({category})." if category else "The model refused."
    return RunEnded("gave_up", f"{refused} {one_line(explanation, 300)}".strip())


def _prompt_was_cut(tokens_read: int) -> RunEnded:
    return RunEnded(
        "failed",
        f"The server read only {tokens_read:,} tokens of the prompt, so the model may have seen neither its "
        "instructions nor the task. Give `--context-tokens` the server's real context, or lengthen that: "
        "for Ollama, with OLLAMA_CONTEXT_LENGTH.",
    )


def _request_failed(error: Exception) -> RunEnded:
    remedy = next((text for kind, text in _REMEDIES.items() if isinstance(error, kind)), "Try again later.")
    reason = one_line(str(error), 400).rstrip(".")
    return RunEnded("failed", f"The model could not be asked: {reason}. {remedy}")
