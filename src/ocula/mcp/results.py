"""What a tool gives back: facts as JSON, and pictures, both of a size that a model can take in."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from io import BytesIO
from typing import Any

from PIL import Image

LONGEST_SIDE = 1280
MOST_ITEMS = (100, 30, 10)
"""Of any one list: the first of these with which the whole is short enough."""
_MOST_CHARACTERS = 20_000
_MOST_PNG_BYTES = 500_000
"""Some clients refuse a result of more than a megabyte, and base64 adds a third."""


@dataclass(frozen=True)
class Picture:
    content: bytes
    type: str

    @classmethod
    def of(cls, png: bytes) -> "Picture":
        image, buffer = Image.open(BytesIO(png)).convert("RGB"), BytesIO()
        image.thumbnail((LONGEST_SIDE, LONGEST_SIDE), Image.Resampling.LANCZOS)
        image.save(buffer, "PNG")
        if buffer.tell() <= _MOST_PNG_BYTES:
            return cls(buffer.getvalue(), "image/png")
        image.save(buffer := BytesIO(), "JPEG", quality=88)
        return cls(buffer.getvalue(), "image/jpeg")


@dataclass(frozen=True)
class Result:
    facts: dict[str, Any]
    pictures: Sequence[Picture] = ()
    is_error: bool = False
    is_whole: bool = False
    """Whether it would be wrong if it were shortened, as a schema would."""

    @property
    def document(self) -> dict[str, Any]:
        """With null for NaN, and with each list that was cut short named in `shortened`."""
        plain = json.loads(json.dumps(self.facts, default=str), parse_constant=lambda _: None)
        if self.is_whole:
            return dict(plain)
        for most in MOST_ITEMS:
            lengths: dict[str, int] = {}
            shown: dict[str, Any] = _shortened(plain, "", most, lengths)
            if len(json.dumps(shown)) <= _MOST_CHARACTERS:
                break
        return shown | ({"shortened": lengths} if lengths else {})


def _shortened(thing: Any, place: str, most: int, lengths: dict[str, int]) -> Any:
    if isinstance(thing, dict):
        return {key: _shortened(own, f"{place}/{key}", most, lengths) for key, own in thing.items()}
    if not isinstance(thing, list):
        return thing
    if len(thing) > most:
        lengths[place] = len(thing)
    return [_shortened(own, f"{place}/{at}", most, lengths) for at, own in enumerate(thing[:most])]
