"""A model's files, downloaded once from Hugging Face into the cache."""

import os
import sys
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from ocula.errors import OculaError
from ocula.settings import Settings


@dataclass(frozen=True)
class Download:
    name: str
    revision: str
    sizes: Mapping[str, int | None]
    """Of its files, in bytes. With None, a file of any size is taken to be whole."""
    purpose: str
    """What it is, as the announcement of its download says."""
    called: str = ""
    """In a failure's message, where its title would mean little."""

    @property
    def title(self) -> str:
        return self.name.partition("/")[2]

    @property
    def size(self) -> int:
        return sum(filter(None, self.sizes.values()))

    def folder(self, settings: Settings) -> Path:
        return settings.cache / "models" / f"{self.title}-{self.revision[:8]}"

    def missing(self, settings: Settings) -> list[str]:
        folder = self.folder(settings)
        return [name for name, size in self.sizes.items() if not _is_whole(folder / name, size)]

    def fetch(self, settings: Settings) -> None:
        if not (missing := self.missing(settings)):
            return
        if settings.offline:
            raise OculaError(
                f"{self.called.capitalize() or self.title} is not installed, and Ocula is set to "
                "stay offline. Run `ocula doctor --install` once with a network and without "
                "OCULA_OFFLINE."
            )
        folder, size = self.folder(settings), sum(self.sizes[name] or 0 for name in missing)
        print(
            f"Downloading {self.purpose}, once: {size / 1e6:.0f} MB of {self.name} from "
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
                f"Could not download {self.called or self.title}: {cause}. Check the network and "
                "the free disk space, and run `ocula doctor --install`: finished files are kept."
            ) from error


def _is_whole(path: Path, size: int | None) -> bool:
    return path.is_file() and size in (None, path.stat().st_size)
