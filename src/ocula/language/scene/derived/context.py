"""What the words for a derived field may draw on: the fields that a request names, and a
category, which matches any of its words, for each thing that is true of it or of the data."""

import re

from ocula.actions.derived.defining import definitions
from ocula.analysis.climate.areas import is_mapped
from ocula.analysis.climate.dates import is_dated
from ocula.analysis.derived.flows import velocity_of
from ocula.analysis.workspace import Workspace
from ocula.language.lexicon import Lexicon
from ocula.language.scene.climate.names import years_of
from ocula.language.scene.derived.terms import FLOW, IT
from ocula.language.scene.phrases import scene_grammar
from ocula.language.tokens import Token
from ocula.sources.base import Field
from ocula.state.derived import Call, Operator, Other, Reduce, Smooth, call, terms_of
from ocula.state.layers import Solid
from ocula.state.scene import Scene

ASKS = re.compile(r"\b(what|what's|whats|how|when|where|which|tell|report|print)\b")
_OF_A_PICTURE = re.compile(
    r"\b(maps?|mapped|swath|(per|each|every)[ -](grid ?)?(box|pixel|voxel|cell|point)|(mean"
    r"|average) field)\b"
    r"|\bas (an? (slice|picture|image|volume|isosurface|field)|streamlines|arrows|vectors)\b"
    r"|\b(mean|average) flow field\b"
    r"|\b(slices? (of|through|showing)|iso\w+ of|contours?( of)?|render\w*( of)?"
    r"|colou?r\w*( it)? by|(image|picture|section) of) (the |its |an? )?(\w+ )?"
    r"(mean|av|max|min|peak|high|low|st|sd|sum|total|diff|change|ratio|med|var|rms|trend)"
)
_OF_SHOWING = re.compile(r"\b(show|display|draw|view|visuali[sz]e|see|compute|calculate|take)\b")
_OF_A_CURVE = re.compile(r"\b(profile|curve|graph|chart|line|series|table|against|versus|vs)\b")
_OF_TWO = re.compile(r"minus|subtract|divid|ratio|times|multipl|difference| [-/*] ", re.IGNORECASE)
_DEFINES = re.compile(
    r"\b(compute|calculate|define|derive|evaluate|let|call|name|named|called)\b|="
)
_OF_EACH_STEP = re.compile(
    r"\b(max|min|peak|\w+est\b|std|standard dev|median|series|animat|movie|gif|hovm|when|evol"
    r"|month by|monthly|each|every|cycle|vs|versus|chang|trend)"
)
"""With these, "in summer" does not stand for the summer's mean."""
COUNTS = "one two three four five six seven eight nine ten eleven twelve".split()  # noqa: SIM905
_FLOWS = ("velocity", "velocities", "flow", "wind", "winds", "currents", "velocity vector")
_SPEEDS = ("speed", "wind speed", "flow speed", "current speed", "air speed", "windspeed")
_SUBJECTS = """data dataset field variable quantity image scan volume stack ct mri values intensity
    intensities signal hu"""
_LETTERS = {"t": "temperature", "p": "pressure", "rho": "density", "u": "velocity"}
"""What a formula may call a field, where none has that name."""
_COMPONENTS: tuple[Operator, ...] = ("x", "y", "z")


def lexicon_of(
    request: str,
    names: Lexicon,
    tokens: list[Token],
    fields: tuple[Field, ...],
    scene: Scene,
    workspace: Workspace,
) -> Lexicon:
    words = [token.word for token in tokens]
    own, known = _operands(names, words, fields), scene_grammar()
    for at in range(len(words)) if fields and _OF_TWO.search(request) else ():
        for end, (path, *more) in names.matches("dataset", words, at):
            meant = fields[0].name if path == scene.chosen.source else Other(source=path)
            own.update("operand", {} if more else {" ".join(words[at:end]): meant})
    for token in tokens:
        is_known = any(token.word in one.words for one in (known, known.lexicon, own))
        if token.kind == "word" and not is_known:
            own.add("stranger", token.word, token.text)
    if fields and is_dated(record := workspace.describe(scene, scene.chosen.source)):
        _add_years(own, years_of(record), len(record.times))
    facts = _of_words(request.lower()) | (_of_data(fields, scene, workspace) if fields else {})
    for category in (category for category, is_so in facts.items() if is_so):
        own.update(category, dict.fromkeys(words, True))
    # Only names are spared the mending of slips.
    own.words = {*names.words, *(word for said in (*_SPEEDS, *_FLOWS) for word in said.split())}
    return own


def _add_years(own: Lexicon, years: list[str], steps: int) -> None:
    if steps == 12 * len(years):
        own.add("record_length", f"{steps} month", {})
    for count in (len(years), *COUNTS[len(years) - 1 : len(years)]):
        own.update("record_length", {f"{count} year": {}, f"{count} years": {}})
    places = dict(zip(("first", "second", "third"), years, strict=False))
    places["final"] = years[-1]
    own.update("nth_year", {f"{place} year": year for place, year in places.items()})


def _operands(names: Lexicon, words: list[str], fields: tuple[Field, ...]) -> Lexicon:
    own, vectors = Lexicon(), {field.name for field in fields if field.components > 1}
    _add_components(own, words, fields)
    for at, word in enumerate(words):
        for end, name in names.matches("field_name", words, at):
            said = " ".join(words[at:end])
            is_speed = name in vectors and "speed" in said
            own.add("operand", said, call("magnitude", name) if is_speed else name)
            own.update("vector", {said: True} if name in vectors else {})
        for _, part in names.matches("field", words, at):
            own.add("operand", word, call(_COMPONENTS[part["component"]], part["field"]))
        for _, part in names.matches("field", [word[1:]], 0) if word[0] == "d" else ():
            own.add("d_operand", word, call(_COMPONENTS[part["component"]], part["field"]))
        if any(names.matches("subject", words, at)):
            own.add("operand", word, IT)
        for category, said in (("operand", word), ("d_operand", word[1:] * (word[0] == "d"))):
            for spelt in (said, _LETTERS.get(said, said)):
                for _, name in names.matches("field_name", [spelt], 0):
                    own.add(category, word, name)
    own.words |= names.words
    if isinstance(velocity_of(fields), Call):
        own.update("operand", dict.fromkeys(_FLOWS, FLOW))
        own.update("operand", dict.fromkeys(_SPEEDS, call("magnitude", FLOW)))
        own.update("vector", dict.fromkeys(_FLOWS, True))
    own.update("subject", dict.fromkeys(_SUBJECTS.split(), True))
    return own


def _add_components(own: Lexicon, words: list[str], fields: tuple[Field, ...]) -> None:
    """In "du/dy" and "u*v", the letters are the velocity's components."""
    flow = velocity_of(fields)
    if not isinstance(flow, str) or {"u", "v", "w"} & {field.name.lower() for field in fields}:
        return
    parts = {letter: call(axis, flow) for letter, axis in zip("uvw", _COMPONENTS, strict=True)}
    own.update("d_operand", {f"d{letter}": part for letter, part in parts.items()})
    if {"*", "^"} & {*words} and {"v", "w"} & {*words}:
        own.update("operand", parts)


def _of_words(text: str) -> dict[str, object]:
    told = [one for one in re.split(r"[?;] ", text) if not ASKS.match(one)]
    drawn = " ".join(one for one in told if not _OF_A_CURVE.search(one))
    return {
        "drawn": drawn,
        "pictured": _OF_A_PICTURE.search(drawn),
        "shown": _OF_A_PICTURE.search(drawn) or _OF_SHOWING.search(drawn),
        "averaging": not _OF_EACH_STEP.search(text),
        "told": not ASKS.search(text) and "?" not in text,
        "spinning": re.search(r"vorticity|curl", text) and not re.search(r"rotat|spin|orbit", text),
        "defining": _DEFINES.search(text),
        "sliced": re.search(r"\b(on|as) an? (\w+ )?(slice|plane|cut)\b", text),
        "drawing": re.search(r"\b(draw|display|visuali[sz]e)\b", drawn),
        "unsliced": not re.search(r"slice|profile|line|section|cut|clip|plot", text),
    }


def _of_data(fields: tuple[Field, ...], scene: Scene, workspace: Workspace) -> dict[str, object]:
    known, grid = definitions(scene, scene.chosen.source), fields[0].grid
    shapes = [one for one in scene.layers if one.id in scene.focus and isinstance(one, Solid)]
    return {
        "flowing": velocity_of(fields),
        "undivided": all(field.components == 1 for field in fields),
        "solid": grid and min(grid.shape) > 1,
        "mapped": is_mapped(grid),
        "dated": is_dated(workspace.describe(scene, scene.chosen.source)),
        "timed": workspace.describe(scene, scene.chosen.source).times[1:],
        "smooth_now": any(isinstance(t, Smooth) for one in known.values() for t in terms_of(one)),
        # "Call it spin" is then of the new field, and not of a shape or of the picture.
        "nameless": isinstance(known.get(scene.chosen.field), Call | Reduce) and not shapes,
    }
