"""What is computed from the values at one place: arithmetic, and other units."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from ocula.analysis.derived import units
from ocula.analysis.derived.nodes import Array, Node, Part, as_new, total
from ocula.errors import Refusal
from ocula.sources.base import Cost
from ocula.wording import dimensions

Operand = Node | float

_OF_COMPONENTS: dict[str, Callable[..., Any]] = {
    "+": np.add, "-": np.subtract, "*": np.multiply, "/": np.divide, "^": np.power,
    "<": np.less, "<=": np.less_equal, ">": np.greater, ">=": np.greater_equal,
    "min": np.minimum, "max": np.maximum, "negate": np.negative, "abs": np.abs, "sqrt": np.sqrt,
    "exp": np.exp, "ln": np.log, "log10": np.log10, "log2": np.log2, "sin": np.sin, "cos": np.cos,
}  # fmt: skip
_COMPARISONS = ("<", "<=", ">", ">=")
_OF_LIKE_THINGS = ("+", "-", "min", "max", "vector", *_COMPARISONS)
_OF_VECTORS = ("x", "y", "z", "dot", "cross")
_LINEAR = ("+", "-", "*", "/", "negate")
_WIDE = ("*", "^", "exp")
"""These may leave the range of single precision."""


class Scaled(Node):
    def __init__(self, of: Node, scale: float, offset: float = 0, **changes: Any) -> None:
        super().__init__(of, **changes)
        self.scale, self.offset = scale, offset
        self.weight += of.field.components

    def read(self, part: Part) -> Array:
        values = self.of.read(part) * self.scale
        values += self.offset
        return values


def in_units(of: Node, wanted: str, given: str = "") -> Scaled:
    own = given or of.field.units
    if not own:
        raise Refusal(
            f"The file gives no units for {of.field.name}, so it cannot be converted. Say what "
            f'they are: "the values are in …", or "convert from … to {wanted}".'
        )
    if own == wanted:
        return Scaled(of, 1, units=own)
    scale, offset, remark = units.conversion(own, wanted, of.field.is_difference)
    node = Scaled(of, scale, offset, units=units.symbol(wanted))
    node.remark(remark)
    return node


class Arithmetic(Node):
    def __init__(self, op: str, given: Sequence[Operand]) -> None:
        nodes = [one for one in given if isinstance(one, Node)]
        widest = min(nodes, key=lambda node: len(node.collapsed))
        for node in nodes:
            _require_same_places(node, widest)
        self._op, self._args = op, _in_like_units(op, given)
        self._scale, unit = _units(op, self._args)
        periods = dict.fromkeys(node.field.period for node in nodes)
        dtype = np.result_type(*(node.field.dtype for node in nodes), *["f8"] * (op in _WIDE))
        is_difference = all(node.field.is_difference for node in nodes) or op == "-"
        super().__init__(
            widest,
            **as_new(components=_components(op, given), units=unit, dtype=dtype.name),
            period=(" − " if op == "-" else ", ").join(periods) if all(periods) else "",
            by_month=all(node.field.by_month for node in nodes),
            is_difference=is_difference and (op != "-" or _are_alike_in_kind(nodes)),
        )
        self.remark(*(remark for node in nodes for remark in node.field.remarks))
        held = sum(node.field.components for node in nodes) + 2 * self.field.components
        self.weight = max(node.weight for node in nodes) + held
        for depth in range(1, len(widest.levels)):
            if any(_shape(node, depth, widest) != _shape(widest, depth, node) for node in nodes):
                self.levels = widest.levels[:depth]
                break

    def read(self, part: Part) -> Array:
        args = [self._with_components(one, part) for one in self._args]
        with np.errstate(all="ignore"):
            values: Array = np.asarray(_computed(self._op, args), self.field.dtype) * self._scale
        values[np.isinf(values)] = np.nan
        return values if self.field.components > 1 else values[..., 0]

    def cost(self, part: Part) -> Cost:
        return total([one.cost(_for(one, part)) for one in self._args if isinstance(one, Node)])

    def _with_components(self, operand: Operand, part: Part) -> Any:
        if not isinstance(operand, Node):
            return operand
        values = operand.read(_for(operand, part)).astype(self.field.dtype, copy=False)
        return values if operand.field.components > 1 else values[..., None]


def constant(op: str, numbers: Sequence[float]) -> float:
    with np.errstate(all="ignore"):
        found = _OF_COMPONENTS[op](*map(float, numbers)) if op in _OF_COMPONENTS else np.nan
    if not np.isfinite(found):
        raise Refusal(f"{op} of {' and '.join(f'{one:g}' for one in numbers)} is no number.")
    return float(found)


def _computed(op: str, args: list[Any]) -> Any:
    if op in ("x", "y", "z"):
        return args[0][..., "xyz".index(op), None]
    if op == "magnitude":
        return np.linalg.norm(args[0], axis=-1, keepdims=True)
    if op == "vector":
        return np.concatenate(np.broadcast_arrays(*args), axis=-1)
    if op == "dot":
        return np.sum(args[0] * args[1], axis=-1, keepdims=True)
    if op == "cross":
        return np.cross(*args)
    found = _OF_COMPONENTS[op](*args)
    if op in _COMPARISONS:
        return np.where(np.isnan(args[0]) | np.isnan(args[1]), np.nan, found)
    return found


def _for(node: Node, part: Part) -> Part:
    """A mean along an axis stands for every place along it."""
    for axis in node.collapsed:
        part = part.along(axis, range(1))
    return part


def _shape(node: Node, level: int, other: Node) -> list[int] | None:
    if level >= len(node.levels):
        return None
    flat = node.collapsed | other.collapsed
    return [count for axis, count in enumerate(node.levels[level].grid.shape) if axis not in flat]


def _require_same_places(node: Node, widest: Node) -> None:
    one, other = node.field, widest.field
    both = f"{other.name} and {one.name}"
    if one.grid is None or other.grid is None:
        if (one.samples, one.location, one.grid) != (other.samples, other.location, other.grid):
            raise Refusal(f"{both} cannot be combined: one is on points, and one on cells.")
        return
    is_apart = not node.collapsed and not np.allclose(
        one.grid.corners, other.grid.corners, rtol=0, atol=0.01 * min(one.grid.spacing)
    )
    is_unlike = _shape(node, 0, widest) != _shape(widest, 0, node)
    if is_apart or is_unlike or not widest.collapsed <= node.collapsed:
        raise Refusal(
            f"{both} cannot be combined, since their samples lie in different places "
            f"({dimensions(other.grid.shape)} and {dimensions(one.grid.shape)} of them)."
        )


def _components(op: str, given: Sequence[Operand]) -> int:
    counts = [one.field.components if isinstance(one, Node) else 1 for one in given]
    name = next(one.field.name for one in given if isinstance(one, Node))
    if op in _OF_VECTORS:
        least = 3 if op in ("z", "cross") else 2
        if min(counts) < least or len(set(counts)) > 1:
            raise Refusal(f"That needs a vector of {least} components, which {name} is not.")
        return 3 if op == "cross" else 1
    if op == "magnitude":
        return 1
    is_scaled = (op == "*" and min(counts) == 1) or (op == "/" and counts[1] == 1)
    is_summed = op in ("+", "-", "negate") and len(set(counts)) == 1
    if max(counts) > 1 and not (is_scaled or is_summed):
        raise Refusal("That is of single numbers; take a vector's magnitude or a component first.")
    return len(given) if op == "vector" else max(counts)


def as_meant(op: str, given: Sequence[Operand]) -> list[Operand]:
    """Where only a single number makes sense, a vector stands for its magnitude."""
    if op in (*_OF_VECTORS, *_LINEAR, "magnitude", "vector"):
        return list(given)
    return [
        Arithmetic("magnitude", [one])
        if isinstance(one, Node) and one.field.components > 1
        else one
        for one in given
    ]


def _are_alike_in_kind(nodes: list[Node]) -> bool:
    """A temperature less a difference is a temperature still."""
    return len(nodes) == 2 and (nodes[0].field.is_difference or not nodes[1].field.is_difference)


def _in_like_units(op: str, given: Sequence[Operand]) -> list[Operand]:
    first = given[0].field.units if isinstance(given[0], Node) else ""
    if op not in _OF_LIKE_THINGS or not first:
        return list(given)
    return [
        in_units(one, first)
        if isinstance(one, Node) and one.field.units not in ("", first)
        else one
        for one in given
    ]


def _units(op: str, args: list[Operand]) -> tuple[float, str]:
    """A bare number may be a change of units, as in "T - 273.15", so it leaves none."""
    own = [one.field.units if isinstance(one, Node) else "" for one in args]
    if op in ("*", "dot", "cross", "/"):
        return units.product((own[0], 1), (own[1], -1 if op == "/" else 1))
    if op == "sqrt" or (op == "^" and not isinstance(args[1], Node)):
        return units.product((own[0], 0.5 if op == "sqrt" else args[1]))  # type: ignore[arg-type]
    if op in ("min", "max"):
        return 1.0, max(own)
    is_kept = op in ("+", "-", "vector", "negate", "abs", "magnitude", "x", "y", "z")
    return 1.0, own[0] if is_kept and all(own) else ""
