"""The local vision model, with each picture's features computed once and kept."""

from collections.abc import Sequence
from functools import partial
from hashlib import sha256
from pathlib import Path

import torch
from PIL import Image
from safetensors import SafetensorError
from safetensors.torch import load, save

from ocula.knowledge.tuning.pairs import Pair, open_picture
from ocula.models import vision
from ocula.progress import progress
from ocula.settings import Settings
from ocula.sources.atomic import write_whole

MOST_TOKENS = 48
_BATCH = 32
_FEATURES = "tuning-features-1"
_END = "<end_of_utterance>"


class Captioner:
    """Adapters leave the vision encoder alone, so its features serve them all."""

    def __init__(self, settings: Settings, adapter: Path | None = None) -> None:
        self._loaded = vision.load_captioner(settings, adapter)
        self.processor, self.model = self._loaded.processor, self._loaded.model
        self._cache = settings.cache / _FEATURES / vision.CAPTIONER.revision[:8]
        inputs = vision.inputs_for(self.processor, Image.new("RGB", (64, 64)))
        self._prompt: torch.Tensor = inputs["input_ids"][0].to(self.model.device)

    def prompt(self, pair: Pair) -> torch.Tensor:
        """The embeddings of the user's turn. The features go in here because the model ignores
        `image_hidden_states` without a word."""
        tokens = self._prompt
        is_picture = (tokens == self.model.config.image_token_id)[:, None]
        features = self.features(pair.picture).to(self.model.device)
        return self.embedded(tokens).masked_scatter(is_picture, features)

    def answer(self, pair: Pair) -> torch.Tensor:
        """The tokens of the caption, as the model would end its turn with it."""
        tokenizer = self.processor.tokenizer
        words = tokenizer.encode(
            f" {pair.caption}", add_special_tokens=False, split_special_tokens=True
        )
        return torch.tensor([*words, tokenizer.convert_tokens_to_ids(_END)]).to(self.model.device)

    def embedded(self, tokens: torch.Tensor) -> torch.Tensor:
        vectors: torch.Tensor = self.model.get_input_embeddings()(tokens)
        return vectors

    def features(self, picture: Path) -> torch.Tensor:
        path = self._cache / f"{sha256(picture.read_bytes()).hexdigest()[:32]}.safetensors"
        try:
            features = load(path.read_bytes())["features"]
        except (OSError, SafetensorError):
            features = self._loaded.features(open_picture(picture))
            write_whole(path, save({"features": features}))
        return features

    @torch.no_grad()
    def captions(self, pairs: Sequence[Pair]) -> list[str]:
        """What it says of each picture, with the adapter where that applies."""
        said: dict[Pair, str] = {}
        most = max(MOST_TOKENS, *(len(self.answer(pair)) for pair in pairs))
        groups: dict[bool, list[Pair]] = {True: [], False: []}
        for pair in pairs:
            groups[self._loaded.adapts(partial(self.features, pair.picture))].append(pair)
        with progress("Captioning", len(pairs)) as advance:
            for is_adapted, alike in groups.items():
                for start in range(0, len(alike), _BATCH):
                    batch = alike[start : start + _BATCH]
                    with self._loaded.with_adapter(is_adapted):
                        said.update(zip(batch, self._generate(batch, most), strict=True))
                    advance(len(batch))
        return [" ".join(said[pair].split()) for pair in pairs]

    def _generate(self, batch: Sequence[Pair], most_tokens: int) -> list[str]:
        prompts = torch.stack([self.prompt(pair) for pair in batch])
        tokens = self.model.generate(
            inputs_embeds=prompts,
            attention_mask=prompts.new_ones(prompts.shape[:2], dtype=torch.long),
            max_new_tokens=most_tokens,
            do_sample=False,
        )
        return list(self.processor.batch_decode(tokens, skip_special_tokens=True))
