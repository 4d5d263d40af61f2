"""Words about a picture, from SmolVLM."""

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from functools import lru_cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ocula.models.vision.scope import Scope
from ocula.models.vision.weights import CAPTIONER, device, loading, require_extra
from ocula.settings import Settings

if TYPE_CHECKING:
    from PIL.Image import Image
    from torch import Tensor

CAPTION_PROMPT = "What does this 3D rendering show? Answer in one sentence."
_SIDE = 512


def adopted_adapter(settings: Settings) -> Path:
    """Where `tune` puts an adapter that proved better. It may not exist."""
    return settings.home / "adapter"


@dataclass(frozen=True)
class Loaded:
    processor: Any
    model: Any
    """With the adapter's layers in it, if there is one."""
    adapted: Any = None
    scope: Scope | None = None

    def features(self, picture: "Image") -> "Tensor":
        """The vision encoder's, which adapters leave alone."""
        import torch

        inputs = inputs_for(self.processor, picture).to(self.model.device)
        with torch.no_grad():
            pixels = inputs["pixel_values"], inputs["pixel_attention_mask"]
            features: Tensor = self.model.model.get_image_features(*pixels).pooler_output[0]
        return features.cpu()

    def adapts(self, features: Callable[[], "Tensor"]) -> bool:
        return bool(self.scope and self.scope.covers(features()))

    def with_adapter(self, is_on: bool) -> AbstractContextManager[object]:
        return self.adapted.disable_adapter() if self.adapted and not is_on else nullcontext()


def load_captioner(settings: Settings, adapter: Path | None = None) -> Loaded:
    """A new copy of the model, which is downloaded if need be."""
    require_extra()
    CAPTIONER.fetch(settings)
    import torch
    from transformers import AutoModelForImageTextToText, AutoProcessor

    with loading(folder := CAPTIONER.folder(settings)):
        # One tile: by default a picture is blown up and cut into 17.
        processor = AutoProcessor.from_pretrained(
            folder, do_image_splitting=False, size={"longest_edge": _SIDE}
        )
        model: Any = AutoModelForImageTextToText.from_pretrained(
            folder, dtype=torch.float32, use_safetensors=True
        )
    adapted, scope = None, None
    if adapter:
        from peft import PeftModel

        with loading(adapter):
            # With no such file, peft would unpickle another, or ask the hub.
            for name in ("adapter_config.json", "adapter_model.safetensors"):
                (adapter / name).stat()
            adapted, scope = PeftModel.from_pretrained(model, adapter), Scope.read(adapter)
    return Loaded(processor, model.to(device()).eval(), adapted, scope)


@lru_cache(maxsize=1)
def _held(settings: Settings, adopted: int | None) -> Loaded:
    return load_captioner(settings, adopted_adapter(settings) if adopted else None)


def inputs_for(processor: Any, picture: "Image", prompt: str = CAPTION_PROMPT) -> Any:
    """The tensors of the user's turn, up to where the answer starts."""
    content = [{"type": "image"}, {"type": "text", "text": prompt.replace("<", "‹")}]
    turn = [{"role": "user", "content": content}]
    text = processor.apply_chat_template(turn, add_generation_prompt=True)
    return processor(text=text, images=[picture.convert("RGB")], return_tensors="pt")


def caption(
    settings: Settings, picture: "Image", prompt: str = CAPTION_PROMPT, most_tokens: int = 48
) -> str:
    """With the adopted adapter, where it applies. The same picture gets the same words."""
    adapter = adopted_adapter(settings)
    own = _held(settings, adapter.stat().st_mtime_ns if adapter.exists() else None)
    import torch

    inputs = inputs_for(own.processor, picture, prompt).to(own.model.device)
    # An adapter learns captions, so a question is not put to it.
    is_adapted = prompt == CAPTION_PROMPT and own.adapts(partial(own.features, picture))
    with own.with_adapter(is_adapted), torch.inference_mode():
        tokens = own.model.generate(**inputs, max_new_tokens=most_tokens, do_sample=False)
    answer = tokens[0, inputs["input_ids"].shape[1] :]
    return " ".join(own.processor.decode(answer, skip_special_tokens=True).split())


def whole_sentences(text: str) -> str:
    """Without a last one that was cut short."""
    return text[: text.rfind(".") + 1] or text
