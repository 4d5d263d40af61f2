"""The open data's own words: its fields, labels, layers and neighbouring datasets."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

from ocula.analysis.block import UNNAMED
from ocula.analysis.workspace import Workspace
from ocula.errors import OculaError
from ocula.language.grammar import Phrase
from ocula.language.lexicon import Lexicon
from ocula.language.scene.phrases import scene_grammar
from ocula.language.scene.phrases.data import SUBJECTS
from ocula.language.tokens import words_of
from ocula.sources import Field
from ocula.sources.names import stem_of
from ocula.state.scene import Scene

_QUANTITIES = {
    "temperature temp sst": "temperature temp t tc tk tos ts",
    "pressure pres": "pressure pres press p",
    "velocity vel wind winds flow airflow air_flow speed wind_speed flow_speed currents": "velocity vel v u wind speed vectors",
    "density rho": "density dens rho",
    "displacement deformation": "displacement displ disp",
    "concentration": "concentration conc",
    "vorticity": "vorticity vort omega",
    "precipitation rain": "precipitation precip qrain",
}
"""What people say, and what simulation codes write."""
_NOT_ORGANS = {"skeleton", "bone", "bones", "skin", "muscle", "fat", "blood", "nerve"}
_QUALIFIERS = {"white", "gray", "grey", "left", "right", "large", "small", "and", "the", "block"}
_SAME_LABEL = {
    "bones": "skeleton",
    "skeleton": "bone",
    "gut": "intestine",
    "nervous system": "nerve",
}


@dataclass(frozen=True)
class LabelName:
    """One word may stand for several labels: "eyes" for eye_retina and eye_white."""

    values: tuple[int, ...]
    source: str
    field: str


def parse(request: str, scene: Scene, workspace: Workspace) -> list[Phrase]:
    """The folder is searched only when the request may name a dataset."""
    grammar = scene_grammar()
    phrases = grammar.parse(request, _names(request, scene, workspace, scene.sources))
    if workspace.folder is None or not (scene.data is None or any(map(_may_name_data, phrases))):
        return phrases
    datasets = _datasets(request, phrases, scene, workspace)
    phrases = grammar.parse(request, _names(request, scene, workspace, scene.sources, datasets))
    named = [phrase["source"][0] for phrase in phrases if phrase.kind == "dataset"]
    if scene.data is None and len(workspace.collection.datasets) == 1:
        named.append(str(workspace.collection.datasets[0].path))
    if set(named) <= set(scene.sources):
        return phrases
    return grammar.parse(
        request, _names(request, scene, workspace, [*named, *scene.sources], datasets)
    )


def _may_name_data(phrase: Phrase) -> bool:
    opens = phrase.kind == "describe" or phrase.get("does") == "open"
    return opens or phrase.kind in ("unknown", "material", "whole") or bool(phrase.typos)


def _datasets(
    request: str, phrases: list[Phrase], scene: Scene, workspace: Workspace
) -> dict[str, tuple[str, ...]]:
    """By each name that fits, the paths that it fits."""
    collection, found = workspace.collection, defaultdict(list)
    entries = [entry for entry in collection.datasets if entry.kind == "data"]
    for entry in entries:
        for name in {entry.name, entry.path.name, stem_of(entry.path)}:
            if name.lower() not in scene_grammar().words:
                found[name].append(str(entry.path))
    # What a README says of a file finds it only for someone who is looking for a file.
    is_looking = scene.data is None or any(
        phrase.kind == "describe" or phrase.get("does") in ("open", "switch") for phrase in phrases
    )
    groups = groupby(
        phrases, lambda phrase: phrase.kind in ("unknown", "material", "whole", "subject")
    )
    runs = [list(group) for is_name, group in groups if is_name]
    owners = [[phrase] for run in runs for phrase in run if phrase.text.endswith(("'s", "’s"))]
    for run in runs + owners:
        if is_looking or any(phrase.kind != "subject" for phrase in run):
            said = request[run[0].start : run[-1].end]
            name = re.sub(r"['’]s$", "", said)
            fits = [entry for entry in collection.find(name) if entry.kind == "data"]
            fits = [e for e in fits if is_looking or _starts_a_word(name, e.name)]
            if fits and not (
                scene.data and all(phrase.kind == "subject" for phrase in run[:1]) and len(fits) > 1
            ):
                found.setdefault(said, [str(entry.path) for entry in fits])
    return {name: _nearest(paths, scene) for name, paths in found.items()}


def _starts_a_word(said: str, name: str) -> bool:
    own = re.split(r"[\W_]+", name.lower())
    asked = [word for word in re.split(r"[\W_]+", said.lower()) if word not in SUBJECTS]
    return bool(asked) and all(any(word.startswith(one) for word in own) for one in asked)


def _nearest(paths: list[str], scene: Scene) -> tuple[str, ...]:
    """Of several, the one that is open, or else those that are named most like it."""
    if scene.data is None or len(paths) == 1:
        return tuple(paths)
    family = re.split(r"[\W_]+", Path(scene.data.source).name)[0]
    akin = [path for path in paths if Path(path).name.startswith(family)]
    return tuple([path for path in paths if path in scene.sources] or akin or paths)


def _names(
    request: str,
    scene: Scene,
    workspace: Workspace,
    sources: Sequence[str],
    datasets: dict[str, tuple[str, ...]] | None = None,
) -> Lexicon:
    lexicon = Lexicon()
    for source in dict.fromkeys(sources):
        # A file that cannot be read says so when it is opened.
        with suppress(OculaError):
            fields = workspace.describe(scene, source).fields
            _add_fields(lexicon, fields, request)
            others = [
                field.name for field in fields if scene.data and field.name != scene.data.field
            ]
            if len(fields) == 2 and len(others) == 1:
                lexicon.update(
                    "field_name",
                    {f"other {word}": others[0] for word in ("channel", "field", "variable")},
                )
            for field in fields:
                _add_labels(lexicon, source, field)
    lexicon.add_names("dataset", datasets or {})
    named = defaultdict(list)
    for layer in scene.layers:
        if layer.name and layer.kind != "label":
            named[layer.name].append(layer.id)
    lexicon.add_names("layer_name", {name: tuple(ids) for name, ids in named.items()})
    return lexicon


def _add_fields(lexicon: Lexicon, fields: Sequence[Field], request: str) -> None:
    if len(fields) == 1:
        lexicon.update("subject", dict.fromkeys(["density", "densities", "hu"], True))
    known = [f for f in fields if len(fields) > 1 or f.name.lower().strip("_") not in UNNAMED]
    names = {field.name: field for field in known}
    for field in known:
        last = field.name.rpartition("/")[2]
        names.setdefault(last, field)
        names.setdefault(field.long_name or last, field)
        if len(halves := re.split(r" (?:for|of) ", last)) == 2:
            for said in (f"{halves[1]} {halves[0]}", " of ".join(halves), " of the ".join(halves)):
                names.setdefault(said, field)
    for said, written in _QUANTITIES.items():
        fitting = [field for field in known if _core(field.name) in written.split()]
        if "speed" in said:
            # A lone u or v is one component of a flow, not the flow.
            fitting = [f for f in fitting if f.components > 1 or len(_core(f.name)) > 1]
        if fitting:
            names = dict.fromkeys(said.split(), fitting[0]) | names
    names = _distinctive(names.items()) | names
    channels = [field for field in fields if field.role == "channel"]
    # Channels count from 0, unless the request shows that its writer counts from 1.
    first = int(bool(re.search(rf"\b(ch|channel) ?{len(channels)}\b", request, re.IGNORECASE)))
    for place, field in enumerate(channels):
        numbered = [f"{word}{place + first}" for word in ("channel ", "ch ", "ch")]
        ordinals = [f"{o} channel" for o in ("first", "second", "third", "fourth")[place:][:1]]
        names = dict.fromkeys([*numbered, *ordinals], field) | names
    # A field's own name outranks what another may be called.
    ranked = dict(sorted(names.items(), key=lambda pair: pair[0] != pair[1].name))
    lexicon.add_names("field_name", {name: field.name for name, field in ranked.items()})
    vectors = {name: field.name for name, field in ranked.items() if field.components > 1}
    lexicon.add_names("vector_name", vectors)


def _core(name: str) -> str:
    return re.sub(r"[\d_ ]*(mag|magnitude)?$", "", name.rpartition("/")[2].lower())


def _distinctive(names: Iterable[tuple[str, Field]]) -> dict[str, Field]:
    """Runs of words that are part of one field's name alone, and mean nothing else."""
    grammar, owners = scene_grammar(), defaultdict(dict)
    for name, field in names:
        words = words_of(re.sub(r"[_/,]|(?<=[a-z])(?=[A-Z])", " ", name))
        for start in range(len(words)):
            for end in range(start + 1, len(words) + 1):
                run = words[start:end]
                if (
                    any(w not in grammar.words | grammar.lexicon.words for w in run)
                    and len("".join(run)) > 3
                ):
                    owners[" ".join(run)][field.name] = field
    return {
        said: next(iter(fields.values())) for said, fields in owners.items() if len(fields) == 1
    }


def _add_labels(lexicon: Lexicon, source: str, field: Field) -> None:
    groups = defaultdict(list)
    for value, name in field.labels.items():
        for part in {name, *(word for word in re.split(r"[\W_]+", name) if len(word) > 2)}:
            if part == name or part.lower() not in _QUALIFIERS:
                groups[part.lower()].append(value)
    for said, own in _SAME_LABEL.items():
        if own in groups:
            groups.setdefault(said, groups[own])
    organs = [value for value, name in field.labels.items() if name.lower() not in _NOT_ORGANS]
    if 0 < len(organs) < len(field.labels):
        groups |= dict.fromkeys(["organs", "internal organs", "soft organs", "viscera"], organs)
    names = {said: LabelName(tuple(values), source, field.name) for said, values in groups.items()}
    lexicon.add_names("label", names)
