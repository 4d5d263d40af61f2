"""Words that mean something because of what this table is: "baseline", "died", "autosomes"."""

import re
from itertools import product
from pathlib import Path
from string import digits

from ocula.analysis.tables import Data
from ocula.analysis.tables.usual import key
from ocula.language.figure.table import FEW_LEVELS, Table
from ocula.language.lexicon import Lexicon
from ocula.state.figure import col

_FILE = re.compile(r"[\w./~-]+\.(?:csv|tsv|txt|tab|xlsx|xlsm|parquet)(?:\.gz)?\b", re.IGNORECASE)
_OUTCOMES = """event events death deaths dead died deceased relapse relapsed recurrence recurred
    failure failed progression progressed"""
_OF_SURVIVAL = re.compile(r"surviv|kaplan|\bkm\b|incidence|censor|curve", re.IGNORECASE)
_OF_OTHER_PLOTS = re.compile(r"\b(pie|bar|box|violin|hist|scatter|density|donut)", re.IGNORECASE)
"""In these, "1 means dead" gives a name, rather than telling the event."""
_POINTERS = ("new", "this", "these", "that", "those", "this new", "these new")
_WORKED_OUT = ("transformed", "derived", "resulting", "calculated", "computed")
_NEW_THINGS = (
    "column", "variable", "group", "groups", "category", "categories", "grouping", "bins", "ratio",
    "score", "difference",
)  # fmt: skip


def placeholder(place: int) -> str:
    """A word that no one would type, to stand where a column was defined."""
    return "__made__" + "_" * place


def add_own_words(
    lexicon: Lexicon, table: Table, request: str, categories: dict[str, Data]
) -> None:
    levels = {
        name: data.levels(name)
        for name, data in categories.items()
        if data.distinct(name) <= FEW_LEVELS
    }
    for name in [*list(table.columns)[:500], *(text for own in levels.values() for text in own)]:
        lexicon.words.update(re.findall(r"[a-z]{4,}", name.lower()))
    _add_files(lexicon, Path(table.figure.source), request)
    _add_patients(lexicon, table)
    _add_moments(lexicon, table)
    if _OF_SURVIVAL.search(request) or not _OF_OTHER_PLOTS.search(request):
        lexicon.update("happening", dict.fromkeys(_OUTCOMES.split(), True))
    if "age" in table.columns and re.search(r"(bigger|larger) \w+ \S+ older", request.lower()):
        lexicon.add("elder", "older", col("age"))
    if (raw := table.usual("p")) and (adjusted := table.usual("adjusted_p")):
        for word in ("unadjusted", "nominal", "raw", "uncorrected"):
            lexicon.add("p_sort", word, col(raw))
        lexicon.update("p_sort", dict.fromkeys(("adjusted", "corrected"), col(adjusted)))
    if (chromosome := table.usual("chromosome")) and chromosome in levels:
        for word, ends in (
            ("autosomes", digits),
            ("autosomal", digits),
            ("sex chromosomes", "XY"),
            ("mitochondrial", "MT"),
        ):
            if own := tuple(
                value for text, value in levels[chromosome].items() if text[-1] in ends
            ):
                lexicon.add("level", word, {chromosome: own})
    if (color := table.shown("color")) and len(levels.get(color, ())) <= 12:
        for text, value in levels.get(color, {}).items():
            lexicon.add("painted_level", text, {color: (value,)})
            if table.columns[color].made:
                lexicon.add("code", text, {color: (value,)})
    for name in (name for name in levels if name in request and table.yes_of(name) is not None):
        for text, value in levels[name].items():
            lexicon.add("painted_level", text, {name: (value,)})
    for place, name in enumerate(table.made):
        lexicon.add("made", placeholder(place), col(name))
    for pointer, thing in product(_POINTERS, _NEW_THINGS) if table.made else ():
        lexicon.add("exact", f"{pointer} {thing}", col(table.made[-1]))
    for how, thing in product(_WORKED_OUT, ("values", "column", "variable")) if table.made else ():
        lexicon.add("exact", f"{how} {thing}", col(table.made[-1]))


def _add_files(lexicon: Lexicon, source: Path, request: str) -> None:
    for found in _FILE.findall(request):
        lexicon.add("about" if Path(found).name == source.name else "file", found, found)
    for word in re.findall(r"[^\W_]+", source.stem.replace("vs", " ")):
        lexicon.add("about", word, word)


def _add_patients(lexicon: Lexicon, table: Table) -> None:
    for category in ("exact", "numeric") if "age" in table.columns else ():
        lexicon.add(category, "aged", col("age"))
    if not table.usual("sex"):
        lexicon.update("noun", {"women": {}, "men": {}})
    event = table.usual("event")
    if not (event and table.usual("time")) or key(event) in ("censored", "alive"):
        return
    if (yes := table.yes_of(event)) is not None:
        fatal = re.search("status|death|dead|died|^os", key(event))
        for word in ("event", "events", *(("died", "dead", "deaths", "deceased") if fatal else ())):
            lexicon.add("happened", word, {event: (yes,)})
        spared = tuple(value for value in table.data.levels(event).values() if value != yes)
        for word in ("censored patients", "survivors", "still alive") if spared else ():
            lexicon.add("happened", word, {event: spared})


def _add_moments(lexicon: Lexicon, table: Table) -> None:
    time = table.time
    if not (time and table.is_number(time) and table.distinct(time) <= 30):
        return
    moments = table.data.levels(time)
    lexicon.update("moment", {text: {time: (value,)} for text, value in moments.items()})
    for word, end in (("final", max), ("last", max), ("first", min), ("initial", min)):
        lexicon.add("end_moment", word, {time: (end(moments.values()),)})
    lexicon.add("moment", "baseline", {time: (min(moments.values()),)})
