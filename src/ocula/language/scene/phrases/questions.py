"""Questions about the data."""

from typing import Any

from ocula.actions.scene import Describe, GetHistogram, GetProfile, GetStatistics
from ocula.language.grammar import Grammar
from ocula.language.scene.phrases.numbers import several

_MEASURES = {
    "min": (
        "min|minimum|minima | (lowest|smallest|coldest|coolest|darkest|dimmest|faintest|weakest"
        "|slowest|least|minimal) [point|spot]"
    ),
    "max": (
        "max|maximum|peak | top &<field>"
        " | (highest|largest|biggest|hottest|warmest|brightest|fastest|strongest|greatest|densest"
        "|maximal) [point|spot]"
    ),
    "mean": "[global|spatial|arithmetic | area|volume weighted] mean|average|avg | on average",
    "median": "median | typical &(value|<field>|intensity)",
    "std": (
        "std [dev|deviation] | stdev|stddev|sd | st dev | standard deviation|dev | sigma &(of|$|?)"
    ),
    "sum": (
        "sum | (add~|sum~) up [to] &<end> | add up &(all | the <subject>) | grand total"
        " | summed|integrated &(intensity|signal) | total &(intensity|signal|of)"
    ),
    "min max": (
        "(value|data|scalar|intensity|dynamic) range | range of|do|does !<span> | ranges"
        " | extremes|extrema|minmax | spread of"
        " | values (does|do) (it | the <subject>) span|cover|take"
    ),
}
QUESTION = "\ue000"
"""Stands for the words of a measurement, which has a grammar of its own."""
_SIZE = {"measures": (("volume", "count"),)}


def add_phrases(grammar: Grammar) -> None:
    for category, action in (
        ("histogram", GetHistogram), ("profile", GetProfile), ("statistics", GetStatistics),
        ("describe", Describe),
    ):  # fmt: skip
        grammar.lexicon.update(category, dict.fromkeys(action.words, True))
    rule, phrase = grammar.rule, grammar.phrase
    phrase("question", QUESTION)
    rule(
        "ask",
        "what's|whats | where's &([the] <measure>) | what|which [is|are|was] !(about|if)"
        " | where is|are &([the] <measure>)",
    )
    rule("ask", "how (much|high|big|large) is|are &([the] <measure>)")
    rule(
        "ask",
        "tell [me] | compute|calculate|report|find|measure|print|list|determine|quantify"
        " | find|work out | remind me [of]",
    )
    phrase("filler", "where (is it | it is | does it occur | is that)")
    phrase(
        "ask",
        "<ask> | (do|does|did) i|we|it [have] | ^ should i"
        " | (^|,|.) is|are &(there|it|this|that|the)",
        cost=1.004,
    )
    _add_measures(grammar)
    _add_plots(grammar)
    _add_lists(grammar)
    _add_facts(grammar)


def _add_measures(grammar: Grammar) -> None:
    rule, phrase = grammar.rule, grammar.phrase
    for names, words in _MEASURES.items():
        rule(
            "measure",
            f"({words}) [pixel|voxel] [value~]",
            lambda names: tuple(names.split()),
            names=names,
        )
    phrase(
        "measure",
        "<+measures:measure> {[, [and] | and | / | + | ±] [the] <+measures:measure>}",
        cost=1.003,
    )
    rule(
        "gets",
        "[(does|do|did) (it|they | [the] <field>|<subject>|water|air) get|go|blow|move | is it]",
    )
    phrase("measure", "how (spread out | variable) is|are", measures=(("std",),))
    phrase("measure", "how cold|low|small|dark <gets>", measures=(("min",),))
    phrase("measure", "how hot|warm|high|fast|strong|bright|dense <gets>", measures=(("max",),))
    phrase(
        "measure", "[descriptive] <statistics>", measures=(("min", "max", "mean", "median", "std"),)
    )
    rule(
        "samples",
        "voxels|cells|points|samples|pixels|values|nodes|elements | grid|data points|cells",
    )
    phrase(
        "measure",
        "(how many | [the] [total] number of | count [of] [the] | # [of]) [of|is|are the]"
        " (<samples> | &(<bounds> <samples>) | &(<label> <samples>)) | voxel|pixel count",
        measures=(("count",),),
    )
    phrase(
        "measure",
        "((what|which) | &(fraction|percentage|proportion of))"
        " (fraction|percentage|percent|proportion|share) [of the volume]"
        " | how much of [the volume]",
        measures=(("fraction",),),
    )
    rule("sized", "[the] (<label>|<numbered>|<material>)")
    phrase(
        "measure",
        "<ask> [the] [total] volume|area"
        " | [total] volume~|size~ &(of (<sized> | [the] voxels|everything))"
        " | how (big|large) is|are &<sized> | how much volume|space|room",
        cost=0.9,
        **_SIZE,
    )
    phrase(
        "filler", "by volume | in [number of] voxels &($|?|.|,) | (with|have|having) a value [of]"
    )
    phrase("several", "<label_list> volume~|size~ !render~", _size_of, cost=0.9)
    phrase("several", "<field> range [?] $", _range_of)


def _size_of(**labels: Any) -> dict[str, Any]:
    return several(measure=_SIZE, labels=labels)


def _range_of(**field: Any) -> dict[str, Any]:
    return several(measure={"measures": (("min", "max"),)}, field=field)


def _add_plots(grammar: Grammar) -> None:
    phrase = grammar.phrase
    phrase(
        "histogram",
        "bin &(the <subject>|<field> in|into <count>)"
        " | [frequency] <histogram> [plot|chart|graph] | histograms|distributed|frequencies|histo",
    )
    phrase(
        "ask",
        "how (does|do) | how &(are|is the <subject>|<field> distributed"
        " | the <subject>|<field> are|is distributed"
        " | [the] <subject>|<field>|it (varies|vary|changes|change) along)",
        cost=1.02,
    )
    phrase(
        "bins",
        "[with|in|into] <bins:count> bins|bin|buckets"
        " | (bins|nbins | number of bins) [<is>] <bins:count>",
    )
    phrase(
        "profile",
        "[1 d] <profile> [plot|graph|curve]"
        " | (plot|graph|chart) &([the] [<field>|<subject>] along)"
        " | (plot|graph|chart) &([the] [<field>|<subject>] down|across|through the <middle>"
        " line|axis)"
        " | (sample|probe) [<subject>] &(along | a line)",
        cost=0.99,
    )
    phrase(
        "profile",
        "along a line | lineout|linescan | line out|graph|chart|cut|probe | plot over|along a line"
        " | vary|varies|variation|changes|change &along",
        cost=0.99,
    )
    phrase(
        "several",
        "(vs|versus|against | as a function of) [.] <along>",
        lambda axis, **_: several(profile={}, axes={"axes": (axis,)}),
    )
    phrase(
        "line",
        "[along|on a|the line|axis|segment|diagonal] (from|between|joining|connecting) <terminus>"
        " <start:point> (to|and) <terminus> <end:point>",
    )
    grammar.rule("lettered", "x [=] <x:number> [,] y [=] <y:number>", lambda x, y: (x, y))
    grammar.phrase(
        "line",
        "from <start:lettered> to <end:lettered> [,] on|at|in [slice|plane] z [=] <z:number>",
        lambda start, end, z: {"start": (*start, z), "end": (*end, z)},
    )
    grammar.rule(
        "terminus", "[the|one|a] [other|opposite|far] [point|voxel|corner|end|side] [at|,]"
    )


def _add_lists(grammar: Grammar) -> None:
    rule, phrase = grammar.rule, grammar.phrase
    rule("dataset_word", "datasets|files|volumes|scans|simulations|images | data sets|files")
    rule("datasets", "<dataset_word> [and|or <dataset_word>]")
    rule("folder", "(this|the|my) folder|directory|collection|dir")
    rule(
        "available",
        "[do|does|can|have] [i|we|you|it | the|this <subject>|mesh|volume]"
        " [have|got|open|load|contain|hold|show|see|cover | choose|pick from | look at"
        " | consist of] [[that] is|are]"
        " [there|available|here|stored|present|included|contained]"
        " [in|inside (it|here | <folder>"
        " | (this|the|my) <subject>|series|segmentation|mesh|volume|run)]",
    )
    phrase(
        "list_datasets",
        "(how many | what|which | count [the|my] | [the] number of"
        " | list [all] [of] [the|my] [available] | (show|tell) [me] [all] [the|my] [available]"
        " | available) <datasets> <available>",
    )
    phrase(
        "list_datasets",
        "what data <available> | what can i (open|load|see | look at)"
        " | [(show|tell) me] (what's | what [else] is) (available [here] | in <folder>)"
        " | what (have i|we|you got | do (i|we) have) [here] | ^ ls|dir|datasets|list [?] $"
        " | list <folder>",
    )
    rule(
        "label_words",
        "labels|organs|tissues|segments|structures|objects|nuclei|regions|classes"
        " | label|tissue|organ names|types|labels|classes",
    )
    phrase(
        "list_labels",
        "(how many | what|which | list [of] [all] [the] | count [the] | number of | names of the)"
        " [different|distinct|labeled|segmented|separate|available] <label_words> <available>"
        " [labeled|segmented]",
    )
    phrase(
        "list_layers",
        "(how many | what|which | list [all] [the]) layers <available>"
        " | (what's | what is) [currently] (in the scene | shown|showing|displayed | on screen)"
        " | what am i looking at",
    )


def _add_facts(grammar: Grammar) -> None:
    rule, phrase = grammar.rule, grammar.phrase
    rule(
        "fact",
        "[physical|spatial|grid|volume|<subject>] (size~|extent~|dimension~|dims|shape|resolution)"
        " | number of (slices|fields|variables|channels|timesteps | time steps)",
    )
    rule(
        "fact",
        "[physical|spatial|world] bounds"
        " | spacing|origin|units|dtype|characteristics|properties|format|period"
        " | [<xyz>] <spacing> | data|voxel|pixel type | bit depth"
        " | [real|true|actual] slice thickness|spacing|count|gap | matrix size"
        " | field of view | z step",
    )
    rule("fact", "points and cells | cells and points | nodes and elements")
    phrase(
        "filler",
        "[,] including|with its|the <fact> {(, [and] | and) [the|its] <fact>} &<end>",
        cost=1.5,
    )
    rule(
        "fact",
        "fields|variables|arrays|channels|timesteps|quantities|times|months|frames|steps|snapshots"
        "|dates|years|timepoints|components | time steps|points|range|span|period|values"
        " | point|cell|data arrays",
    )
    phrase(
        "describe",
        "<describe> [about|on] | tell me [more | a bit] about | summarize | summary"
        " | what do you know about",
    )
    phrase(
        "describe",
        "(what's | what is) (in|this | inside &(this|the <subject>))"
        " | what does &([the] (<subject>|<dataset>|it|this) contain) | what am i working with",
    )
    phrase(
        "describe",
        "(<ask> | how many | (show|give) [me] | know | (do|does) (it"
        " | the|this <subject>) have) [all]"
        " [of] [the|its] [available|other] <fact> {(, [and] | and) [the|its] <fact>}"
        " [of the|this (<subject>|volume|mesh|grid)] [in <length_unit>] <available>",
        cost=0.99,
    )
    phrase(
        "describe",
        "([is|are] [there] any | how many) (nan|nans | missing [values|data]) <available>"
        " | what time [step] is it|this",
    )
    phrase(
        "describe",
        "how (big|large|deep|thick) is|are"
        " [the|a|each voxel~|slices|pixel~|grid|domain|box|mesh|volume]"
        " | how many [are the] [z] slices|planes [deep|thick] [is it] <available>"
        " | ^ <fact> ([?] $ | &of)"
        " | how far apart are the <samples>|slices",
    )
    phrase(
        "describe",
        "how many <samples> <available> (along|in|per) [each|every] axis|direction|dimension"
        " | how many <samples> (on|per) [a|each] side | is (it | the <subject>) (isotropic"
        " | <count> bit)",
    )
    phrase(
        "describe",
        "what|which <fact> is|are [it | (the|this|each|a) (<subject>|grid|volume|mesh|voxel~)]",
    )
