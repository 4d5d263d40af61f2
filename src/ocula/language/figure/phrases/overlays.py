"""The parts of a plot, and what is drawn over it."""

from ocula.language.figure.phrases.base import Phrasebook

_PARTS = {
    "points": "[individual|raw|single|underlying|actual|original] [data] <marks> | raw data"
    " | individual|raw|actual observations|samples|measurements|patients | individual values"
    " | geom_point|geom_jitter",
    "bars": "bar|bars",
    "boxes": "box|boxes",
    "violins": "violins",
    "tiles": "tile|tiles",
    "marks": "slice|slices|wedge|wedges|ridge|ridges|segment|segments|curves",
    "outliers": "outlier|outliers [<marks>]",
    "rug": "rug|rugs [plot|marks] | geom_rug",
    "contours": "[2 d] [density] contour|contours [lines] | 2 d density",
    "ellipses": "[95 %] [confidence] ellipse|ellipses [around|round [each] group|groups|cluster]"
    " | circle|encircle|enclose|surround|outline [each] group|groups|cluster|clusters"
    " [with|in ellipse|ellipses]",
    "dendrogram": "dendrogram|dendrograms|tree|trees",
    "annotation": "annotation bar|bars|strip|track",
    "risk_table": "[number|numbers] [at] risk table | number|numbers [of <noun>] at risk",
    "censoring": "censoring|censor|censored marks|ticks|mark|symbols|points|crosses | censoring",
    "p_value": "log rank [test] [p [value|values]] | logrank [test] [p [value]]",
    "values": "value|data|count|percentage|percent labels|label"
    " | numbers &($|.|,|and|shown|displayed)"
    " | coefficients [rounded] [to 2|two decimal|decimals [places]]"
    " | [write] [correlation] values|numbers|counts|percentages|coefficients|value|count"
    "|percentage|means"
    " [of each <column>] [written|printed|shown|displayed|labeled]"
    " (on top of | on|above|in|inside|over|within|(next to) | at end of) [each]"
    " bar|bars|slice|slices|tile|tiles|cell|cells|segment|segments !<chart>"
    " | label|annotate [each] bar|bars|slice|slices|tile|tiles|cell|cells|segment|segments with"
    " [correlation] values|numbers|counts|percentages|coefficients|value|count|percentage"
    "|coefficient",
}  # fmt: skip


def add_phrases(book: Phrasebook) -> None:
    book.each("part", _PARTS)
    book.say("line", "line|lines|curve|geom_line", "")
    book.say("line", "reference|guide line|lines|curve", "reference")
    book.say(
        "line",
        "threshold|cutoff|(cut off)|significance|(genome wide [significance]) line|lines",
        "threshold",
    )
    book.say(
        "line",
        "diagonal [reference] [line] | identity|unity line | line of identity|equality"
        " | y = x [line] | x = y [line] | 1 : 1 line | 45 degree line | abline"
        " | line with slope [of|=] 1 [and intercept [of|=] 0]",
        "diagonal",
    )
    book.each("line", {"y": "hline|geom_hline", "x": "vline|geom_vline"})
    book.say(
        "line",
        "connect|connects|connected|connecting [<marks>|them] [with|by] [line|lines]",
        "connect",
    )
    book.say("line", "suggestive [significance] [threshold] [line]", "suggestive")
    book.say(
        "threshold",
        "threshold|thresholds|cutoff|cutoffs|criteria | cut off|offs"
        " | significance level|threshold|cutoff|thresholds",
    )
    book.say(
        "threshold",
        "(call|calling|consider|considering|count|treat|define|defining|deem|flag)"
        " [<noun>|it|them] [as] [statistically]"
        " (significant|significance|deg|degs | differentially expressed) [<noun>] [only]"
        " [when|if|at|where|as|with|by|using]"
        " | significance|significant (at|if|when|=|:) &<condition>"
        " | significant|significance (means | is defined as|by | defined as|by)"
        " | [<noun>] (is|are|be | should|must be) [considered|called|deemed|defined] [as]"
        " [statistically] significant when|if|at",
        cost=0.5,
    )
    book.say("threshold", "genome wide [significance] [threshold|level]", "genome")
    book.say(
        "label",
        "[text] label|labels | labeled|labeling|annotate|annotated|annotating|name|names|named"
        "|tag | geom_text_repel",
        cost=1.016,
    )
    book.say(
        "boxed",
        "boxed | in|with|inside [little|small|white|own|text] boxes &($|.|,|?)"
        " | in|inside [little|small|white] box &($|.|,|?)"
        " | box|boxes|frame|frames|border|borders &(around [each] label|labels|names|them)",
        cost=0.9,
    )
    book.say(
        "link",
        "[that|which] is|are|were marked|flagged|classified|annotated|considered|identified"
        "|listed as",
        "is",
    )
    book.say(
        "highlight",
        "highlight|highlighted|highlighting|highlights|emphasize|emphasizing|mark|marked|marking"
        "|accentuate|spotlight | flag &([in] <color>) | (pick|call|point) out"
        " | circle|ring|encircle &<level>"
        " | (gray|grey|fade|dim|mute) [out] (everything|all|everyone) [else] [<noun>|<marks>]"
        " (except|but | apart from | other than) [for]",
        cost=0.99,
    )
    book.say("note", "write|note|annotation | add text | text annotation")
    book.say(
        "counts",
        "sample size|sizes | group size|sizes"
        " | number of <noun> under|above|below|beneath each box|violin|group"
        " | n [=] (per | for|in|of|under|above each) group|box|category|violin|bar"
        " | n &($|.|,|and|in|on|to|under|above|below)",
    )
    _add_places(book)
    _add_fits(book)
    _add_errors(book)
    _add_tests(book)


def _add_fits(book: Phrasebook) -> None:
    book.say(
        "fit",
        "(regression|trend|fit|fitted|(best fit)) line|lines|curve|curves"
        " | regression|regress|trendline|trendlines|fit|fits"
        " | line|lines of best fit | best fit | geom_smooth",
        "",
    )
    book.say("fit", "smooth|smoothed|smoother|smoothing [trend] [line|lines|curve|curves]", "loess")
    for method, said in {
        "linear": "linear|lm|ols|straight|(least squares)",
        "loess": "loess|lowess|nonlinear|(non linear)",
        "quadratic": "quadratic|(second order|degree [polynomial])|(polynomial of degree 2)",
        "cubic": "cubic|(third order|degree [polynomial])|(polynomial of degree 3)",
    }.items():
        book.say(
            "fit",
            f"{said} !(scale|axis|axes|x|y) [model|smoothing|smooth|smoothed]"
            " [trend|line|lines|curve|curves]",
            method,
        )
    book.each(
        "per_group",
        {
            True: "(per | for each) group|color"
            " | separate|individual|own &(regression|trend|fit|fits|linear|loess|smooth"
            "|trendlines|trendline)",
            False: "overall|pooled | single|one &(regression|trend|fit|linear|loess|overall"
            "|(line !(per|for))) | through all [<marks>|data]"
            " | one|single &(line for all|everyone|everything|both)",
        },
        cost=0.99,
    )
    book.category(
        "method", {"pearson": "pearson", "spearman": "spearman [rank]", "kendall": "kendall [tau]"}
    )
    book.build("method", "<value:method> [method]")
    book.say("method", "rho", "spearman")
    book.each(
        "association",
        {
            "correlation": "(correlation|correlations [coefficient|coefficients|value"
            "|statistics] | r !(too|so|very|bit|way|kinda|not) [value])"
            " [[,] and|with [associated|corresponding] p [value|values]]",
            "r_squared": "r2|r²|rsquared | r squared|square | r '^' 2"
            " | coefficient of determination",
            "equation": "[regression|line|fitted] equation|formula",
        },
    )


def _add_errors(book: Phrasebook) -> None:
    book.say(
        "errors",
        "error bar|bars|whiskers | errorbar|errorbars|geom_errorbar | ± | + / -"
        " | plus [or|/] minus",
    )
    book.say(
        "band",
        "[shaded|error|confidence] band|bands|ribbon|ribbons|shading | shaded area|region|areas",
    )
    book.each(
        "error",
        {
            "sd": "[1|one] (sd|sds|stdev|std|s.d | standard deviation|deviations)",
            "se": "[1|one] (se|sem|sems|s.e.m|stderr | standard error|errors [of mean])",
            "ci": "intervals &(derived|computed|based|from) | [95 %|percent] (ci|cis"
            " | confidence interval|intervals|limits) | 95 % &<word>",
            "iqr": "iqr | interquartile range",
            "range": "min to|and|- max | min max",
        },
    )


def _add_tests(book: Phrasebook) -> None:
    book.say(
        "test",
        "[statistical] significance [test|tests|testing|brackets|bracket|bars|markers"
        "|annotations|levels]"
        " | brackets|bracket|stat_compare_means | [statistical] test|tests|testing"
        " | statistical comparison|comparisons"
        " | [for|between] all pairs"
        " | pairwise !([<method>] correlation|correlations) [comparison|comparisons]"
        " | significantly differ|different"
        " | differ significantly",
        {},
        cost=0.999,
    )
    book.say("test", "p value|values | pvalue|pvalues", {}, cost=1.02)
    book.settings(
        "test",
        "test",
        {
            "t": "[welch] [two sample] t test|tests | ttest|t.test|welch",
            "student": "student [t] [test]",
            "wilcoxon": "(wilcoxon|wilcox|wilcox.test | mann whitney [u] | nonparametric"
            " | non parametric) [rank sum | signed rank] [test|tests]",
            "anova": "[one way] anova [test] [p]",
            "kruskal": "kruskal [wallis] [test] [p]",
        },
    )
    book.settings(
        "test",
        "stars",
        {True: "[significance] stars|asterisks", False: "exact|numeric p [value|values]"},
    )
    book.settings("test", "paired", {True: "paired", False: "unpaired|independent"})
    corrected = "[correction|corrected|adjusted|adjustment|method]"
    book.settings(
        "test",
        "correction",
        {
            "bonferroni": f"bonferroni {corrected}",
            "holm": f"holm {corrected} | (correct|corrected|correction|adjust|adjusted) for"
            " multiple comparisons|testing",
            "BH": f"(bh | benjamini hochberg) {corrected} | fdr correction|corrected|adjustment",
            "none": "uncorrected | (no|without) [multiple testing|comparison]"
            " correction|adjustment",
        },
    )
    book.say(
        "test",
        "(hide|omit|drop|remove|without) (ns | (non|not) significant | nonsignificant)"
        " comparisons|brackets|pairs|ones|labels"
        " | hide ns | only [show] significant comparisons|brackets|pairs",
        {"hide_ns": True},
    )
    book.say("link", "matched|matching|pairing on|by &<column>", "by")
    book.say("reference", "[as] reference [group|level]", cost=1.01)


def _add_places(book: Phrasebook) -> None:
    book.category("coordinate", {"x": "x|xintercept", "y": "y|yintercept"})
    book.rule("spots", "<+ns:figure> {(, [and] | and) [+] <+ns:figure>}", lambda ns: ns)
    book.rule("spots", "(± | + / - | plus or|and minus) <n:figure>", lambda n: (-n, n))
    book.build(
        "at",
        "<axis:coordinate> [=] <ns:spots> !(to|-|<degrees>|<paper_unit>)",
        lambda axis, ns: (axis, ns),
    )
    book.build(
        "at",
        "(± | + / - | plus or|and minus) <n:figure> !(sd|se|sem|standard)",
        lambda n: (None, (-n, n)),
    )
