"""From a formula to the steps that compute it. What does not fit the data is refused here."""

from collections.abc import Callable, Mapping
from copy import copy
from dataclasses import replace
from functools import partial

import xxhash

from ocula.analysis.derived.arithmetic import (
    Arithmetic,
    Operand,
    Scaled,
    as_meant,
    constant,
    in_units,
)
from ocula.analysis.derived.calculus import Derivative
from ocula.analysis.derived.fields import is_unnamed
from ocula.analysis.derived.flows import velocity_of
from ocula.analysis.derived.kept import Kept
from ocula.analysis.derived.naming import Namer
from ocula.analysis.derived.nodes import Node, Stored
from ocula.analysis.derived.overall import Overall
from ocula.analysis.derived.reductions import AlongAxis, OverTime
from ocula.analysis.derived.resampling import Resampled
from ocula.analysis.derived.smoothing import Smoothed
from ocula.analysis.measuring.distances import is_globe
from ocula.errors import Refusal
from ocula.sources.base import Description, Field, Source
from ocula.sources.reader import Reader
from ocula.state.derived import (
    Call,
    Convert,
    Derived,
    Formula,
    Other,
    Reduce,
    Smooth,
    call,
    fields_in,
    operands,
    terms_of,
)
from ocula.wording import listing

_OF_SCALARS = ("gradient", "laplacian", "d/dx", "d/dy", "d/dz")
_OF_VECTORS = ("curl", "divergence", "q_criterion", "lambda2", "strain_rate")


class Builder:
    def __init__(
        self,
        source: Source,
        address: str,
        told: Description,
        kept: Kept,
        other: Callable[[str], "Builder"],
    ) -> None:
        """`told` is the source as the user corrected it, and `other` builds from another."""
        self.source, self._address, self.kept, self._other = source, address, kept, other
        fields, self._lengths = told.fields, told.length_units
        self._description = source.describe()
        self._fields = {field.name: field for field in fields}
        self._built: dict[Formula, Operand] = {}
        self._namer = partial(Namer, flow=velocity_of(fields), is_globe=is_globe(fields[0].grid))

    def build(self, formula: Formula) -> Node:
        node = self._operand(formula)
        if not isinstance(node, Node):
            raise Refusal("A derived field needs at least one field to be computed from.")
        return node

    def name(self, formula: Formula, known: Mapping[str, Formula] = {}) -> str:
        """`known` are the formulas that have names."""
        given = self._given({name: one for name, one in known.items() if one != formula})
        name = self._namer(lambda term: given.get(term) or self._plain_name(term))(formula)
        return f"{name} in {units}" if (units := _converted_to(formula)) else name

    def caption(self, derived: Derived, known: Mapping[str, Formula]) -> str:
        """In the file's own words, and with no units: a colour bar gives those."""
        given = self._given({**known, derived.name: derived.formula})

        def called(term: Formula) -> str | None:
            own = self._fields.get(term) if isinstance(term, str) else None
            return given.get(term) or (own and own.long_name) or self._plain_name(term)

        return self._namer(called)(derived.formula)

    def _given(self, known: Mapping[str, Formula]) -> dict[Formula, str]:
        """The names that the user chose. A definition comes after those that it was made of."""
        given: dict[Formula, str] = {}
        usual = self._namer(lambda term: given.get(term) or self._plain_name(term))
        plain = self._namer(self._plain_name)
        for name, formula in known.items():
            if not name.startswith((usual(formula)[:100], plain(formula)[:100])):
                given[formula] = name
        return given

    def _plain_name(self, formula: Formula) -> str | None:
        if isinstance(formula, str) and len(self._fields) == 1 and is_unnamed(formula):
            is_scan = "int" in next(iter(self._fields.values())).dtype
            return "intensity" if is_scan else "value"
        return None

    def _operand(self, formula: Formula) -> Operand:
        """A copy, since whoever uses it may rename it or add a remark."""
        if formula not in self._built:
            self._built[formula] = self._made(formula)
        return copy(self._built[formula])

    def _made(self, formula: Formula) -> Operand:
        if isinstance(formula, float | int):
            return float(formula)
        node = self._stored(formula) if isinstance(formula, str) else self._computed(formula)
        if isinstance(node, Node):
            used = [self._field(name) for name in fields_in(formula)]
            others = [self._other(t.source) for t in terms_of(formula) if isinstance(t, Other)]
            used += [field for other in others for field in other._fields.values()]
            state = (
                self._address,
                formula,
                self._lengths,
                [(field.units, field.grid) for field in used],
            )
            mark = xxhash.xxh3_128_hexdigest(ascii(state).encode())
            node.field = replace(node.field, name=self.name(formula), mark=mark)
        return node

    def _field(self, name: str) -> Field:
        first, *others = self._fields.values()
        if name in self._fields or (not others and is_unnamed(name) and is_unnamed(first.name)):
            return self._fields.get(name, first)
        raise Refusal(
            f"{self._description.name} has no field {name}; it has {listing(self._fields)}."
        )

    def _stored(self, name: str) -> Node:
        field = self._field(name)
        own = next(one for one in self._description.fields if one.name == field.name)
        return Stored(self.source, own, field)

    def _computed(self, formula: Call | Convert | Smooth | Reduce | Other) -> Operand:
        if isinstance(formula, Other):
            return self._brought(formula)
        if isinstance(formula, Call):
            return self._called(formula)
        if isinstance(formula, Reduce):
            return self._reduced(formula)
        of = self.build(formula.of)
        if isinstance(formula, Convert):
            return in_units(of, formula.units, formula.given)
        return Smoothed(of, formula)

    def _brought(self, term: Other) -> Node:
        other = self._other(term.source)
        name, steps = other._description.name, len(other._description.times)
        if not (isinstance(self.source, Reader) and isinstance(other.source, Reader)):
            raise Refusal("Two datasets can be combined only where both are local files.")
        if steps not in (1, len(self._description.times)):
            raise Refusal(f"{name} has {steps} time steps, which are not those of this data.")
        theirs, ours = (next(iter(one._fields)) for one in (other, self))
        return Resampled(other.build(term.field or theirs), self.build(ours), name, steps > 1)

    def _called(self, formula: Call) -> Operand:
        op, first = formula.op, formula.args[0]
        if op == "helicity":
            return self.build(call("dot", first, call("curl", first)))
        if op in ("enstrophy", "kinetic_energy"):
            size = call("magnitude", call("curl", first) if op == "enstrophy" else first)
            return Scaled(self.build(call("^", size, 2.0)), 0.5)
        if op in ("zscore", "normalize"):
            own = call("magnitude", first) if self.build(first).field.components > 1 else first
            low, high, mean, std = (
                Reduce(of=own, statistic=one, over="space") for one in ("min", "max", "mean", "std")
            )
            zero, one = (mean, std) if op == "zscore" else (low, call("-", high, low))
            return self.build(call("/", call("-", own, zero), one))
        if op in (*_OF_SCALARS, *_OF_VECTORS):
            of = self._scalar(first) if op in _OF_SCALARS else self.build(first)
            return Derivative(op, of, self.source.mesh, self._lengths)
        args = [self._operand(arg) for arg in formula.args]
        if op == "z" and isinstance(first, Call) and first.op == "curl":
            # A plane flow's vorticity is that component already.
            curl = self.build(first)
            if curl.field.components == 1:
                return curl
        numbers = [arg for arg in args if isinstance(arg, float)]
        return constant(op, numbers) if numbers == args else Arithmetic(op, as_meant(op, args))

    def _reduced(self, how: Reduce) -> Node:
        if how.statistic == "anomaly":
            node = Arithmetic("-", [self.build(how.of), self.build(how.but(statistic="mean"))])
            node.field = replace(node.field, is_difference=True)
            return node
        if how.over == "space":
            return Overall(self._scalar(how.of), how, self.kept)
        is_linear = how.statistic in ("mean", "sum", "integral")
        of = self.build(how.of) if is_linear else self._scalar(how.of)
        if of.field.components > 1:
            of.remark("It is a vector, taken component by component.")
        if how.over == "time":
            return OverTime(of, how, self._description, self.kept)
        return AlongAxis(of, how)

    def _scalar(self, formula: Formula) -> Node:
        """A vector stands for its magnitude."""
        node = self.build(formula)
        if node.field.components == 1:
            return node
        size = self.build(call("magnitude", formula))
        size.remark(f"It is of the magnitude of {node.field.name}.")
        return size


def _converted_to(formula: Formula) -> str:
    """The units that were asked for, where the result is in them still."""
    if isinstance(formula, Convert):
        return formula.units * (formula.given != formula.units)
    is_kept = isinstance(formula, Smooth) or (
        isinstance(formula, Reduce) and formula.statistic not in ("integral", "trend")
    )
    is_kept |= isinstance(formula, Call) and formula.op in ("-", "magnitude", "x", "y", "z")
    return _converted_to(operands(formula)[0]) if is_kept else ""
