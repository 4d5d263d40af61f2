"""The action that answers a measurement. One that is not understood whole is not answered."""

import re

from ocula.actions import measurements
from ocula.actions import scene as actions
from ocula.actions.base import Action
from ocula.actions.measurements.series import VARYING
from ocula.actions.scene.quantities import METRES, OF_VALUES
from ocula.analysis.measuring.distances import is_globe
from ocula.analysis.viewpoint import vector
from ocula.engine.draft import Unclear
from ocula.errors import Undecided
from ocula.language.scene import places
from ocula.language.scene.clauses import Clause
from ocula.language.scene.climate.asking import read_question
from ocula.language.scene.flow.integrals import integral
from ocula.language.scene.measuring import counting, regions, subjects
from ocula.language.scene.measuring.subjects import SOLIDS
from ocula.language.scene.medical.lines import assume_millimetres, located
from ocula.language.scene.microscopy import questions as microscopy
from ocula.language.scene.reading import Parameters, Reading

_SIZES = {"volume", "size", "extent", "count", "fraction"}
_SHAPES = {"area", "perimeter", "center", "where", "extents", "shape", "diameter", "distance"}
_SAME = {
    "size": ("volume", "count"), "perimeter": ("area",), "where": ("center",),
    "diameter": ("shape", "extents"), "number": ("objects",),
}  # fmt: skip
_AS_ONE = re.compile(r"\b(all|ever|any|whole|entire|the|during|averaged?)\b|^time$", re.IGNORECASE)
_OF_THE_RUN = re.compile(r"(in|of) \w+ (series|run|simulation)", re.IGNORECASE)


def answer(reading: Reading, clause: Clause) -> None:
    if not (clause.has("dataset") and reading.scene.data is None):
        reading.require_data()
    if clause.take("describe"):
        described = actions.Describe(**reading.data(clause))
        if all(step.action != described for step in reading.draft.steps):
            reading.apply(described)
        return
    if reading.scene.data and not clause.has("dataset"):
        assume_millimetres(reading, clause)
    for each in microscopy.for_each_channel(reading, clause):
        _answer(reading, each)


def _answer(reading: Reading, clause: Clause) -> None:
    is_guess = any(phrase.get("is_guess") for phrase in clause.all("material"))
    action = _action(reading, clause)
    clause.take_all("ask", "draw", "total", "all", "only")
    if clause.left:
        raise Unclear(f'I cannot take "{clause.left[0].text}" into that measurement.')
    is_of_it = any("it" in phrase.text.lower().split() for phrase in clause.phrases)
    if _is_of_the_profile(reading, action) or (is_of_it and _is_told(reading, action)):
        return
    try:
        reading.apply(action)
    except Undecided as error:
        # A word that is no known thing may ask for something that a model can work out.
        error.is_final = not is_guess
        raise


def _is_told(reading: Reading, action: Action) -> bool:
    """In "where is the maximum in July, and how high is it?", the first answer has said it."""
    done = [step.action for step in reading.draft.steps if step.outcome]
    is_bare = action.parameters in ({"measures": ["min"]}, {"measures": ["max"]})
    return is_bare and bool(done) and action.parameters.items() <= done[-1].parameters.items()


def _is_of_the_profile(reading: Reading, action: Action) -> bool:
    """In "a profile along x, and its maximum", the profile has said it."""
    done = [step.action for step in reading.draft.steps if step.outcome]
    is_bare = isinstance(action, actions.GetStatistics) and len(action.parameters) == 1
    is_after = bool(done) and isinstance(done[-1], actions.GetProfile) and not done[-1].center
    return is_bare and is_after and {*action.parameters["measures"]} <= {"min", "max"}


def _action(reading: Reading, clause: Clause) -> Action:
    if of_map := read_question(reading, clause):
        return of_map
    counting.read_comparison(clause)
    is_again = set(clause.kinds) == {"ask", "table"} and clause.said("it")
    if is_again and isinstance(
        last := subjects.last_measured(reading), measurements.MeasureObjects
    ):
        # "Export that as CSV."
        clause.take_all("table")
        return last
    for kind, words in (("change", "how much"), ("track", "how fast")):
        # These ask about the change or the path, and are no measures of their own.
        for phrase in clause.all("measure") if clause.has(kind) else ():
            clause.taken += [phrase] * (phrase.text.lower().removesuffix(" is it") == words)
    microscopy.read_labelled(reading, clause)
    names = [n for said in clause.all("measure") for group in said["measures"] for n in group]
    is_of_values = clause.has("percentile") or bool(OF_VALUES.keys() & set(names))
    data = subjects.data_of(
        reading, clause, is_of_values or clause.has("saturated", "table", "each")
    )
    if clause.has("saturated"):
        return microscopy.saturation(reading, clause, data)
    if len(reading.block(data).source.describe().times) == 1:
        clause.taken += [p for p in clause.all("series") if _OF_THE_RUN.fullmatch(p.text)]
    if integrated := integral(reading, clause, data):
        return integrated
    names = [n for said in clause.all("measure") for group in said["measures"] for n in group]
    names = counting.read_cells(reading, clause, data, list(dict.fromkeys(names)))
    if clause.has("radial"):
        return _radial(reading, clause, data)
    if layered := clause.take("layered"):
        clause.take_all("table", "change")
        clause.taken += [p for p in clause.all("measure") if p["measures"] == (("mean",),)]
        if layered.get("is_mean") and not is_globe(reading.block(data).grid):
            raise Unclear('That is of a map; for other data, say "the mean against y".')
        return actions.GetProfile(**data, axis=layered["axis"], averaged=True)
    if clause.has("track"):
        return _track(reading, clause, data, names)
    if "distance" in names and (line := clause.take("line")):
        clause.take("measure")
        block = reading.block(data)
        ends = {end: located(reading, line[end], line, block) for end in ("start", "end")}
        return actions.GetProfile(**data, **ends)
    if any(p.get("is_around") for p in clause.all("point")) and not clause.has("sphere"):
        raise Unclear('Say how far around: "within 10 of the centre of label 3".')
    is_in_time = clause.has("series", "when", "change", "between")
    is_at_point = set(names) <= {"where"} or clause.has("point")
    if clause.has("point") and not (names or clause.has("sphere", "rank")):
        # "Which label is at 10, 20, 30?"
        clause.taken += [
            p
            for p in clause.all("objects")
            if p["sort"] != "pieces" and reading.block(data).is_labels
        ]
    is_at_point &= not clause.has("sphere", "objects")
    if is_at_point and (at := regions.point_of(reading, clause, data)):
        return _at_point(reading, clause, data | {"position": at}, names, is_in_time)
    if clause.take("value"):
        raise Unclear('Say where: "the value at 10, 20, 30".')
    counting.read_sizes(clause)
    region = regions.region_of(reading, clause, data)
    part = region | _part(reading, clause, data, names, region)
    if unit := clause.take("unit"):
        is_counted = unit["unit"] == "voxels"
        names += ["count"] * (is_counted and "count" not in names)
        part |= {} if is_counted else {"unit": unit["unit"]}
    if is_in_time:
        return _over_time(reading, clause, data | part, names)
    if peaks := clause.take("peaks"):
        clause.taken += clause.all("measure", "table") * (set(names) <= {"where", "number"})
        own = {name: peaks[name] for name in ("kind", "count") if name in peaks.slots}
        return measurements.FindExtrema(**data | part | own)
    given = data | part
    each = counting.objects(reading, clause, given, names)
    return each or _statistics(reading, clause, given, names)


def _part(
    reading: Reading, clause: Clause, data: Parameters, names: list[str], region: Parameters
) -> Parameters:
    """A size or a shape with nothing named is that of what was last spoken of."""
    part = subjects.solid_of(reading, clause, data)
    is_of_shape = bool(_SHAPES & set(names) or {"volume", "size"} & set(names))
    if part or clause.has("objects") or "porosity" in names:
        clause.take_all("whole")
    part = part or subjects.of_whole(reading, clause, data, is_of_shape)
    is_said = clause.said("it") and not clause.has("peaks")
    is_of_extreme = {"min", "max"} & set(names) and _SHAPES & set(names) == {"where"}
    is_of_shape &= not (is_of_extreme or "center_of_mass" in names)
    is_implied = (is_of_shape or clause.has("objects") or "extent" in names) and not (
        region and not clause.has("objects")
    )
    is_named = data.keys() & {"source", "mask_source", "mask_field"} or clause.said("whole")
    if part or is_named or "porosity" in names or not (is_said or is_implied):
        return part
    part, is_of_objects = subjects.earlier(reading)
    if objects := clause.peek("objects"):
        is_of_labels = objects["sort"] != "pieces" and subjects.judge_of(reading, data).is_labels
        part = {} if is_of_labels and not is_said else part
        part.pop("pieces", None)
    elif (is_of_objects or _is_of_each(clause, part)) and not clause.has(
        "series", "change", "between"
    ):
        clause.put(clause.phrases[0], "objects", sort="pieces", word="piece", is_plural=True)
    if "field" in data and "field" in part:
        part["mask_field"] = part.pop("field")
    elif "field" in data and part.keys() & {"low", "high", "feature"}:
        part.setdefault("mask_field", reading.scene.chosen.field)
    return {name: own for name, own in part.items() if name not in region}


def _is_of_each(clause: Clause, part: Parameters) -> bool:
    """As "how big are they?" is, of the labels that are drawn."""
    is_plural = any(phrase.get("is_plural") for phrase in clause.all("it"))
    return is_plural and len(part.get("labels", ())) > 1


def _statistics(reading: Reading, clause: Clause, given: Parameters, names: list[str]) -> Action:
    clause.take_all("measure")
    if {"min", "max", "center_of_mass"} & set(names):
        names = [name for name in names if name != "where"]
    if "center_of_mass" in names and (given.keys() & {"labels", "feature", "layer"}):
        names = ["center" if name == "center_of_mass" else name for name in names]
    percentiles = [at for said in clause.take_all("percentile") for at in said["at"]]
    is_of_values = percentiles or OF_VALUES.keys() & set(names)
    if is_of_values and "labels" in given and reading.block(given).is_labels:
        raise Unclear(
            'Labels have sizes, not values: "what is the volume of label 1?". For the values of '
            'another volume, name it: "the mean of scan.tif in label 1".'
        )
    if not (names or percentiles):
        names = ["volume", "area", "center", "extents"]
    given |= {"percentiles": percentiles} if percentiles else {}
    given |= {flag: True for flag in ("exact", "table") if clause.take_all(flag)}
    return actions.GetStatistics(**given, measures=_measures(reading, given, names))


def _measures(reading: Reading, given: Parameters, names: list[str]) -> tuple[str, ...]:
    """An "area" is a size on a map or a slice, and of a solid it is its surface."""
    is_slice = any(low == high is not None for low, high in given.get("box", ()))
    is_flat = is_slice or reading.block(given).flat_axis is not None
    if "perimeter" in names and not is_flat:
        raise Unclear('A solid has a "surface area"; a perimeter is that of a slice of it.')
    if "distance" in names or ("number" in names and "steps" not in given):
        raise Unclear('Say of what: "how many pieces", "the distance between labels 3 and 4".')
    same = _SAME | {"extent": ("volume",) if is_flat else ("area",)}
    same |= {"area": ("volume",)} if is_flat else {}
    return tuple(dict.fromkeys(one for name in names for one in same.get(name, (name,))))


def _at_point(
    reading: Reading, clause: Clause, given: Parameters, names: list[str], is_in_time: bool
) -> Action:
    clause.take("value")
    if not is_in_time:
        clause.taken += clause.all("exact") + clause.all("measure") * (names == ["where"])
        return measurements.GetValue(**given)
    if set(names) - {"min", "max", "mean"}:
        raise Unclear('At a point there is one value: "the value at 10, 20, 30 over time".')
    given |= {"pick": "lowest"} if names == ["min"] else {}
    return _over_time(reading, clause, given, [])


def _over_time(reading: Reading, clause: Clause, given: Parameters, names: list[str]) -> Action:
    change, when = clause.take_all("change"), clause.take("when")
    series = clause.take_all("series")
    is_span = bool(series or not change)
    is_whole = all(_AS_ONE.search(phrase.text) for phrase in series)
    given |= (
        {"pick": "overall"}
        if is_whole and names and not (change or when or clause.has("draw", "each"))
        else {}
    )
    given = {"steps": None} | given | regions.steps_of(reading, clause, given, is_span)
    clause.take_all("measure", "table", "each")
    if rank := clause.take("rank"):
        if rank["by"] or rank.get("is_predicate"):
            end = "max" if rank["ranks"][0] > 0 else "min"
            names = [*names, end, *["volume"] * (not rank["by"])]
        else:
            given["pieces"] = rank["ranks"]
    ends = [name for name in names if name in ("min", "max")]
    names = [name for name in names if name != "where" or not ends]
    if when and ends and len(names) > 1:
        # In "when is the mean highest?", the last word picks the step.
        names.remove(ends[-1])
        given["pick"] = "highest" if ends[-1] == "max" else "lowest"
    is_solid = bool(given.keys() & {*SOLIDS, "pieces"})
    if (objects := clause.take("objects")) and not names:
        names = ["volume"] if is_solid and not objects.get("is_plural") else ["number"]
    if not names and (is_solid or any(phrase.get("is_of_size") for phrase in change)):
        names = ["volume", "mean"] if "labels" not in given else ["volume"]
        given |= {} if is_solid else {"pieces": (1,)}
    measures = _measures(reading, given, names)
    if given.get("pick") == "overall" and "median" in measures:
        raise Unclear('A median is of one step at a time: "the median at each step".')
    if not {*measures} <= {*VARYING}:
        raise Unclear('For where a thing is at each step, say "track" it.')
    given = {name: own for name, own in given.items() if own is not None}
    return measurements.MeasureOverTime(**given, **{"measures": measures} if measures else {})


def _track(reading: Reading, clause: Clause, data: Parameters, names: list[str]) -> Action:
    clause.take_all("track", "series", "table")
    given = data | regions.steps_of(reading, clause, data, is_span=True)
    if (unit := clause.peek("unit")) and unit["unit"] in METRES:
        given["unit"] = clause.take_all("unit")[0]["unit"]
    ends = [name for name in names if name in ("min", "max")]
    if set(names) <= {"where", "distance", "center", *ends[:1]}:
        clause.take_all("measure")
    if eye := regions.storm_eye(reading, clause, data):
        clause.taken += [eye, *(p for p in clause.all("point") if p.get("of") == "middle")]
        return measurements.TrackFeature(**given, follow="eye")
    if (objects := clause.peek("objects")) and objects.get("is_plural") and reading.is_series:
        raise Unclear('One thing is followed at a time: "track the largest piece".')
    if (rank := clause.peek("rank")) and not rank["by"]:
        given["pieces"] = clause.take_all("rank")[0]["ranks"]
    region = regions.region_of(reading, clause, data)
    part = _part(reading, clause, data, [] if ends else ["center"], region)
    clause.take("objects")
    return measurements.TrackFeature(**region | part | given, follow=ends[0] if ends else "piece")


def _radial(reading: Reading, clause: Clause, data: Parameters) -> Action:
    block, said = reading.block(data), clause.take_all("radial")
    clause.taken += [p for p in clause.all("measure") if p["measures"] == (("mean",),)]
    clause.take_all("table", "change")
    is_upright = any(p.get("is_about_axis") for p in said) or regions.storm_eye(
        reading, clause.trial(), data
    )
    if clause.has("labels", "material", "named") and not clause.has("point"):
        clause.put(said[0], "point", of="middle")
    center = regions.point_of(reading, clause, data)
    if center is None:
        clause.take("whole")
        center = vector(block.center)
        reading.draft.note("Took the middle of the data as the centre.")
    given = data | {"center": center}
    if axes := clause.take("axes"):
        given["axis"] = places.letter(axes["axes"][0])
    elif is_upright and block.flat_axis is None:
        given["axis"] = "z"
    if sphere := clause.take("sphere"):
        given["radius"] = regions.length_of(sphere["radius"], block)
    return actions.GetProfile(**given)
