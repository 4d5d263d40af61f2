"""Which model plays each role, and where it is served."""

import os
import re
from dataclasses import dataclass, field
from urllib.parse import parse_qsl, unquote, urlsplit

from ocula.errors import OculaError
from ocula.settings import ROLES, Role, RoleSettings, Settings

LOCAL_PROVIDERS = ("ollama", "vllm")
HOSTED_PROVIDERS = ("openai", "openai-chat", "azure", "anthropic", "google")
_LOCAL_CONTEXT, _HOSTED_CONTEXT = 4096, 32_768
"""Ollama holds 4,096 tokens by default, and drops the rest in silence."""
_STANDS_IN: dict[Role, Role] = {"editing": "coding"}
_SHORTEST_SECRET = 6


class ModelError(OculaError):
    """The model could not be used."""


class Unreadable(ModelError):
    """It answered, but never in the form that was asked for."""


@dataclass(frozen=True)
class Endpoint:
    model: str
    url: str | None = field(default=None, repr=False)
    key: str | None = field(default=None, repr=False)
    temperature: float | None = None
    context: int = _HOSTED_CONTEXT

    @property
    def is_local(self) -> bool:
        return bool(self.url) or self.model.partition(":")[0] in LOCAL_PROVIDERS

    @property
    def title(self) -> str:
        host = urlsplit(self.url).netloc.rpartition("@")[2] if self.url else ""
        return self.model + f" at {host}" * bool(host)

    def scrubbed(self, text: str) -> str:
        """Servers quote the key that they were given."""
        parts = urlsplit(self.url or "")
        secrets = [self.key, unquote(parts.password or ""), *dict(parse_qsl(parts.query)).values()]
        secrets += [v for n, v in os.environ.items() if re.search(r"_(KEY|TOKEN|SECRET)$", n)]
        for secret in sorted(filter(None, secrets), key=len, reverse=True):
            text = text.replace(secret, "[key]") if len(secret) >= _SHORTEST_SECRET else text
        return text


def endpoint_for(role: Role, settings: Settings) -> Endpoint | None:
    """None unless the user has named a model: a key in the environment is not consent."""
    own: RoleSettings = getattr(settings, role)
    temperature = own.temperature
    if role in _STANDS_IN and not (own.model or own.url):
        own = getattr(settings, _STANDS_IN[role])
    name = own.model or settings.model
    if name is None and (own.url or settings.model_url) and not settings.planning.model:
        raise OculaError("A model's URL needs its name too: add --model NAME.")
    if name is None or name.lower() == "none":
        return None
    has_provider = (own.model or "").partition(":")[0] in (*HOSTED_PROVIDERS, *LOCAL_PROVIDERS)
    url, key = own.url, own.key
    if not (url or has_provider):
        url, key = settings.model_url, key or settings.model_key
    if url and not re.match(r"https?://[^\s/]+", url):
        raise OculaError("Write the model's URL like http://localhost:8080/v1.")
    is_local = Endpoint(name, url).is_local
    return Endpoint(
        name,
        url,
        key.get_secret_value() if key else None,
        own.temperature if temperature is None else temperature,
        settings.model_context or (_LOCAL_CONTEXT if is_local else _HOSTED_CONTEXT),
    )


def without_models(settings: Settings) -> Settings:
    """With no model, URL or key for any role. A role that was switched off stays so."""
    named = (role for role in ROLES if getattr(settings, role).model != "none")
    roles = {role: RoleSettings(temperature=getattr(settings, role).temperature) for role in named}
    return settings.model_copy(update=dict.fromkeys(("model", "model_url", "model_key")) | roles)
