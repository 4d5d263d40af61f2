"""The language model, as the page chooses it. The choice lasts as long as the server."""

from ocula.models.endpoints import endpoint_for
from ocula.server.schemas.start import Model, ModelChoice
from ocula.settings import Settings
from ocula.sources.addresses import public


def chosen(settings: Settings) -> Model:
    url = settings.model_url and public(settings.model_url)
    return Model(model=settings.model, url=url, has_key=settings.model_key is not None)


def with_choice(settings: Settings, choice: ModelChoice) -> Settings:
    """A key goes only to the URL that it was given for."""
    model, url = (text.strip() or None if text else None for text in (choice.model, choice.url))
    key = choice.key if choice.key and choice.key.get_secret_value() else None
    if url and url == chosen(settings).url:
        url, key = settings.model_url, key or settings.model_key
    changed = settings.model_copy(update={"model": model, "model_url": url, "model_key": key})
    endpoint_for("planning", changed)
    return changed
