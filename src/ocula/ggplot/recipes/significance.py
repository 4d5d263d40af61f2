"""P-values on an axis. A missing one is never read as 0 or 1, and a zero is never lost."""

import math
from typing import Any

from ocula.analysis.tables.usual import key, usual_column
from ocula.errors import Refusal
from ocula.ggplot.recipes.composer import Composer, Mapping, only
from ocula.state.figure import call, col
from ocula.wording import plural, span


def check_p(c: Composer, p: str) -> None:
    values = c.data[c.number(p)]
    if values.min() < 0 or values.max() > 1:
        raise Refusal(f"{p} runs from {span(values.min(), values.max())}, so it is not a p-value.")


def why_missing(p: str) -> str:
    if usual_column("adjusted_p", [p]):
        return " (tools such as DESeq2 give none for low counts and outliers)"
    return ""


def minus_log_p(c: Composer, p: str) -> str:
    check_p(c, p)
    c.require(p, why=why_missing(p))
    values = c.data[p]
    height = call("negate", call("log10", col(p)))
    if zeros := int((values == 0).sum()):
        least = values[values > 0].min() if zeros < len(values) else 1e-300
        cap = math.ceil(-math.log10(least) * 1.05) or 1
        height = call("if_else", call("==", col(p), 0), cap, height)
        c.warnings.append(
            f"{p} is 0, too small to store, in {plural(zeros, 'row')}: capped at −log₁₀ = {cap},"
            " just above the rest."
        )
        c.captions.append(f"{p} = 0 is capped at {cap}")
    return c.derive("neg_log10_p", height, f"−log₁₀ {_p_name(c, p)}")


def mark_capped(c: Composer, p: str, at: Mapping) -> None:
    zero = call("==", col(p), 0)
    if c.data.count(zero):
        c.captions = [f"Triangles: {one}" if "is capped" in one else one for one in c.captions]
        look = {"shape": "triangle open", "size": c.mark(2), "stroke": 0.3}
        c.draw("point", "outliers", at, steps=[only(zero)], legend=False, **look)  # type: ignore[arg-type]


def threshold(c: Composer, axis: str, at: Any, line_type: str = "dashed") -> None:
    look = {f"{axis}intercept": at, "linetype": line_type, "linewidth": 0.35, "color": "#666666"}
    c.draw("vline" if axis == "x" else "hline", "thresholds", {}, **look)


def _p_name(c: Composer, p: str) -> str:
    if p in c.intent.titles:
        return c.intent.titles[p]
    if key(p) in ("p", "pvalue", "pval"):
        return "p-value"
    if key(p) == "fdr":
        return "FDR"
    return f"adjusted p ({p})" if "adj" in key(p) else p
