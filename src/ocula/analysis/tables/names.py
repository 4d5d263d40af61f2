"""Which column or category a user's words mean, and how a column's name reads on an axis."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

from rapidfuzz.distance import OSA

from ocula.analysis.tables.usual import SYNONYMS, USUAL, key, usual_column

How = Literal["exact", "spelling", "usual", "part", "typo", "none"]

_SPELT_OUT = {
    "expr": "expression", "exp": "expression", "conc": "concentration", "wt": "weight",
    "pct": "percent", "avg": "average", "num": "number", "resp": "response", "trt": "treatment",
    "temp": "temperature", "freq": "frequency", "cal": "calories", "rel": "relative",
}  # fmt: skip
_CAPITALS = frozenset(
    ["id", "qc", "bmi", "cpm", "tpm", "fpkm", "rpkm", "fdr", "ic50", "ec50", "dna", "rna", "ecog"]
) | {"nes", "snp", "auc", "go", "umap", "hr", "ci", "sd", "se", "os", "pfs"}
_FILLER = frozenset(
    ["the", "of", "gene", "level", "column", "name", "value", "status", "group", "type", "their"]
) | {"variable", "category", "score", "patient", "each", "expression", "number", "count", "total"}
_UNITS = frozenset(["mm", "cm", "kg", "mg", "ml", "nm", "um", "days", "months", "years", "hours"])
_TITLES = {
    **dict.fromkeys(USUAL["effect"][:11], "log2 fold change"),
    **dict.fromkeys(("padj", "adjpval", "pvaladj", "pvalsadj", "padjust"), "Adjusted p-value"),
    **dict.fromkeys(("pvalue", "pval", "p"), "p-value"),
    **dict.fromkeys(("chr", "chrom"), "Chromosome"),
    "basemean": "Mean of normalised counts",
    "aveexpr": "Average log2 expression",
    "logcpm": "log2 CPM",
    "lfcse": "SE of log2 fold change",
    "qvalue": "q-value",
    "pos": "Position",
    "symbol": "Gene",
}


@dataclass(frozen=True)
class Match:
    """The names that fit best. More than one is a tie, and `how` says how good a fit it is."""

    names: tuple[str, ...] = ()
    how: How = "none"


def _split(name: str) -> list[str]:
    spaced = re.sub(r"(?<=[a-z]{2})(?=[A-Z])|(?<=[a-z]\d)(?=[A-Z][a-z])", " ", name)
    return re.findall(r"[^\W_]+", spaced)


def _singular(word: str) -> str:
    if len(word) > 4 and word.endswith(("ies", "xes", "sses", "ches")):
        return word[:-3] + "y" if word.endswith("ies") else word[:-2]
    return word[:-1] if len(word) > 3 and re.search(r"[^siu]s$", word) else word


@lru_cache(maxsize=65536)
def _words(name: str) -> tuple[str, ...]:
    words = (word.casefold().replace("tumour", "tumor") for word in _split(name))
    return tuple(_singular(_SPELT_OUT.get(word, word)) for word in words)


def _stems(words: Sequence[str]) -> set[str]:
    return {re.sub(r"(?<=\w{4})(ed|ing|ion|ment)$", "", word) for word in words}


def _abbreviates(short: str, long: str) -> bool:
    return short == long or (len(short) >= 3 and long.startswith(short) and long.isalpha())


def _within(asked: Sequence[str], name: str) -> bool:
    own = _words(name)
    return bool(asked) and all(
        any(_abbreviates(word, other) or (len(other) > 3 and _abbreviates(other, word))
            for other in own)
        for word in asked
    )  # fmt: skip


def _is_typo(asked: str, name: str) -> bool:
    """BRCA2 is not a slip for BRCA1, nor NRAS for KRAS, nor female for male."""
    if len(asked) < 5 or asked[0] != name[:1]:
        return False
    same_digits = re.findall(r"\d+", asked) == re.findall(r"\d+", name)
    return same_digits and OSA.distance(asked, name) <= 1 + (len(asked) > 9)


def _first(names: Sequence[str], *tiers: tuple[How, Callable[[str], bool]]) -> Match:
    for how, fits in tiers:
        if found := tuple(filter(fits, names)):
            return Match(found, how)
    return Match()


def match_columns(text: str, columns: Iterable[str]) -> Match:
    """`FDR` finds padj, `EGFR` finds EGFR_expr, and `expression` ties all the _expr columns."""
    names, asked, words = list(columns), key(text), _words(text)
    if text in names:
        return Match((text,), "exact")
    if not asked:
        return Match()
    spelt = _first(
        names,
        ("exact", lambda name: name.casefold() == text.casefold()),
        ("spelling", lambda name: key(name) == asked),
        ("spelling", lambda name: sorted(_words(name)) == sorted(words)),
    )
    if spelt.names:
        return spelt
    for meaning in SYNONYMS:
        if {asked, _singular(asked)} & {*USUAL[meaning]} and (name := usual_column(meaning, names)):
            return Match((name,), "usual")
    telling = [word for word in words if word not in _FILLER]
    near = _first(
        names,
        ("usual", lambda name: key(readable(name)) == asked),
        ("part", lambda name: {*words} <= {*_words(name)}),
        ("part", lambda name: _within(words, name)),
        ("part", lambda name: list(_words(name)) == telling),
        ("part", lambda name: len(words) > 1 and _stems(words) == _stems(_words(name))),
        ("part", lambda name: _within(telling, name)),
        ("part", lambda name: not telling and _words(name) in (words[:1], words[-1:])),
        ("part", lambda name: not telling and words[-1:] == _words(name)[-1:] == ("expression",)),
        ("part", lambda name: _is_contraction(key(name), words)),
        ("typo", lambda name: _is_typo(asked, key(name))),
        ("typo", lambda name: _is_typo("".join(words), "".join(_words(name)))),
        ("typo", lambda name: any(_is_typo(asked, word) for word in _words(name))),
    )
    if not near.names and _singular(asked) in USUAL["p"][:4]:
        adjusted = usual_column("adjusted_p", names)
        return Match((adjusted,), "part") if adjusted else near
    return near


def _is_contraction(name: str, words: Sequence[str]) -> bool:
    """tsize for "tumour size", horTh for "hormone therapy": the start of each word in turn."""
    if len(words) not in (2, 3) or len(name) < 5:
        return False
    starts = ("|".join(re.escape(word[:n]) for n in range(len(word), 0, -1)) for word in words)
    return re.fullmatch("".join(f"(?:{start})" for start in starts) + "s?", name) is not None


def match_levels(text: str, levels: Sequence[str]) -> Match:
    """`responders` finds Responder, `Non-resp` finds Non-responder, and `II` finds Stage II."""
    if text in levels:
        return Match((text,), "exact")
    asked, words, folded = key(text), _words(text), text.casefold()
    exact = _first(levels, ("exact", lambda level: level.casefold() == folded))
    # In "CD8+" and "-/-" the signs are the name.
    if exact.names or not asked or text[-1] in "+-" or len(levels) > 5000:
        return exact
    return _first(
        levels,
        ("spelling", lambda level: key(level) == asked),
        ("spelling", lambda level: _singular(key(level)) == _singular(asked)),
        ("part", lambda level: len(_words(level)) == len(words) and _within(words, level)),
        ("part", lambda level: {*words} <= {*_words(level)}),
        ("part", lambda level: _arabic(_words(level))[-len(words) :] == _arabic(words)),
        ("part", lambda level: _within(words, level)),
        ("part", lambda level: _is_short_for(key(level), words)),
        ("typo", lambda level: len(levels) < 50 and _is_typo(asked, key(level))),
    )


_NUMERALS = {"i": "1", "ii": "2", "iii": "3", "iv": "4", "v": "5"}
_SHORT_FOR = {
    "m": ("male", "men"), "f": ("female", "women"), "male": ("men",), "female": ("women",),
    "true": ("yes",), "false": ("no",), "yes": ("true",), "no": ("false",),
    "up": ("upregulated",), "down": ("downregulated",), "wt": ("wildtype",), "ko": ("knockout",),
    "ctrl": ("control",), "pre": ("premenopausal",), "post": ("postmenopausal",),
    "notsignificant": ("ns", "nonsignificant", "other", "rest", "unchanged", "insignificant"),
}  # fmt: skip


def _arabic(words: Sequence[str]) -> list[str]:
    return [_NUMERALS.get(word, word) for word in words]


def _is_short_for(level: str, words: Sequence[str]) -> bool:
    return "".join(word for word in words if word != "gene") in _SHORT_FOR.get(level, ())


@lru_cache(maxsize=65536)
def readable(name: str) -> str:
    """`EGFR_expr` reads "EGFR expression". A name that has spaces was written to be read."""
    if title := _TITLES.get(key(name)):
        return title
    if not re.fullmatch(r"[\w.]+", name) or not _split(name):
        return name[:1].upper() + name[1:] if name.islower() and name.isascii() else name
    parts = re.findall(r"[^_.]+", name) if re.search(r"[_.]", name) else _split(name)
    if len(parts) > 1 and name.isalnum():
        if any(len(part) < 4 and part.isalpha() and not part.isupper() for part in parts):
            return name  # horTh reads no better as "Hor Th"
        parts = [part.lower() if part.istitle() else part for part in parts]
    words = [_SPELT_OUT.get(part, part.upper() if part in _CAPITALS else part) for part in parts]
    if len(words) > 1 and words[-1] in _UNITS:
        words[-1] = f"({words[-1]})"
    if words[0].isalpha() and words[0].islower() and len(name) > 1:
        words[0] = words[0].capitalize()
    return " ".join(words)


def in_sentence(title: str) -> str:
    """A title without the capital that only began it."""
    first = title.split(" ")[0]
    return title[0].lower() + title[1:] if first.isalpha() and first.istitle() else title


def shared_affix(columns: Sequence[str]) -> tuple[str, tuple[str, ...]]:
    """What names like TP53_expr and KRAS_expr have in common, and each one without it."""
    for pattern in (r"(?P<own>.+)[_. ](?P<shared>[^_. ]+)", r"(?P<shared>[^_. ]+)[_. ](?P<own>.+)"):
        parts = [part for column in columns if (part := re.fullmatch(pattern, column))]
        own = tuple(part["own"] for part in parts)
        same = len(parts) == len(columns) and len({part["shared"] for part in parts}) == 1
        if same and len(set(own)) == len(own) and not all(map(str.isdigit, own)):
            return parts[0]["shared"], own
    return "", tuple(columns)
