"""A formula's tree as R. `analysis.tables.formulas` works out the same with pandas."""

from ocula.ggplot.syntax import Code, call, literal, name, text, vector
from ocula.state.figure.expressions import Call, Column, Expression, Value, in_words, strength

_INFIX = {"and": "&", "or": "|"} | {op: op for op in ("+", "-", "*", "/", "^")}
_INFIX |= {op: op for op in ("==", "!=", "<", "<=", ">", ">=")}
_RENAMED = {
    "is_missing": "is.na",
    "is_finite": "is.finite",
    "zscore": "z_score",
    "se": "standard_error",
    "ci95": "half_interval",
    "row_min": "pmin",
    "row_max": "pmax",
    "paste": "paste0",
    "number": "as_ratio",
    "level": "as.integer",
    "rank": "row_number",
}
_SEARCHES = {"contains": "str_detect", "starts_with": "str_starts", "ends_with": "str_ends"}
_SKIP_MISSING = ("mean", "median", "sum", "min", "max", "sd", "var")
_CALLED = 9


def formula(expression: Expression) -> Code:
    if isinstance(expression, Column):
        return name(expression.column)
    if isinstance(expression, Value):
        return literal(expression.value)
    op, args = expression.op, expression.args
    if op in ("and", "or") and len(args) == 1:
        return formula(args[0])
    if op in _INFIX:
        own = strength(expression)
        # Comparisons do not chain in R, and powers group from the right.
        first = own + (own == 4 or op == "^")
        operands = (_bound(arg, own + 1 if place else first) for place, arg in enumerate(args))
        return f" {_INFIX[op]} ".join(operands)
    if op in ("not", "negate"):
        return ("!" if op == "not" else "-") + _bound(args[0], _CALLED)
    if op == "in":
        return f"{_bound(args[0], _CALLED)} %in% {vector(map(formula, args[1:]))}"
    return _function(expression)


def _bound(expression: Expression, least: int) -> Code:
    code = formula(expression)
    return code if strength(expression) >= least else f"({code})"


def _function(expression: Call) -> Code:
    op, args = expression.op, [formula(arg) for arg in expression.args]
    match op:
        case _ if op in _SKIP_MISSING:
            return call(op, *args, na__rm="TRUE")
        case _ if op in _SEARCHES:
            sought = call("stringr::fixed", text(in_words(expression.args[1])), ignore_case="TRUE")
            return call(f"stringr::{_SEARCHES[op]}", args[0], sought)
        case "quantile":
            return call(op, *args, na__rm="TRUE", names="FALSE")
        case "count":
            return f"sum(!is.na({args[0]}))" if args else "n()"
        case "first":
            return call(op, *args, na_rm="TRUE")
        case "row_mean" | "row_sum":
            return f"row{op[4:].title()}s({vector(args, 'cbind')})"
        case "percent":
            return call("sprintf", text("%.0f%%"), f"100 * {_bound(expression.args[0], 7)}")
        case "format":
            places = int(float(args[1]))
            # Adding zero takes the sign from a negative zero.
            return call("sprintf", text(f"%.{places}f"), f"round({args[0]}, {places}) + 0")
    return call(_RENAMED.get(op, op), *args)
