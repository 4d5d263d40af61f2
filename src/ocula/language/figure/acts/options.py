"""A plot's options: its layout, statistic, bins, clustering and the like."""

from typing import Any

from ocula.language.figure.acts.recipes import Parameters
from ocula.language.figure.frames import Frame
from ocula.language.figure.items import Item, first_of, has
from ocula.language.figure.kinds import BY_GROUP
from ocula.language.figure.phrases.plots import PLOTS
from ocula.language.figure.table import Table

_NAMED_OPTIONS = {
    "lollipop": "lollipop",
    "donut": "donut",
    "doughnut": "donut",
    "ring": "donut",
    "area": "area",
    "rose": "circular",
    "coxcomb": "circular",
    "nightingale": "circular",
}


def options(frame: Frame, table: Table, kind: str, given: Parameters) -> Parameters:
    fields, found = PLOTS[kind].model_fields, dict[str, Any]()
    for head in (one for one in frame.items if one.kind == "plot"):
        names = (_NAMED_OPTIONS.get(word.rstrip("s"), "") for word in head.said.split())
        found |= {name: not head.negated for name in names if name in fields}
    for item in frame.find("option"):
        item.used = _option(item, kind, fields, found)
    for item in frame.find("statistic"):
        item.used = not item.negated and _statistic(item.value, kind, fields, given, found)
    if kind in ("histogram", "density") and (factor := frame.take("rebin")):
        bins = getattr(table.figure.intent.recipe, "bins", None) or 30
        found["bins"] = max(2, round(bins * factor))
    abreast = first_of(table.items, "abreast")
    of_marks = len(table.figure.panels) == 1 and not has(table.items, "facet")
    if abreast and of_marks and kind in BY_GROUP:
        found |= {"layout": "grouped"} if kind == "bar" else {}
        abreast.used = True
    if "method" in fields and (method := first_of(table.items, "method")):
        found["method"], method.used = method.value, True
    return found | _matrix_options(frame, table, kind)


def _option(item: Item, kind: str, fields: Any, found: Parameters) -> bool:
    ((name, value),) = item.value.items()
    if name == "layout" and "stacked" in fields and value != "proportional":
        name, value = "stacked", value == "stacked"
    if name in fields and isinstance(value, bool):
        found[name] = value != item.negated
    elif name in fields and not item.negated:
        found[name] = "proportional" if found.get(name) == "proportional" else value
    else:
        as_usual = (value == "grouped" and kind in BY_GROUP) or (name, value) == ("stacked", False)
        return as_usual or (value == "stacked" and bool(found.get("area")))
    return True


def _statistic(name: str, kind: str, fields: Any, given: Parameters, found: Parameters) -> bool:
    if name == "share":
        if kind == "bar" and not given.get("y"):
            found["layout"] = "proportional"
        return kind in ("pie", "bar")
    if name == "count" and (
        kind in ("histogram", "pie", "enrichment", "heatmap") or (kind == "bar" and given.get("y"))
    ):
        return True
    if "statistic" in fields and name != "all":
        return bool(found.setdefault("statistic", name) == name)
    return (kind, name) in (("heatmap", "mean"), ("pie", "sum"), ("ma", "mean"))


def _matrix_options(frame: Frame, table: Table, kind: str) -> Parameters:
    found: Parameters = {}
    if kind not in ("heatmap", "correlation", "pca"):
        return found
    other = {"rows": "columns", "columns": "rows"}
    for item in frame.take_all("cluster") if kind != "pca" else ():
        side = other.get(item.value, "none") if item.negated else item.value
        now = getattr(table.figure.intent.recipe, "cluster", None)
        if item.negated and item.value == found.get("cluster", now):
            side = "none"
        elif found.get("cluster") in other and not item.negated and side != "both":
            side = "both" if side != found["cluster"] else side
        found["cluster"] = side if kind == "heatmap" else side != "none"
    for item in frame.take_all("scaling") if kind != "correlation" else ():
        side = "none" if item.negated else item.value
        found["scale"] = (
            side != "none" if kind == "pca" else {"any": "rows", "both": "rows"}.get(side, side)
        )
    for item in table.items:
        logs = item.kind == "transformation" and item.value[0] in ("log2", "any")
        if logs or (
            item.kind == "transform"
            and item.value.startswith("log")
            and not item.about
            and "scale" not in item.text
        ):
            found["log"], item.used = not item.negated, True
    return found
