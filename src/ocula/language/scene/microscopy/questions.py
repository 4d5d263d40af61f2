"""What a microscopist measures: each channel, each label, and what is saturated."""

import re
from dataclasses import replace
from pathlib import Path
from typing import Any

from ocula.actions.measurements import MeasureObjects
from ocula.actions.microscopy import CountSaturated
from ocula.analysis.channels import channels_of, is_micrograph
from ocula.language.grammar import Grammar
from ocula.language.scene.clauses import Clause
from ocula.language.scene.datasets import is_segmentation
from ocula.language.scene.measuring import regions, subjects
from ocula.language.scene.phrases.numbers import several
from ocula.language.scene.reading import Parameters, Reading
from ocula.sources.reader import INTENSITY

_OF_LIGHT = re.compile("intensit|signal|fluor|bright|dimm|gr[ae]y|density", re.IGNORECASE)


def add_questions(grammar: Grammar) -> None:
    phrase = grammar.phrase
    phrase(
        "saturated",
        "[over] saturated|saturating|oversaturated|overexposed | clipping &<end>"
        " | over exposed | (blown|maxed|burnt) out"
        " | clipped or|/ saturated | saturated or|/ clipped"
        " | (for|any) saturation | clipped (pixels|voxels|values) | pixels|voxels [are] clipped",
        cost=0.9,
    )
    phrase(
        "channels",
        "each|every|per|by channel | [all|both] [of] [the] [two|three|four] <many_channels>",
        cost=0.9,
    )
    phrase("channels", "<+fields:channel_name> (, [and] | and) <+fields:channel_name> [channels]")
    phrase(
        "measure",
        "[raw] integrated (density|intensity|intensities|signal|fluorescence) | intden|rawintden"
        " | total|summed (intensity|intensities|signal|fluorescence)",
        measures=(("sum",),),
        cost=0.9,
    )
    for name in ("mean", "min", "max"):
        phrase("measure", f"{name}_intensity|intensity_{name}", measures=((name,),))
    phrase("objects", "one's", sort="pieces", word="one")
    phrase("objects", "rois|masks", sort="labels", word="label", is_plural=True, cost=0.96)
    phrase("several", "each|every|per roi|mask", _each_label, cost=0.9)
    phrase(
        "several",
        "total|summed|integrated <field:channel_name> intensity|signal|fluorescence",
        lambda field: several(measure={"measures": (("sum",),)}, field={"field": field}),
        cost=0.9,
    )
    phrase(
        "table",
        "regionprops_table|morphometrics|morphometry|volumetry | region props|properties"
        " | results table | (label|object|shape) (statistics|stats|descriptors|properties)",
        is_of_each=True,
        cost=0.9,
    )
    phrase(
        "filler",
        "(were|are|was | have|has been | did [it|you|we]) (segmented|detected|found|find|detect)"
        " | as [the|a|my] (mask~|labels|rois | label image) | (from|using|'(') &([the] <dataset>)"
        " | (with|using|from) the masks|labels|segmentation in|from &<dataset>"
        " | in hounsfield units | hounsfield [unit~] | result~ &(as|in|to)",
        cost=0.9,
    )
    phrase("and", "+")
    phrase("measure", "voxels|pixels &(per | in each|every)", measures=(("count",),), cost=0.9)
    phrase("several", "label|instance|id count", _how_many_labels, cost=0.8)
    phrase("several", "rank|sort|order [the] <object> by size|volume", _by_size, cost=0.8)
    phrase("dataset", "[the] label image|map|file <source:dataset>", cost=0.8)
    phrase(
        "filler",
        "the detector|camera|sensor [anywhere] | use &(<dataset> to)"
        " | redirect~ to | set &measurements",
    )
    phrase("dataset", "<source:dataset> as [the|a|my] mask~|labels|rois|segmentation", cost=0.8)
    phrase(
        "filler",
        "[,|.|;] [the|my] labels|masks|rois|segmentation [are|is] in|from|:|= &<dataset>"
        " | tissue &(lies|is|that|with|<bounds>)",
        cost=0.9,
    )
    phrase("field", "&nuclei <field> intensity|signal|fluorescence|channel", cost=0.9)
    phrase("several", "<numbered> <n:count> voxel|pixel count", _voxels_in, cost=0.8)
    phrase(
        "several",
        "z axis profile | which [z] slice|plane|section is [the] brightest|dimmest",
        _slice_by_slice,
        cost=0.8,
    )
    rule = "[a] <across:amount> [diameter|wide] [circular|spherical|round] roi"
    phrase("sphere", rule, lambda across: {"radius": replace(across, number=across.number / 2)})
    phrase(
        "sphere",
        "[a] <radius:amount> sphere | [circular|spherical] roi of|with radius <radius:amount>",
    )


def _each_label() -> dict[str, Any]:
    return several(each={}, objects={"sort": "labels", "word": "label"})


def _how_many_labels() -> dict[str, Any]:
    labels = {"sort": "things", "word": "label", "is_plural": True}
    return several(measure={"measures": (("number",),)}, objects=labels)


def _by_size(**noun: Any) -> dict[str, Any]:
    return several(measure={"measures": (("volume",),)}, each={}, objects=noun)


def _voxels_in(n: int) -> dict[str, Any]:
    return several(labels={"numbers": [(n,)]}, measure={"measures": (("count",),)})


def _slice_by_slice() -> dict[str, Any]:
    """Fiji's z-axis profile is the mean of each slice."""
    return several(measure={"measures": (("mean",),)}, layered={"axis": "z"})


def read_labelled(reading: Reading, clause: Clause) -> None:
    """Where labels are at hand, "the nuclei" and "each of them" are those labels; and values in
    labels are those of the image that the labels belong to."""
    if reading.scene.data is None or clause.has("range", "solid"):
        return
    for said in clause.all("table") if not clause.has("objects", "labels") else ():
        if said.get("is_of_each"):
            clause.put(said, "objects", sort="labels", word="label", is_plural=True)
    own, drawn = reading.block(), [reading.block_of(layer) for layer in reading.scene.layers]
    if not (own.grid and own.grid.frame == "image"):
        return
    named = [reading.block({"source": said["source"][0]}) for said in clause.all("dataset")]
    names = [field.name for field in reading.description.fields]
    for said in (one for one in clause.all("field") if one.get("field") == INTENSITY not in names):
        # That is also what a file of labels calls its values.
        clause.recast(said, "subject")
    in_file = any(field.role == "labels" for field in reading.description.fields)
    is_props = any(said.text.lower() == "regionprops" for said in clause.all("table"))
    if is_props or in_file or any(one.is_labels for one in (own, *drawn, *named)):
        for said in clause.all("measure"):
            if re.search(r"\bcells$", said.text, re.IGNORECASE) and not clause.has("labels"):
                clause.recast(said, "measure", measures=(("number",),))
                clause.put(
                    replace(said, text=""), "objects", sort="things", word="cell", is_plural=True
                )
        is_of_each = is_props or (clause.has("each") and clause.said("it"))
        if (
            own.is_labels
            and clause.has("table")
            and set(clause.kinds) <= {"table", "measure", "ask"}
        ):
            is_of_each = is_of_each or clause.has("measure")
        last = subjects.last_measured(reading)
        is_laid = any(one.is_labels for one in drawn) and not own.is_labels
        is_of_them = clause.has("each") or any(one.get("is_plural") for one in clause.all("it"))
        is_of_each |= is_laid and is_of_them and (last is None or bool(last.mask_source))
        if is_of_each and not clause.has("objects", "labels"):
            clause.put(clause.phrases[0], "objects", sort="labels", word="label", is_plural=True)
        for noun in clause.all("objects") if not own.is_labels or named else ():
            if noun["sort"] == "things" or noun["word"] in ("object", "region", "one"):
                slots = {"word": noun["word"], "is_plural": noun.get("is_plural")}
                clause.recast(noun, "objects", sort="labels", **slots)
    for said in clause.all("measure") if clause.has("objects") else ():
        if said.text.lower().startswith("how bright"):
            clause.recast(said, "measure", measures=(("mean",),))
    is_of_values = any(_OF_LIGHT.search(phrase.text) for phrase in clause.phrases)
    if is_of_values and clause.has("each") and not clause.has("measure", "percentile", "saturated"):
        clause.put(clause.phrases[0], "measure", measures=(("mean",),))
    if is_of_values and own.is_labels and not named and clause.has("objects", "labels"):
        _read_image(reading, clause, [one.selection.source for one in drawn if is_micrograph(one)])


def _read_image(reading: Reading, clause: Clause, drawn: list[str]) -> None:
    labels = reading.scene.chosen
    image = next(iter(drawn or _imaged(reading)), labels.source)
    if image != labels.source:
        clause.taken += [said for said in clause.all("field") if said["field"] == labels.field]
        for source in (image, labels.source):
            clause.put(clause.phrases[0], "dataset", source=(source,))
        reading.draft.note(f"The intensities are those of {Path(image).name}.")


def _imaged(reading: Reading) -> list[str]:
    """The file that the open labels are named after, if there is just one."""
    entries = reading.workspace.collection.datasets if reading.workspace.folder else []
    scene, labels = reading.scene, reading.scene.chosen
    paths = (str(entry.path) for entry in entries if entry.kind == "data")
    found = [
        path
        for path in paths
        if is_segmentation(labels.source, scene.but(data=labels.but(source=path)))
    ]
    return found if len(found) == 1 else []


def channels_for(reading: Reading, clause: Clause, given: Parameters) -> Parameters:
    """Labels are measured in every channel, unless one is named."""
    said, block = clause.take("channels"), reading.block(given)
    if said and said.get("fields"):
        return {"field": said["fields"][0], "channels": said["fields"]}
    names = [one.name for one in channels_of(block.source.describe(), block.field)]
    is_masked = "field" not in given and given.keys() & {"mask_source", "mask_field"}
    return {"channels": tuple(names)} if (said or is_masked) and len(names) > 1 else {}


def for_each_channel(reading: Reading, clause: Clause) -> list[Clause]:
    """A question about several channels, and not about objects, is asked of each."""
    said = clause.peek("channels")
    if said is None or clause.has("objects", "saturated") or reading.scene.data is None:
        return [clause]
    every = channels_of(reading.description, reading.block().field)
    found = []
    for name in said.get("fields") or [one.name for one in every] or [reading.block().field.name]:
        found.append(own := clause.trial())
        own.recast(said, "field", field=name)
    return found


def saturation(reading: Reading, clause: Clause, data: Parameters) -> CountSaturated:
    """With no noun, "how many" are of the objects that were just counted, or else of voxels."""
    clause.take_all("saturated", "channels", "each", "subject")
    asked = {name for said in clause.all("measure") for group in said["measures"] for name in group}
    clause.taken += clause.all("measure") * (asked <= {"number", "count", "fraction"})
    part = regions.region_of(reading, clause, data) | subjects.solid_of(reading, clause, data)
    is_of_objects = bool(clause.take_all("objects"))
    last = subjects.last_measured(reading)
    if isinstance(last, MeasureObjects) and not (part or is_of_objects or "count" in asked):
        part, is_of_objects = subjects.earlier(reading)
    clause.take_all("it")
    return CountSaturated(**part | data, **{"objects": True} if is_of_objects else {})
