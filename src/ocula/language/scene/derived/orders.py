"""What is told to be done to a field, the names that results are given, and other tools' idioms."""

from functools import partial
from typing import Any

from ocula.language.grammar import Grammar
from ocula.language.scene.derived.terms import FLOW, IT, Change, changed, checked, rule
from ocula.state.derived import (
    Call,
    Formula,
    Operator,
    Reduce,
    Smooth,
    call,
    fields_in,
    with_fields,
)

_BACKGROUND_SIGMA = 20
_NO_NAMES = """a an the it color colors colormap field array variable scalar scalars vectors x y z
    by title opacity isovalue value mean average max min maximum minimum this that what where
    which result there"""
_WRITTEN_OUT = (
    "dynamic|total|stagnation|gauge pressure | pressure coefficient | heat flux | mach [number]"
    " | cp|momentum|buoyancy | dimensionless|nondimensional <word>"
)
"""Quantities that need more than the file has, so that people give the formula beside the name."""
_OF_CDO = {"tim": "time", "t": "time", "vert": "z", "zon": "x", "mer": "y"}


def add_rules(grammar: Grammar) -> None:
    for add in (_add_orders, _add_idioms, _add_phrases):
        add(grammar)


def _binary(op: Operator, other: Formula, one: Formula = IT) -> Formula:
    return call(op, one, other)


def _unary(op: Operator, of: Formula = IT) -> Formula:
    return call(op, of)


def _overall(statistic: Any, of: Formula = IT) -> Formula:
    return Reduce(of=of, statistic=statistic, over="space")


def _add_orders(grammar: Grammar) -> None:
    add, plain = partial(rule, grammar), grammar.rule
    plain("other", "<other:factor>")
    # The action then says which fields there are.
    plain("other", "[the] <other:stranger> (channel|field|variable | <done>)", cost=0.5)
    plain("all_of", "<one:sum> | everything|them | every|each value|voxel|pixel")
    plain(
        "offset",
        "[a|an|the] [[camera|constant|dark] background|offset|baseline [of]] <other:product>"
        " [counts]",
    )
    for op, pattern in (
        ("/", "(divide|normalize) [<all_of>] by <other>"),
        ("*", "multiply [<all_of>] by|with|and <other>"),
        ("*", "scale &<operand> <all_of> by [a factor of] <other:number>"),
        ("-", "subtract <offset> [from <all_of>]"),
        ("-", "(take|knock) <offset> (off [of] | away from) <all_of>"),
        ("+", "add [an offset of] <other:number> to <all_of>"),
        ("+", "add <other:factor> and|to <one:factor> [,] and [then] (plot|show|display|draw|view)"
         " [me] the|their sum|total"),
        ("+", "(add <one:product> and|to <other:product> together"
         " | (sum | add up|together) <one:operand> and <other:operand>)"),
    ):  # fmt: skip
        add("order", pattern, _binary, op=op)
    add(
        "order",
        "(divide|normalize) [<all_of>] by|to [its|the] [own|global] <statistic> [value]",
        lambda statistic, one=IT: call("/", one, _overall(statistic, one)),
    )
    add("factor", "[the] ratio of <one:operand> to|and|over <other>", _binary, op="/", cost=0.1)
    add("order", "square <one:factor>", _binary, op="^", other=2.0)
    add("order", "negate <of:factor>", _unary, op="negate")
    add(
        "order",
        "clamp [<of:factor>] (between|from|to) [the range] <low:number> and|to|- <high:number>",
        lambda low, high, of=IT: call("min", call("max", of, low), high) if low < high else None,
    )
    add("order", "log transform [<of:factor>]", _unary, op="log10")
    add("order", "take [the] (<op:function> | <op:of_scalar>)", _unary)
    add("order", "take [the] log|logarithm", _unary, op="log10")
    add("order", "(z score | zscore|standardize) [<of:factor>]", _unary, op="zscore")
    add(
        "order",
        "[min max] (normalize|rescale|scale) [<of:factor>] [to] [run|range|lie] [the range]"
        " [from|between] ['['] 0 to|and|-|, 1 [']'] | [min max] normalize <of:factor>",
        _unary,
        op="normalize",
    )
    add("factor", "[the] (z score~ | zscore|standardized) [of] <of:factor>", _unary, op="zscore")
    add("factor", "[the] normalized <of:factor>", _unary, op="normalize")
    add("atom", "<statistic> '(' <of:formula> ')'", _overall)
    add(
        "order",
        "(subtract [the] background | background subtract|subtraction) [from|of|on <of:factor>]"
        " [[with|using] [a] sigma|radius [of|=] <size:number> [pixels|voxels|px]]",
        lambda of, size: call("-", of, Smooth(of=of, method="gaussian", size=size)),
        of=IT,
        size=_BACKGROUND_SIGMA,
    )
    add(
        "order",
        "(combine|merge|join) <parts> into|as [a|one] [single] vector [field]",
        lambda parts: call("vector", *parts),
    )
    add(
        "order",
        "&<undivided> (combine|merge|join) [the] (x [,] y [,] [and] z [<vector>|<operand>]"
        " | x [,] y [,] [and] <operand> | [three|3] <vector>) [components] into|as [a|one] vector",
        lambda: FLOW,
    )
    add(
        "next",
        "[,] [and] [then] add <other:number> <done>",
        lambda other: partial(_binary, "+", other),
    )
    for verb, op in (("halve", "/"), ("double", "*")):
        add("next", f"[,] [and] [then] {verb} it|that", lambda op: partial(_binary, op, 2.0), op=op)
    add("next", "[,] [and] [then] <then:order>", _then)
    add(
        "next",
        "[,] and [then] (keep|take) [only] its|the <op:way> component",
        lambda op: partial(call, op),
    )
    add("next", "<change:lastly>", lambda change: change)


def _then(then: Formula) -> Change | None:
    """The second order is of what the first one gave."""
    if IT not in fields_in(then):
        return None
    return lambda first: with_fields(then, lambda name: first if name == IT else name)


def _add_idioms(grammar: Grammar) -> None:
    add = partial(rule, grammar)
    for prefix, over in _OF_CDO.items():
        for statistic in ("mean", "min", "max", "sum", "std"):
            grammar.lexicon.add("cdo", prefix + statistic, {"over": over, "statistic": statistic})
    grammar.lexicon.add("cdo", "ymonmean", {"statistic": "mean", "by_month": True})
    for over, names in (("time", "time t"), ("x", "x lon"), ("y", "y lat"), ("z", "z lev depth")):
        grammar.lexicon.update("dimension", {name: {"over": over} for name in names.split()})
    add("order", "[cdo|fslmaths] [-] <cdo> [[of] <of:factor>]", Reduce, of=IT)
    add(
        "after",
        ". <statistic> '(' [dim|axis =] <dimension> ')'",
        lambda **how: lambda of: Reduce(of=of, **how),
    )


def _add_phrases(grammar: Grammar) -> None:
    plain = grammar.rule
    grammar.lexicon.update("no_name", dict.fromkeys(_NO_NAMES.split(), True))
    plain("new_name", "<name:quoted> | !<no_name> <name:word>")
    plain("new_name", "!<no_name> <name:word> ''' ", lambda name: {"name": f"{name}'"})
    plain("new", "[a] [new|derived] (field|variable|array|quantity|channel) [called|named]")
    plain(
        "christened",
        "[,|and|.|;] [and] [then] (call|name|label) (it|that|this | the result|field) <new_name>"
        " | [,] (called|named | [and] save|store [it] as) <new_name> | as <new_name> $",
    )
    plain(
        "compute",
        "compute|calculate|evaluate|form|derive|take|create|define|make | work out"
        " | calculator [:]",
    )
    plain("done", "&($|,|.|;|and|then|please)")

    def phrase(pattern: str, build: Any = _said, **slots: Any) -> None:
        grammar.phrase("formula", pattern, checked(build), **{"is_ordered": True} | slots)

    phrase("<of:formula>", is_ordered=False, cost=1.1)
    phrase("<of:order> {<+changes:next>} [<christened>]")
    phrase("<compute> <of:formula> {<+changes:next>} (<christened> | <done>)")
    phrase("(^|:) <of:formula> <christened>")
    phrase(
        "([<compute>|let|add] [<new>] <new_name> (= | : =) | define [<new>] <new_name> as"
        " | let <new_name> be | (<compute>|add) <new> [,] <new_name> [,] (as|from|:|= | equal to))"
        " <of:formula>"
    )
    phrase("^ [the] <name:word> [<last:word>] is <of:formula> <done>", _stated)
    phrase("^ !(<compute>|let|add|set|new|color) <name:word> <last:word> = <of:formula>", _stated)
    phrase("<first:formula> ([,] (i.e [.] | that is) <of:formula> | , <of:sum> <done>)", _explained)
    plain("written_out", _WRITTEN_OUT)
    phrase("[<compute>] [the] &(<written_out>) <name:text> [,|:|as] <of:formula> <done>", _named)
    phrase(
        "(nondimensionalize|nondimensionalise|normalize|rescale"
        " | non dimensionalize|dimensionalise)"
        " [the] <operand> (as|using|:) <of:formula>"
    )
    phrase("<first:formula> <of:sum> <done>", _explained, cost=1.2)
    phrase("<first:formula> '(' <of:formula> ')'", _explained)
    grammar.phrase(
        "treatment",
        "(call|name|rename) the|this|that [new|derived] field|variable|quantity [to|as] <new_name>"
        " | rename !it <of:factor> to|as <new_name> <done>"
        " | &<nameless> (call|name|rename) it|that|this [to] <name:word> <done>",
        does="name",
    )


def _said(of: Formula, changes: tuple[Change, ...] = (), **rest: Any) -> dict[str, Any] | None:
    return {"formula": changed(of, changes), **rest} if fields_in(of) else None


def _is_written_out(formula: Formula) -> bool:
    return isinstance(formula, Call) and formula.op in ("+", "-", "*", "/", "^", "sqrt", "dot")


def _stated(of: Formula, name: str, last: str = "", **rest: Any) -> dict[str, Any] | None:
    is_named = name.lower() not in _NO_NAMES.split() and _is_written_out(of)
    return _said(of, name=f"{name} {last}".strip(), **rest) if is_named else None


def _named(of: Formula, name: str, **rest: Any) -> dict[str, Any] | None:
    is_name = name.replace(" ", "").isalpha() and len(name.split()) < 3
    is_whole = _is_written_out(of) or (isinstance(of, Call) and of.op == "negate")
    return _said(of, name=name, **rest) if is_name and is_whole else None


def _explained(first: Formula, of: Formula, **rest: Any) -> dict[str, Any] | None:
    """ "Kinetic energy, 0.5 * (u^2 + v^2)" is one field, as the formula has it."""
    is_a_word = isinstance(first, Call) and first.args == (FLOW,)
    return _said(of, **rest) if first == of or (is_a_word and _is_written_out(of)) else None
