"""Pictures and texts as unit vectors in one space, from SigLIP."""

from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from ocula.models.vision.weights import RANKER, device, loading, require_extra
from ocula.settings import Settings

if TYPE_CHECKING:
    from PIL.Image import Image

SIDE = 224
Vectors = NDArray[np.float32]
_TOKENS = 64
_BATCH = 16


class Ranker:
    def __init__(self, folder: Path) -> None:
        from tokenizers import Tokenizer
        from transformers import SiglipModel

        with loading(folder):
            self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
            model: Any = SiglipModel.from_pretrained(folder, use_safetensors=True)
        self._model = model.to(device()).eval()
        # It reads a text's meaning off the last place, so it needs the padding it was trained with.
        self._tokenizer.enable_truncation(_TOKENS)
        self._tokenizer.enable_padding(pad_id=1, pad_token="</s>", length=_TOKENS)

    def embed_pictures(self, pictures: Sequence["Image"]) -> Vectors:
        pixels = np.array([p.convert("RGB").resize((SIDE, SIDE)) for p in pictures], np.float32)
        return self._run(self._model.vision_model, pixels.transpose(0, 3, 1, 2) / 127.5 - 1)

    def embed_texts(self, texts: Sequence[str]) -> Vectors:
        tokens = [self._tokenizer.encode(text.lower()).ids for text in texts]
        return self._run(self._model.text_model, np.array(tokens, np.int64))

    def _run(self, tower: Callable[[Any], Any], inputs: NDArray[Any]) -> Vectors:
        import torch

        with torch.inference_mode():
            batches = torch.from_numpy(inputs).to(device()).split(_BATCH)
            vectors = torch.cat([tower(batch).pooler_output for batch in batches])
            return np.asarray(torch.nn.functional.normalize(vectors).cpu().numpy())


def load_ranker(settings: Settings) -> Ranker:
    """Loaded once, and downloaded if need be."""
    require_extra()
    RANKER.fetch(settings)
    return _held(RANKER.folder(settings))


@cache
def _held(folder: Path) -> Ranker:
    return Ranker(folder)
