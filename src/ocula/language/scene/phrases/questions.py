"""Questions about the data."""

from ocula.actions.scene import Describe, GetHistogram, GetProfile, GetStatistics
from ocula.language.grammar import Grammar

_MEASURES = {
    ("min",): "min|minimum | (lowest|smallest|coldest|darkest|minimal) [value|point|voxel|spot]",
    ("max",): "max|maximum|peak | (highest|largest|biggest|hottest|warmest|brightest|fastest|strongest) [value|point|voxel|spot]",
    ("mean",): "[global|spatial | area weighted] mean|average|avg",
    ("median",): "median",
    ("std",): "std [dev] | stdev|stddev|sd | standard deviation",
    ("sum",): "sum",
    ("min", "max"): "(value|data|scalar|intensity|dynamic) range | range of | extremes",
}


def add_phrases(grammar: Grammar) -> None:
    rule, phrase = grammar.rule, grammar.phrase
    for category, action in (
        ("histogram", GetHistogram), ("profile", GetProfile), ("statistics", GetStatistics), ("describe", Describe),
    ):  # fmt: skip
        grammar.lexicon.update(category, dict.fromkeys(action.words, True))
    rule("ask", "what's|whats|where's | what|which [is|are|was] | ^ where is|are | tell [me] | compute|calculate|report|find|measure|print|list")
    phrase("ask", "<ask> | (do|does|did) i|we|it [have]", cost=1.004)
    for measures, words in _MEASURES.items():
        rule("measure", f"({words}) [value~]", lambda measures=measures: measures)
    phrase("measure", "<+measures:measure> {[, [and] | and | /] [the] <+measures:measure>}", cost=1.003)
    phrase("measure", "<statistics>", measures=(("min", "max", "mean", "median", "std"),))
    rule("samples", "voxels|cells|points|samples|pixels|values|nodes|elements | grid points|cells")
    phrase("measure", "(how many | [the] number of | count [the]) [of the] <samples> | voxel count", measures=(("count",),))
    phrase("measure", "(what|which) (fraction|percentage|percent|proportion|share) [of the volume] | how much of [the volume]", measures=(("fraction",),))
    phrase(
        "measure",
        "<ask> [the] [total] volume|area | [total] volume &(of [the] (<label>|<numbered>|region~|voxels|everything))"
        " | how (big|large) is &([the] (<label>|<numbered>)) | how much volume|space",
        measures=(("volume", "count"),),
        cost=0.9,
    )
    phrase("filler", "occupy|occupies|occupied|contain~|lie|lies|fall|falls | take~ up", cost=1.02)

    phrase("histogram", "<histogram> [plot] | histograms")
    phrase("bins", "[with|in] <bins:count> bins|buckets | bins [<is>] <bins:count>")
    phrase("profile", "<profile> [plot] | plot &([the] [<field>|<subject>] along) | along a line | lineout", cost=0.99)
    phrase("line", "(from|between) [the] [point] <start:point> (to|and) [the] [point] <end:point>")
    phrase("filler", "[along] a|the line", cost=1.02)

    rule("datasets", "datasets|files|volumes|scans | data sets|files")
    rule("available", "[do|can] [i|we|you] [have|got|open|load] [is|are] [there|available|here] [in (this|the|my) folder|directory|collection]")
    phrase("list_datasets", "(how many | what|which | list [all] [of] [the|my] [available] | (show|tell) [me] [all] [the|my] [available]) <datasets> <available>")
    phrase("list_datasets", "what data <available> | (what's | what is) (available | in (this|the|my) folder|directory|collection)")
    rule("label_words", "labels|organs|tissues|segments|structures|objects|nuclei|regions|classes")
    phrase("list_labels", "(how many | what|which | list [all] [the] | count [the] | number of) [different|distinct|labeled] <label_words> <available> [labeled|segmented]")
    phrase("list_layers", "(how many | what|which | list [all] [the]) layers <available> | (what's | what is) (in the scene | shown|showing|displayed)")
    rule("fact", "dimensions|dims|shape|size|resolution|extent~|bounds|spacing|origin|units|dtype | <spacing> | data type | grid size")
    rule("fact", "fields|variables|arrays|channels|timesteps|quantities|times | time steps|points|range")
    phrase("describe", "<describe> [about|on] | tell me [more] about | summarize | summary | what do you know about")
    phrase("describe", "(what's | what is) (in|this) | what does &([the] (<subject>|<dataset>|it|this) contain)")
    phrase("describe", "(<ask> | how many) [all] [the|its] [available] <fact> {(,|and) [the] <fact>} <available>", cost=0.99)
    phrase("describe", "how (big|large) is | how many slices <available> | ^ <fact> [?] $")
