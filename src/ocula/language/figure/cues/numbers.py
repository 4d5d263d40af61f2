"""What a number, or a word such as "increase", is the measure of."""

from ocula.language.figure.items import Item, Spot, first_of, has, spots
from ocula.language.figure.table import Table

_OF_ROLES = {"size": "size", "alpha": "opacity", "transparency": "opacity", "width": "width"}
_OF_KINDS = {"rotate": "angle", "jitter": "jitter", "cap": "high", "start": "low", "font": "size"}
_RELATIVE = {"size": "factor", "width": "thickness", "alpha": "fade", "transparency": "fade"}
_PASSED = (
    "part", "axis", "label", "font", "line", "title", "legend", "fit", "noun", "typeface",
    "errors", "change",
)  # fmt: skip


def bind(items: list[Item], table: Table) -> None:
    for spot in spots(items, table, "role", *_OF_KINDS):
        item = spot.item
        if wanted := _OF_ROLES.get(item.value) if item.kind == "role" else _OF_KINDS[item.kind]:
            _bind_number(spot, wanted)
    for spot in spots(items, table, "page", "change"):
        item = spot.item
        if item.kind == "change":
            _bind_change(spot)
        elif item.value.keys() == {"width"} and item.value["width"] < 3:
            item.becomes("width", item.value["width"])


def _bind_number(spot: Spot, wanted: str) -> None:
    item = spot.item
    found = next((one for one in spot.later if one.kind not in _PASSED), None)
    if spot.before.kind == "number" and item.glued and item.kind != "font":
        found = spot.before
    if found and item.kind == "cap" and found.kind == "range":
        item.used = True
        return
    wide = found is not None and found.kind == "page" and found.value.keys() <= {"width", "unit"}
    if found and wide and wanted == "width":
        found.becomes("number", found.value["width"])
    if found and found.kind in ("number", wanted) and found.kind != "jitter":
        if item.value == "transparency" and "%" in found.text:
            found.value = round(1 - found.value, 4)
        found.kind, found.link, item.used = wanted, "", item.kind != "font"
    elif item.kind == "rotate" and found and found.kind == "lie":
        item.becomes("angle", 90 if found.value == "vertical" else 0)
        found.used = True
    elif item.kind == "rotate":
        item.becomes("angle", 45)


def _bind_change(spot: Spot) -> None:
    """ "Increase the point size" and its like."""
    change, later = spot.item, spot.later
    role = first_of(later, "role")
    if has(
        later, "size", "width", "opacity", "page", "option", "high", "low", "threshold", "condition"
    ) or (role is None and has(later, "font") and has(later, "number")):
        change.used = True
    elif (
        role is None
        and has(later, "font", "part", "label", "legend", "title")
        and not has(later, "place", "number", "statistic")
        and change.said not in ("lower", "raise", "reduce", "reduced")
    ) or (role is None and has(later, "font")):
        change.kind = "factor"
    elif role and role.value in _RELATIVE:
        factor = round(1 / change.value, 2) if role.value == "transparency" else change.value
        role.becomes(_RELATIVE[role.value], factor)
        change.used = True
