"""What a microscopist measures: each channel, each label, and what is saturated."""

from pathlib import Path

from ocula.actions.measurements import MeasureObjects
from ocula.actions.microscopy import CountSaturated
from ocula.analysis.channels import channels_of, is_micrograph
from ocula.language.grammar import Grammar
from ocula.language.scene.clauses import Clause
from ocula.language.scene.datasets import is_segmentation
from ocula.language.scene.measuring import regions, subjects
from ocula.language.scene.reading import Parameters, Reading


def add_questions(grammar: Grammar) -> None:
    phrase = grammar.phrase
    phrase(
        "saturated",
        "[over] saturated|oversaturated|overexposed | over exposed | (blown|maxed|burnt) out"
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


def read_labelled(reading: Reading, clause: Clause) -> None:
    """Where their labels are drawn, or are in the same file, "the nuclei" are those labels. Values
    in labels are those of the image that the labels belong to."""
    nouns = clause.all("objects")
    if reading.scene.data is None or not nouns or clause.has("dataset", "range", "solid"):
        return
    drawn = [reading.block_of(layer) for layer in reading.scene.layers]
    in_file = any(field.role == "labels" for field in reading.description.fields)
    for noun in (one for one in nouns if one["sort"] == "things"):
        if is_micrograph(reading.block()) and (in_file or any(one.is_labels for one in drawn)):
            clause.recast(
                noun, "objects", sort="labels", word=noun["word"], is_plural=noun.get("is_plural")
            )
    is_of_values = any(
        p.text.lower().startswith(("intensit", "signal", "fluor", "bright"))
        for p in clause.all("subject", "field")
    )
    if not (is_of_values and reading.block().is_labels):
        return
    images = [one.selection.source for one in drawn if is_micrograph(one)] or _imaged(reading)
    if images and images[0] != reading.scene.chosen.source:
        clause.taken += [p for p in clause.all("field") if p["field"] == reading.block().field.name]
        clause.put(nouns[0], "dataset", source=(images[0],))
        clause.put(nouns[0], "dataset", source=(reading.scene.chosen.source,))
        reading.draft.note(f"The intensities are those of {Path(images[0]).name}.")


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
