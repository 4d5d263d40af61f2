"""Words about a picture, from SmolVLM."""

from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ocula.models.vision.weights import CAPTIONER, device, loading, require_extra
from ocula.settings import Settings

if TYPE_CHECKING:
    from PIL.Image import Image

CAPTION_PROMPT = "What does this 3D rendering show? Answer in one sentence."
_SIDE = 512


def adopted_adapter(settings: Settings) -> Path:
    """Where `tune` puts an adapter that proved better. It may not exist."""
    return settings.home / "adapter"


def load_captioner(settings: Settings, adapter: Path | None = None) -> tuple[Any, Any]:
    """The processor and a new copy of the model, which is downloaded if need be."""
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
    if adapter:
        from peft import PeftModel

        with loading(adapter):
            # With no such file, peft would unpickle another, or ask the hub.
            for name in ("adapter_config.json", "adapter_model.safetensors"):
                (adapter / name).stat()
            model = PeftModel.from_pretrained(model, adapter)
    return processor, model.to(device()).eval()


def current_captioner(settings: Settings) -> tuple[Any, Any]:
    """With the adopted adapter, if there is one; loaded once."""
    adapter = adopted_adapter(settings)
    return _held(settings, adapter.stat().st_mtime_ns if adapter.exists() else None)


@lru_cache(maxsize=1)
def _held(settings: Settings, adopted: int | None) -> tuple[Any, Any]:
    return load_captioner(settings, adopted_adapter(settings) if adopted else None)


def inputs_for(processor: Any, picture: "Image", prompt: str = CAPTION_PROMPT) -> Any:
    """The tensors of the user's turn, up to where the answer starts."""
    content = [{"type": "image"}, {"type": "text", "text": prompt.replace("<", "‹")}]
    turn = [{"role": "user", "content": content}]
    text = processor.apply_chat_template(turn, add_generation_prompt=True)
    return processor(text=text, images=[picture.convert("RGB")], return_tensors="pt")


def caption(
    processor: Any,
    model: Any,
    picture: "Image",
    prompt: str = CAPTION_PROMPT,
    most_tokens: int = 48,
) -> str:
    """Decoding is greedy, so the same picture gets the same words."""
    import torch

    inputs = inputs_for(processor, picture, prompt).to(model.device)
    with torch.inference_mode():
        tokens = model.generate(**inputs, max_new_tokens=most_tokens, do_sample=False)
    answer = tokens[0, inputs["input_ids"].shape[1] :]
    return " ".join(processor.decode(answer, skip_special_tokens=True).split())


def whole_sentences(text: str) -> str:
    """Without a last one that was cut short."""
    return text[: text.rfind(".") + 1] or text
