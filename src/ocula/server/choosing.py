"""The language model, as the page chooses it. The choice lasts as long as the server."""

from pydantic import SecretStr

from ocula.errors import OculaError
from ocula.models.endpoints import endpoint_for, without_models
from ocula.server.schemas.start import Model, ModelChoice
from ocula.settings import Settings
from ocula.sources.addresses import public


def chosen(settings: Settings) -> Model:
    """The one that plans, where roles have models of their own."""
    if not (found := endpoint_for("planning", settings)):
        return Model(model=None, url=None, has_key=False)
    url = found.url and public(found.url)
    return Model(model=found.model, url=url, has_key=bool(url and found.key))


def with_choice(settings: Settings, choice: ModelChoice) -> Settings:
    """For every role that is not switched off. A key goes only to the URL that it was given for."""
    model, url = ((text or "").strip() or None for text in (choice.model, choice.url))
    key = choice.key.get_secret_value().strip() if choice.key else None
    if key and not url:
        raise OculaError(
            "A key goes with the URL of an OpenAI-compatible server. A provider that is named "
            "with no URL reads its own variable, such as OPENAI_API_KEY, when Ocula starts."
        )
    present = endpoint_for("planning", settings)
    if present and present.url and url == public(present.url):
        url, key = present.url, key or present.key
    changes = {"model": model, "model_url": url, "model_key": SecretStr(key) if key else None}
    changed = without_models(settings).model_copy(update=changes)
    endpoint_for("planning", changed)
    return changed
