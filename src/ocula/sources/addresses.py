"""URLs as a study keeps them, with their passwords held apart and only in this process."""

import os
import re
from pathlib import Path
from urllib.parse import parse_qs, quote, unquote, urlsplit

_URL = r"[a-z][a-z0-9+.-]{1,30}://"
# A password that is typed as it is may hold a slash; only a port's digits tell it from a path.
_USER = re.compile(rf"({_URL})([^/?#\s]*|[^/?#\s:\[]*:(?!\d*[/?#])[^@\s]*)@", re.IGNORECASE)
_SECRET = re.compile(
    r"pass(word|wd)?$|pwd|secret|token|signature|credential|auth|^sig$|(^|access|api|[_~-])key(_?id)?$"
    r"|^x-(amz|goog)-",
    re.IGNORECASE,
)
_whole: dict[str, str] = {}


def is_url(address: str) -> bool:
    return bool(re.match(_URL, address, re.IGNORECASE))


def public(url: str) -> str:
    """Without its user, password, tokens and signatures: fit for a message or a journal."""
    head, _, query = _USER.sub(r"\1", url, count=1).partition("?")
    kept = [part for part in query.split("&") if not _SECRET.search(part.partition("=")[0])]
    return f"{head}?{'&'.join(kept)}" if any(kept) else head


def remember(url: str) -> str:
    """The public form of a URL, from which `with_secrets` gives the whole again."""
    if (shown := public(url)) != url:
        _whole[shown] = _USER.sub(lambda user: f"{user[1]}{quote(user[2], ':%')}@", url, count=1)
    return shown


def remembered() -> tuple[str, ...]:
    """Whole, for a process of Ocula's own to remember too."""
    return tuple(_whole.values())


def with_secrets(url: str) -> str:
    """As it was typed in this process, or as `OCULA_URLS` gives it for a replay."""
    for whole in os.environ.get("OCULA_URLS", "").split() if url not in _whole else ():
        remember(whole)
    return _whole.get(url, url)


def redacted(text: str) -> str:
    """Words in which each URL is in its public form, and remembered."""
    return re.sub(
        rf"{_URL}\S*[^\s.,;:!)\"'>]", lambda found: remember(found[0]), text, flags=re.IGNORECASE
    )


def name_of(address: str) -> str:
    """The last part of a path or a URL, or the dataset that a URL's query names."""
    if not is_url(address):
        return Path(address).name
    parts = urlsplit(public(address))
    named = parse_qs(parts.query).get("dataset", [""])[0]
    return named or unquote(parts.path.rstrip("/").rpartition("/")[2]) or parts.netloc
