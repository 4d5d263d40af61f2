"""Clauses that lay labels over an image."""

import re
from contextlib import suppress

from ocula.actions.microscopy import OutlineLabels
from ocula.actions.scene import HideLayer, RemoveLayer, SetStyle
from ocula.analysis.channels import is_micrograph, outline_width
from ocula.engine.draft import Unclear
from ocula.language.scene.clauses import Clause
from ocula.language.scene.editing import edit
from ocula.language.scene.measuring.subjects import labels_beside
from ocula.language.scene.microscopy.channels import Route
from ocula.language.scene.reading import Parameters, Reading, ids, only_source
from ocula.language.scene.references import label_values
from ocula.state.layers import Slice

_OF_THE_LABELS = ("labels", "color", "opacity", "fade", "attribute", "resize", "unknown")
_LAYS = re.compile("overla|superimpos", re.IGNORECASE)
_THICKER = 1.6
_SOLIDS = ("surface", "isosurface", "isovolume", "outside")


def carry_out(reading: Reading, clause: Clause, route: Route) -> bool:
    """Whether the clause was one of these."""
    drawn = [one for one in reading.scene.layers if isinstance(one, Slice) and one.outline]
    if drawn and _redraws(reading, clause, drawn):
        return True
    if drawn and _chooses_among(reading, clause):
        clause.put(clause.left[0], "outlines")
    said = clause.all("outlines")
    if not (said or _is_overlay(reading, clause)):
        return False
    if clause.thing.get("kind") in _SOLIDS or clause.has("in_depth"):
        # "Outline the nuclei with a surface at 500."
        clause.taken += said
        return False
    is_filled = not said or any(phrase.get("filled") for phrase in said)
    if clause.takes_away or clause.has("off"):
        laid = (one for one in reading.scene.shown if one.kind == "slice")
        if not (drawn := drawn or [one for one in laid if reading.block_of(one).is_labels]):
            raise Unclear("There are no outlines.")
        _take_nouns(reading, clause)
        clause.take_all("off")
        reading.apply((RemoveLayer if clause.does == "remove" else HideLayer)(layers=ids(drawn)))
        return True
    try:
        given = _labels(reading, clause)
    except Unclear:
        if not clause.has("material"):
            raise
        # With no labels, to outline a thing is to draw its surface.
        clause.taken += said
        return False
    _take_nouns(reading, clause)
    _draw_the_image(reading, clause, route)
    if labels := clause.take("labels"):
        given["labels"] = label_values(labels)
    elif drawn and not is_filled and clause.does in ("change", "show", "") and _is_plain(clause):
        edit(reading, clause, [*drawn])
        return True
    if (color := clause.peek("color")) and not color["colors"][1:]:
        given["color"] = clause.take_all("color")[0]["colors"][0]
    reading.apply(OutlineLabels(**given, **{"filled": True} if is_filled else {}))
    made = [o for o in reading.scene.layers if isinstance(o, Slice) and o.id in reading.scene.focus]
    if clause.left and not _redraws(reading, clause, made):
        edit(reading, clause, [*made])
    return True


def _chooses_among(reading: Reading, clause: Clause) -> bool:
    """As "only label 5" does, where outlines are all that is drawn of the labels."""
    is_flat = all(layer.kind == "slice" for layer in reading.scene.shown)
    is_chosen = set(clause.kinds) - {"only", "color"} == {"labels"} and not clause.takes_away
    return is_flat and is_chosen and (clause.has("only") or not clause.has("color"))


def _redraws(reading: Reading, clause: Clause, drawn: list[Slice]) -> bool:
    """As "thicker lines" and "fill them in" do."""
    fill = next((p for p in clause.all("fade") if p.text.lower().startswith("fill")), None)
    if fill:
        clause.recast(fill, "outlines", filled=True)
    change = clause.peek("resize")
    if (
        change is None
        or not re.search("thi[cn]|wid|px|pix", change.text, re.I)
        or clause.has("slab")
    ):
        return False
    is_in_focus = bool(set(ids(drawn)) & set(reading.scene.focus))
    if not (clause.has("outlines") or "line" in change.text or is_in_focus):
        return False
    clause.take_all("resize", "outlines")
    factor = change.get("factor", _THICKER ** change.get("degree", 1)) ** change["sign"]
    scale = drawn[0].scale * factor
    if "pixels" in change.slots:
        scale = change["pixels"] / outline_width(reading.scene.page.pixels)
    reading.apply(SetStyle(layers=ids(drawn), scale=round(scale, 3)))
    if clause.left:
        edit(reading, clause, [one for one in reading.scene.layers if one.id in ids(drawn)])
    return True


def _is_plain(clause: Clause) -> bool:
    """Whether it is about the outlines that are there, and names nothing else."""
    return not clause.said("dataset", "thing", "field", "material", "all", "place")


def _is_overlay(reading: Reading, clause: Clause) -> bool:
    """Labels that are added to a micrograph lie on it, unless it is seen in depth."""
    kind, shown = clause.thing.get("kind"), reading.drawn.shown
    if clause.takes_away or clause.has("labels", "values", "range") or clause.does == "change":
        return False
    if kind not in (None, "labels") or not (kind or clause.has("dataset")):
        return False
    image = reading.block_of(shown[0]) if shown else reading.block()
    is_flat = bool(shown) and all(one.kind == "slice" and not one.outline for one in shown)
    is_laid = clause.said("over") or bool(_LAYS.search(clause.verb.text if clause.verb else ""))
    is_laid &= all(one.kind == "slice" or getattr(one, "blend", "") == "maximum" for one in shown)
    if not ((is_laid or (is_flat and clause.does in ("add", "show"))) and is_micrograph(image)):
        return False
    named = [reading.block({"source": only_source(said)}) for said in clause.all("dataset")]
    with suppress(Unclear):
        return (
            any(one.is_labels for one in named) if named else bool(labels_beside(reading, clause))
        )
    return False


def _labels(reading: Reading, clause: Clause) -> Parameters:
    """The source and the field that hold them."""
    for dataset in clause.all("dataset"):
        if reading.block(named := {"source": only_source(dataset)}).is_labels:
            clause.taken.append(dataset)
            return named
        if only_source(dataset) in reading.scene.sources:
            clause.taken.append(dataset)
    for field in clause.all("field"):
        if reading.block(named := {"field": field["field"]}).is_labels:
            clause.taken.append(field)
            return named
    return {name.removeprefix("mask_"): own for name, own in labels_beside(reading, clause).items()}


def _take_nouns(reading: Reading, clause: Clause) -> None:
    """The words for what is outlined. "The nuclei" may be a channel's name too."""
    clause.take_all("outlines", "all", "only")
    nouns = clause.all("material", "field", "dataset" if clause.takes_away else "")
    is_noun = ("nucle", "cell", "label", "segm", "mask", "region")
    clause.taken += [one for one in nouns if one.text.lower().startswith(is_noun)]
    clause.taken += [one for one in clause.all("thing") if one["kind"] == "labels"]


def _draw_the_image(reading: Reading, clause: Clause, route: Route) -> None:
    """As in "outlines on slice 30 of DAPI"."""
    own = [phrase for phrase in clause.left if phrase.kind not in _OF_THE_LABELS]
    if {phrase.kind for phrase in own} <= {"values"}:
        return
    image = Clause([*own, *clause.all("the")])
    image.do("show")
    route(reading, image)
    clause.taken += [p for p in own if p in image.taken or p not in image.phrases]
