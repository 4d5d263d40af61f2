"""The phrases of a measurement: its own, and those of a scene that name data, times and places."""

from functools import cache
from typing import Any

from ocula.language.grammar import Grammar
from ocula.language.scene.amounts import Amount
from ocula.language.scene.climate.questions import add_questions
from ocula.language.scene.flow.measures import add_measures
from ocula.language.scene.measuring import quantities
from ocula.language.scene.microscopy import questions as microscopy
from ocula.language.scene.phrases import scene_grammar
from ocula.language.scene.phrases.features import ranked_labels
from ocula.language.scene.phrases.numbers import several

SHARED = frozenset({
    "field", "dataset", "time", "range", "labels", "extent", "part", "material", "named", "line",
    "axes", "whole", "subject", "measure", "reckoning", "place", "several", "stop",
    "treatment",
    "blocks", "list_blocks", "normal", "find_vortices", "warp",
})  # fmt: skip
_IDLE = """the a an please pls kindly thanks thx now ok okay so actually hey hi well just also me us
    my our here there for of to as be is are was were been in inside within on at with by which
    whose has have had having do does did can could would will you i we roughly approximately about
    really all any some whole entire overall current currently that's there's exist exists present
    found contain contains containing occupy occupies occupied occupying cover covers covered lie
    lies lying located fall falls get gets got reach reaches reached occur occurs happen happens
    made comprise comprises belonging belong enclose encloses enclosed taken see look looks like
    measured measures voxels pixels material stuff quickly everything anything among across again
    pixel voxel hmm say remaining remains bits takes : '(' ')' -"""


@cache
def question_grammar() -> Grammar:
    scene, grammar = scene_grammar(), Grammar()
    grammar.lexicon, grammar.words = scene.lexicon, set(scene.words)
    grammar.rules.update({category: [*rules] for category, rules in scene.rules.items()})
    quantities.add_phrases(grammar)
    add_measures(grammar)
    for add in (_add_asking, _add_places, _add_times, add_questions, microscopy.add_questions):
        add(grammar)
    # Sizes and ranks are told apart here by what they are of.
    grammar.phrases += [
        (kind, rule)
        for kind, rule in scene.phrases
        if (kind in SHARED or rule.constants.get("is_of_flow")) and rule.build is not ranked_labels
        if rule.constants.get("measures") != (("volume", "count"),)
    ]
    return grammar


def _add_asking(grammar: Grammar) -> None:
    phrase = grammar.phrase
    phrase(
        "ask",
        "what|what's|whats | tell|give [me|us] | measure|compute|calculate|report|find|print|list"
        "|determine|quantify|estimate|get|check|analyze|characterize|export|save|run"
        " | find|work out | (want|need|like) to know"
        " | how (much|high|low) &(is|are|was [the] <measure>)",
        cost=1.004,
    )
    phrase("ask", "which &([<apart>] <object> | of | one)", is_which=True)
    phrase("ask", "which &(is|are the)")
    phrase("ask", "how", cost=1.02)
    phrase("draw", "show|display | plot|graph|chart|draw|make", cost=1.004)
    phrase("it", "it|its|it's|this|that|itself", cost=1.006)
    phrase("it", "they|their|them|these|those", is_plural=True, cost=1.006)
    phrase("and", ", | [,] and|plus | as well as | along with")
    phrase("filler", "|".join(_IDLE.split()), cost=1.01)
    phrase(
        "filler",
        "(this|that) &(<subject>|<whole>|<dataset>|<material>|<label>|volume|is|are|has|have|lie~)"
        " | (take~|make~|made|taken) up | thank you | let me know | i'd|we'd like | i|we want|need"
        " | where &([the] (<field>|<subject>|it) [is|are] <bounds> | <bounds> | <extent>)"
        " | [at|in|for] (this | the current) <moment> | physical|real|world units"
        " | (box|region|cube|block|roi|subvolume|band|zone) &([with|where|from] (<extent>|<pair>))"
        " | region|part|zone &(with|where|that|<bounds>) | with|have|having [a] value~ &<bounds>"
        " | [,] taking|treating|defining|counting|assuming|where|if <material>"
        " (as|is|are|being|means|= | to be) [anything|everything|values] &<bounds>"
        " | for [a|my|the|our] <purpose> | from|than|vs|versus|or &<a_thing>"
        " | over|throughout &(the|<label>|<numbered>)"
        " | of|over|in the|this [whole|entire] volume|domain|grid|box|mesh !of",
        cost=0.995,
    )


def _add_places(grammar: Grammar) -> None:
    rule, phrase = grammar.rule, grammar.phrase
    rule("toward", "at|around|about|from|of|on|for | centered at|on|around")
    rule("spot", "point|position|location|coordinate~")
    rule("two", "'(' <x:number> , <y:number> ')' | <x:number> , <y:number> !(, <number>)")
    rule("coordinates", "<at:point>", lambda at: at)
    rule("coordinates", "<two>", lambda x, y: (x, y))
    phrase("point", "[<toward>] [the] [<spot>] [<is>] <at:coordinates>", cost=0.9)
    phrase("point", "[<toward>] [the] world <spot> <at:coordinates>", is_coordinate=True, cost=0.9)
    phrase(
        "point",
        "[<toward>] [the] (voxel|index|indices|pixel|cell) [index|at] <at:coordinates>",
        is_index=True,
        cost=0.9,
    )
    phrase(
        "point",
        "[<toward>] (<y:northing> [,] <x:easting> | <x:easting> [,] <y:northing>)",
        _on_the_map,
        cost=0.8,
    )
    rule("latitude", "lat|latitude [=|of|:] <y:amount>")
    rule("longitude", "lon|long|longitude [=|of|:] <x:amount>")
    phrase(
        "point",
        "[<toward>] (<latitude> [,|and] <longitude> | <longitude> [,|and] <latitude>)",
        _on_the_map,
        cost=0.8,
    )
    phrase("point", "[<toward>] the origin", at=(0.0, 0.0, 0.0), is_coordinate=True, cost=0.9)
    phrase(
        "point",
        "<toward> [the|its] [very|exact] (center|middle|centroid | central voxel|point)"
        " !(slice|plane|half|third|<moment> | of mass|gravity)",
        of="middle",
        cost=0.9,
    )
    rule("a_thing", "[the] (<material>|<label>|<whole>|<layer_name> | <numbered> <count>)")
    phrase("point", "(around|about | centered at|on) &<a_thing>", of="middle", is_around=True)
    phrase("point", "at &([the] [hurricane|storm] eye)", of="middle")
    phrase("several", "probe|sample [the] center|middle", _probing_the_middle)
    for end, words in (("max", "max|maximum|peak | <high>"), ("min", "min|minimum | <low>")):
        around = f"(around|about|from | centered at|on) [the] ({words}) [point|spot|voxel|value]"
        phrase("point", around, of=end, cost=0.9)
        phrase("several", f"within <radius:amount> of [the] ({words}) [point|spot]", _near, of=end)
    rule("round", "sphere|ball|circle|disc|disk | spherical|circular region|roi")
    phrase(
        "sphere",
        "within [a] [radius|distance of] <radius:amount> &(of|from|around)"
        " | [<round> [of|with] [a]] radius|r [of|=] <radius:amount>"
        " | <radius:amount> radius [<round>|roi|region]"
        " | (out|up) to [a] radius|r [of|=] <radius:amount>"
        " | out to <radius:amount>",
        cost=0.9,
    )
    phrase("sphere", "<round> [of|with] [a] diameter [of] <across:amount>", _halved, cost=0.9)
    phrase("plane", "slice|plane | cross section", cost=0.98)
    phrase("plane", "slice|plane [number|index|#] <+amounts:amount>", by=False, cost=0.98)
    phrase("crop", "crop|roi | cropped region|volume|data|part | region of interest")
    rule(
        "drawn", "isosurface|surface|contour|isovolume|threshold|selection|mask|shell | iso surface"
    )
    rule("drawn", "thresholded|selected|segmented [region|volume|part|voxels|area]")
    phrase("solid", "<drawn>")
    phrase(
        "solid",
        "[<drawn>] (at|with|using|for) [<valued>] <level:amount> !(, <number>)"
        " | <level:amount> <drawn> | <isovalue>|threshold [of|=] <level:amount>",
        cost=1.001,
    )
    phrase("equal", "(= | equal~ [to] | (with|have|having) [a|the] value [of]) <value:amount>")


def _on_the_map(x: Amount, y: Amount) -> dict[str, Any]:
    return {"at": (x.number, y.number), "is_coordinate": True}


def _probing_the_middle() -> dict[str, Any]:
    return several(value={"is_clear": True}, point={"of": "middle"})


def _near(radius: Amount, of: str) -> dict[str, Any]:
    return several(sphere={"radius": radius}, point={"of": of})


def _halved(across: Amount) -> dict[str, Any]:
    return {"radius": Amount(across.number / 2, across.unit, across.of)}


def _add_times(grammar: Grammar) -> None:
    rule, phrase = grammar.rule, grammar.phrase
    phrase(
        "series",
        "<in_time> | (per|each|every) <moment>"
        " | (vs|versus|against|with | as a function of) [.] time"
        " | time (series|course|history|evolution|averaged) | timeseries|ever|monthly|temporal"
        " | over|across|for|in|of|throughout the whole|entire|full|complete record|period"
        " | during|throughout <period> | at any <moment> | all time | time &(mean|average)",
        cost=0.9,
    )
    phrase("when", "when | [at|in] (what|which) (<moment>|day|date) | time of", cost=0.9)
    phrase(
        "change",
        "change~|differ~|difference|different|increase~|decrease~|rise~|rose|evolve~|evolution|trend"
        "|compare~|vary|varies | go|goes|went up|down"
        " | warm|cool|warmed|cooled [up|down] &(from|between|over|<end>)"
        " | strengthen~|weaken~|intensify~|fell|decline~"
        " | drop~|fall &(from|between|since|<in_time>|<end>)",
        cost=0.99,
    )
    phrase("change", "grow~|grew|grown|growth|shrink~|shrank|expand~", is_of_size=True)
    rule("end_step", "[the] (first|initial|start|beginning)", step=0)
    rule("end_step", "[the] (last|final|end)", step=-1)
    rule("end_step", "[the] <place:ordinal>", lambda place: {"step": place - 1})
    rule("some_time", "<when> | <end_step> [<moments>|one] | now", cost=0)
    rule("till", "and|to|until|through|vs|versus|with|-")
    phrase("between", "[between|from|at] <first:some_time> <till> <last:some_time>", _two, cost=0.8)
    phrase(
        "between",
        "[between|from|at] (<moments> | time <moments>) <a:count> <till> <b:count>",
        lambda a, b: {"first": {"step": a}, "last": {"step": b}},
        cost=0.8,
    )
    phrase(
        "between",
        "[between|from] (time~|t|hour~|day~) [=] <a:number> <till> <b:number>",
        lambda a, b: {"first": {"value": a}, "last": {"value": b}},
        cost=0.8,
    )
    phrase("between", "(since | (compared|relative) to|with) <first:some_time>", last={}, cost=0.8)
    phrase("track", "track~|follow|trace|path|trajectory|route|movement|motion", cost=0.99)
    phrase("track", "move~|travel~|drift~|migrate~|go|went", is_moving=True, cost=1.02)


def _two(first: dict[str, Any], last: dict[str, Any]) -> dict[str, Any] | None:
    """A month with no year is of the other's: "from January to July 2001"."""
    if "month" in first and "date" in last:
        first = {"date": f"{last['date'][:4]}-{first['month']:02}"}
    return {"first": first, "last": last} if first or last else None
