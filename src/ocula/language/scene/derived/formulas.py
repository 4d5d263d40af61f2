"""Arithmetic and derivatives, in signs and in words.

From the tightest to the loosest: an `atom`, what follows it (`after`), what leads it (`factor`),
then products, sums, and what is said of the whole (`lastly`).
"""

from functools import partial

from ocula.language.grammar import Grammar
from ocula.language.scene.derived.terms import FLOW, IT, UNSAID, Change, changed, rule
from ocula.state.derived import Formula, Operator, call

_OF_FLOWS: dict[Operator, str] = {
    "curl": "[relative] vorticity|vorticities | curl | ∇|nabla x|cross"
    " | rotation|rot &(of [the] <vector> | '(')",
    "divergence": "[horizontal] divergence | div &(of|'('|<operand>) | ∇|nabla ·|.|dot",
    "q_criterion": "q criterion|criteria|crit|invariant | q_criterion|qcriterion|qcrit"
    " | &<flowing> q [value] | second invariant [of the velocity gradient [tensor]]",
    "lambda2": "(lambda2|lambda_2|λ2|λ₂ | lambda|λ 2) [criterion|method]",
    "strain_rate": "(strain|shear rate | rate of strain) [magnitude]",
    "helicity": "helicity",
    "enstrophy": "enstrophy",
    "kinetic_energy": "&<flowing> [specific] kinetic energy [per unit mass]",
}
_OF_SCALARS: dict[Operator, str] = {
    "gradient": "[spatial|horizontal] gradient|gradients"
    " !(background|opacity|colormap|color|colors|fill|from) | grad"
    " | ∇|nabla !(x|·|.|dot|cross|²|squared)",
    "laplacian": "laplacian|laplace | del|nabla|∇ squared|² | ∇²",
}
_FUNCTIONS: dict[Operator, str] = {
    "sqrt": "sqrt|√|np.sqrt | square root",
    "abs": "abs|np.abs | absolute (value | !(pressure|temperature|vorticity))",
    "magnitude": "magnitude|mag|norm|modulus | length &(of [the] <vector>)",
    "exp": "exp|exponential",
    "ln": "ln | natural log|logarithm | log &'('",
    "log10": "log10 | log|logarithm [base] 10 | base 10 log|logarithm | log|logarithm &of",
    "log2": "log2 | log|logarithm base 2",
    "sin": "sin &'(' | sine",
    "cos": "cos &'(' | cosine",
}
_SIGNS: dict[str, dict[Operator, str]] = {
    "times": {
        "*": "*|·|times | multiplied by",
        "dot": "dot",
        "cross": "cross",
        "/": "/|÷ | divided by",
    },
    "plus": {"+": "+|plus", "-": "-|minus"},
    "than": {"<": "<", "<=": "<=", ">": ">", ">=": ">="},
}


def add_rules(grammar: Grammar) -> None:
    for category, operators in (
        ("of_flow", _OF_FLOWS), ("of_scalar", _OF_SCALARS), ("function", _FUNCTIONS),
        *_SIGNS.items(),
    ):  # fmt: skip
        for op, words in operators.items():
            grammar.rule(category, words, lambda op: op, op=op)
    for add in (_add_atoms, _add_derivatives, _add_sums, _add_worded):
        add(grammar)


def _unary(op: Operator, of: Formula = UNSAID) -> Formula:
    return call(op, of)


def _binary(op: Operator, one: Formula, other: Formula) -> Formula:
    return call(op, one, other)


def _change(op: Operator) -> Change:
    return partial(call, op)


def _with(op: Operator, other: Formula) -> Change:
    return lambda one: call(op, one, other)


def _add_atoms(grammar: Grammar) -> None:
    add = partial(rule, grammar)
    add("atom", "[local] <of:operand> [field|channel|values|signal|intensity]", lambda of: of)
    add("atom", "<pronoun>", lambda: IT, cost=0.01)
    grammar.rule("pronoun", "it | [this|that|the] [current] <subject> | this|that !<operand>")
    add("atom", "<n:number> | <n:spelt>", lambda n: n)
    grammar.lexicon.update("spelt", {"two": 2.0, "three": 3.0, "four": 4.0, "ten": 10.0})
    add("atom", "'(' <of:formula> ')'", lambda of: of)
    add("atom", "'(' <one:formula> <op:than> <other:formula> ')'", _binary)
    add("atom", "'|' <of:formula> '|'", _unary, op="magnitude")
    for op in ("min", "max", "dot", "cross"):
        add("atom", f"{op} '(' <one:formula> , <other:formula> ')'", _binary, op=op)
    add("atom", "(<op:function> | <op:of_scalar> | <op:of_flow>) '(' <of:formula> ')'", _unary)
    add("atom", "its <op:function> | its <op:way> component", _unary, of=IT)
    add("after", "magnitude|mag", _change, op="magnitude")
    add("after", "squared|²", _with, op="^", other=2.0)
    add("after", "cubed|³", _with, op="^", other=3.0)
    add("after", "('^' | * * | to the power [of]) <other:exponent>", _with, op="^")
    add("exponent", "<n:number> | '(' <n:number> [/ <m:number>] ')'", lambda n, m=1: m and n / m)
    add("tight", "<of:atom> {<+changes:after>}", changed)
    add("factor", "[the] <of:tight>", lambda of: of)
    add("factor", "[the] <op:function> [of] !'(' <of:factor>", _unary, cost=0.01)
    add("factor", "[the] <op:function> of &'(' <of:factor>", _unary, cost=0.01)
    add("factor", "[the] square of <one:factor>", _binary, op="^", other=2.0)
    add("factor", "[the] inverse|reciprocal of <other:factor>", _binary, op="/", one=1.0)
    add("factor", "half [of] &(the <operand> squared) <other:factor>", _binary, op="*", one=0.5)
    add("factor", "[the] negative of <of:factor>", _unary, op="negate")


def _add_derivatives(grammar: Grammar) -> None:
    add = partial(rule, grammar)
    grammar.lexicon.update("axis", {"x": "x", "y": "y", "z": "z"})
    grammar.lexicon.update("way", {"vertical": "z", "zonal": "x", "meridional": "y"})
    grammar.lexicon.update("way", {axis: axis for axis in "xyz"})
    grammar.rule("unplaced", "!(=|<number>|slice~|plane~|axis|axes|index|from|between|<|>)")
    add("atom", "[its] <op:of_flow> [field|vector]", _unary, of=FLOW, cost=0.02)
    add("atom", "<op:of_scalar> [field|vector]", _unary, cost=0.02)
    add("atom", "its <op:of_scalar>", _unary, of=IT)
    add(
        "atom",
        "edge map|strength|image|detection",
        lambda: call("magnitude", call("gradient", UNSAID)),
    )
    for axis in ("x", "y", "z"):
        words = f"&<flowing> omega_{axis}|ω_{axis}|ω{axis}|vorticity_{axis}"
        add("atom", words, _unary, op=axis, of=call("curl", FLOW), cost=0.02)
    grammar.rule("parts", "<+parts:operand> [,|and] <+parts:operand> [[,] [and] <+parts:operand>]")
    add("after", "<op:of_scalar> | <op:of_flow>", _change)
    add("after", "divergence free | incompressible|solenoidal &?", _change, op="divergence")
    add("factor", "[the] <op:of_scalar> [of|in] !'(' <of:factor>", _unary)
    add(
        "factor",
        "[the] <op:of_scalar> [of] !<vector> <of:operand> magnitude|mag",
        lambda op, of: call("magnitude", call(op, of)),
        cost=-0.01,
    )
    add(
        "atom",
        "&<flowing> dynamic pressure [,] (with|for|using|taking|assuming|at|'(') [a] rho|density|ρ"
        " [=|of|as] <density:number> [kg / m3|m³ | kg / m '^' 3] [')']",
        lambda density: call("*", density / 2, call("^", call("magnitude", FLOW), 2)),
    )
    add(
        "atom",
        "&<flowing> horizontal [wind|flow|air] speed | &<flowing> horizontal velocity magnitude",
        lambda: call("magnitude", call("vector", call("x", FLOW), call("y", FLOW))),
    )
    add(
        "atom",
        "&<undivided> &<flowing> (speed | velocity magnitude) (from|of) [the|its] [three|3]"
        " [velocity] components",
        _unary,
        op="magnitude",
        of=FLOW,
    )
    add("factor", "[the] <op:of_flow> (of|from | &<operand>) <of:factor>", _unary)
    add("factor", "[the] (<op:of_scalar> | <op:of_flow>) of &'(' <of:factor>", _unary)
    add(
        "factor",
        "[the] (<op:of_scalar> | <op:of_flow>) magnitude of <of:factor>",
        lambda op, of: call("magnitude", call(op, of)),
    )
    add(
        "factor",
        "[the] <op:of_flow> (of|from|using) <parts>",
        lambda op, parts: call(op, call("vector", *parts)),
    )
    add(
        "factor",
        "[the|a] (vector [field] | &<undivided> velocity|wind) (of|from) <parts>",
        lambda parts: call("vector", *parts),
    )
    add(
        "factor",
        "[the] (magnitude | [wind|horizontal] speed) (of|from) <parts>",
        lambda parts: call("magnitude", call("vector", *parts)),
    )
    add("after", "<op:way> component | [in] <op:axis> <unplaced> [direction]", _change)
    add("after", "&<spinning> (about|around) [the] <op:axis> [axis]", _change)
    add("after", "&<spinning> in the axial direction", _change, op="z")
    add(
        "factor",
        "&<mapped> [the] horizontal|spatial <of:operand> gradient",
        _unary,
        op="gradient",
    )
    add("factor", "[the] <op:way> component of <of:factor>", _unary)
    add("factor", "[the] <op:way> &(vorticity|<vector>) <of:tight>", _unary)
    grammar.rule("slope", "gradient | [partial] derivative")
    grammar.rule(
        "per_axis",
        "(in|wrt | with respect to | &<unsliced> along) [the] <axis:way> [direction|axis]"
        " | with (height|depth)",
        axis="z",
    )
    for pattern in (
        "[the] <axis:way> <slope> [of <of:factor>]",
        "[the] <axis:way> <of:atom> <slope>",
        "[the] <slope> [of <of:factor>] <per_axis>",
        "[the] <of:atom> <slope> <per_axis>",
        "d|∂ <of:atom> / <axis:d_axis>",
        "<of:d_operand> / <axis:d_axis> [of <of:factor>]",
    ):
        add("factor", pattern, lambda axis, of=UNSAID: _unary(f"d/d{axis}", of), cost=-0.05)  # type: ignore[arg-type]
    add(
        "factor",
        "[the] (second [partial] derivative [of <of:factor>] <per_axis>"
        " | second <axis:axis> derivative [of <of:factor>])",
        lambda axis, of=UNSAID: _unary(f"d/d{axis}", _unary(f"d/d{axis}", of)),  # type: ignore[arg-type]
        cost=-0.05,
    )
    grammar.lexicon.update("d_axis", {d + axis: axis for axis in "xyz" for d in ("d", "∂")})


def _add_sums(grammar: Grammar) -> None:
    add = partial(rule, grammar)
    add("by", "<op:times> <other:factor>", _with)
    add("product", "<of:factor> {<+changes:by>}", changed)
    add("more", "<op:plus> <other:product>", _with)
    add("sum", "<of:product> {<+changes:more>}", changed)
    add("formula", "<of:sum> {<+changes:lastly>}", changed)
    add(
        "formula",
        "- <of:product> {<+changes:more>}",
        lambda of, changes=(): changed(call("negate", of), changes),
    )


def _add_worded(grammar: Grammar) -> None:
    for op, pattern in (
        ("/", "(ratio|quotient) [image] (of|between) <one:factor> to|and|over|by|/ <other:factor>"),
        ("/", "<one:atom> to|/|:|over <other:atom> ratio"),
        ("/", "ratio <one:atom> to|/|:|over <other:atom>"),
        ("-", "difference (between|of) <one:factor> and|minus <other:factor>"),
        ("*", "product of <one:factor> and <other:factor>"),
        ("+", "&<defining> sum of <one:factor> and <other:factor>"),
        ("+", "&<told> &<drawn> sum of <one:operand> and <other:operand>"),
        ("+", "&<pictured> sum of <one:factor> and <other:factor>"),
        ("dot", "dot product of <one:factor> and|with <other:factor>"),
        ("cross", "cross product of <one:factor> and|with <other:factor>"),
    ):
        rule(grammar, "factor", f"[the|a] {pattern}", _of_two, op=op, cost=-0.02)
    rule(
        grammar,
        "factor",
        "&<pictured> [the] mean|average of <one:operand> and <other:operand> <done>",
        lambda one, other: call("/", call("+", one, other), 2),
    )


def _of_two(op: Operator, one: Formula, other: Formula) -> Formula | None:
    return None if isinstance(one, float) or isinstance(other, float) else call(op, one, other)
