"""Clauses that name a mesh's blocks or patches."""

import re

from ocula.actions import flow
from ocula.engine.draft import Unclear
from ocula.language.grammar import Phrase
from ocula.language.scene.clauses import Clause
from ocula.language.scene.looks import look
from ocula.language.scene.reading import Reading, ids
from ocula.sources.base import BLOCK
from ocula.sources.subsets import blocks_named
from ocula.state.layers import Surface

_OF_ITS_OWN = ("surface", "outside", "same", "layer")
_RELATIVE = re.compile(r"\b(from|to|towards?|near|around|behind|along|past|into) $", re.IGNORECASE)
"""After these, it is named as a place, and is not what is to be drawn."""


def read_blocks(reading: Reading, clause: Clause) -> None:
    """What is left of the clause is about other layers."""
    every = tuple(one.name for one in reading.description.blocks if not one.is_patch)
    by = clause.peek("color_by")
    if by and by.get("field") == BLOCK and every and len(clause.left) == 1:
        clause.recast(by, "blocks", blocks=every)
    is_all = clause.kinds == ["all"] and clause.does == "show" and not clause.exception
    if is_all and reading.scene.chosen.blocks:
        reading.apply(flow.ShowBlocks(blocks=every))
    spared = clause.exception.take_all("blocks") if clause.exception else []
    if spared and (clause.has("all") or not clause.left):
        _all_but(reading, clause, spared)
    elif clause.has("blocks"):
        _named(reading, clause, {name for phrase in spared for name in phrase["blocks"]})
    elif spared:
        raise Unclear(f'Say "hide {spared[0].text}" by itself.')


def _all_but(reading: Reading, clause: Clause, spared: list[Phrase]) -> None:
    names = tuple(name for phrase in spared for name in phrase["blocks"])
    clause.take_all("all")
    clause.exception = None
    if clause.takes_away:
        reading.apply(flow.ShowBlocks(blocks=names, only=True))
    else:
        reading.require_layers()
        reading.apply(flow.HideBlocks(blocks=names))


def _named(reading: Reading, clause: Clause, spared: set[str]) -> None:
    said = clause.all("blocks")
    names = tuple(dict.fromkeys(n for one in said for n in one["blocks"] if n not in spared))
    blocks = blocks_named(names, reading.description)
    kind = clause.thing.get("kind", "surface")
    if not blocks or clause.has("clip", "cut", "crop", "histogram", "profile", "measure", "ask"):
        raise Unclear(f'To work on {said[0].text} alone, say "show only {said[0].text}" first.')
    clause.exception = clause.exception if clause.exception and clause.exception.left else None
    if clause.takes_away or clause.has("off"):
        clause.take_all("blocks", "off", "all")
        if clause.left:
            raise Unclear("")
        reading.require_layers()
        reading.apply(flow.HideBlocks(blocks=names))
    elif kind == "streamlines" and blocks[0].is_patch:
        clause.recast(said[0], "seeds", blocks=names)
    elif kind not in _OF_ITS_OWN or (clause.has("values", "range") and clause.has("thing")):
        if any(block.is_patch for block in blocks):
            raise Unclear(f"That is drawn within the volume, and {said[0].text} is a patch.")
        clause.take_all("blocks")
        reading.apply(flow.ShowBlocks(blocks=names, only=True))
    else:
        _show(reading, clause, said, names)


def _show(reading: Reading, clause: Clause, said: list[Phrase], names: tuple[str, ...]) -> None:
    parts = [one for one in reading.scene.layers if isinstance(one, Surface) and one.is_part]
    own = [one for one in parts if {*one.data.blocks} <= {*names}]
    is_drawn = {name for one in own for name in one.data.blocks} == {*names}
    if is_drawn and len(said) == 1 and clause.has("fade", "tint", "attribute", "name", "shift"):
        # A change that starts from how it looks now.
        clause.recast(said[0], "named", ids=ids(own))
        return
    if clause.does in ("move", "replace") or _RELATIVE.search(reading.request, 0, said[0].start):
        raise Unclear("A block or a patch can be shown, hidden, coloured and measured.")
    clause.take_all("blocks", "thing", "all")
    if field := clause.peek("field"):
        clause.recast(field, "color_by", **field.slots)
    if time := clause.take("time"):
        reading.apply(reading.timing(time, reading.scene))
    only = {"only": True} if clause.take_all("only") else {}
    style = look(reading, clause, reading.block())
    if (colors := clause.peek("color")) and len(colors["colors"]) == len(names):
        clause.take("color")
        for name, color in zip(names, colors["colors"], strict=True):
            reading.apply(flow.ShowBlocks(blocks=(name,), color=color, **style))
        style = {}
    if only or not colors:
        reading.apply(flow.ShowBlocks(blocks=names, **only, **style))
    if clause.left:
        raise Unclear("")
