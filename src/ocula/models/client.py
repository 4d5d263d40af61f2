"""One model behind pydantic-ai, and what its server turns out not to accept."""

import asyncio
import os
import re
import threading
import warnings
from collections.abc import Coroutine, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any, Literal

from pydantic_ai import exceptions as failures
from pydantic_ai.direct import model_request
from pydantic_ai.messages import (
    BinaryContent,
    ModelRequest,
    ModelResponse,
    SystemPromptPart,
    UserPromptPart,
)
from pydantic_ai.models import Model, ModelRequestParameters, infer_model
from pydantic_ai.output import OutputObjectDefinition
from pydantic_ai.settings import ModelSettings
from pydantic_ai.tools import ToolDefinition

from ocula.models.endpoints import Endpoint, ModelError
from ocula.models.replies import without_thinking
from ocula.wording import number

Feature = Literal["temperature", "max_tokens", "pictures", "schema", "tools"]
Schema = dict[str, Any]

_COMPLAINTS: dict[Feature, str] = {
    "temperature": r"temperature",
    "max_tokens": r"max_(completion_|output_)?tokens",
    "pictures": r"image|vision|multi-?modal|mmproj|content.* (must be|expected) a? ?string",
    "schema": r"response_format|schema|grammar|structured",
    "tools": r"tool|function",
}
_OFTEN_LACKING: tuple[Feature, ...] = ("pictures", "schema", "tools")
_OLLAMA = "http://localhost:11434/v1"


class Lacks(ModelError):
    """The request depends on something that this model does not have."""


@dataclass(frozen=True)
class Reply:
    text: str
    tokens: int
    """Those sent and those returned, as the server counts them; 0 if it does not."""
    is_cut_short: bool
    is_tool_call: bool


class Client:
    def __init__(self, endpoint: Endpoint) -> None:
        self.endpoint = endpoint
        self.refused: set[Feature] = set()
        try:
            self._model = _model_of(endpoint)
        except (failures.UserError, ImportError, ValueError) as error:
            advice = (
                "Write it like openai:gpt-5, anthropic:NAME or ollama:NAME, or give --model-url."
                if "unknown" in str(error).lower()
                else re.split(r" or pass it| To try ", str(error))[0].rstrip(".") + "."
            )
            message = f"The model {endpoint.model} cannot be used. {advice}"
            raise ModelError(endpoint.scrubbed(message)) from None

    def send(
        self,
        instructions: str,
        text: str,
        *,
        pictures: Sequence[bytes] = (),
        schema: Schema | None = None,
        through: Feature | None = None,
        most_tokens: int,
        seconds: float,
    ) -> Reply:
        """Whatever the server refuses is dropped, and the request is sent again. Pictures and a
        way of holding to the schema that is named in `through` are not dropped: `Lacks`."""
        # Hosted APIs accept few schemas as an output format, and local servers few tools.
        way: Feature = through or ("schema" if self.endpoint.is_local else "tools")
        needed: set[Feature] = {"pictures"} if pictures else set()
        needed |= {through} if through else set()
        used: list[Feature] = ["temperature", "max_tokens", *needed, *[way] * bool(schema)]
        images = [BinaryContent(data=png, media_type="image/png") for png in pictures]
        prompt = UserPromptPart([text, *images] if images else text)
        message = ModelRequest([SystemPromptPart(instructions), prompt])
        while not needed & self.refused:
            used = [feature for feature in used if feature not in self.refused]
            request = model_request(
                self._model,
                [message],
                model_settings=self._settings(most_tokens, seconds),
                model_request_parameters=_parameters(schema if way in used else None, way),
            )
            try:
                return self._reply(_awaited(request, seconds))
            except (failures.AgentRunError, failures.UserError, TimeoutError, ValueError) as error:
                if (feature := _refused_feature(error, used)) is None:
                    raise ModelError(self._explained(error, seconds)) from None
                self.refused.add(feature)
        raise Lacks(f"{self.endpoint.title} does not take {min(needed & self.refused)}.")

    def _settings(self, most_tokens: int, seconds: float) -> ModelSettings:
        settings = ModelSettings(timeout=seconds)
        if "temperature" not in self.refused:
            settings["temperature"] = self.endpoint.temperature or 0.0
        if "max_tokens" not in self.refused:
            settings["max_tokens"] = most_tokens
        return settings

    def _reply(self, response: ModelResponse) -> Reply:
        calls = [call.args_as_json_str() for call in response.tool_calls]
        text = "\n".join([without_thinking(response.text or ""), *calls]).strip()
        tokens = response.usage.input_tokens + response.usage.output_tokens
        is_cut_short = response.finish_reason == "length"
        return Reply(self.endpoint.scrubbed(text), tokens, is_cut_short, bool(calls))

    def _explained(self, error: Exception, seconds: float) -> str:
        title, status = self.endpoint.title, getattr(error, "status_code", None)
        said = " ".join(self.endpoint.scrubbed(_complaint(error)).split())[:300]
        if isinstance(error, TimeoutError | failures.ModelTimeoutError):
            return f"{title} did not answer in {number(seconds)} s; OCULA_MODEL_TIMEOUT sets that."
        if isinstance(error, failures.ModelConnectionError):
            return f"{title} cannot be reached. Is the server running?"
        if status in (401, 403):
            variable = "OCULA_MODEL_KEY" if self.endpoint.url else "the provider's API key"
            return f"{title} refused the key (HTTP {status}); check {variable}."
        if status == 429:
            return f"{title} is over its rate or quota (HTTP 429), also after waiting: {said}"
        if status == 404:
            return f"{title} was not found (HTTP 404); check its name, and a URL's /v1: {said}"
        if status:
            return f"{title} answered HTTP {status}: {said}"
        return f"{title} gave no usable answer: {said}"


@cache
def client_for(endpoint: Endpoint) -> Client:
    """One for each endpoint, so that what it refuses is learnt once."""
    return Client(endpoint)


def _model_of(endpoint: Endpoint) -> Model:
    provider, _, name = endpoint.model.partition(":")
    if endpoint.url is None and provider != "ollama":
        if not name:
            raise ValueError("unknown provider")
        return infer_model(endpoint.model)
    from pydantic_ai.models.openai import OpenAIChatModel
    from pydantic_ai.profiles.openai import OpenAIModelProfile
    from pydantic_ai.providers.openai_compatible import OpenAICompatibleProvider

    url, key = endpoint.url, endpoint.key
    if url is None:
        url, key = os.environ.get("OLLAMA_BASE_URL", _OLLAMA), os.environ.get("OLLAMA_API_KEY")
    # Every such server knows `max_tokens`. What else it can do is found by trying.
    profile = OpenAIModelProfile(
        supports_json_schema_output=True,
        json_schema_transformer=None,
        openai_chat_supports_max_completion_tokens=False,
    )
    server = OpenAICompatibleProvider("server", base_url=url, api_key=key, profile=profile)
    is_named_whole = endpoint.url and provider != "ollama"
    return OpenAIChatModel(endpoint.model if is_named_whole else name, provider=server)


def _parameters(schema: Schema | None, way: Feature) -> ModelRequestParameters:
    if schema is None:
        return ModelRequestParameters()
    if way == "schema":
        output = OutputObjectDefinition(schema, name="reply", strict=False)
        return ModelRequestParameters(output_mode="native", output_object=output)
    tool = ToolDefinition(
        name="reply",
        description="Give your reply.",
        parameters_json_schema=schema,
        kind="output",
        strict=False,
    )
    return ModelRequestParameters(output_mode="tool", output_tools=[tool], allow_text_output=False)


def _complaint(error: Exception) -> str:
    body = getattr(error, "body", None) or getattr(error, "message", None) or error
    while isinstance(body, dict) and (inner := body.get("error") or body.get("message")):
        body = inner
    return str(body)


def _refused_feature(error: Exception, used: Sequence[Feature]) -> Feature | None:
    status = getattr(error, "status_code", None)
    is_rejection = status in (400, 415, 422, 500, 501) or isinstance(error, failures.UserError)
    if not is_rejection or isinstance(error, failures.ModelContextWindowExceededError):
        return None
    said = f"{getattr(error, 'body', '')} {_complaint(error)}".lower()
    named = (feature for feature in used if re.search(_COMPLAINTS[feature], said))
    # Many servers reject a picture or a schema with no word of why.
    likely = (f for f in _OFTEN_LACKING if f in used and status in (400, 415, 422))
    return next(named, None) or next(likely, None)


@cache
def _loop() -> asyncio.AbstractEventLoop:
    """In a thread of its own, since a notebook's is already running."""
    warnings.filterwarnings("ignore", category=failures.UnsupportedSettingWarning)
    warnings.filterwarnings("ignore", "Sampling parameters", module="pydantic_ai")
    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, daemon=True).start()
    return loop


def _awaited(request: Coroutine[Any, Any, ModelResponse], seconds: float) -> ModelResponse:
    future = asyncio.run_coroutine_threadsafe(request, _loop())
    try:
        return future.result(seconds)
    finally:
        future.cancel()
