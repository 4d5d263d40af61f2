"""One dataset, as a listing tells of it."""

import hashlib
import re
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from ocula.errors import Refusal
from ocula.sources.addresses import is_url, public
from ocula.wording import byte_size, plural

_OPTIONS = re.compile(r"^https?|(?:&|(?<=\?))(?:cached|compression|action)=[^&]*")


@dataclass(frozen=True)
class Entry:
    """What the listing does not say is None, or empty."""

    name: str
    address: str | None = None
    """A URL; or a path, where the user added that file or its folder."""
    obstacle: str = ""
    """Why there is no address, where the listing gave something in its place."""
    group: str = ""
    """Nested groups are joined by slashes."""
    description: str = ""
    alias: str = ""
    """A second name: its key in the listing, or its name on the server."""
    keywords: str = ""
    credit: str = ""
    fields: tuple[str, ...] = ()
    shape: tuple[int, int, int] | None = None
    channels: int | None = None
    times: int | None = None
    years: tuple[int, int] | None = None
    bytes: int | None = None
    """Decoded, where shape and type are known; otherwise as listed."""

    @cached_property
    def id(self) -> str:
        """Tells namesakes apart, and is the same on every machine."""
        identity = f"{self.name}\n{self.url or self.group}"
        return hashlib.sha256(identity.encode(errors="replace")).hexdigest()[:10]

    @cached_property
    def url(self) -> str | None:
        """The address with no password or token: fit to be shown."""
        return public(self.address) if self.address and is_url(self.address) else self.address

    @property
    def place(self) -> str:
        """The same for entries that point at one dataset, whatever their viewers' options."""
        return _OPTIONS.sub("", self.url).replace("?&", "?").rstrip("?/") if self.url else self.id

    @property
    def why_not_shown(self) -> str:
        return "" if self.address else self.obstacle or "its listing gives no URL for it"

    def require_address(self) -> str:
        if self.address is None:
            raise Refusal(
                f"{self.name} is in the catalog but cannot be shown: {self.why_not_shown}."
            )
        return self.address

    @property
    def summary(self) -> str:
        facts = [
            self.group,
            self.shape and " × ".join(map(str, self.shape[: 2 + (self.shape[2] > 1)])),
            self.channels and self.channels > 1 and plural(self.channels, "channel"),
            self.times and self.times > 1 and plural(self.times, "time step"),
            self.years and "–".join(map(str, dict.fromkeys(self.years))),
            self.bytes and byte_size(self.bytes),
            not self.address and "no URL",
        ]
        said = ", ".join(str(fact) for fact in facts if fact)
        return f"{self.name} ({said})" if said else self.name

    def to_json(self) -> dict[str, Any]:
        return {
            "name": self.name,
            "url": self.url,
            "id": self.id,
            "group": self.group,
            "description": self.description,
            "fields": list(self.fields),
            "shape": self.shape and list(self.shape),
            "channels": self.channels,
            "times": self.times,
            "years": self.years and list(self.years),
            "bytes": self.bytes,
        }
