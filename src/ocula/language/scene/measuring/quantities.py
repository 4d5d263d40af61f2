"""The words for what is measured."""

from typing import Any

from ocula.language.grammar import Grammar
from ocula.language.scene.amounts import METRES
from ocula.language.scene.phrases.numbers import several

_MEASURES = {
    "area": "(surface|interfacial|interface|boundary|outer) area~ | how much surface [area]",
    "perimeter": "perimeter~|circumference~",
    "porosity": "porosity | (void|pore) [volume] fraction | how porous",
    "fraction": "volume|area fraction|percentage|share | [what] percent|percentage|% by volume",
    "center": "centroid~|barycenter | geometric|geometrical center~",
    "center_of_mass": "center~ of mass|gravity | (weighted | intensity weighted) centroid|center",
    "extents": (
        "how long|wide|tall | principal axes|extents | aspect ratio"
        " | major axis [length] | how elongated"
    ),
    "shape": (
        "sphericity|roundness|circularity|compactness | how round|spherical|compact|circular"
        " | what shape"
    ),
    "diameter": "[equivalent] diameter~",
    "variance": "variance",
    "integral": "[volume] integral | integrate | total mass|amount",
}
_VAGUE = {
    "volume": "volume~|vol | how much [volume|space|room]",
    "size": "size~ | how big|large|small",
    "extent": "area~ | how much area",
    "center": "center~ | middle &of",
    "extents": "dimensions|extent~|length~|width~|height~|bounds | bounding box|boxes",
    "shape": "shape~",
    "where": (
        "where (is|are|does|do|was) | where's | location~|position~|coordinates &(of|<end>|and)"
        " | locate | where &([the] <measure> | it is|occurs | they are | <end>)"
    ),
    "number": "how many | count~ | [total] number of | # of",
    "fraction": "fraction|percentage|proportion|percent|share",
}
"""These are said of pictures too, so they make a question only with more to go on."""
_RANKINGS = {
    "largest|biggest|main": (1, ""),
    "smallest|tiniest": (-1, ""),
    "brightest|densest|hottest|strongest": (1, "mean"),
    "dimmest|darkest|faintest": (-1, "mean"),
    "longest | most elongated": (1, "length"),
    "shortest": (-1, "length"),
    "roundest | most spherical|round|compact": (1, "sphericity"),
    "least spherical|round|compact": (-1, "sphericity"),
}
_OBJECTS = {
    "pieces": (
        "piece component blob island cluster fragment object region part structure lump chunk"
        " patch:patches body:bodies one"
    ),
    "labels": "label organ segment tissue instance",
    "things": (
        "nucleus:nuclei nuclear:nuclear cell grain particle lobe finger droplet crystal bead"
        " granule sphere ball clump vesicle spheroid"
    ),
    "unsure": "bubble inclusion crack defect lesion spot nodule eddy:eddies vortex:vortices",
    "pores": "pore void cavity:cavities hole",
}
"""Of the "unsure", only a range can say whether they are bright or dark."""
_LAYERS = {
    "x": "x [axis] | longitude",
    "y": "y [axis] | latitude",
    "z": "z [axis|slice|plane] | depth|altitude|slice|plane",
}
_CAPACITIES = {
    "ml": "ml|milliliter~|millilitre~|cc|mls",
    "l": "l|liter~|litre~",
    "µl": "µl|ul|microliter~|microlitre~",
}


def add_phrases(grammar: Grammar) -> None:
    _add_measures(grammar)
    _add_objects(grammar)
    _add_units(grammar)


def _add_measures(grammar: Grammar) -> None:
    phrase = grammar.phrase
    for name, words in _MEASURES.items():
        phrase("measure", f"!<field> ({words})", measures=((name,),), is_clear=True, cost=0.9)
    for name, words in _VAGUE.items():
        phrase("measure", words, measures=((name,),), is_vague=True)
    distance = "(distance [apart] | separation) [between] | how far [apart]"
    phrase("measure", distance, measures=(("distance",),), is_clear=True, is_of_two=True, cost=0.9)
    phrase(
        "measure",
        "[how much] larger|bigger|smaller !(than <number>) | how many times larger|bigger",
        measures=(("volume",),),
        is_vague=True,
        is_of_two=True,
        is_comparing=True,
        cost=1.01,
    )
    phrase("measure", "<+measures:measure> point|spot|voxel|place|location", cost=0.85)
    phrase("measure", "[global|overall|absolute] <+measures:measure> !(,|and|/)", cost=1.002)
    phrase("measure", "how many (voxels|pixels|samples)", measures=(("count",),), cost=0.8)
    grammar.rule("centile", "<n:ordinal> | <n:number>", lambda n: n if 0 <= n <= 100 else None)
    phrase("percentile", "<+at:centile> {(, [and] | and) [the] <+at:centile>} percentile~")
    phrase("percentile", "quartiles | interquartile range | iqr", at=(25, 50, 75))
    phrase("value", "probe|sample | read [out|off]", is_clear=True, cost=0.99)
    grammar.rule("high", "highest|tallest|brightest|strongest|hottest|largest|biggest|densest|top")
    grammar.rule("low", "lowest|deepest|darkest|weakest|coldest")
    for kind, side, nouns in (
        ("max", "<high>", "[local] peaks|maxima | local maximums | hotspots | hot spots"),
        ("min", "<low>", "[local] minima|troughs|valleys|dips | local minimums | cold spots"),
    ):
        some = f"[top] <count:count> [{side}] | {side} [<count:count>]"
        phrase("peaks", f"[{some}] [separate|distinct] [<field>] ({nouns})", kind=kind, cost=0.8)
        places = f"(<count:count> {side} | {side} <count:count>) spots|points|places|locations"
        phrase("peaks", places, kind=kind, cost=0.8)
    phrase(
        "radial",
        "radial [<subject>|<field>] (profile|average|mean|distribution|dependence)"
        " | (radially|spherically) averaged [profile] | (spherical|shell) average"
        " | (vs|versus|against | as a function of | by|with) [.] [the] (radius|distance)",
        cost=0.8,
    )
    phrase(
        "radial",
        "(azimuthal|cylindrical) (profile|average|mean) | azimuthally averaged [profile]",
        is_about_axis=True,
        cost=0.8,
    )
    for axis, words in _LAYERS.items():
        by = "vs|versus|against|by|with|per | as a function of | (in|for|at|of) each|every"
        phrase("layered", f"({by}) [.] [the] ({words}) !(<number>|=)", axis=axis, cost=0.8)
    for axis, word in (("y", "zonal"), ("x", "meridional")):
        words = f"{word} mean|average | {word}ly averaged"
        phrase("layered", f"({words}) [profile]", axis=axis, is_mean=True, cost=0.8)
    phrase("filler", "profile &(of|around|about|from)", is_profile=True)


def _add_objects(grammar: Grammar) -> None:
    rule, phrase = grammar.rule, grammar.phrase
    for sort, nouns in _OBJECTS.items():
        for noun in nouns.split():
            one, _, many = noun.partition(":")
            rule("object", one, sort=sort, word=one)
            rule("object", many or f"{one}s", sort=sort, word=one, is_plural=True)
    rule("apart", "separate|distinct|individual|different|disconnected|isolated|segmented|labeled")
    phrase("objects", "[<apart>] <object> !([number|#] <count> !(and <above>|<below>))", cost=0.95)
    phrase(
        "objects",
        "&(nuclei|nucleus) <field>",
        sort="things",
        word="nucleus",
        is_plural=True,
        cost=0.94,
    )
    phrase(
        "objects",
        "connected (component~|region~|piece~|part~) [analysis|labeling]",
        sort="pieces",
        word="component",
        is_plural=True,
        is_clear=True,
        cost=0.9,
    )
    phrase("several", "(one | a single) [connected] piece &<end>", _in_how_many, cost=0.9)
    phrase("objects", "pore|void space|phase|network", sort="pores", word="pore", is_plural=True)
    phrase("joins", "[with|using] 26 (connected|connectivity|neighbors|neighborhood)", corners=True)
    phrase("joins", "[with|using] 6|face (connected|connectivity|neighbors)", corners=False)
    for words, (sign, by) in _RANKINGS.items():
        rule("ranking", words, sign=sign, by=by)
    phrase(
        "rank",
        "([top] <count:count> <ranking> | <ranking> [<count:count>]"
        " | <place:ordinal> [-] <ranking>) &([<apart>|connected] <object>)",
        _ranks,
        cost=0.8,
    )
    phrase("rank", "largest|biggest and [the] smallest &<object>", ranks=(1, -1), by="", cost=0.8)
    phrase("rank", "top <count:count> &<object>", _ranks, sign=1, by="", cost=0.8)
    phrase(
        "rank",
        "is|are [the] [<place:ordinal>] <ranking> &<end>",
        _ranks,
        is_predicate=True,
        cost=1.9,
    )
    phrase("each", "each|every|per|individually|separately | one by one | by &<object>")
    phrase(
        "table",
        "[as|in|into|to] [a] (table|csv|spreadsheet) [file] | tabulate|regionprops|measurements",
    )
    rule("edge", "[the|an|any] [image|volume] border~|edge~|boundary|boundaries")
    phrase("edge", "(touch~ | cut [off] by | on|at) <edge>", at_edge=True, cost=0.9)
    phrase(
        "edge",
        "(not | don't|doesn't) touch~ <edge> | away from <edge> | fully|wholly|completely inside"
        " | [,] (excluding|ignoring|without|except) [those|any | the ones] [that|which]"
        " (touch~ | cut by | on|at) <edge>",
        at_edge=False,
        cost=0.9,
    )
    phrase("spread", "distribution|histogram")
    phrase("total", "total|combined|altogether | in total|all", cost=1.02)
    phrase("filler", "(sorted|ranked|ordered) by size|volume")


def _ranks(sign: int, by: str, count: int = 1, place: int = 0, **rest: Any) -> Any:
    places = [place] if place else range(1, count + 1)
    return (
        {"ranks": tuple(sign * at for at in places), "by": by} | rest if 0 < count <= 1000 else None
    )


def _add_units(grammar: Grammar) -> None:
    rule, phrase = grammar.rule, grammar.phrase
    for unit, words in _CAPACITIES.items():
        rule("size_unit", words, unit=unit)
    for unit in METRES:
        spellings = [unit.lower(), *["um"] * (unit == "µm")]
        powers = "|".join(f"{one}{power}" for one in spellings for power in "23²³")
        rule("size_unit", powers, unit=unit)
    rule(
        "size_unit",
        "cubic|square|sq <unit:length_unit> | <unit:length_unit> ('^' 2|3 | cubed|squared)",
    )
    phrase("unit", "in (<size_unit> | <unit:length_unit>) | '(' <size_unit> ')' | <size_unit>")
    phrase("unit", "in (voxels|pixels) | in number of voxels", unit="voxels", cost=0.9)
    phrase("several", "how many <size_unit>", _how_many, cost=0.9)
    rule("bulk", "<n:number> (voxels|pixels|px)", unit="voxels")
    rule("bulk", "<n:number> <size_unit>")
    for end, side in (("low", "<above>"), ("high", "<below>")):
        phrase("sizes", f"[a volume|size [of]] {side} <bulk>", _sizes, end=end, cost=0.9)
        phrase(
            "sizes", f"(with|have|having) [a] volume|size [of] {side} <n:number>", _sizes, end=end
        )
    phrase("exact", "exact|exactly|precise|true | (at|in) (full|native|original) resolution|res")
    phrase("exact", "(over|from|using|of) every [single] voxel", cost=0.9)


def _in_how_many() -> dict[str, Any]:
    pieces = {"sort": "pieces", "word": "piece", "is_plural": True}
    number = {"measures": (("number",),), "is_vague": True, "must_be_asked": True}
    return several(measure=number, objects=pieces)


def _how_many(unit: str) -> dict[str, Any]:
    return several(measure={"measures": (("volume",),)}, unit={"unit": unit})


def _sizes(end: str, n: float, unit: str = "", strict: bool = False) -> dict[str, Any]:
    return {end: n, "unit": unit, "strict": strict}
