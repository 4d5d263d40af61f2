"""Texts as vectors that lie close when they mean the same: MiniLM, on this machine's CPU."""

import os
from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ocula.errors import OculaError
from ocula.models.hub import Download
from ocula.runtime.doctor import Check
from ocula.settings import Settings, load_settings

WIDTH = 384
_BATCH = 16
_TOKENIZER, _NETWORK = "tokenizer.json", "onnx/model_quantized.onnx"
MINILM = Download(
    "Xenova/all-MiniLM-L6-v2",
    "751bff37182d3f1213fa05d7196b954e230abad9",
    {_TOKENIZER: 711_661, _NETWORK: 22_972_370},
    "the embedding model for catalog search",
    called="the embedding model",
)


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
    return None if MINILM.missing(settings) else _loaded(MINILM.folder(settings))


def install(settings: Settings | None = None) -> None:
    """Download what is missing of the model."""
    MINILM.fetch(settings or load_settings())


def check() -> Check:
    name, settings = "Embedding model", load_settings()
    try:
        if embedder := find_embedder(settings):
            embedder.embed(["a trial"])
            return Check(name, True, f"{MINILM.name}, at {MINILM.folder(settings)}")
    except OculaError as error:
        return Check(name, False, "It cannot be loaded.", str(error))
    detail = "It is not installed, so the catalog is searched by words alone."
    return Check(name, False, detail, "Run `ocula doctor --install`, or let `catalog add` do so.")


@cache
def _loaded(folder: Path) -> Embedder:
    return Embedder(folder)
