"""Kinds of plot, their options, and the roles that columns play in them."""

from ocula.actions import figure as actions
from ocula.actions.base import REGISTRY
from ocula.language.figure.phrases.base import Phrasebook

PLOTS = {
    action.removeprefix("plot_"): kind
    for action, kind in REGISTRY.items()
    if action.startswith("plot_") and kind is not actions.PlotTable
}
"""The action for each kind of recipe."""

_MORE_NAMES = {
    "scatter": "scattergram | scatterplots | bubble|point|xy|balloon|(x y) <chart>"
    " | bubble|dot matrix|grid|heatmap",
    "line": "[multi|multiple] line|spaghetti|trajectory|profile|area|slope <chart>"
    " | parallel coordinate|coordinates | growth curve|curves"
    " | lineplot|timecourse|spaghetti",
    "bar": "bar|column|waterfall|count|frequency|rose|coxcomb|nightingale|(nightingale rose)"
    " <chart> | barchart|barplots|bargraph|lollipops",
    "means": "pointrange|dumbbell | dot and whisker | cleveland [dot]",
    "pie": "piechart|doughnut | ring <chart> | ring &($|.|,|instead)",
    "histogram": "hist|histograms | frequency distribution",
    "density": "[kernel] density [estimate|estimates|curves|distribution|distributions]"
    " | densities",
    "box": "boxplots | box <chart> | box [and] whisker|whiskers",
    "violin": "violinplot | half violin|violins",
    "raincloud": "rainclouds",
    "strip": "stripchart|stripplot|dotplot | jitter|jittered|swarm|sina|strip|dot <chart>"
    " | bee swarm",
    "ridgeline": "ridgelines|ridgeplot | ridge [line] <chart>",
    "heatmap": "heatmaps | heat maps | tile <chart>",
    "correlation": "correlation|correlations|corr|cor|correl (heatmap|matrix | heat map)"
    " | pairwise correlations"
    " | (heatmap|matrix | heat map) of [pairwise] correlation|correlations | corrplot|correlogram",
    "pca": "principal|principle component|components [analysis]",
    "enrichment": "go|kegg|gsea|(gene ontology) [term|terms]"
    " (enrichment [analysis|results] | <chart>)"
    " | [pathway|functional] enrichment [analysis|results] | enriched",
    "manhattan": "along|across genome | genome wide association [results]",
    "qq": "qqplot | q q | quantile quantile",
    "ma": "ma | mean difference (<chart> | '(' ma ')' | ma)",
    "survival": "km|(kaplan meier|meir|meyer) [survival] [curve|curves|estimate|estimates|analysis]"
    " | [overall | <word> free] survival !(line|lines) [curves|analysis|probability|function]"
    " | rfs|pfs|dfs [curves]",
}  # fmt: skip

_ELSEWHERE = {"bars", "violins", "means", "mean and sd", "mean and sem", "mean with error bars"}
_ELSEWHERE |= {"distribution", "overlap"}
"""Names of plots that as often mean something else, and have phrases of their own."""

NOUNS = """gene feature transcript protein patient subject participant individual people person
    women men sample row observation record entry entries case snp variant marker hit loci locus
    term pathway mouse mice animal variable column item process processes cell subgroup tumor probe
    peak metabolite compound specimen library libraries woman man"""


def add_phrases(book: Phrasebook) -> None:
    book.rule("chart", "plot|plots|chart|charts|graph|graphs|diagram|diagrams|map")
    for kind, action in PLOTS.items():
        for name in set(action.words) - _ELSEWHERE:
            book.lexicon.add("plot", name, kind)
    book.category("plot", _MORE_NAMES)
    book.build("plot", "<value:plot> [style] [<chart>]", cost=0.98)
    book.say("plot", "heatmap of <method> correlation|correlations", "correlation", cost=0.5)
    book.each(
        "aim",
        {
            "distribution": "distribution|distributions|distributed|spread|breakdown|makeup"
            " | spread out",
            "relation": "relationship|relationships|relation|association|associated|relate|relates"
            "|related|correlate|correlates|correlated|depends|depend"
            " | one against|vs|versus other | against each other",
            "change": "trend|trends|trajectory|trajectories|dynamics|evolution|evolves|evolve",
            "overlap": "overlap|overlaps|intersection|intersections",
            "comparison": "(have|has|show|is|are) [significantly]"
            " higher|lower|different|greater|larger|smaller|bigger|older|younger|longer|shorter"
            "|better|worse !than"
            " | higher|lower|larger|smaller &(in|for|among <level>)"
            " | than &(in|for|among <level>) | improve &<plot>"
            " | affect|affects|influences|influence|alters|alter|improves"
            " | effect|impact|influence &of",
        },
    )
    nouns = "|".join(f"{noun}|{noun}s" for noun in NOUNS.split() if noun not in ("women", "men"))
    book.rule("noun", f"[go] {nouns} [name|names] | anything|anyone|anybody !($|.|,)")
    book.say("noun", "<noun>", cost=0.992)
    book.category(
        "statistic",
        {
            "mean": "mean|means|average|averages|averaged|avg | on average",
            "median": "median|medians",
            "sum": "sum|sums|summed|total|totals",
            "count": "count|counts|counting|frequency|frequencies|tally | [total] number|numbers of"
            " | how many",
            "max": "max|maximum",
            "min": "min|minimum",
            "share": "proportion|proportions|percentage|percentages|percent|fraction|fractions"
            "|share|shares|composition|proportional|proportionally|rate|rates"
            " | relative frequency|frequencies | 100 %|percent",
        },
    )
    book.build("statistic", "[group] <value:statistic> [value|values]")
    _add_options(book)
    _add_roles(book)


def _add_options(book: Phrasebook) -> None:
    def option(name: str, pattern: str, value: object = True) -> None:
        book.say("option", pattern, {name: value})

    def number(name: str, pattern: str) -> None:
        book.build("option", pattern, lambda n: {name: n})

    option(
        "layout", "stacked|stack|stacking|stacks [on top of (each other | one another)]", "stacked"
    )
    option(
        "layout",
        "grouped !(by | according to) | dodge|dodged|unstacked|unstack"
        " | clustered &(bar|column <chart>)",
        "grouped",
    )
    option(
        "layout",
        "[stacked|stack|scaled|normalized|normalize|sum|sums|add|adds|fill] [up] to 100"
        " [%|percent]",
        "proportional",
    )
    option(
        "layout",
        "(percent|percentage | 100 %|percent) stacked | position [=] fill | filled &bars",
        "proportional",
    )
    option("stacked", "overlapping|overlaid|overlayed|superimposed &<plot>", False)
    option(
        "circular",
        "circular|radial|polar [coordinates|coordinate|layout] | coord_polar | in circle"
        " | [wrap|wrapped|bend|curl|arrange [it|them|these|those] [bars]] around|round circle"
        " | wrap|bend|curl [it|them|these|those] [bars] in|into circle|ring",
    )
    option(
        "donut", "[punch|cut] hole in [middle|center] [of] [it|pie] | hollow [out] center|middle"
    )
    option("notch", "notch|notched|notches")
    option(
        "cumulative",
        "cumulative [incidence|events|event|mortality|risk] [of <happening>]"
        " ['(' 1 minus|- km|survival|s ')'] | 1 minus|- &(km|survival|kaplan)",
    )
    option("area", "(fill|filled|shade|shaded) area [under|below|beneath [line|lines|curve]]")
    number(
        "bins",
        "more|fewer|less bins [,|-|:|'('] [say|like|maybe|about|around|try|perhaps] <n:count> [')']"
        " !(<unit>|wide|bins)",
    )
    number("bins", "<n:count> bins|breaks|buckets | [number of] bins [=|:|to|of] <n:count>")
    number(
        "bin_width",
        "(binwidth | bin|bins width|size | bins of width|size) [=|:|to|of|is] <n:amount>"
        " | <n:number> <unit> [wide] bins | bins [of|are|every] <n:amount> wide"
        " | bins of <n:number> <unit>"
        " | [each|every] bin|bins|bar [should] [be|is|are] <n:amount> wide"
        " | each|every bin [should] cover|covers|span|spans|of|is|= <n:amount>"
        " | <n:amount> (wide bins | per bin) | [one] bin (per | [for] each|every) <n:amount>",
    )
    book.each(
        "rebin",
        {
            2: "more|finer|narrower|smaller|(twice as many) bins",
            0.5: "fewer|less|wider|coarser|bigger|(half as many) bins",
        },
    )
    book.settings(
        "option",
        "triangle",
        {"lower": "lower triangle|half", "upper": "upper triangle|half", "full": "full matrix"},
    )
    book.settings(
        "option",
        "against",
        {
            "normal": "normal [distribution|quantiles] | normality | normally distributed",
            "uniform": "uniform [distribution]",
        },
    )
    book.lexicon.update("component", {f"pc{n}": n for n in range(1, 21)})
    book.rule("component", "pc|component <n:count>", lambda n: n)
    book.build(
        "option",
        "[components|pcs] <one:component> vs|versus|against|and <other:component>"
        " | [principal] components|pcs <one:count> and|vs|versus <other:count>",
        lambda one, other: {"components": (min(one, other), max(one, other))},
    )
    book.build(
        "option",
        "<one:ordinal> and|vs|versus|against <other:ordinal> [principal] components|pcs",
        lambda one, other: {"components": (min(one, other), max(one, other))},
    )
    option("components", "first two [principal] components|pcs", (1, 2))
    _add_matrix_options(book)
    book.rule("spared", "censored|censoring|alive | no event")
    book.rule("means", "=|:|is|means|meaning|indicates|indicating|marks|denotes|as|for|being")
    book.rule(
        "spared_code",
        "<code:any_level> [<means>] [patient] [is|was|still] <spared>",
        lambda code: True,
    )
    book.build(
        "coding",
        "[<column:column> [=|:|is|of]] ['('] [<spared_code> ,|and|;] [<column>]"
        " <event:any_level> <means> [that] [patient] [has|had] <happening> [occurred]"
        " [,|and|; [and] [<column>] <spared_code>]"
        " | <column:column> is|=|equals|of <event:any_level> when|if|for|means"
        " [they|<noun>|those] [who] [has|had|have] <happening>"
        " | <happening> is|=|: [coded [as]] [<column:column> [=]] <event:any_level>",
        lambda event, column=None: (column, event),
    )


def _add_matrix_options(book: Phrasebook) -> None:
    book.category(
        "sides",
        {
            "both": "[both] (rows|genes|row and columns|samples|column|patients"
            " | columns|samples|patients and rows|genes)"
            " | both [axes|dimensions]",
            "rows": "rows|row|genes|gene",
            "columns": "columns|column|samples|sample|patients",
        },
    )
    book.rule(
        "clustering", "[hierarchical|hierarchically|unsupervised] cluster|clustered|clustering"
    )
    book.build(
        "cluster",
        "<clustering> [on|of|by|for] [only] <value:sides> [only] | <value:sides> <clustering>",
    )
    book.say("cluster", "<clustering>", "both")
    book.build(
        "cluster",
        "<clustering> [on|of|by] [only] <value:sides> [only] [,] [but|and] not [on|by] <sides>",
    )
    book.say(
        "filler",
        "keep|keeping|leave <sides> [in same|original order | ordered] like|as [they are] in"
        " <table> | keep|keeping|leave <sides> in <table> order",
    )
    book.say("cluster", "unclustered", "none")
    book.category("other_side", {"rows": "columns|samples|patients", "columns": "rows|genes"})
    book.build("cluster", "keep|leave <value:other_side> in [original|file|table] order &($|.|,)")
    book.rule(
        "scaling",
        "scale|scaled|scaling|standardize|standardized|normalize|normalized|normalization"
        " | zscore|zscores|zscored"
        " | z score|scores|scored|scoring [normalization|normalized|scaled]",
    )
    book.build(
        "scaling",
        "<scaling> !(for|of both) [values|data|expression] [by|per|across|within|for|of] [each]"
        " <value:sides>"
        " | <value:sides> [wise] <scaling>",
    )
    book.say("scaling", "!(scale !(data|values|variables|columns|<numeric>)) <scaling>", "any")
    book.say("scaling", "unscaled | raw values | (don't | do not) scale [it|them|data]", "none")
    book.settings(
        "option",
        "linkage",
        {
            "ward": "ward|ward.d2|ward.d [linkage|method]",
            **{name: f"{name} linkage" for name in ("complete", "average", "single")},
        },
    )
    book.settings(
        "option",
        "distance",
        {
            "euclidean": "euclidean [distance]",
            "manhattan": "manhattan distance",
            "correlation": "[pearson] correlation [based] distance",
        },
    )


def _add_roles(book: Phrasebook) -> None:
    book.rule("marks", "point|points|dot|dots|marker|markers|bubble|bubbles|symbol|symbols")
    book.each(
        "role",
        {
            "color": "(col &by)|color|colors|colored|coloring|fill|fills|filled|hue|paint|painted"
            "|recolor"
            "|shade|shaded"
            " [code|coded|coding|aesthetic]",
            "size": "size|sizes|sized | [<marks>] area &(by|is|proportional|represents|shows)",
            "shape": "shape|shapes|shaped",
            "alpha": "alpha|opacity",
            "linetype": "linetype|linetypes | line type|types|style|styles",
            "group": "[one|separate|individual|thin] line|lines|trajectory|trajectories|curve"
            "|curves (per | for each|every | by &<noun>)"
            " | each|every [colored] line (is|represents|shows|representing|showing|for)"
            " | individual &(<noun> lines|trajectories|curves)",
            "category": "[one] bar|bars|box|boxes|violin|slice|ridge (per | for each|every)"
            " | each|every bar|box|violin|slice|ridge|wedge|segment|petal [should]"
            " (is|represent|represents|shows|representing|for"
            " | corresponds to | stands for)",
            "value": "[bar|bars] length|lengths|height|heights|radius [of [each] bar|bars]"
            " !([is|of|=|:|to] <number>)",
            "time": "[survival|(follow up)] time [column|variable] &(is|=|: <column>)"
            " | as [survival|(follow up)] time [column|variable]",
            "event": "as event|status|censoring [column|variable|indicator]"
            " | event|censoring column|variable|indicator",
            "rows": "as|in|on|for|down rows",
            "columns": "as|in|on|for|across columns",
        },
        cost=1.01,
    )
    for side in ("rows", "columns"):
        said = f"{side} [should] (are|be|=|:|represent|representing|show|for|by | correspond to)"
        book.say("role", f"{said} &(<column>|<noun> !(, <column> ,))", side, cost=0.5)
    book.say("strange_plot", "!(<quoted>|<column>|<level>|<statistic>) <word> <chart>", cost=6)
    book.say("strange_plot", "roc|lorenz|calibration|(dose response) curve|curves")
    book.say(
        "role",
        "bigger|larger <marks> (for|=|mean|means|indicate) ([<noun> with] higher|larger|greater"
        "|more"
        " &<numeric> | &<elder>)",
        "size",
    )
    book.build("column", "<value:elder>")
    book.say(
        "role",
        "color|colored|annotation strip|strips|band|track|sidebar | (color bar | colorbar) &(for"
        " <column>)",
        "color",
    )
    book.say("role", "transparency|translucency", "transparency")
    book.say("role", "width|widths|thickness|linewidth|weight|lwd", "width", cost=1.016)
    book.say(
        "role", "outline|outlines|outlined|bordered|edged|edge|edges|stroke [color]", "outline"
    )
    book.say(
        "filler",
        "each|every|one <marks>|row|tile|cell|lollipop|stem [should]"
        " (is|represents|represent|representing|per|for"
        " | corresponds to | stands for) [one|single|individual|each] <noun>",
    )
    book.say(
        "distinct",
        "[in|with] different|distinct|separate|unique|own|contrasting color|colors"
        " | [give] each bar|box|violin|group|slice [in|has|gets] [different|own|distinct] color"
        " &($|.|,|and) | one color &(per | for each|every)"
        " | alternate|alternating [two] color|colors",
        cost=0.9,
    )
    book.say(
        "plain",
        "all <noun> together|combined|pooled"
        " | (single|one) curve [for all|everyone [<noun>]] &($|.|,)",
    )
    book.say("plain", "one|single|same|uniform color !(per | for each|every) [for all]")
    book.say(
        "split",
        "split|splitting|separate|separated|separately|separating|divided|divide|stratify"
        "|subdivided|subdivide|partitioned|disaggregated|segmented|segregated"
        "|stratified | broken|break [it|this|them] down | break &([each] bar|bars|box|boxes down)",
    )
