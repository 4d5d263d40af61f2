"""Commands about materials and pieces, and the names that users give to what is drawn."""

import re
from collections.abc import Callable

from ocula.actions import scene as actions
from ocula.engine.draft import Unclear
from ocula.language.grammar import Phrase
from ocula.language.scene.clauses import Clause
from ocula.language.scene.label_sizes import ALONE, RESTYLES, read_label_sizes
from ocula.language.scene.reading import Reading, ids
from ocula.state.layers import Isosurface, Solid


def _contents(reading: Reading, command: Phrase) -> None:
    if reading.scene.data is None:
        reading.apply(actions.ListDatasets())
        return
    if reading.block().flat_axis is None:
        _materials(reading, command)
    reading.apply(actions.Describe())


def _materials(reading: Reading, command: Phrase) -> None:
    reading.apply(actions.ListLabels() if reading.block().is_labels else actions.ListMaterials())


def _boundaries(reading: Reading, command: Phrase) -> None:
    reading.apply(actions.AddLabels() if reading.block().is_labels else actions.AddBoundaries())


def _why(reading: Reading, command: Phrase) -> None:
    layers = None
    if "value" in command.slots:
        surfaces = (one for one in reading.scene.layers if isinstance(one, Isosurface))
        if not (layers := ids(one for one in surfaces if one.value == command["value"])):
            raise Unclear(f"There is no isosurface at {command['value']:g}.")
    reading.apply(actions.ExplainIsovalue(layers=layers))


def _pieces(reading: Reading, command: Phrase) -> None:
    if not any(isinstance(layer, Solid) for layer in reading.drawn.layers):
        if reading.drawn.layers:
            raise Unclear('Pieces are those of a surface; first ask for one, as in "isosurface".')
        reading.apply(actions.AddIsosurface())
    reading.apply(actions.KeepPieces(**command.slots))


COMMANDS: dict[str, Callable[[Reading, Phrase], None]] = {
    "contents": _contents,
    "materials": _materials,
    "boundaries": _boundaries,
    "similarity": lambda reading, _: reading.apply(actions.GetSimilarityMap()),
    "why": _why,
    "pieces": _pieces,
}


def read_pieces(reading: Reading, clause: Clause) -> None:
    """In "colour the largest piece red" the others stay; and "the largest piece" is not to be
    drawn alone where it is only asked about, or zoomed in on."""
    read_label_sizes(reading, clause)
    for command in (one for one in clause.commands if one.kind == "pieces" and one.get("only")):
        if ALONE.search(command.text):
            continue
        is_other = len(clause.commands) > 1 and clause.commands[0].kind == "zoom"
        if is_other or clause.takes_away or clause.has("measure", "histogram", "place", "crop"):
            said = sorted([*clause.phrases, *clause.commands], key=lambda phrase: phrase.start)
            clause.phrases, clause.commands = [], []
            words = reading.request[said[0].start : said[-1].end]
            reading.draft.skip(words, 'First take it by itself: "keep only the largest piece".')
        elif clause.has(*RESTYLES) and clause.does != "show" and reading.drawn.layers:
            clause.commands.remove(command)
            if named := clause.take("named"):
                reading.focus_on(named["ids"])
            reading.apply(actions.KeepPieces(**command.slots, apart=True))


def remember_name(reading: Reading, clause: Clause) -> None:
    """After "call this the plume", it is the plume in later studies too."""
    said = next((one for one in clause.taken if one.kind == "name"), None)
    layers = [layer for layer in reading.scene.layers if layer.id in reading.scene.focus]
    is_told = said and re.match(r"(call|name|rename) ", said.text, re.IGNORECASE)
    if is_told and len(layers) == 1 and isinstance(layers[0], Solid) and layers[0].name:
        reading.apply(actions.NameFeature(feature=re.sub(r"(?i)^the ", "", layers[0].name)))
