"""Clauses about slabs, rulers and layouts."""

from dataclasses import replace
from typing import Any

from ocula.actions import medical
from ocula.actions import scene as actions
from ocula.actions.scene.annotations import require_sides
from ocula.analysis.viewpoint import ANATOMICAL_PLANES, vector
from ocula.analysis.workspace import Workspace
from ocula.engine.draft import Unclear
from ocula.language.grammar import Phrase
from ocula.language.scene.adding import add
from ocula.language.scene.clauses import Clause
from ocula.language.scene.editing import edit
from ocula.language.scene.medical import layouts, lines, overlays, slabs, windows
from ocula.language.scene.microscopy.rereading import reread
from ocula.language.scene.reading import Reading, ids
from ocula.state.scene import Scene


def carry_out(reading: Reading, clause: Clause) -> bool:
    """Whether that was the whole of the clause. If not, its words may have been read anew."""
    if reading.scene.data is None:
        return False
    lines.assume_millimetres(reading, clause)
    if clause.has("ruler") or _is_of_rulers(reading, clause):
        _ruler(reading, clause)
        return True
    if clause.has("window_question", "underlay"):
        (overlays.put_beneath if clause.has("underlay") else windows.answer)(reading, clause)
        return True
    _read_offset(reading, clause)
    overlays.read(reading, clause)
    if clause.has("lightbox", "three_planes", "columns", "beside"):
        layouts.lay_out(reading, clause)
        return True
    if reading.scene.is_tiled and layouts.moves_tiles(reading, clause):
        return True
    if _is_of_slab(reading, clause):
        _slab(reading, clause)
        return True
    left = clause.left
    windows.read(reading, clause)
    return bool(left) and not clause.left


def gathered(phrases: list[Phrase], scene: Scene, workspace: Workspace) -> list[Phrase]:
    """A request's phrases, with those read anew whose meaning lies in other clauses."""
    if scene.data is not None:
        phrases = reread(phrases, scene, workspace)
    phrases = slabs.gathered(layouts.gathered(phrases, scene), scene)
    return overlays.gathered(windows.gathered(phrases, scene, workspace), scene, workspace)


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
    if not reading.drawn.layers and clause.has("axes"):
        add(reading, clause, "slice")
    clause.taken += [p for p in clause.all("thing", "axes") if _is_shown(reading, p)]
    for said in clause.take_all("ruler"):
        ends = {end: _end(reading, said[end], told, said) for end in ("start", "end")}
        names = [said[end]["label"] for end in ends if "label" in said[end]]
        data |= {"source": names[0].source, "field": names[0].field} if names else {}
        reading.apply(medical.AddRuler(**data, **ends))


def _is_shown(reading: Reading, said: Phrase) -> bool:
    """Whether the words are for a slice that is there."""
    planes = {overlays.plane_name(reading, base) for base in layouts.bases_shown(reading)}
    return bool(planes) and (said.get("kind") == "slice" or {*said.get("axes", [""])} <= planes)


def _end(reading: Reading, end: dict[str, Any], told: Phrase, said: Phrase) -> Any:
    if "at" in end:
        is_index = any(one.get("is_index") for one in (told, said["start"], said["end"]))
        is_world = told.get("is_coordinate") or reading.block().length_units
        if is_world and not is_index and len(end["at"]) == 3:
            return end["at"]
        said = replace(said, slots=said.slots | {"is_index": is_index})
        return lines.located(reading, end["at"], said, reading.block())
    if "label" not in end:
        return end.get("name", end.get("number"))
    value, *others = (name := end["label"]).values
    names = reading.block({"source": name.source, "field": name.field}).field.labels
    if others:
        raise Unclear(f"One end of that ruler fits several labels, such as {names[value]}.")
    return names[value]


def _is_of_slab(reading: Reading, clause: Clause) -> bool:
    more = clause.peek("resize")
    if (
        more
        and "thi" in more.text.lower()
        and any(base.slab for base in layouts.bases_shown(reading))
    ):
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
    return (
        clause.has("projected", "slab")
        or clause.said("thing")
        or bool(layouts.bases_shown(reading))
    )


def _slab(reading: Reading, clause: Clause) -> None:
    """The slice that is there grows thick, unless another is asked for."""
    for view in clause.all("plane_view"):
        clause.recast(view, "axes", axes=(view["axis"],))
    bases, said = layouts.bases_shown(reading), clause.all(*slabs.KINDS)[0]
    if said.get("projection") == "none" and reading.scene.is_tiled and bases[1:]:
        clause.take_all("projected")
        layouts.keep_one(reading)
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
        lying = bases = layouts.bases_shown(reading)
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


def _clear(reading: Reading, *kinds: str) -> None:
    if gone := [layer for layer in reading.drawn.shown if layer.kind in kinds]:
        reading.apply(actions.RemoveLayer(layers=ids(gone)))
