"""How numbers, sizes and lists read in replies."""

import math
from collections.abc import Iterable


def number(value: float) -> str:
    """Four significant digits, and whole numbers in full."""
    return f"{value:.0f}" if 1e3 <= abs(value) < 1e7 else f"{value + 0.0:.4g}"


def quantity(value: float, units: str = "") -> str:
    return f"{number(value)} {units}".rstrip()


def roughly(value: float, units: str = "", digits: int = 3) -> str:
    return quantity(float(f"{value:.{digits}g}"), units)


def span(low: float, high: float, units: str = "") -> str:
    return f"{number(low)} to {quantity(high, units)}"


def rounded(value: float, scale: float) -> float:
    """To about a tenth of `scale`."""
    return round(float(value), 1 - math.floor(math.log10(scale)))


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}" + ("" if count == 1 else "s")


def listing(items: Iterable[str], last: str = "and", most: int = 20) -> str:
    names = list(items)
    if len(names) > most:
        return f"{', '.join(names[:most])} and {len(names) - most} more"
    return f"{', '.join(names[:-1])} {last} {names[-1]}" if len(names) > 1 else "".join(names)


def byte_size(count: float) -> str:
    for unit in ("bytes", "KiB", "MiB", "GiB", "TiB"):
        if count < 1024:
            return f"{number(round(count, 1))} {unit}"
        count /= 1024
    return f"{number(round(count, 1))} PiB"


def point(coordinates: Iterable[float]) -> str:
    return f"({', '.join(map(number, coordinates))})"


def dimensions(sizes: Iterable[float]) -> str:
    return " × ".join(map(number, sizes))
