"""Starting a plot, or changing the columns and options of the one that there is."""

from collections.abc import Iterator
from typing import Any

from ocula.actions import figure as actions
from ocula.actions.base import Action
from ocula.engine.draft import Unclear
from ocula.ggplot.recipes import NAMES
from ocula.language.figure.acts import rows, tops, variants
from ocula.language.figure.acts.cast import Cast, Member
from ocula.language.figure.acts.choice import goes_by
from ocula.language.figure.acts.implied import implied_kind, starts_afresh
from ocula.language.figure.acts.members import gather
from ocula.language.figure.acts.options import options
from ocula.language.figure.acts.recipes import PARAMETERS
from ocula.language.figure.acts.thresholds import set_thresholds, thresholds_in
from ocula.language.figure.frames import Frame
from ocula.language.figure.items import BY, has, spots
from ocula.language.figure.kinds import BY_GROUP, SIDEWAYS, SPREADS, THRESHOLDED
from ocula.language.figure.phrases.plots import PLOTS
from ocula.language.figure.table import Table
from ocula.state.figure.expressions import columns_in
from ocula.state.figure.steps import Derive
from ocula.wording import listing

_MAPPED: tuple[Any, ...] = ("x", "y", "color", "size", "shape", "alpha", "linetype", "group")


def plot(frame: Frame, table: Table) -> Iterator[Action]:
    kind = _named_kind(frame, table)
    _refuse_strangers(frame, table)
    cast = Cast(frame, table, kind or table.kind)
    yield from gather(cast)
    starts = kind is not None or starts_afresh(cast)
    sized = cast.roles["size"] or any(one.role == "size" for one in frame.items)
    if kind == "strip" and sized:
        kind = "scatter"
    kind = cast.kind = kind or (implied_kind(cast) if starts else table.kind)

    tests = frame.find("condition", "fold")
    cutoffs = [one for one in tests if kind in THRESHOLDED and thresholds_in(one, table)]
    if cutoffs or (kind in THRESHOLDED and starts):
        frame.take_all("class")
    kept = (one for one in frame.find("condition", "class", "fold") if one not in cutoffs)
    yield from rows.filters([one for one in kept if cast.may_filter(one)], table)

    if starts and kind is None:
        lone = len(cast.firm) < 2 and all(one.measure for one in cast.firm)
        free = (one for one in cast.free if not one.optional or (lone and len(cast.free) < 3))
        names = [*cast.all_in("y"), *cast.pick(*free), *cast.all_in("x")]
        yield actions.PlotTable(columns=tuple(names or cast.roles["color"]))
    elif kind is not None:
        yield from _recipe(cast, kind, starts)
    if not starts:
        yield from _beside_the_old(cast)
        _replace(cast)
    for item in frame.find("column") if starts else ():
        item.used = item.role == "replaced" and item.column not in table.on_show
    yield from _mappings(cast, starts)
    _facet(cast, starts)
    yield from set_thresholds(cutoffs, table)
    yield from _coordinates(frame)
    cast.own_up()


def _named_kind(frame: Frame, table: Table) -> str | None:
    heads = frame.find("plot")
    if all(head.negated for head in heads):
        return None
    kind = table.planned
    for head in heads:
        loosely = goes_by(kind, head.value) or (kind, head.value) == ("strip", "manhattan")
        head.used = kind is not None and (loosely or head.negated == (head.value != kind))
    return kind


def _recipe(cast: Cast, kind: str, starts: bool) -> Iterator[Action]:
    given = PARAMETERS[kind](cast) if starts else {}
    if kind in SPREADS and (color := given.get("color")) and cast.table.distinct(color) > 60:
        cast.roles["color"].append(given.pop("color"))  # so that the plot stands if this is refused
    given |= options(cast.frame, cast.table, kind, given)
    if starts:
        yield from tops.top_first(given, kind, cast.table)
        yield from variants.prepare(given, cast)
    given = {name: value for name, value in given.items() if value not in (None, ())}
    if starts or given:
        yield PLOTS[kind](**given)
    if starts:
        yield from variants.finish(given, cast)


def _refuse_strangers(frame: Frame, table: Table) -> None:
    """A plot of something that the table lacks is not drawn from something else instead."""
    heads = [one for one in frame.items if one.kind == "plot"]
    for spot in spots(table.items, table, "unknown"):
        item = spot.item
        if not (heads or item.link) and spot.after.kind == "column" and spot.after.link == "of":
            item.kind = "strange_plot"
            frame.items.append(item)
    for item in frame.find("strange_plot"):
        raise Unclear(f"Ocula has no “{item.text}”. It draws: {listing(NAMES.values(), most=30)}.")
    for item in (one for one in table.items if one.kind == "unknown"):
        beside = any(head.clause == item.clause and head.start < item.start for head in heads)
        beside = beside or (not heads and item.mood == "draw")
        if beside and (item.link in ("of", "vs") or item.verb == "draw"):
            item.used = True
            frame.items.append(item)
            raise Unclear(table.no_column(item.words))


def _beside_the_old(cast: Cast) -> Iterator[Action]:
    """ "Overlay KRAS" and "compare with KRAS" keep the values that are there."""
    table, mapping = cast.table, cast.table.figure.intent.mapping
    new = [one for one in cast.firm if one.measure and one.link in ("", "with", "vs", "to")]
    if not (new and table.moods & {"add", "compare"}):
        return
    sideways = table.kind in SIDEWAYS
    old = mapping.get("x" if sideways else "y")
    if table.kind not in (*BY_GROUP, *SIDEWAYS) or not old or old not in table.data:
        raise Unclear(f"Say what {new[0].name} is to be: an axis, the colour or the size.")
    values = (old, *cast.pick(*new))
    if table.kind in ("histogram", "density"):
        yield PLOTS[table.kind](x=values)  # type: ignore[call-arg]
    else:
        yield PLOTS[table.kind](x=mapping.get("y" if sideways else "x"), y=values)  # type: ignore[call-arg]


def _replace(cast: Cast) -> None:
    """ "KRAS instead of EGFR", "now by sex": a column takes the place of one of its sort."""
    old = [one for one in cast.frame.find("column") if one.role == "replaced" and one.column]
    for member in cast.firm:
        if old:
            gone = old.pop(0)
            role = cast.table.role_of(gone.column)
            gone.used = role is not None
        else:
            laid_out = any(
                "layout" in one.value for one in cast.frame.items if one.kind == "option"
            )
            laid_out = laid_out or has(cast.table.items, "abreast") or "add" in cast.table.moods
            role = "color" if laid_out and not member.measure else _likely_role(member, cast.table)
        further = cast.table.says("also", "too", "as well") and not member.measure
        if role and further and cast.table.shown(role):
            role = "facet"
        if role:
            cast.roles[role] += cast.pick(member)
    for gone in old:
        gone.used = any(cast.roles.values())


def _likely_role(member: Member, table: Table) -> str | None:
    kind = table.kind
    if table.is_p(member.name) and hasattr(table.figure.intent.recipe, "p"):
        return "p"
    if member.name in table.on_show and member.link not in BY:
        return None
    if kind == "survival" and member.measure and member.link not in BY:
        steps = (step for step in table.figure.intent.steps if isinstance(step, Derive))
        sources = next((columns_in(step.value) for step in steps if step.name == member.name), ())
        if sources == (table.time,):
            return "time"
    if kind in ("survival", "pca", "pie"):
        return "color"
    if not member.measure and kind in ("scatter", "line", "histogram", "density"):
        return "color"
    if kind in (*BY_GROUP, "line", "scatter", "histogram", "density", "qq"):
        values = member.measure and member.link not in (*BY, "vs", "over")
        return table.seen_as("y" if values != (kind in SIDEWAYS) else "x")
    return None


def _mappings(cast: Cast, starts: bool) -> Iterator[Action]:
    table = cast.table
    if (name := cast.role("p")) and table.kind in THRESHOLDED:
        yield actions.SetThresholds(p_column=name)
    elif name:
        yield actions.PlotEnrichment(p=name)
    if table.kind == "survival" and not starts:
        time, event = cast.role("time"), cast.role("event")
        further = table.says("also", "too", "as well", "further")
        further = further or bool(table.shown("color") and table.says("separately"))
        color = cast.role("color", "group", *("split",) * (not further))
        if color or time or event:
            yield actions.PlotSurvival(time=time, event=event, color=color)
    cast.roles[table.seen_as("x")] += cast.all_in("category")
    cast.roles[table.seen_as("y")] += cast.all_in("value")
    for role, other in (
        (("x", "y"), ("y", "x")) if table.kind in ("scatter", "volcano") and not starts else ()
    ):
        now = [table.role_of(name) for name in cast.roles[role]]
        if [table.seen_as("y") if one == "p" else one for one in now] == [other] and not cast.roles[
            other
        ]:
            cast.roles[role].clear()  # "age on the y axis instead"
            yield actions.SetCoordinates()
    for role in _MAPPED:
        if not (name := cast.role(role)):
            continue
        if role == "group" and table.kind == "scatter" and table.distinct(name) <= 4:
            why = "Say “a regression line for each”, or “connect the points”."
            table.draft.skip(cast.said[name], why)
        elif role == "group" and table.kind in ("scatter", *SPREADS[:4]):
            cast.attempt(name, actions.ShowPart(part="lines"))
            cast.attempt(name, actions.MapColumn(role=role, column=name))
        else:
            role = "color" if role == "group" and table.kind != "line" else role
            cast.attempt(name, actions.MapColumn(role=role, column=name))


def _facet(cast: Cast, starts: bool) -> None:
    """A new plot also has facets for the groups that found no other place."""
    spare = (one for one in cast.firm if starts and not one.measure and one.link in BY)
    unshown = [one for one in spare if one.name not in cast.table.on_show]
    down, across = cast.all_in("rows"), cast.all_in("columns")
    named = [*cast.all_in("facet", "split"), *cast.pick(*unshown)]
    old = cast.table.figure.intent.facets
    if named and old and cast.table.says("also", "too", "as well", "additionally") and not starts:
        named = list(dict.fromkeys([*old.by, *named]))
    wrapped = [name for name in named if name not in (*down, *across)]
    if len(wrapped) == 1 and bool(down) != bool(across):
        (across if down else down).append(wrapped.pop())
    if names := [*wrapped, *down, *across]:
        action = actions.SetFacets(by=tuple(wrapped), rows=tuple(down), columns=tuple(across))
        cast.attempt(names[0], action)


def _coordinates(frame: Frame) -> Iterator[Action]:
    for item in frame.take_all("lie"):
        yield actions.SetCoordinates(flipped=(item.value == "horizontal") != item.negated)
    for item in frame.find("option"):
        if "circular" in item.value:
            item.used = True
            yield actions.SetCoordinates(polar=not item.negated)
