"""Texts as vectors that lie close when they mean the same: MiniLM, on this machine's CPU."""

import os
import sys
from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ocula.errors import OculaError
from ocula.runtime.doctor import Check
from ocula.settings import Settings, load_settings

MODEL = "Xenova/all-MiniLM-L6-v2"
REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"
WIDTH = 384
_BATCH = 16
_TOKENIZER, _NETWORK = "tokenizer.json", "onnx/model_quantized.onnx"
_SIZES = {_TOKENIZER: 711_661, _NETWORK: 22_972_370}


class Embedder:
    def __init__(self, folder: Path) -> None:
        # Unless told so before it starts, ONNX Runtime reports its use to its makers.
        os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
        import onnxruntime
        from tokenizers import Tokenizer

        options = onnxruntime.SessionOptions()
        options.log_severity_level = 4
        # Texts are short: more threads only wait for each other.
        options.intra_op_num_threads = 1
        try:
            self._tokenizer = Tokenizer.from_file(str(folder / _TOKENIZER))
            self._tokenizer.no_padding()
            self._session = onnxruntime.InferenceSession(
                str(folder / _NETWORK), options, providers=["CPUExecutionProvider"]
            )
        except Exception as error:  # the two libraries' errors share no narrower base
            raise OculaError(
                f"The embedding model is damaged. Delete {folder} and run `ocula doctor --install`."
            ) from error

    def embed(self, texts: Sequence[str]) -> NDArray[np.float32]:
        """A unit vector for each text, from its first 128 tokens."""
        tokens = [self._tokenizer.encode(text).ids for text in texts]
        vectors = np.empty((len(texts), WIDTH), np.float32)
        # Texts of one length go together, so that no time is spent on padding.
        for length in set(map(len, tokens)):
            alike = [row for row, ids in enumerate(tokens) if len(ids) == length]
            for start in range(0, len(alike), _BATCH):
                rows = alike[start : start + _BATCH]
                ids = np.array([tokens[row] for row in rows], np.int64)
                inputs = {"attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
                vectors[rows] = self._session.run(None, inputs | {"input_ids": ids})[0].mean(axis=1)
        vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
        return vectors


def find_embedder(settings: Settings) -> Embedder | None:
    """None unless the model is installed. Nothing is downloaded."""
    return None if _missing(settings) else _loaded(_folder(settings))


def install(settings: Settings | None = None) -> None:
    """Download what is missing of the model."""
    settings = settings or load_settings()
    if not (missing := _missing(settings)):
        return
    if settings.offline:
        raise OculaError(
            "The embedding model is not installed, and Ocula is set to stay offline. Run "
            "`ocula doctor --install` once with a network and without OCULA_OFFLINE."
        )
    folder, size = _folder(settings), sum(_SIZES[name] for name in missing)
    print(
        f"Downloading the embedding model for catalog search, once: {size / 1e6:.0f} MB of "
        f"{MODEL} from Hugging Face into {folder}",
        file=sys.stderr,
    )
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    from huggingface_hub import hf_hub_download

    try:
        for name in missing:
            (folder / name).unlink(missing_ok=True)
            hf_hub_download(MODEL, name, revision=REVISION, local_dir=folder, token=False)
    except Exception as error:  # the hub's, its HTTP client's and the disk's share no base
        cause = (str(error).strip() or type(error).__name__).splitlines()[0].rstrip(".")
        raise OculaError(
            f"Could not download the embedding model: {cause}. Check the network and the free "
            "disk space, and run `ocula doctor --install`: finished files are kept."
        ) from error


def check() -> Check:
    name, settings = "Embedding model", load_settings()
    try:
        if embedder := find_embedder(settings):
            embedder.embed(["a trial"])
            return Check(name, True, f"{MODEL}, at {_folder(settings)}")
    except OculaError as error:
        return Check(name, False, "It cannot be loaded.", str(error))
    detail = "It is not installed, so the catalog is searched by words alone."
    return Check(name, False, detail, "Run `ocula doctor --install`, or let `catalog add` do so.")


def _folder(settings: Settings) -> Path:
    return settings.cache / "models" / f"{MODEL.partition('/')[2]}-{REVISION[:8]}"


def _missing(settings: Settings) -> list[str]:
    paths = {name: _folder(settings) / name for name in _SIZES}
    return [
        n for n, path in paths.items() if not path.is_file() or path.stat().st_size != _SIZES[n]
    ]


@cache
def _loaded(folder: Path) -> Embedder:
    return Embedder(folder)
