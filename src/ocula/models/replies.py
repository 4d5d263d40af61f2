"""What a model meant, out of the prose, fences and thinking that it came in."""

import json
import re
from typing import Any

_FENCE = re.compile(r"^[ \t]*```([\w+-]*)[ \t]*\n(.*?)^[ \t]*```", re.DOTALL | re.MULTILINE)
_MOST_STARTS = 200


def without_thinking(text: str) -> str:
    """Some templates open the tag themselves, so only its end is in the reply."""
    after = re.split(r"</(?:think|thinking|reasoning)>", text)[-1]
    return re.split(r"<(?:think|thinking|reasoning)>", after)[0].strip()


def object_in(text: str, key: str) -> dict[str, Any]:
    """The last JSON object that has `key`, even within a tool call. Raises `ValueError`."""
    decoder, found, start, problem = json.JSONDecoder(strict=False), None, 0, ""
    for _ in range(_MOST_STARTS):
        if (start := text.find("{", start)) < 0:
            break
        try:
            candidate, start = decoder.raw_decode(text, start)
            found = _holding(candidate, key) or found
        except (ValueError, RecursionError) as error:
            problem, start = problem or f" ({getattr(error, 'msg', 'too deep')})", start + 1
    if found is None:
        raise ValueError(f'there is no whole JSON object with the key "{key}"{problem}')
    return found


def _holding(candidate: Any, key: str) -> dict[str, Any] | None:
    if not isinstance(candidate, dict):
        return None
    if key in candidate:
        return candidate
    inner = next(
        (candidate[n] for n in ("function", "arguments", "parameters") if n in candidate), None
    )
    return _holding(json.loads(inner) if isinstance(inner, str) else inner, key)


def code_in(text: str, language: str) -> str | None:
    """The longest block that is fenced as this language, or as none."""
    names = ("", language.lower(), language[:2].lower())
    blocks = [code for name, code in _FENCE.findall(text) if name.lower() in names]
    return max(blocks, key=len, default=None)
