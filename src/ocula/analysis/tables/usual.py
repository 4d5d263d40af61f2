"""What DESeq2, edgeR, limma, Seurat, enrichment, GWAS and survival tools call their columns."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import Literal

Meaning = Literal[
    "effect", "adjusted_p", "p", "mean", "gene", "term", "hits", "set_size", "ratio", "score",
    "chromosome", "position", "variant", "time", "event", "ratio_estimate", "estimate", "low",
    "high", "se", "subject", "sample", "sex", "log_p",
]  # fmt: skip

# Each as a `key`, the most telling first. Users' own phrases stand beside the tools' names.
_NAMES: dict[Meaning, str] = {
    "effect": "log2foldchange log2fc logfc avglog2fc avglogfc lfc l2fc logfoldchange"
    " logfoldchanges log2ratio log2fold foldchange fc effectsize",
    "adjusted_p": "padj fdr adjpval pvaladj pvalsadj padjust padjusted adjp adjpvalue adjustedp"
    " adjustedpvalue qvalue qval fdrqval q falsediscoveryrate correctedpvalue benjamini",
    "p": "pvalue pval pvals p rawp rawpvalue nominalpvalue unadjustedpvalue nompval pboltlmm"
    " pwald pvalueelim pvalueclassic classicfisher",
    "log_p": "log10p logp lp mlog10p neglog10p",
    "mean": "basemean aveexpr logcpm basemeanexpr baseexpression meanexpression meanexpr avgexpr"
    " averageexpression meancount meanofnormalizedcounts",
    "gene": "symbol genesymbol genename hgncsymbol externalgenename gene protein geneid featureid"
    " feature ensemblgeneid",
    "term": "description term godesc goterm termname pathway pathwayname geneset",
    "hits": "count genecount genenumber significant intersectionsize numberofgenes ngenes hits"
    " overlap setsize size",
    "set_size": "annotated termsize",
    "ratio": "generatio richfactor",
    "score": "nes foldenrichment enrichmentscore combinedscore",
    "chromosome": "chromosome chrom chr chrname seqnames contig",
    "position": "position pos bp basepairlocation genpos ps start",
    "variant": "snp rsid variant variantid marker markername rs",
    "time": "time survivaltime ostime osmonths osdays futime followup followuptime pfstime"
    " survivalmonths survivaldays timetoevent days months years duration",
    "event": "event status osstatus osevent vitalstatus fustat death dead died deceased cens"
    " relapse recurrence os censored censor cnsr alive",
    "ratio_estimate": "hr hazardratio or oddsratio rr riskratio relativerisk expcoef irr",
    "estimate": "estimate beta coef coefficient effect effectsize smd meandifference",
    "low": "lower cilow cilower conflow lowerci lcl lci low lower95 l95 cil lo ll",
    "high": "upper cihigh ciupper confhigh upperci ucl uci high upper95 u95 cir hi ul",
    "se": "se stderror stderr standarderror lfcse sebeta",
    "subject": "patientid patient subjectid subject participant donor individual mouse animal",
    "sample": "sample sampleid samplename",
    "sex": "sex gender",
}
USUAL = {meaning: tuple(names.split()) for meaning, names in _NAMES.items()}

# Where a column's name only contains a usual one, as in "logFC_treated" or "HR_lower".
_PARTS: dict[Meaning, str] = {
    "effect": r"log2?f(old)?c|foldchange|^lfc(?!se)",
    "adjusted_p": r"^(?!.*log).*(padj|adjp|fdr|qval|pvals?adj|adjustedp)",
    "p": r"^(?!.*(adj|rank|log)).*pval",
    "log_p": r"^(m|neg|minus)?log(10)?(p|pval|pvalue|padj|fdr|q|qvalue)$",
    "time": r"^(?!age).*(time|months|days|years|weeks|followup)|^(day|week|month|hours?|minutes?)$",
    "event": r"event|status|death|dead|relapse|censor",
    "low": r"lower|cilow|lcl",
    "high": r"upper|cihigh|ucl",
    "term": r"term|pathway|desc",
}

_ERRORS = {
    "sd": [["sd|std|stdev|stddev|standarddeviation"]],
    "se": [["se|sem|stderr|stderror|standarderror"]],
    "ci": [["|".join(USUAL["low"]), "|".join(USUAL["high"])], ["ci|ci95|95ci|err|error"]],
    "iqr": [["q1|q25", "q3|q75"]],
    "range": [["min|minimum", "max|maximum"]],
}

SYNONYMS: tuple[Meaning, ...] = (
    "effect", "adjusted_p", "p", "mean", "gene", "term", "hits", "ratio", "chromosome", "variant",
    "position", "se", "subject", "sample", "sex",
)  # fmt: skip
"""The meanings whose names can stand for one another in a request."""


@lru_cache(maxsize=65536)
def key(name: str) -> str:
    """A name without its case, spaces and punctuation."""
    return re.sub(r"[\W_]+", "", name.casefold().replace("₂", "2"))


def usual_column(meaning: Meaning, columns: Iterable[str]) -> str | None:
    """The column that has this meaning by its name, if any has."""
    return next(iter(usual_columns(meaning, columns)), None)


def usual_columns(meaning: Meaning, columns: Iterable[str]) -> list[str]:
    keys = {column: key(column) for column in columns}
    for name in USUAL[meaning]:
        if found := [column for column, own in keys.items() if own == name]:
            return found
    pattern = _PARTS.get(meaning)
    return [column for column, own in keys.items() if pattern and re.search(pattern, own)]


def error_columns(kind: str, value: str, columns: Iterable[str]) -> tuple[str, ...]:
    """Where a table of summaries has this kind of error of `value`: a half width, or two ends."""
    stem = re.escape(re.sub("mean|avg|average|median", "", key(value)))
    names = list(columns)
    for ends in _ERRORS.get(kind, ()):
        for own in (stem, ""):
            patterns = [f"{own}({end})|({end}){own}" for end in ends]
            found = [name for one in patterns for name in names if re.fullmatch(one, key(name))]
            if len(found) == len(ends):
                return tuple(found)
    return ()


def is_p_value(column: str) -> bool:
    return bool(usual_column("p", [column]) or usual_column("adjusted_p", [column]))
