"""Questions about the data."""

from ocula.actions.scene import Describe, GetHistogram, GetProfile, GetStatistics
from ocula.language.grammar import Grammar
from ocula.language.scene.phrases.numbers import several

_SIZE = {"measures": (("volume", "count"),)}
_MEASURES = {
    (
        "min",
    ): "min|minimum | (lowest|smallest|coldest|coolest|darkest|dimmest|faintest|weakest|slowest|least|minimal) [value|point|voxel|spot]",
    (
        "max",
    ): "max|maximum|peak | (highest|largest|biggest|hottest|warmest|brightest|fastest|strongest|greatest|densest|maximal) [value|point|voxel|spot]",
    ("mean",): "[global|spatial | area weighted] mean|average|avg | on average",
    ("median",): "median",
    ("std",): "std [dev] | stdev|stddev|sd | standard deviation",
    ("sum",): "sum",
    (
        "min",
        "max",
    ): "(value|data|scalar|intensity|dynamic) range | range of|do|does | extremes | spread of",
}


def add_phrases(grammar: Grammar) -> None:
    rule, phrase = grammar.rule, grammar.phrase
    for category, action in (
        ("histogram", GetHistogram), ("profile", GetProfile), ("statistics", GetStatistics), ("describe", Describe),
    ):  # fmt: skip
        grammar.lexicon.update(category, dict.fromkeys(action.words, True))
    rule(
        "ask",
        "what's|whats | where's &([the] <measure>) | what|which [is|are|was] !(about|if)"
        " | where is|are &([the] <measure>) | tell [me]"
        " | compute|calculate|report|find|measure|print|list",
    )
    phrase("filler", "where (is it | it is | does it occur)")
    phrase("verb", "where's | where is|are | locate", does="show", cost=1.01)
    phrase("ask", "<ask> | (do|does|did) i|we|it [have]", cost=1.004)
    for measures, words in _MEASURES.items():
        rule("measure", f"({words}) [pixel|voxel] [value~]", lambda measures=measures: measures)
    phrase(
        "measure", "<+measures:measure> {[, [and] | and | /] [the] <+measures:measure>}", cost=1.003
    )
    rule("gets", "[(does|do|did) (it | [the] <field>|<subject>) get|go | is it]")
    phrase("measure", "how cold|low|small|dark <gets>", measures=(("min",),))
    phrase("measure", "how hot|warm|high|fast|strong|bright <gets>", measures=(("max",),))
    phrase("measure", "<statistics>", measures=(("min", "max", "mean", "median", "std"),))
    rule("samples", "voxels|cells|points|samples|pixels|values|nodes|elements | grid points|cells")
    phrase(
        "measure",
        "(how many | [the] [total] number of | count [the]) [of the]"
        " (<samples> | &(<bounds> <samples>) | &(<label> <samples>)) | voxel count",
        measures=(("count",),),
    )
    phrase(
        "measure",
        "(what|which) (fraction|percentage|percent|proportion|share) [of the volume]"
        " | how much of [the volume]",
        measures=(("fraction",),),
    )
    phrase(
        "measure",
        "<ask> [the] [total] volume|area"
        " | [total] volume &(of [the] (<label>|<numbered>|region~|voxels|everything))"
        " | how (big|large) is &([the] (<label>|<numbered>)) | how much volume|space",
        measures=(("volume", "count"),),
        cost=0.9,
    )

    phrase("filler", "by volume | in [number of] voxels &($|?|.|,)")
    phrase(
        "several",
        "<label_list> volume~|size~ !render~",
        lambda **labels: several(measure=_SIZE, labels=labels),
        cost=0.9,
    )
    phrase("histogram", "<histogram> [plot|chart|graph] | histograms | distributed")
    phrase(
        "ask",
        "how (does|do) | how &(are|is the <subject>|<field> distributed"
        " | the <subject>|<field> are|is distributed)",
        cost=1.02,
    )
    phrase("bins", "[with|in] <bins:count> bins|buckets | bins [<is>] <bins:count>")
    phrase(
        "profile",
        "<profile> [plot] | plot &([the] [<field>|<subject>] along)"
        " | (sample|probe) [<subject>] &along | along a line | lineout"
        " | vary|varies|variation|changes &along",
        cost=0.99,
    )
    phrase("line", "(from|between) [the] [point] <start:point> (to|and) [the] [point] <end:point>")

    rule("dataset_word", "datasets|files|volumes|scans|simulations|images | data sets|files")
    rule("datasets", "<dataset_word> [and|or <dataset_word>]")
    rule(
        "available",
        "[do|does|can] [i|we|you|it | the|this <subject>] [have|got|open|load|contain|hold]"
        " [is|are] [there|available|here]"
        " [in|inside (it|here | (this|the|my) folder|directory|collection|<subject>|series)]",
    )
    phrase(
        "list_datasets",
        "(how many | what|which | count [the|my] | [the] number of"
        " | list [all] [of] [the|my] [available]"
        " | (show|tell) [me] [all] [the|my] [available]) <datasets> <available>",
    )
    phrase(
        "list_datasets",
        "what data <available> | (what's | what is)"
        " (available | in (this|the|my) folder|directory|collection)",
    )
    rule("label_words", "labels|organs|tissues|segments|structures|objects|nuclei|regions|classes")
    phrase(
        "list_labels",
        "(how many | what|which | list [all] [the] | count [the] | number of)"
        " [different|distinct|labeled] <label_words> <available> [labeled|segmented]",
    )
    phrase(
        "list_layers",
        "(how many | what|which | list [all] [the]) layers <available>"
        " | (what's | what is) (in the scene | shown|showing|displayed)",
    )
    rule(
        "fact",
        "[physical|spatial] (size|extent|dimensions)"
        " | number of (slices|fields|variables|channels|timesteps | time steps)",
    )
    rule(
        "fact",
        "dimensions|dims|shape|size|resolution|extent~|bounds|spacing|origin|units|dtype"
        " | <spacing> | data type | grid size",
    )
    rule(
        "fact",
        "fields|variables|arrays|channels|timesteps|quantities|times|months|frames|steps|snapshots"
        "|dates|years|timepoints|components | time steps|points|range",
    )
    phrase(
        "describe",
        "<describe> [about|on] | tell me [more] about | summarize | summary"
        " | what do you know about",
    )
    phrase(
        "describe",
        "(what's | what is) (in|this) | what does &([the] (<subject>|<dataset>|it|this) contain)",
    )
    phrase(
        "describe",
        "(<ask> | how many | (show|give) [me] | (do|does) (it | the|this <subject>) have) [all]"
        " [the|its] [available] <fact> {(,|and) [the] <fact>} <available>",
        cost=0.99,
    )
    phrase(
        "describe",
        "([is|are] [there] any | how many) (nan|nans | missing [values|data]) <available>"
        " | what time [step] is it|this",
    )
    phrase(
        "several",
        "<field> range [?] $",
        lambda **field: several(measure={"measures": (("min", "max"),)}, field=field),
    )
    phrase(
        "describe",
        "how (big|large) is | how many slices <available>"
        " | how many <samples> [are there] (along|in|per) [each|every] axis|direction|dimension"
        " | ^ <fact> [?] $",
    )
