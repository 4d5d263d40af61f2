"""Fields that are computed from others, as a tree: never as text that would be run."""

from collections.abc import Callable, Iterator
from functools import cached_property
from typing import Annotated, Literal, Self, TypeAlias, get_args

from pydantic import Discriminator, Field, Tag, model_validator

from ocula.state.base import Document

MAX_NESTING = 24
MAX_TERMS = 200
MAX_REDUCTIONS = 3
"""One within another; each multiplies the time steps that are read."""

Infix = Literal["+", "-", "*", "/", "^", "<", "<=", ">", ">="]
Pair = Literal["min", "max", "dot", "cross"]
Function = Literal[
    "negate", "abs", "sqrt", "exp", "ln", "log10", "log2", "sin", "cos", "magnitude", "x", "y", "z"
]
Derivative = Literal[
    "gradient", "d/dx", "d/dy", "d/dz", "laplacian", "curl", "divergence", "q_criterion",
    "lambda2", "strain_rate",
]  # fmt: skip
Shorthand = Literal["helicity", "enstrophy", "kinetic_energy", "zscore", "normalize"]
Operator = Literal[Infix, Pair, Function, Derivative, Shorthand, "vector"]
Statistic = Literal["mean", "min", "max", "sum", "std", "median", "trend", "integral", "anomaly"]
Units = Annotated[str, Field(max_length=40)]
Axes = Literal["xyz", "xy", "xz", "yz", "x", "y", "z"]
Month = Annotated[int, Field(ge=1, le=12)]

_ARITY = dict.fromkeys((*get_args(Infix), *get_args(Pair)), (2,)) | {"vector": (2, 3)}


_USES = {"helicity": 2, "anomaly": 2, "zscore": 3, "normalize": 4}
"""How often each of these stands for its operand."""


class _Term(Document):
    # Pydantic compares unequal models twice at each level, which is exponential in the nesting.
    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Term) and self._text == other._text

    def __hash__(self) -> int:
        return hash(self._text)

    @cached_property
    def _text(self) -> str:
        return repr(self)

    @cached_property
    def _extent(self) -> tuple[int, int, int]:
        """How deep it is, how many terms it comes to, and how many reductions are nested."""
        below = [one._extent if isinstance(one, _Term) else (0, 1, 0) for one in operands(self)]
        depths, terms, reductions = zip((0, 0, 0), *below, strict=True)
        uses = _USES.get(getattr(self, "op", getattr(self, "statistic", "")), 1)
        return 1 + max(depths), 1 + uses * sum(terms), isinstance(self, Reduce) + max(reductions)

    @model_validator(mode="after")
    def _within_limits(self) -> Self:
        depth, terms, reductions = self._extent
        if depth > MAX_NESTING:
            raise ValueError(f"a formula may be nested at most {MAX_NESTING} deep")
        if terms > MAX_TERMS:
            raise ValueError(f"a formula may have at most {MAX_TERMS} terms")
        if reductions > MAX_REDUCTIONS:
            raise ValueError(f"at most {MAX_REDUCTIONS} means or anomalies may be nested")
        return self


class Call(_Term):
    """An operator on fields, given by name, and numbers. A comparison is 1 where it holds and 0
    where not; `x`, `y` and `z` pick a vector's component, and `vector` joins two or three."""

    op: Operator
    args: tuple["Formula", ...]

    @model_validator(mode="after")
    def _has_its_arguments(self) -> Self:
        if len(self.args) not in (counts := _ARITY.get(self.op, (1,))):
            wanted = " or ".join(map(str, counts))
            raise ValueError(f"{self.op} takes {wanted} arguments, not {len(self.args)}")
        return self


class Convert(_Term):
    """A field in other units."""

    of: "Formula"
    units: Units
    given: Units = ""
    """What it is in now, where the file does not say."""


class Smooth(_Term):
    """Each value replaced by one from its neighbourhood. Missing values stay missing."""

    of: "Formula"
    method: Literal["gaussian", "median", "mean"]
    size: float = Field(default=1.0, gt=0)
    """A Gaussian's standard deviation, or the width of the others' box."""
    units: Units = ""
    """Of the size, which is in voxels without any."""
    axes: Axes = "xyz"


class Reduce(_Term):
    """A statistic at each place over time, or along an axis. An anomaly is the field less its
    mean."""

    of: "Formula"
    statistic: Statistic
    over: Literal["time", "x", "y", "z", "space"] = "time"
    """Over "space", it is one number for each time step."""
    first: int | str | None = None
    last: int | str | None = None
    """Both included: steps or indices, -1 being the last, or the starts of ISO dates."""
    months: tuple[Month, ...] = ()
    by_month: bool = False
    """Over the steps of the same calendar month: a monthly climatology."""
    running: int | None = Field(default=None, ge=2)
    """Over so many steps, centred on each."""

    @model_validator(mode="after")
    def _is_one_choice(self) -> Self:
        is_dated = isinstance(self.first, str) or isinstance(self.last, str)
        if self.over != "time" and (is_dated or self.months or self.by_month or self.running):
            raise ValueError("dates, months and running windows are of time, not of an axis")
        if self.over in ("time", "space") and self.statistic == "integral":
            raise ValueError("an integral is taken along an axis; over time there is a sum")
        if self.over != "time" and self.statistic in ("median", "trend"):
            raise ValueError(f"a {self.statistic} is taken over time")
        if self.over == "space" and {self.first, self.last} != {None}:
            raise ValueError("a statistic over space is of all of it")
        if self.running and (self.months or self.by_month or {self.first, self.last} != {None}):
            raise ValueError("a running window takes no period")
        return self


class Other(_Term):
    """A field of another local dataset, by default its first, resampled onto this one's grid."""

    source: str
    field: str | None = None


def _kind(term: object) -> str:
    """Told by its keys: trying each kind in turn would take time exponential in the nesting."""
    keys = term if isinstance(term, dict) else vars(term) if isinstance(term, Document) else None
    if keys is None:
        return "field" if isinstance(term, str) else "number"
    return next((key for key in ("op", "method", "statistic", "source") if key in keys), "units")


Formula: TypeAlias = Annotated[
    Annotated[str, Tag("field")]
    | Annotated[float, Tag("number")]
    | Annotated[Call, Tag("op")]
    | Annotated[Convert, Tag("units")]
    | Annotated[Smooth, Tag("method")]
    | Annotated[Reduce, Tag("statistic")]
    | Annotated[Other, Tag("source")],
    Discriminator(_kind),
]


class Derived(Document):
    name: str = Field(min_length=1, max_length=120)
    formula: Formula
    """Of stored fields alone, so that no definition depends on another."""


def call(op: Operator, *args: Formula) -> Call:
    return Call(op=op, args=args)


def operands(formula: object) -> tuple[Formula, ...]:
    if isinstance(formula, Call):
        return formula.args
    return (formula.of,) if isinstance(formula, Convert | Smooth | Reduce) else ()


def terms_of(formula: object) -> Iterator[object]:
    yield formula
    for operand in operands(formula):
        yield from terms_of(operand)


def fields_in(formula: Formula) -> tuple[str, ...]:
    return tuple(dict.fromkeys(term for term in terms_of(formula) if isinstance(term, str)))


def with_operands(formula: Formula, change: Callable[[Formula], Formula]) -> Formula:
    if isinstance(formula, Call):
        return formula.but(args=tuple(map(change, formula.args)))
    if isinstance(formula, Convert | Smooth | Reduce):
        return formula.but(of=change(formula.of))
    return formula


def with_fields(formula: Formula, change: Callable[[str], Formula]) -> Formula:
    if isinstance(formula, str):
        return change(formula)
    return with_operands(formula, lambda operand: with_fields(operand, change))
