"""The `vision` extra's models, on this machine's CPU or GPU: SigLIP ranks, SmolVLM captions.
Nothing here imports torch until a model is loaded."""

from ocula.models.vision.captioner import (
    CAPTION_PROMPT,
    adopted_adapter,
    caption,
    inputs_for,
    load_captioner,
    whole_sentences,
)
from ocula.models.vision.weights import (
    CAPTIONER,
    INSTALL,
    RANKER,
    check,
    device,
    has_extra,
    install,
    require_extra,
)

__all__ = [
    "CAPTIONER",
    "CAPTION_PROMPT",
    "INSTALL",
    "RANKER",
    "adopted_adapter",
    "caption",
    "check",
    "device",
    "has_extra",
    "inputs_for",
    "install",
    "load_captioner",
    "require_extra",
    "whole_sentences",
]
