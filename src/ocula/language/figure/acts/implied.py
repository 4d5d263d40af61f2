"""Whether a request that names no kind of plot starts a new one, and of which kind."""

from ocula.language.figure.acts.cast import Cast
from ocula.language.figure.items import BY, has
from ocula.language.figure.kinds import BY_GROUP, THRESHOLDED
from ocula.language.figure.table import Table

_TAKE_A_NEW_COLUMN = (
    *BY_GROUP, *THRESHOLDED, "histogram", "density", "line", "scatter", "enrichment", "survival",
    "qq",
)  # fmt: skip


def starts_afresh(cast: Cast) -> bool:
    frame, table, firm = cast.frame, cast.table, cast.firm
    if table.kind is None:
        drawn = table.moods & {"draw", "show", "compare"}
        bare = drawn and (not frame.items or frame.has("noun", "aim"))
        averaged = (
            (table.is_wide or not table.data.groupings)
            and frame.has("statistic")
            and (cast.every or cast.series())
        )
        averaged = averaged or (cast.counts and frame.has("class"))
        return bool(firm or any(cast.roles.values()) or bare or averaged or frame.has("cluster"))
    if (
        cast.every
        and table.is_wide
        and not firm
        and table.kind in BY_GROUP
        and table.moods & {"draw", "show", "set"}
        and len(table.items) == 1
    ):
        cast.roles[table.seen_as("y")] = ["genes"]
        return False
    if any(item.role == "replaced" for item in frame.items):
        return False
    if cast.roles["x"] and cast.roles["y"]:
        return table.kind not in ("scatter", *THRESHOLDED, "enrichment")
    if len(firm) > 1 or frame.has("aim"):
        return any(one.link not in BY for one in firm)
    if firm and cast.counts and table.kind != "bar":
        return True
    return (
        any(one.measure for one in firm)
        and "add" not in table.moods
        and table.kind not in _TAKE_A_NEW_COLUMN
    )


def implied_kind(cast: Cast) -> str | None:
    """`None` leaves the choice to `PlotTable`."""
    frame, table, firm = cast.frame, cast.table, cast.firm
    aims = {one.value for one in frame.take_all("aim")}
    names = list(dict.fromkeys([*(one.name for one in firm), *cast.roles["x"], *cast.roles["y"]]))
    genes = {one.name for one in firm if one.name not in table.columns}
    measures = [name for name in names if table.is_measure(name) or name in genes]
    several, parts = len(names) > 1, {one.value for one in table.items if one.kind == "part"}
    time = table.time
    timed = time and time in names and (table.distinct(time) <= 30 or not table.is_number(time))
    if cast.every and table.is_wide and names and not (measures or cast.counts):
        return "bar" if frame.find("statistic") else "box"
    if not names and any(
        one.kind == "top" and one.value.by and not one.role for one in table.items
    ):
        return "bar"
    if "overlap" in aims:
        return "venn"
    if several and all(map(table.is_number, names[:2])) and has(table.items, "fit", "association"):
        return "scatter"
    followed = any(table.is_followed(one) for one in frame.items) and "change" in aims
    if followed and not cast.roles["group"]:
        cast.roles["group"] = [str(table.usual("subject"))]
    joined = any(one.means("line", "connect") for one in table.items) and len(measures) == 1
    if cast.roles["group"] or joined or (several and (timed or "change" in aims)):
        return "line"
    if frame.has("cluster"):
        return "heatmap"
    if any("cumulative" in one.value for one in frame.find("option")) and table.usual("event"):
        return "survival"
    if cast.roles["size"] and cast.roles["x"] and cast.roles["y"]:
        return "scatter"
    averaged = any(one.said.startswith(("mean ", "average ")) for one in frame.items) and has(
        table.items, "error"
    )
    if frame.find("statistic") or averaged or "bars" in parts:
        dotted = any(
            one.means("part", "points", "marks") and one.link == "as" for one in table.items
        )
        if any(one.means("part", "bars") and one.negated for one in table.items):
            return "means"
        return (
            "means"
            if (dotted or has(table.items, "errors", "error")) and "bars" not in parts
            else "bar"
        )
    against = any(one.link == "vs" for one in firm) or "relation" in aims
    coded = len(names) == 2 and not measures and all(map(table.is_number, names))
    placed = cast.roles["x"] and cast.roles["y"] and all(map(table.is_number, names))
    if placed and all(table.distinct(name) > 4 for name in names):
        return "scatter"
    if any(one.link == "vs" for one in firm) and (coded or len(measures) == len(names) > 2):
        return "scatter"
    if len(measures) == 2 and (len(names) == 2 or against):
        compared = any(item.mood == "compare" for item in frame.items) and not against
        return "box" if compared or "distribution" in aims else "scatter"
    if "distribution" in aims and table.moods == {"add"} and len(measures) == 1 < len(names):
        return "density"  # "overlay the distributions"
    if 1 < len(measures) < len(names):
        return "box"
    if "distribution" in aims and len(names) == len(measures) == 1:
        return "histogram"
    if len(measures) == 1 and several:
        return "strip" if "points" in parts and not table.kind else _by_group(table)
    return None


def _by_group(table: Table) -> str | None:
    return table.kind if table.kind in BY_GROUP else None
