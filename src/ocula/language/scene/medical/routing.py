"""Clauses about slabs, rulers and layouts."""

from dataclasses import replace
from typing import Any

from ocula.actions import medical
from ocula.actions import scene as actions
from ocula.actions.scene.aligning import frame_of
from ocula.actions.scene.annotations import require_sides
from ocula.analysis.stacks import stacks_of
from ocula.analysis.viewpoint import ANATOMICAL_PLANES, slice_plane, vector
from ocula.analysis.workspace import Workspace
from ocula.engine.draft import Unclear
from ocula.language.grammar import Phrase
from ocula.language.scene import places
from ocula.language.scene.adding import add
from ocula.language.scene.amounts import METRES
from ocula.language.scene.clauses import Clause
from ocula.language.scene.editing import edit
from ocula.language.scene.medical import overlays, slabs, windows
from ocula.language.scene.reading import Reading, ids
from ocula.state.layers import Slice
from ocula.state.scene import Scene

_USUAL_TILES = 12


def carry_out(reading: Reading, clause: Clause) -> bool:
    """Whether that was the whole of the clause. If not, its words may have been read anew."""
    if reading.scene.data is None:
        return False
    _assume_millimetres(reading, clause)
    if clause.has("ruler") or _is_of_rulers(reading, clause):
        _ruler(reading, clause)
        return True
    if clause.has("window_question", "underlay"):
        (overlays.put_beneath if clause.has("underlay") else windows.answer)(reading, clause)
        return True
    _read_offset(reading, clause)
    overlays.read(reading, clause)
    if clause.has("lightbox", "three_planes", "columns", "beside"):
        _lay_out(reading, clause)
        return True
    if reading.scene.is_tiled and _moves_tiles(reading, clause):
        return True
    if _is_of_slab(reading, clause):
        _slab(reading, clause)
        return True
    left = clause.left
    windows.read(reading, clause)
    return bool(left) and not clause.left


def gathered(phrases: list[Phrase], scene: Scene, workspace: Workspace) -> list[Phrase]:
    """A request's phrases, with those read anew whose meaning lies in other clauses."""
    phrases = windows.gathered(slabs.gathered(phrases, scene), scene, workspace)
    return overlays.gathered(phrases, scene, workspace)


def _read_offset(reading: Reading, clause: Clause) -> None:
    """As "30 mm left of the midline" is."""
    if said := clause.peek("offset"):
        block, way = (
            reading.block(),
            require_sides(reading.scene, reading.workspace).side(said["side"]),
        )
        at = block.center + way * said["amount"].position(None, block)
        reading.draft.note("Took the middle of the scan's box for the patient's.")
        clause.recast(said, "point", at=vector(at), is_coordinate=True)
        if not clause.has("axes"):
            clause.put(said, "axes", axes=(list(ANATOMICAL_PLANES)[int(abs(way).argmax())],))


def _assume_millimetres(reading: Reading, clause: Clause) -> None:
    """Files of patients seldom name their unit, and every viewer takes it for this one."""
    amounts = [phrase.get("amount") for phrase in clause.all("thickness")]
    if clause.has("ruler") or any(one and one.unit in METRES for one in amounts):
        block = reading.block()
        if frame_of(block) and not block.length_units:
            reading.draft.note("The file names no unit of length; that of scans is the millimetre.")
            reading.apply(actions.SetUnits(length="mm"))


def _is_of_rulers(reading: Reading, clause: Clause) -> bool:
    """Where none has been drawn, "the ruler" is the scale bar."""
    bar = next((p for p in clause.all("annotation") if p.text.lower() == "ruler"), None)
    if bar and reading.scene.annotations.rulers and (clause.takes_away or clause.has("off")):
        clause.recast(bar, "rulers")
    return clause.has("rulers")


def _ruler(reading: Reading, clause: Clause) -> None:
    if clause.take("rulers"):
        if not (clause.takes_away or clause.take("off")):
            raise Unclear('Say where it goes: "ruler from (10, 20, 30) to (40, 20, 30)".')
        clause.take_all("all")
        reading.apply(medical.RemoveRulers())
        return
    if clause.takes_away:
        raise Unclear('Rulers are taken away together: "remove the rulers".')
    data, told = reading.data(clause), clause.take("reckoning") or Phrase("", "")
    clause.take_all("ask")
    for said in clause.take_all("ruler"):
        ends = {end: _end(reading, said[end], told, said.text) for end in ("start", "end")}
        names = [said[end]["label"] for end in ends if "label" in said[end]]
        data |= {"source": names[0].source, "field": names[0].field} if names else {}
        reading.apply(medical.AddRuler(**data, **ends))


def _end(reading: Reading, end: dict[str, Any], told: Phrase, text: str) -> Any:
    if "at" in end:
        is_index = end.get("is_index") or told.get("is_index") or "voxel" in text.lower()
        is_world = told.get("is_coordinate") or reading.block().length_units
        if is_world and not is_index:
            return end["at"]
        return places.world_point(end["at"], reading.block(), bool(is_index))
    if "label" not in end:
        return end.get("name", end.get("number"))
    value, *others = (name := end["label"]).values
    names = reading.block({"source": name.source, "field": name.field}).field.labels
    if others:
        raise Unclear(f"One end of that ruler fits several labels, such as {names[value]}.")
    return names[value]


def _bases(reading: Reading) -> list[Slice]:
    stacks = stacks_of(reading.drawn, reading.workspace)
    return [stack[0] for stack in stacks if any(layer.visible for layer in stack)]


def _is_of_slab(reading: Reading, clause: Clause) -> bool:
    more = clause.peek("resize")
    if more and "thi" in more.text.lower() and any(base.slab for base in _bases(reading)):
        clause.put(more, "slab")
    last = {name for action in reading.draft.last_actions for name in action["parameters"]}
    is_bare = clause.kinds == ["values"] and clause.said("it") and clause.does == "change"
    if last & {"thickness", "slices"} and is_bare and not clause.left[0].text.endswith("%"):
        # After a thickness, "make it 25" is another.
        amount = clause.left[0]["amounts"][0]
        amount = replace(amount, unit=amount.unit or "voxels" * ("slices" in last))
        clause.recast(clause.left[0], "thickness", amount=amount)
    if not clause.has(*slabs.KINDS) or clause.thing.get("kind", "slice") not in ("slice", "volume"):
        return False
    return clause.has("projected", "slab") or clause.said("thing") or bool(_bases(reading))


def _slab(reading: Reading, clause: Clause) -> None:
    """The slice that is there grows thick, unless another is asked for."""
    for view in clause.all("plane_view"):
        clause.recast(view, "axes", axes=(view["axis"],))
    bases, said = _bases(reading), clause.all(*slabs.KINDS)[0]
    if said.get("projection") == "none" and reading.scene.is_tiled and bases[1:]:
        clause.take_all("projected")
        _keep_one(reading)
        return
    if bases and overlays.is_laid_over(reading, clause):
        given = slabs.parameters(clause, reading.block_of(bases[0]), bases[0])
        reading.apply(medical.SetSlab(layers=ids(bases), **given))
        add(reading, clause, "data")
        return
    is_other = bool(bases) and reading.block(reading.data(clause.trial())).selection not in [
        layer.data for layer in reading.drawn.shown
    ]
    is_added = clause.said("another", "also") or (clause.does == "add" and clause.said("a"))
    named = [axis for axes in clause.all("axes") for axis in axes["axes"]]
    if not bases or is_other or is_added or clause.has("numbered") or "orthogonal" in named:
        if clause.takes_away:
            raise Unclear("There is no slab.")
        if not (is_added or clause.does == "add" or any(map(reading.is_new, reading.drawn.shown))):
            _clear(reading, "volume", "slice")
        clause.put(said, "thing", kind="slice")
        add(reading, clause, "slice")
        return
    clause.take_all("thing", "dataset", "field", "channels")
    lying = [one for one in bases if {one.axis, overlays.plane_name(reading, one)} & {*named}]
    if len(named) == 1 and not lying and len(bases) == 1:
        reading.apply(actions.MoveSlice(layers=ids(bases), axis=named[0]))
        lying = bases = _bases(reading)
    if named and len(lying) < len(named):
        raise Unclear('Say which slice, or "add" a slab along that axis.')
    clause.take_all("axes")
    layers = lying or bases
    if given := slabs.parameters(clause, reading.block_of(layers[0]), layers[0]):
        reading.apply(medical.SetSlab(layers=ids(layers), **given))
    if clause.left or not given:
        clause.do("change" if given else clause.does)
        reading.focus_on(ids(layers))
        windows.read(reading, clause)
        edit(reading, clause, [one for one in reading.scene.layers if one.id in ids(layers)])


def _keep_one(reading: Reading) -> None:
    """Of three planes the axial one, and of a lightbox the one in the middle."""
    stacks = stacks_of(reading.scene, reading.workspace)
    fitting = [s for s in stacks if overlays.plane_name(reading, s[0]) == "axial"] or stacks
    kept = fitting[len(fitting) // 2]
    reading.apply(medical.TileSlices(each="none"))
    reading.apply(actions.RemoveLayer(layers=ids(one for s in stacks if s != kept for one in s)))
    if kept[0].slab:
        reading.apply(medical.SetSlab(layers=ids(kept[:1]), projection="none"))


def _clear(reading: Reading, *kinds: str) -> None:
    if gone := [layer for layer in reading.drawn.shown if layer.kind in kinds]:
        reading.apply(actions.RemoveLayer(layers=ids(gone)))


def _lay_out(reading: Reading, clause: Clause) -> None:
    said = clause.take_all("lightbox", "three_planes", "columns", "beside")
    kinds, bases = {phrase.kind for phrase in said}, _bases(reading)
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
        edit(reading, clause, [*_bases(reading)])


def _moves_tiles(reading: Reading, clause: Clause) -> bool:
    """Among three planes, "axial slice 60" moves one. A lightbox gives way to one slice that is
    placed, and turns as a whole."""
    bases, is_placed = _bases(reading), clause.has("values", "place")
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
    if len(_bases(reading)) == 1:
        reading.apply(medical.TileSlices(each="none"))
    return True


def _set_beside(reading: Reading, clause: Clause, bases: list[Slice]) -> None:
    """Other data in the same planes, each on a tile of its own."""
    data = reading.data(clause)
    clause.taken += clause.borrowed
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
