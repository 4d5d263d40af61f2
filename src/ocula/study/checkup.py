"""What `doctor` checks and installs: the machine's parts, and the models."""

from collections.abc import Iterator

from ocula.models import embeddings, vision
from ocula.models.endpoints import Endpoint, ModelError, endpoint_for
from ocula.runtime import doctor
from ocula.runtime.doctor import Check
from ocula.runtime.natural_earth import NATURAL_EARTH
from ocula.settings import ROLES, Settings
from ocula.study import plugins
from ocula.wording import listing

_WITHOUT = {
    "JSON output": "Ocula asks for JSON in words, and checks it; expect more retries.",
    "tools": "Ocula does not need them.",
    "pictures": "Pictures get only the computed checks. OCULA_VISION_MODEL can name another model.",
}


def checks(settings: Settings) -> list[Check]:
    own = [*doctor.checks(), embeddings.check(), vision.check(settings)]
    return [*own, *plugins.checks(), *model_checks(settings)]


def install() -> None:
    doctor.install(embeddings.install, vision.install, NATURAL_EARTH.require)


def model_checks(settings: Settings) -> Iterator[Check]:
    """Each model is tried once, however many roles it has."""
    roles: dict[Endpoint, list[str]] = {}
    for role in ROLES:
        if found := endpoint_for(role, settings):
            roles.setdefault(Endpoint(found.model, found.url, found.key), []).append(role)
    for endpoint, own in roles.items():
        from ocula.models.trial import abilities

        try:
            tried = list(abilities(endpoint, settings.model_timeout))
        except ModelError as error:
            yield Check("Model", False, f"{endpoint.title} does not work.", str(error))
            continue
        yield Check("Model", True, f"{endpoint.title}, for {listing(own)}")
        for name, works in tried:
            detail = f"{'works' if works else 'does not work'} with {endpoint.model}"
            yield Check(f"Model: {name}", works, detail, "" if works else _WITHOUT[name])
