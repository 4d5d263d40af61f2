"""A request read with the open data's own words: its fields, labels, layers and neighbours."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from ocula.analysis.block import UNNAMED
from ocula.analysis.derived.fields import stored
from ocula.analysis.workspace import Workspace
from ocula.errors import OculaError
from ocula.knowledge.features.corrections import names_of
from ocula.language.grammar import Phrase
from ocula.language.lexicon import Lexicon
from ocula.language.scene.climate.names import add_names
from ocula.language.scene.datasets import dataset_names, may_name_one
from ocula.language.scene.derived.names import with_derived_names
from ocula.language.scene.derived.spotting import with_derived
from ocula.language.scene.flow.names import add_flow_names, add_warp
from ocula.language.scene.measuring.spotting import questions
from ocula.language.scene.microscopy import phrases as microscopy
from ocula.language.scene.phrases import scene_grammar
from ocula.language.scene.phrases.questions import QUESTION
from ocula.language.scene.remarks import remarks
from ocula.language.scene.spelling import tokens_of
from ocula.language.tokens import Token, words_of
from ocula.sources import Field
from ocula.state.scene import Scene

_QUANTITIES = {
    "temperature temp t tc tk tos ts": "temperature|temp|sst|sea surface temperature|heat",
    "pressure pres press p": "pressure|pres",
    "velocity vel v u wind speed vectors": (
        "velocity|vel|wind|flow|airflow|air flow|speed|wind speed|flow speed|air speed|ocean"
        " currents|air velocity|flow velocity|gas flow|wind velocity|blood flow"
    ),
    "density dens rho": "density|rho",
    "displacement displ disp": "displacement|deformation|deflection",
    "concentration conc": "concentration",
    "vorticity vort omega": "vorticity",
    "precipitation precip qrain": "precipitation|rain",
    "salinity salt sos so": "salinity",
    "ke tke": "turbulent kinetic energy|kinetic energy|tke",
    "ep eps epsilon": "dissipation|dissipation rate|epsilon",
    "h2": "hydrogen",
    "o2": "oxygen",
    "ch4": "methane",
    "co2": "carbon dioxide",
    "dapi hoechst": "nuclei|nuclear stain|nuclear channel|dna",
}
"""What simulation codes and microscopes write, and what people say."""
_ANY_QUANTITY = (
    "density", "densities", "hu", "concentration", "concentrations", "brightness", "attenuation",
    "fluorescence", "potential", "probability", "amplitude", "gray value", "gray values",
    "gray level", "gray levels",
)  # fmt: skip
"""What the only field of a file may be called."""
_COMPARATIVES = {
    "temperature": ("hotter", "warmer", "colder", "cooler"),
    "speed": ("faster", "slower"),
}
_NOT_ORGANS = {"skeleton", "bone", "bones", "skin", "muscle", "fat", "blood", "nerve"}
_QUALIFIERS = {"white", "gray", "grey", "left", "right", "large", "small", "and", "the", "block"}
_SAME_LABEL = {
    "bones": "skeleton", "skeleton": "bone", "gut": "intestine", "nervous system": "nerve",
    "blood vessels": "blood", "vessels": "blood", "colon": "large intestine",
}  # fmt: skip


@dataclass(frozen=True)
class LabelName:
    """One word may stand for several labels: "eyes" for eye_retina and eye_white."""

    values: tuple[int, ...]
    source: str
    field: str


def parse(request: str, scene: Scene, workspace: Workspace) -> list[Phrase]:
    """The request's phrases, then its remarks."""
    grammar = scene_grammar()
    names = _names(request, scene, workspace, scene.sources)
    tokens = tokens_of(request, names)
    phrases = grammar.parse(request, names, tokens)
    # The folder is searched only when the request may name a dataset.
    if workspace.folder is not None and (scene.data is None or any(map(may_name_one, phrases))):
        datasets = dataset_names(request, phrases, scene, workspace.collection)
        names.add_names("dataset", datasets)
        phrases = grammar.parse(request, names, tokens)
        if others := _other_sources(phrases, scene, workspace):
            names = _names(request, scene, workspace, [*others, *scene.sources])
            names.add_names("dataset", datasets)
            phrases = grammar.parse(request, names, tokens)
    if marked := with_derived(request, names, tokens, phrases, scene, workspace):
        tokens, phrases = marked, grammar.parse(request, names, marked)
    if asked := questions(request, names, tokens, phrases):
        tokens = _standing_for(asked, tokens)
        phrases = grammar.parse(request, names, tokens)
    own = {phrase.start: phrase for phrase in asked}
    found = _with_remarks(request, names, tokens, phrases)
    return [
        own.get(p.start, replace(p, kind="unknown")) if p.kind == "question" else p for p in found
    ]


def own_names(request: str, scene: Scene, workspace: Workspace) -> Lexicon:
    return _names(request, scene, workspace, scene.sources)


def _standing_for(asked: list[Phrase], tokens: list[Token]) -> list[Token]:
    marks = [Token("sign", QUESTION, QUESTION, one.start, one.end) for one in asked]
    rest = [t for t in tokens if not any(one.start <= t.start < one.end for one in asked)]
    return sorted([*marks, *rest], key=lambda token: token.start)


def _with_remarks(
    request: str, names: Lexicon, tokens: list[Token], phrases: list[Phrase]
) -> list[Phrase]:
    grammar, asides = scene_grammar(), remarks(request, tokens, phrases)
    if not asides:
        return phrases
    rest = _with_subjects(_without(tokens, asides), asides)
    leading = [
        one for one in asides if one["beheld"] or (one["about"] and one.end <= rest[0].start)
    ]
    topics = [replace(one, kind="topic") for one in leading[-1:]]
    return [*topics, *_with_backdrop(grammar.parse(request, names, rest), asides), *asides]


def _with_subjects(tokens: list[Token], asides: list[Phrase]) -> list[Token]:
    """In "the background is too dark, make it white", "it" is the background."""
    tokens = [*tokens]
    for aside in (one for one in asides if one["part"]):
        pronouns = [token for token in tokens if token.word in ("it", "them", "that")]
        pronoun = next((token for token in pronouns if token.start > aside.end), None)
        if pronoun := pronoun or next(reversed(pronouns), None):
            tokens[tokens.index(pronoun)] = replace(pronoun, word=aside["part"])
    return tokens


def _with_backdrop(phrases: list[Phrase], asides: list[Phrase]) -> list[Phrase]:
    """In "the background prints badly, go white", the colour is the background's."""
    is_open = all(phrase.kind != "background" for phrase in phrases)
    for aside in (one for one in asides if one["part"] == "background" and is_open):
        color = next((p for p in phrases if p.kind == "color" and p.start > aside.end), None)
        if color:
            backdrop = replace(color, kind="background", slots={"color": color["colors"][0]})
            return [backdrop if phrase is color else phrase for phrase in phrases]
    return phrases


def _other_sources(phrases: list[Phrase], scene: Scene, workspace: Workspace) -> list[str]:
    named = [phrase["source"][0] for phrase in phrases if phrase.kind == "dataset"]
    if scene.data is None and len(workspace.collection.datasets) == 1:
        named.append(str(workspace.collection.datasets[0].path))
    return [source for source in named if source not in scene.sources]


def _without(tokens: list[Token], asides: list[Phrase]) -> list[Token]:
    rest = [t for t in tokens if not any(one.start <= t.start < one.end for one in asides)]
    while rest[0].word in (",", ".", ";", ":", "!", "so") and rest[1:]:
        rest = rest[1:]
    return rest


def _names(request: str, scene: Scene, workspace: Workspace, sources: Sequence[str]) -> Lexicon:
    lexicon = Lexicon()
    for source in dict.fromkeys(sources):
        # A file that cannot be read says so when it is opened.
        with suppress(OculaError):
            fields = stored(every := workspace.describe(scene, source).fields)
            field_names = _field_names(fields, request, scene)
            field_names = with_derived_names(field_names, every, scene, source)
            _add_fields(lexicon, fields, field_names)
            microscopy.add_words(lexicon, fields, field_names)
            add_names(lexicon, workspace.describe(scene, source))
            for quantity, words in _COMPARATIVES.items():
                said = field_names.get(quantity)
                if said and scene.data and said.name != scene.data.field:
                    lexicon.update("comparative", dict.fromkeys(words, said.name))
            for field in fields:
                _add_labels(lexicon, source, field)
            add_flow_names(lexicon, workspace.describe(scene, source))
            told = names_of(scene, workspace, source).values()
            lexicon.add_names("material", {one.name: one.name for one in told})
    add_warp(lexicon, request, scene)
    named = defaultdict(list)
    for layer in scene.layers:
        if layer.name and layer.kind != "label":
            named[layer.name].append(layer.id)
    lexicon.add_names("layer_name", {name: tuple(ids) for name, ids in named.items()})
    return lexicon


def _add_fields(lexicon: Lexicon, fields: Sequence[Field], names: Mapping[str, Field]) -> None:
    if len(fields) == 1:
        lexicon.update("subject", dict.fromkeys([*_ANY_QUANTITY, fields[0].name], True))
    # A field's own name outranks what another may be called.
    ranked = sorted(names.items(), key=lambda pair: pair[0] != pair[1].name)
    lexicon.add_names("field_name", {name: field.name for name, field in ranked})
    lexicon.update("field_name", {f"{name}'s": field.name for name, field in ranked})
    vectors = {name: field for name, field in ranked if field.components > 1}
    lexicon.add_names("vector_name", {name: field.name for name, field in vectors.items()})
    for field in (field for field in fields if field.components == 3):
        for component, axis in enumerate("xyz"):
            for name in (f"{field.name}{axis}", f"{field.name}_{axis}"):
                lexicon.add("field", name, {"field": field.name, "component": component})


def _field_names(fields: Sequence[Field], request: str, scene: Scene) -> dict[str, Field]:
    known = [f for f in fields if len(fields) > 1 or f.name.lower().strip("_") not in UNNAMED]
    names = {field.name: field for field in known}
    for field in known:
        last = field.name.rpartition("/")[2]
        names.setdefault(last, field)
        names.setdefault(field.long_name or last, field)
        if len(halves := re.split(r" (?:for|of) ", last)) == 2:
            for said in (f"{halves[1]} {halves[0]}", " of ".join(halves), " of the ".join(halves)):
                names.setdefault(said, field)
    names = _distinctive(names) | _quantities(known) | _channels(fields, request) | names
    # In a file of several images, "DAPI" is that of the one that is open.
    if series := next((f.series for f in fields if scene.data and f.name == scene.data.field), ""):
        own = [field for field in fields if field.series == series]
        names |= _channels(own, request) | {f.name.removeprefix(f"{series} "): f for f in own}
    others = [field for field in fields if scene.data and field.name != scene.data.field]
    if len(fields) == 2 and len(others) == 1:
        names |= {f"other {word}": others[0] for word in ("channel", "field", "variable")}
    return names


def _quantities(fields: Sequence[Field]) -> dict[str, Field]:
    names: dict[str, Field] = {}
    for written, said in _QUANTITIES.items():
        spellings = written.split()
        fitting = [f for f in fields if f.name.lower() in spellings or _core(f.name) in spellings]
        if "speed" in said:
            # A lone u or v is one component of a flow, not the flow.
            fitting = [f for f in fitting if f.components > 1 or len(_core(f.name)) > 1]
        if fitting:
            names |= dict.fromkeys(said.split("|"), fitting[0])
    return names


def _core(name: str) -> str:
    return re.sub(r"[\d_ ]*(mag|magnitude)?$", "", name.rpartition("/")[2].lower())


def _channels(fields: Sequence[Field], request: str) -> dict[str, Field]:
    """Channels count from 0, unless the request shows that its writer counts from 1."""
    channels = [f for f in fields if f.role == "channel" and f.series == fields[0].series]
    names: dict[str, Field] = {}
    first = 1 if re.search(rf"\b(ch|channel) ?{len(channels)}\b", request, re.IGNORECASE) else 0
    for number, field in enumerate(channels, start=first):
        names |= {f"{word}{number}": field for word in ("channel ", "ch ", "ch")}
    for ordinal, field in zip(("first", "second", "third", "fourth"), channels, strict=False):
        names[f"{ordinal} channel"] = field
        if "first channel" in request.lower():
            names |= dict.fromkeys([ordinal, f"{ordinal} one"], field)
    return names


def _distinctive(names: Mapping[str, Field]) -> dict[str, Field]:
    """Runs of words that are part of one field's name alone, and mean nothing else."""
    grammar = scene_grammar()
    owners: dict[str, dict[str, Field]] = defaultdict(dict)
    for name, field in names.items():
        words = words_of(re.sub(r"[_/,]|(?<=[a-z])(?=[A-Z])", " ", name))
        is_own = [word not in grammar.words and word not in grammar.lexicon.words for word in words]
        runs = ((a, b) for a in range(len(words)) for b in range(a + 1, len(words) + 1))
        spans = [words[a:b] for a, b in runs if any(is_own[a:b])]
        # "Void fraction" for Void Volume Fraction.
        for run in [*spans, words[:1] + words[-1:]] if is_own[:1] == [True] else spans:
            if len("".join(run)) > 3:
                owners[" ".join(run)][field.name] = field
    return {
        said: field
        for said, fields in owners.items()
        if len(fields) == 1
        for field in fields.values()
    }


def _add_labels(lexicon: Lexicon, source: str, field: Field) -> None:
    groups = defaultdict(list)
    for value, name in field.labels.items():
        words = [word for word in re.split(r"[\W_]+", name.lower()) if word]
        parts = (word for word in words if len(word) > 2 and word not in _QUALIFIERS)
        for said in {name.lower(), " ".join(words), *parts}:
            groups[said].append(value)
    for said, own in _SAME_LABEL.items():
        if own in groups:
            groups.setdefault(said, groups[own])
    organs = [value for value, name in field.labels.items() if name.lower() not in _NOT_ORGANS]
    if 0 < len(organs) < len(field.labels):
        groups |= dict.fromkeys(["organs", "internal organs", "soft organs", "viscera"], organs)
    names = {said: LabelName(tuple(values), source, field.name) for said, values in groups.items()}
    lexicon.add_names("label", names)
    lexicon.update("label", {f"{said}'s": name for said, name in names.items()})
