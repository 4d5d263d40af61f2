"""Whether the extra is installed, and its models' files."""

from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path

from ocula.errors import OculaError
from ocula.models.hub import Download
from ocula.runtime.doctor import Check
from ocula.settings import Settings, load_settings

INSTALL = "pip install 'ocula[vision]'"
_NETWORK = "model.safetensors"


class Weights(Download):
    def is_at_hand(self, settings: Settings) -> bool:
        """Whether it may be used unasked, and is here or can be downloaded."""
        is_out_of_reach = settings.offline and self.missing(settings)
        return settings.local_vision and has_extra() and not is_out_of_reach


RANKER = Weights(
    "google/siglip-base-patch16-224",
    "7fd15f0689c79d79e38b1c2e2e2370a7bf2761ed",
    {"config.json": None, "tokenizer.json": None, _NETWORK: 812_672_320},
    "a vision model",
)
CAPTIONER = Weights(
    "HuggingFaceTB/SmolVLM-256M-Instruct",
    "d039ab0d4b9311b617e8ffec1d06c8464364aeb3",
    {
        "added_tokens.json": None,
        "chat_template.json": None,
        "config.json": None,
        "generation_config.json": None,
        "preprocessor_config.json": None,
        "processor_config.json": None,
        "special_tokens_map.json": None,
        "tokenizer.json": None,
        "tokenizer_config.json": None,
        _NETWORK: 513_028_808,
    },
    "a vision model",
)


def has_extra() -> bool:
    return all(find_spec(package) for package in ("torch", "transformers", "peft"))


def require_extra() -> None:
    if not has_extra():
        raise OculaError(f"That needs the vision extra: {INSTALL}")


def device() -> str:
    import torch

    if torch.cuda.is_available():
        return "cuda"
    return "mps" if torch.backends.mps.is_available() else "cpu"


@contextmanager
def loading(folder: Path) -> Iterator[None]:
    """Keeps the libraries' chatter from users, and words a failure."""
    from transformers.utils import logging

    logging.set_verbosity_error()
    logging.disable_progress_bar()
    try:
        yield
    except (OculaError, MemoryError):
        raise
    except Exception as error:  # those of safetensors, tokenizers and torch share no base
        raise OculaError(
            f"The model in {folder} cannot be loaded ({type(error).__name__}). If it is damaged, "
            "delete that folder."
        ) from error


def install(settings: Settings | None = None) -> None:
    """Without the extra there is nothing to fetch."""
    settings = settings or load_settings()
    if settings.local_vision and has_extra():
        RANKER.fetch(settings)
        CAPTIONER.fetch(settings)


def check(settings: Settings) -> Check:
    name = "Local vision"
    if not settings.local_vision:
        return Check(name, True, "Turned off by the setting local_vision.")
    if not has_extra():
        detail = "The optional extra is not installed, so features are not recognised by sight."
        return Check(name, False, detail, f"Run `{INSTALL}`.")
    if absent := [weights for weights in (RANKER, CAPTIONER) if weights.missing(settings)]:
        detail = f"{sum(weights.size for weights in absent) / 1e6:.0f} MB are not downloaded yet."
        return Check(name, False, detail, "Run `ocula doctor --install`, or let first use do so.")
    return Check(name, True, f"{RANKER.name} and {CAPTIONER.name}, in {settings.cache / 'models'}")
