"""Slices beside one another: three planes, a lightbox, or two scans."""

from dataclasses import replace

from ocula.actions import medical
from ocula.actions import scene as actions
from ocula.actions.medical.layout import MOST_TILES
from ocula.analysis.stacks import stacks_of
from ocula.analysis.viewpoint import slice_plane, vector
from ocula.engine.draft import Unclear
from ocula.language.grammar import Phrase
from ocula.language.scene.adding import add
from ocula.language.scene.amounts import Amount
from ocula.language.scene.clauses import Clause
from ocula.language.scene.editing import edit
from ocula.language.scene.gathering import unpacked
from ocula.language.scene.medical import overlays
from ocula.language.scene.reading import Reading, ids
from ocula.state.layers import Slice
from ocula.state.scene import Scene

_USUAL_TILES = 12
_LONGEST_ROW = 12


def gathered(phrases: list[Phrase], scene: Scene) -> list[Phrase]:
    """A montage's "4x5" is no size, a "sagittal MPR" has one plane, and a crosshair has three."""
    kinds = [phrase.kind for phrase in unpacked(phrases)]
    planes = [axis for p in unpacked(phrases) if p.kind == "axes" for axis in p["axes"]]
    is_one = len(planes) == 1 and planes != ["orthogonal"] and "point" not in kinds
    is_cut = any(layer.kind == "slice" for layer in scene.shown) or {"thing", "three_planes"} & {
        phrase.kind for phrase in unpacked(phrases)
    }
    found = []
    for phrase in phrases:
        sides = [phrase.get(side, MOST_TILES) for side in ("height", "width")]
        is_shape = (
            phrase.kind == "size" and max(sides) <= _LONGEST_ROW and phrase.text[-1].isdigit()
        )
        if is_shape and "three_planes" in kinds:
            phrase = replace(phrase, kind="columns", slots={"columns": int(sides[0])})
        elif is_shape and "lightbox" in kinds:
            shape = {"rows": int(sides[1]), "columns": int(sides[0])}
            phrase = replace(phrase, kind="columns", slots=shape)
        elif (
            phrase.kind == "time"
            and "lightbox" in kinds
            and "extent" in kinds
            and phrase.get("step")
        ):
            phrase = replace(phrase, kind="every", slots={"step": Amount(phrase["step"])})
        elif phrase.kind == "sheet_shape":
            phrase = replace(phrase, kind="columns")
        elif phrase.kind == "three_planes" and is_one and phrase.text.lower() == "mpr":
            phrase = replace(phrase, kind="thing", slots={"kind": "slice"})
        elif phrase.kind == "lightbox" and phrase.text.lower().endswith("a grid") and not is_cut:
            phrase = replace(phrase, kind="annotation", slots={"name": "grid"})
        elif phrase.get("is_crossing") and not is_cut:
            found.append(replace(phrase, kind="three_planes", slots={}))
        found.append(phrase)
    return found


def bases_shown(reading: Reading) -> list[Slice]:
    stacks = stacks_of(reading.drawn, reading.workspace)
    return [stack[0] for stack in stacks if any(layer.visible for layer in stack)]


def keep_one(reading: Reading) -> None:
    """Of three planes the axial one, and of a lightbox the one in the middle."""
    stacks = stacks_of(reading.scene, reading.workspace)
    fitting = [s for s in stacks if overlays.plane_name(reading, s[0]) == "axial"] or stacks
    kept = fitting[len(fitting) // 2]
    reading.apply(medical.TileSlices(each="none"))
    reading.apply(actions.RemoveLayer(layers=ids(one for s in stacks if s != kept for one in s)))
    if kept[0].slab:
        reading.apply(medical.SetSlab(layers=ids(kept[:1]), projection="none"))


def lay_out(reading: Reading, clause: Clause) -> None:
    said = clause.take_all("lightbox", "three_planes", "columns", "beside")
    kinds, bases = {phrase.kind for phrase in said}, bases_shown(reading)
    shape = {name: count for phrase in said for name, count in phrase.slots.items()}
    if clause.takes_away or clause.take("off"):
        reading.apply(medical.TileSlices(each="none"))
        return
    for view in clause.all("plane_view"):
        clause.recast(view, "axes", axes=(view["axis"],))
    planes = {overlays.plane_name(reading, base) for base in bases}
    is_placed = clause.has("axes", "numbered", "every", "values", "place", "point", "extent")
    if "beside" in kinds and bases and (clause.has("dataset", "field") or not clause.left):
        _set_beside(reading, clause, bases)
        return
    if "three_planes" in kinds:
        clause.take_all("axes")
        if len(bases) == 1 and not is_placed:
            origin = slice_plane(bases[0], reading.block_of(bases[0]))[0]
            clause.put(said[0], "point", at=vector(origin), is_coordinate=True)
        if is_placed or len(planes) < 3:
            clause.put(said[0], "axes", axes=("orthogonal",))
            _draw_anew(reading, clause, said[0])
    elif is_placed or "rows" in shape or ("lightbox" in kinds and len(bases) < 2):
        if len(planes) == 1 and not clause.has("axes"):
            clause.put(said[0], "axes", axes=(*planes,))
        is_one_axis = sum(len(phrase["axes"]) for phrase in clause.all("axes")) < 2
        if is_one_axis and not clause.has("numbered", "every", "values", "place"):
            count = shape["rows"] * shape["columns"] if "rows" in shape else _USUAL_TILES
            clause.put(said[0], "numbered", count=count)
        _draw_anew(reading, clause, said[0])
    clause.take_all("thing", "all", "dataset")
    reading.apply(medical.TileSlices(**{name: shape[name] for name in {"columns"} & shape.keys()}))
    if clause.left:
        edit(reading, clause, [*bases_shown(reading)])


def moves_tiles(reading: Reading, clause: Clause) -> bool:
    """Among three planes, "axial slice 60" moves one. A lightbox gives way to one slice that is
    placed, and turns as a whole."""
    bases, is_placed = bases_shown(reading), clause.has("values", "place")
    is_plain = set(clause.kinds) <= {
        "thing",
        "axes",
        "values",
        "place",
        "only",
        "window",
        "numbered",
    }
    is_plain &= clause.thing.get("kind", "slice") == "slice" and clause.said("thing", "axes")
    if not is_plain or clause.takes_away or clause.does == "add" or clause.said("another", "also"):
        return False
    if any(p.get("by") or p["amounts"][0].of for p in clause.all("values")) or not bases[1:]:
        return False
    named = [axis for axes in clause.all("axes") for axis in axes["axes"]]
    planes = [overlays.plane_name(reading, base) for base in bases]
    if len(set(planes)) == len(planes):
        if not (is_placed and len(named) == 1 and named[0] in planes):
            return False
        clause.take_all("thing", "axes")
        edit(reading, clause, [bases[planes.index(named[0])]])
        return True
    if clause.does == "move" or not (is_placed or named):
        return False
    said = clause.left[0]
    clause.take_all("only")
    if not is_placed and (clause.thing.get("is_plural") or not clause.said("thing")):
        clause.put(said, "lightbox")
        clause.taken.append(clause.phrases[-1])
        if not clause.has("numbered"):
            clause.put(said, "numbered", count=len(bases))
    _draw_anew(reading, clause, said)
    if len(bases_shown(reading)) == 1:
        reading.apply(medical.TileSlices(each="none"))
    return True


def _set_beside(reading: Reading, clause: Clause, bases: list[Slice]) -> None:
    """Other data in the same planes, each on a tile of its own."""
    data = reading.data(clause)
    clause.taken += clause.borrowed + clause.all("thing") * (clause.thing.get("kind") == "slice")
    if data and reading.block(data).selection not in [one.data for one in reading.scene.shown]:
        for base in bases:
            reading.apply(actions.AddSlice(**data, over=base.id))
    is_apart = bool(data) or len(bases) == 1
    if is_apart and (faint := [one for one in reading.scene.shown if one.opacity < 1]):
        reading.apply(actions.SetStyle(layers=ids(faint), opacity=1))
    reading.apply(medical.TileSlices(each="layer" if is_apart else "plane"))


def _draw_anew(reading: Reading, clause: Clause, said: Phrase) -> None:
    """The new slices take the look of the old, and then the place of all that was drawn."""
    old = [
        layer for layer in reading.drawn.shown if not reading.is_new(layer) or layer.kind == "slice"
    ]
    if clause.thing.get("kind", "slice") != "slice":
        raise Unclear("Only slices can be laid out beside one another.")
    clause.put(said, "thing", kind="slice")
    add(reading, clause, "slice")
    focus = reading.scene.focus
    stacks = [s for s in stacks_of(reading.scene, reading.workspace) if set(ids(s)) & set(focus)]
    kept = {layer.id for stack in stacks for layer in stack}
    if gone := [one for one in reading.scene.layers if one.id in set(ids(old)) - kept]:
        reading.draft.apply(actions.RemoveLayer(layers=ids(gone)))
    reading.focus_on(focus)
