"""Labels that words pick by their size: "the biggest one", "those under 500 voxels"."""

import re
from math import inf

from ocula.analysis.block import Block
from ocula.engine.draft import Unclear
from ocula.language.grammar import Phrase
from ocula.language.scene.clauses import Clause
from ocula.language.scene.measuring.subjects import labels_beside
from ocula.language.scene.reading import Reading
from ocula.state.layers import Labels, Slice, Solid
from ocula.wording import listing, plural

ALONE = re.compile(r"\b(only|just|alone|keep\w*|isolate|extract|but|except)\b", re.IGNORECASE)
_OF_PIECES = re.compile("connected|piece|component|fragment|island", re.IGNORECASE)
RESTYLES = ("color", "colormap", "opacity", "style", "fade", "name")


def read_label_sizes(reading: Reading, clause: Clause) -> None:
    _read_ranked_labels(reading, clause)
    for sized in (phrase for phrase in clause.all("labels") if "voxels" in phrase.slots):
        _read_sizes(reading, clause, sized)
    for own in filter(None, (clause, clause.exception)):
        for ranked in (phrase for phrase in own.all("labels") if "ranks" in phrase.slots):
            own.recast(ranked, "labels", numbers=[_labels_by_size(reading, clause, ranked)])


def _read_ranked_labels(reading: Reading, clause: Clause) -> None:
    """Among labels, "the biggest one" is a label, unless one label alone is drawn."""
    ranked = (
        one
        for one in clause.commands
        if one.kind == "pieces" and one.slots.keys() & {"only", "without"}
    )
    if (command := next(ranked, None)) is None or _OF_PIECES.search(command.text):
        return
    solids = [one for one in reading.drawn.shown if isinstance(one, Solid | Labels)]
    outlines = [one for one in reading.drawn.shown if isinstance(one, Slice) and one.outline]
    is_of_labels = all(one.kind in ("label", "labels") for one in solids) and (
        bool(outlines or solids) or (reading.scene.data is not None and reading.block().is_labels)
    )
    # After "only the biggest", the others are hidden and are still there to be ranked.
    if not is_of_labels or [one.kind for one in reading.drawn.layers] == ["label"]:
        return
    clause.commands.remove(command)
    clause.put(command, "labels", ranks=command.get("only") or command["without"])
    if "without" in command.slots:
        clause.do("hide")
    elif outlines and not solids:
        clause.put(command, "outlines")
    elif not (clause.has(*RESTYLES) or clause.takes_away) or ALONE.search(command.text):
        clause.put(command, "only")
        clause.do("show")


def _read_sizes(reading: Reading, clause: Clause, said: Phrase) -> None:
    """As in "hide the nuclei under 500 voxels"."""
    sizes, ends = _label_block(reading, clause).labels, said["voxels"]
    found = [v for v, size in sizes.items() if ends.get("low", 0) < size < ends.get("high", inf)]
    is_outlined = any(isinstance(one, Slice) and one.outline for one in reading.drawn.shown)
    if clause.takes_away and (is_outlined or not reading.drawn.layers):
        found = [label for label in sizes if label not in found]
        clause.do("show")
    if not found:
        least, most = min(sizes.values(), default=0), max(sizes.values(), default=0)
        raise Unclear(f"The labels have from {least:,} to {most:,} voxels.")
    clause.recast(said, "labels", numbers=[tuple(found)])
    if is_outlined:
        clause.put(said, "outlines")


def _label_block(reading: Reading, clause: Clause) -> Block:
    named = labels_beside(reading, Clause()) if clause.has("outlines") else {}
    drawn = (one.data for one in reading.scene.layers if reading.block_of(one).is_labels)
    beside = reading.block({key.removeprefix("mask_"): own for key, own in named.items()})
    block = reading.draft.read(next(drawn, beside.selection))
    if not block.is_labels:
        raise Unclear('This data has no labels; try "keep only the largest piece".')
    return block


def _labels_by_size(reading: Reading, clause: Clause, said: Phrase) -> tuple[int, ...]:
    block = _label_block(reading, clause)
    order = sorted(block.labels, key=lambda label: -block.labels[label])
    if max(map(abs, said["ranks"])) > len(order):
        raise Unclear(f"There are only {plural(len(order), 'label')}.")
    found = tuple(order[rank - (rank > 0)] for rank in said["ranks"])
    reading.draft.note(
        f'Took "{said.text}" to mean label{"s" * bool(found[1:])} {listing(map(str, found))}.'
    )
    return found
