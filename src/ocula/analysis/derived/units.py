"""Units as files and people spell them. Pint takes a second to load, so it is imported on use."""

import re
from functools import cache
from typing import Any

from ocula.errors import Refusal

_WATER = "1000 kg/m**3"
_SPELLINGS = (
    (r"(?:deg(?:rees?)?|°)[ _]?(?:c|celsius|centigrade)|celsius|centigrade|℃|^c$", "degC"),
    (r"(?:deg(?:rees?)?|°)[ _]?(?:f|fahrenheit)|fahrenheit|℉|^f$", "degF"),
    (r"(?:deg(?:rees?)?|°)[ _]?(?:k|kelvins?)|kelvins?|^k$", "K"),
    (r"mbs?", "mbar"), (r"kts?|knots?", "knot"), (r"kph|kmh", "km/h"), (r"um|microns?", "µm"),
    (r"mmhg", "mmHg"), (r"inhg", "inHg"), (r"hpa", "hPa"), (r"kpa", "kPa"), (r"gpa", "GPa"),
    (r"(?-i:mpa)", "MPa"), (r"pa", "Pa"), (r"hz", "Hz"), (r"(?-i:w)", "W"), (r"an|a(?= )", "/"),
)  # fmt: skip
_POWER = r"(?:\^|\*\*)?\(?[-+]?\d\)?|[⁻]?[¹²³⁴]"
_PLAIN = re.compile(rf"(?:1 ?/ ?)?(?:[(]?(?:[^\W\d¹²³⁴]|[°%])++(?:{_POWER})?[)]?[ ./*·]*+)+")
"""Pint works out whatever numbers it finds, so it is given none but small powers."""


def symbol(units: str) -> str:
    """As it is written on a colour bar."""
    return _written(_parsed(units))


def conversion(own: str, wanted: str, is_difference: bool = False) -> tuple[float, float, str]:
    """What values are multiplied by, what is then added, and a remark where one is due."""
    registry, old, new = _registry(), _parsed(own), _parsed(wanted)
    if old.is_compatible_with(new):
        zero, far = (float(registry.Quantity(at, old).to(new).magnitude) for at in (0.0, 1e9))
        remark = "It is a difference, so no offset is added." * bool(is_difference and zero)
        return _rounded((far - zero) / 1e9), 0.0 if is_difference else _rounded(zero), remark
    depth = _step(old) / registry(_WATER)
    if depth.is_compatible_with(new) and new.dimensionality["[length]"] == 1:
        remark = "The mass is taken to be of water, at 1000 kg/m³."
        return _rounded(float(depth.to(new).magnitude)), 0.0, remark
    raise Refusal(
        f"{own} cannot be converted to {_written(new)}: the one measures {_kind(old)}, and the "
        f"other {_kind(new)}."
    )


def converted(value: float, own: str, wanted: str, is_difference: bool = False) -> float:
    scale, offset, _ = conversion(own, wanted, is_difference)
    return _rounded(value * scale + offset)


def are_alike(one: str, other: str) -> bool:
    """Whether the one can be converted to the other."""
    try:
        conversion(one, other)
    except Refusal:
        return False
    return True


def product(*factors: tuple[str, float]) -> tuple[float, str]:
    """The units of a product of powers, and what its values are then multiplied by: cm/s over m
    is 0.01/s. There are none where a factor has none that are known."""
    if not all(units for units, _ in factors):
        return 1.0, ""
    try:
        total = _registry().Quantity(1.0)
        for units, power in factors:
            total = total * _step(_parsed(units)) ** power
    except Refusal:
        return 1.0, _as_typed(factors)
    total = total.to_reduced_units()
    return _rounded(float(total.magnitude)), _written(total.units)


def _as_typed(factors: tuple[tuple[str, float], ...]) -> str:
    """Of units that Pint does not know, such as HU."""
    if len(factors) != 2 or factors[0][1] != 1 or factors[0][0] == factors[1][0]:
        return ""
    (first, _), (second, power) = factors
    return (
        f"{first}/{second}{'²' * (power == -2)}" if power in (-1, -2) and second.isalpha() else ""
    )


@cache
def _registry() -> Any:
    from cf_xarray.units import units

    return units


@cache
def _parsed(units: str) -> Any:
    text = units.strip()
    for said, known in _SPELLINGS:
        text = re.sub(rf"(?<![^\W\d])(?:{said})(?![^\W\d])", known, text, flags=re.IGNORECASE)
    unknown = Refusal(f'I do not know the unit "{units}", so I cannot convert it.')
    if text != "1" and (len(text) > 60 or not _PLAIN.fullmatch(text)):
        raise unknown
    try:
        return _registry().parse_units(text.replace(".", " "))
    except Exception as error:
        # Pint meets text that is no unit with nearly every kind of exception.
        raise unknown from error


def _step(unit: Any) -> Any:
    """One of it, as a difference, which can be multiplied even if it is in °C."""
    quantity = _registry().Quantity
    return quantity(1.0, unit) - quantity(0.0, unit)


def _written(unit: Any) -> str:
    return f"{unit:~P}".replace("Δ", "").replace("mm/d", "mm/day").replace("kn", "knots")


def _kind(unit: Any) -> str:
    for name in ("temperature", "length", "time", "speed", "pressure", "density", "frequency"):
        if unit.dimensionality == _registry().get_dimensionality(f"[{name}]"):
            return f"a {name}"
    return re.sub(r"[][]", "", f"{unit.dimensionality:P}") if unit.dimensionality else "a ratio"


def _rounded(value: float) -> float:
    return float(f"{value:.12g}")
