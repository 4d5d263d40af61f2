"""What a formula is called until the user names it."""

from collections.abc import Callable
from pathlib import Path

from ocula.analysis.derived.periods import season
from ocula.analysis.derived.reductions import WORDS
from ocula.sources.names import stem_of
from ocula.state.derived import Call, Convert, Formula, Other, Reduce, Smooth
from ocula.wording import number

_STRENGTH = {"<": 1, "<=": 1, ">": 1, ">=": 1, "+": 2, "-": 2, "*": 3, "/": 3, "negate": 4, "^": 5}
_SIGNS = {"-": "−", "*": "×", "<=": "≤", ">=": "≥"}
_OF_FLOWS = {
    "curl": "vorticity", "divergence": "divergence", "q_criterion": "Q-criterion",
    "lambda2": "lambda2", "strain_rate": "strain rate", "helicity": "helicity",
    "enstrophy": "enstrophy", "kinetic_energy": "kinetic energy",
}  # fmt: skip
_AFTER = {"gradient": "gradient", "laplacian": "Laplacian", "x": "x", "y": "y", "z": "z"}
_FILTERED = {"gaussian": "smoothed", "median": "median-filtered", "mean": "box-filtered"}
_ON_A_GLOBE = {"x": "zonal", "y": "meridional", "z": "vertical"}


class Namer:
    def __init__(
        self, called: Callable[[Formula], str | None], flow: Formula | None, is_globe: bool
    ) -> None:
        """`called` gives the name of what has one, and `flow` is the file's velocity."""
        self._called, self._flow, self._is_globe = called, flow, is_globe

    def __call__(self, formula: Formula) -> str:
        if known := self._called(formula):
            return known
        if isinstance(formula, Call):
            return self._of_call(formula)
        if isinstance(formula, Convert):
            return self(formula.of)
        if isinstance(formula, Smooth):
            word = _FILTERED[formula.method]
            is_gaussian = formula.method == "gaussian"
            size = f"{'σ' if is_gaussian else 'width'} {number(formula.size)} {formula.units}"
            size = size.strip() + f" in {formula.axes}" * (formula.axes != "xyz")
            is_usual = size in ("σ 1", "width 3")
            return f"{word} {self._term(formula.of)}" + f" ({size})" * (not is_usual)
        if isinstance(formula, Reduce):
            return self._of_reduction(formula)
        if isinstance(formula, Other):
            return stem_of(Path(formula.source)) + f" {formula.field}" * bool(formula.field)
        return formula if isinstance(formula, str) else f"{formula:.6g}"

    def _of_call(self, formula: Call) -> str:
        op, first = formula.op, formula.args[0]
        if isinstance(first, Reduce) and (first.statistic, op, formula.args[-1]) == ("std", "^", 2):
            return self(first).replace(WORDS["std"], "variance", 1)
        if op in _STRENGTH:
            terms = [
                self._term(arg, _STRENGTH[op] + (at > 0) if op != "^" else 6)
                for at, arg in enumerate(formula.args)
            ]
            sign = "^" if op == "^" else f" {_SIGNS.get(op, op)} "
            return f"−{terms[0]}" if op == "negate" else sign.join(terms)
        if op in _OF_FLOWS:
            if first == self._flow:
                return _OF_FLOWS[op]
            return f"{'curl' if op == 'curl' else _OF_FLOWS[op]} of {self._term(first)}"
        if op == "magnitude":
            return "speed" if first == self._flow else f"{self._term(first)} magnitude"
        if op in ("zscore", "normalize"):
            return f"{'z-score of' if op == 'zscore' else 'normalized'} {self._term(first)}"
        if op in _AFTER:
            return f"{self._term(first)} {_AFTER[op]}"
        if op.startswith("d/"):
            return f"d({self(first)}){op[1:]}"
        if formula == self._flow:
            return "velocity"
        return f"{op}({', '.join(map(self, formula.args))})"

    def _of_reduction(self, how: Reduce) -> str:
        of, word, when = self._term(how.of), WORDS[how.statistic], _when(how)
        if how.over == "space":
            return (
                f"{of} less its mean" if word == "anomaly" else f"{how.statistic}({self(how.of)})"
            )
        if how.over != "time":
            if not self._is_globe:
                return f"{of} anomaly along {how.over}" if word == "anomaly" else (
                    f"{word} of {of} along {how.over}"
                )  # fmt: skip
            return f"{_ON_A_GLOBE[how.over]} {word} of {of}"
        if how.statistic == "anomaly":
            base = f" from {when}" * bool(when)
            return f"{of} {'monthly ' * how.by_month}anomaly{base}"
        if how.statistic == "trend" and not (how.running or how.by_month):
            return f"{when} trend of {of}".strip()
        if how.running:
            return f"{number(how.running)}-step running {word} of {of}"
        if how.by_month:
            return (
                f"monthly {'climatology' if word == 'mean' else word} of {of}"
                + f", {when}" * bool(when)
            )
        if isinstance(how.first, int) and how.first == how.last:
            return f"{of} at {'the last step' if how.first == -1 else f'step {how.first}'}"
        if how.first == how.last and len(str(how.first)) > 4:
            return f"{of} in {when}"
        if "step" in when:
            return f"{word} of {of} over {when}"
        return f"{when or 'time'} {word} of {of}"

    def _term(self, formula: Formula, least: int = 9) -> str:
        """In brackets, where it binds more weakly than its place needs."""
        if isinstance(formula, Convert):
            return self._term(formula.of, least)
        is_weak = (
            isinstance(formula, Call)
            and not self._called(formula)
            and _STRENGTH.get(formula.op, 9) < least
        )
        return f"({self(formula)})" if is_weak else self(formula)


def _when(how: Reduce) -> str:
    first, last = how.first, how.last
    if isinstance(first, str) or isinstance(last, str):
        span = " to ".join(dict.fromkeys([str(first or "the start"), str(last or "the end")]))
    elif first is not None and first < 0 and last is None:
        span = f"the last {-first} steps"
    else:
        span = (
            "" if first is last is None else f"steps {first or 0} to {-1 if last is None else last}"
        )
    return f"{season(how.months) if how.months else ''} {span}".strip()
