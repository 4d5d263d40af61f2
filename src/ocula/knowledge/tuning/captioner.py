"""The local vision model, with each picture's features computed once and kept."""

from collections.abc import Sequence
from hashlib import sha256
from pathlib import Path
from typing import Any

import torch
from PIL import Image
from safetensors import SafetensorError
from safetensors.torch import load, save

from ocula.knowledge.tuning.files import replace
from ocula.knowledge.tuning.pairs import Pair, open_picture
from ocula.models import vision
from ocula.progress import progress
from ocula.settings import Settings

MOST_TOKENS = 48
_BATCH = 32
_FEATURES = "tuning-features-1"
_END = "<end_of_utterance>"


class Captioner:
    """Adapters leave the vision encoder alone, so its features serve them all."""

    def __init__(self, settings: Settings, adapter: Path | None = None) -> None:
        self.processor, model = vision.load_captioner(settings, adapter)
        self.model: Any = model.get_base_model() if adapter else model
        self._cache = settings.cache / _FEATURES / vision.CAPTIONER.revision[:8]
        self._prompts: dict[str, torch.Tensor] = {}

    def prompt(self, pair: Pair) -> torch.Tensor:
        """The embeddings of the user's turn. The features go in here because the model ignores
        `image_hidden_states` without a word."""
        if pair.question not in self._prompts:
            question = pair.question or vision.CAPTION_PROMPT
            inputs = vision.inputs_for(self.processor, Image.new("RGB", (64, 64)), question)
            self._prompts[pair.question] = inputs["input_ids"][0].to(self.model.device)
        tokens = self._prompts[pair.question]
        is_picture = (tokens == self.model.config.image_token_id)[:, None]
        return self.embedded(tokens).masked_scatter(is_picture, self.features(pair.picture))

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
            inputs = vision.inputs_for(self.processor, open_picture(picture)).to(self.model.device)
            with torch.no_grad():
                features = self.model.model.get_image_features(
                    inputs["pixel_values"], inputs["pixel_attention_mask"]
                ).pooler_output[0]
            replace(path, save({"features": features.cpu()}))
        return features.to(self.model.device)

    @torch.no_grad()
    def captions(self, pairs: Sequence[Pair]) -> list[str]:
        """What it says of each picture. Prompts of one length go together, with no padding."""
        said: dict[Pair, str] = {}
        most = max(MOST_TOKENS, *(len(self.answer(pair)) for pair in pairs))
        with progress("Captioning", len(pairs)) as advance:
            for question in {pair.question for pair in pairs}:
                alike = [pair for pair in pairs if pair.question == question]
                for start in range(0, len(alike), _BATCH):
                    batch = alike[start : start + _BATCH]
                    prompts = torch.stack([self.prompt(pair) for pair in batch])
                    tokens = self.model.generate(
                        inputs_embeds=prompts,
                        attention_mask=prompts.new_ones(prompts.shape[:2], dtype=torch.long),
                        max_new_tokens=most,
                        do_sample=False,
                    )
                    texts = self.processor.batch_decode(tokens, skip_special_tokens=True)
                    said.update(zip(batch, texts, strict=True))
                    advance(len(batch))
        return [" ".join(said[pair].split()) for pair in pairs]
