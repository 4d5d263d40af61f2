"""Whether the extra is installed, and its models' files."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path

from ocula.errors import OculaError
from ocula.runtime.doctor import Check
from ocula.settings import Settings, load_settings

INSTALL = "pip install 'ocula[vision]'"
_NETWORK = "model.safetensors"


@dataclass(frozen=True)
class Weights:
    name: str
    revision: str
    size: int
    """Of the network, in bytes."""
    companions: tuple[str, ...]

    @property
    def title(self) -> str:
        return self.name.partition("/")[2]

    def folder(self, settings: Settings) -> Path:
        return settings.cache / "models" / f"{self.title}-{self.revision[:8]}"

    def missing(self, settings: Settings) -> list[str]:
        folder = self.folder(settings)
        names = [name for name in self.companions if not (folder / name).is_file()]
        is_whole = (folder / _NETWORK).is_file() and (folder / _NETWORK).stat().st_size == self.size
        return names + [_NETWORK] * (not is_whole)

    def is_at_hand(self, settings: Settings) -> bool:
        """Whether it may be used unasked, and is here or can be downloaded."""
        is_out_of_reach = settings.offline and self.missing(settings)
        return settings.local_vision and has_extra() and not is_out_of_reach

    def fetch(self, settings: Settings) -> None:
        if not (missing := self.missing(settings)):
            return
        if settings.offline:
            raise OculaError(
                f"{self.title} is not installed, and Ocula is set to stay offline. Run "
                "`ocula doctor --install` once with a network and without OCULA_OFFLINE."
            )
        folder = self.folder(settings)
        print(
            f"Downloading a vision model, once: {self.size / 1e6:.0f} MB of {self.name} from "
            f"Hugging Face into {folder}",
            file=sys.stderr,
        )
        os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
        from huggingface_hub import hf_hub_download

        try:
            for name in missing:
                (folder / name).unlink(missing_ok=True)
                hf_hub_download(
                    self.name, name, revision=self.revision, local_dir=folder, token=False
                )
        except Exception as error:  # the hub's, its HTTP client's and the disk's share no base
            cause = (str(error).strip() or type(error).__name__).splitlines()[0].rstrip(".")
            raise OculaError(
                f"Could not download {self.title}: {cause}. Check the network and the free disk "
                "space, and run `ocula doctor --install`: finished files are kept."
            ) from error


RANKER = Weights(
    "google/siglip-base-patch16-224",
    "7fd15f0689c79d79e38b1c2e2e2370a7bf2761ed",
    812_672_320,
    ("config.json", "tokenizer.json"),
)
CAPTIONER = Weights(
    "HuggingFaceTB/SmolVLM-256M-Instruct",
    "d039ab0d4b9311b617e8ffec1d06c8464364aeb3",
    513_028_808,
    (
        "added_tokens.json",
        "chat_template.json",
        "config.json",
        "generation_config.json",
        "preprocessor_config.json",
        "processor_config.json",
        "special_tokens_map.json",
        "tokenizer.json",
        "tokenizer_config.json",
    ),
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
