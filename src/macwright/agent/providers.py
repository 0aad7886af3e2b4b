"""Turning PROVIDER:NAME into a pydantic-ai model. Each SDK is imported only if it is the one in use."""

import os
from typing import TYPE_CHECKING, Literal, NamedTuple
from urllib.parse import urlsplit

from macwright.agent.pointing import OPENAI_PIXELS, PIXELS, THOUSANDTHS, Pointing
from macwright.core.errors import ToolError, suggest

if TYPE_CHECKING:
    from pydantic_ai.models import Model

_KEY_VARIABLES = {
    "anthropic": ("ANTHROPIC_API_KEY",),
    "openai": ("OPENAI_API_KEY",),
    "gemini": ("GEMINI_API_KEY", "GOOGLE_API_KEY"),
    "ollama": ("OLLAMA_API_KEY",),
}
_PROVIDER_ALIASES = {"google": "gemini"}
_OLLAMA_URL = "http://localhost:11434/v1"
_OLLAMA_CONTEXT_TOKENS = 4096
"""Its default on a computer with less than 24 GiB of video memory."""
_NO_KEY = "none"
"""The SDKs want a key even for a server that takes none."""


class ProviderConnection(NamedTuple):
    """A pydantic-ai model, and how to ask it."""

    model: "Model"
    pointing: Pointing
    output_mode: Literal["auto", "native"] = "auto"
    context_tokens: int | None = None
    """The context to assume, if it may be too small for a whole outline."""


def connect(model_name: str, base_url: str | None) -> ProviderConnection:
    """Check the model's name, address and key, and build its client. Nothing is sent yet."""
    provider, _, name = (part.strip() for part in model_name.partition(":"))
    provider = _PROVIDER_ALIASES.get(provider.lower(), provider.lower())
    if provider not in _KEY_VARIABLES or not name:
        cause = f"The model `{model_name}` is not written as PROVIDER:NAME."
        raise ToolError("invalid_argument", cause, suggest(provider, _KEY_VARIABLES))
    if not base_url:
        base_url = _OLLAMA_URL if provider == "ollama" else None
    elif not _is_web_address(base_url):
        cause = "The base URL is not a web address."
        raise ToolError("invalid_argument", cause, f"Write it like {_OLLAMA_URL}.")
    key = _api_key(provider, required=not base_url)
    try:
        return _build(provider, name, base_url, key)
    except ImportError as error:
        cause = f"`macwright do` needs the `agent` extra, and {error.name or 'part of it'} is not installed."
        raise ToolError("toolset_unavailable", cause, "Install macwright as `macwright[agent]`.") from None


def _api_key(provider: str, *, required: bool) -> str:
    variables = _KEY_VARIABLES[provider]
    values = (os.environ.get(variable, "").strip() for variable in variables)
    key = next(filter(None, values), "")
    if required and not key:
        raise ToolError("invalid_settings", f"There is no API key for {provider}.", f"Set {variables[0]}.")
    if not (key.isascii() and key.isprintable()):
        cause = f"The API key for {provider} has a line break, a curly quote or the like in it."
        raise ToolError("invalid_settings", cause, f"Set {variables[0]} to the key alone.")
    return key or _NO_KEY


def _is_web_address(url: str) -> bool:
    try:
        parts = urlsplit(url)
        return parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        return False


def _build(provider: str, name: str, base_url: str | None, key: str) -> ProviderConnection:
    """Build the client without the SDK's retries, so that all providers are retried alike, by `Model`."""
    if provider == "anthropic":
        from pydantic_ai.models.anthropic import AnthropicModel
        from pydantic_ai.providers.anthropic import AnthropicProvider

        anthropic = AnthropicProvider(api_key=key, base_url=base_url)
        anthropic.client.max_retries = 0
        return ProviderConnection(AnthropicModel(name, provider=anthropic), PIXELS)
    if provider == "gemini":
        from pydantic_ai.models.google import GoogleModel
        from pydantic_ai.providers.google import GoogleProvider

        google = GoogleProvider(api_key=key, base_url=base_url)
        return ProviderConnection(GoogleModel(name, provider=google), THOUSANDTHS)
    if provider == "ollama":
        return _build_ollama(name, base_url, key)
    from pydantic_ai.models.openai import OpenAIChatModel, OpenAIResponsesModel
    from pydantic_ai.providers.openai import OpenAIProvider

    openai = OpenAIProvider(api_key=key, base_url=base_url)
    openai.client.max_retries = 0
    if base_url:
        # Local servers hold any model to a JSON schema, and only some models to a tool call.
        return ProviderConnection(OpenAIChatModel(name, provider=openai), OPENAI_PIXELS, "native")
    return ProviderConnection(OpenAIResponsesModel(name, provider=openai), OPENAI_PIXELS)


def _build_ollama(name: str, base_url: str | None, key: str) -> ProviderConnection:
    from pydantic_ai.models.ollama import OllamaModel
    from pydantic_ai.providers.ollama import OllamaProvider

    ollama = OllamaProvider(api_key=key, base_url=base_url)
    ollama.client.max_retries = 0
    model = OllamaModel(name, provider=ollama)
    # Its cloud models ignore a JSON schema, and have large contexts.
    if name.endswith(":cloud") or not model.profile.get("supports_json_schema_output"):
        return ProviderConnection(model, THOUSANDTHS)
    return ProviderConnection(model, THOUSANDTHS, "native", _OLLAMA_CONTEXT_TOKENS)
