"""Other units and smoothing: said of a field, or by themselves of whatever is drawn."""

import re
from functools import partial
from typing import Any

from ocula.language.grammar import Grammar
from ocula.language.scene.derived.terms import UNSAID, Change, rule
from ocula.state.derived import Convert, Formula, Smooth

_SYMBOLS = """°?[cfk] ℃ ℉ (deg|degrees?|°)[ _]?([cfk]|celsius|centigrade|fahrenheit|kelvins?)
    celsius centigrade fahrenheit kelvins? [hkmg]?pa (hecto|kilo|mega|giga)?pascals? mb m?bars?
    millibars? atm atmospheres psi ksi torr mmhg inhg knots? kts? kn mph kph kmh [kcmdµun]?m
    (kilo|centi|milli|micro|nano)?met(er|re)s? microns? ft feet foot inch(es)? miles? yards?
    (kilo|milli)?grams? [kmµ]?g m?s sec seconds? min minutes? h hr hours? d days? months? yr years?
    [km]?[wj] watts? joules? n newtons? k?hz hertz percent % pp[mb] radians? rad m?l lit(er|re)s?
    mol"""
_ONE = "|".join(re.findall(r"(?:\[[^]]*\]|\S)+", _SYMBOLS))
_POWER = r"(?:(?:\^|\*\*)?-?\d|⁻?[¹²³]| squared| cubed)?"
_UNIT = rf"(?:square |cubic )?(?:{_ONE}){_POWER}"
_UNITS = re.compile(rf"(?:1 ?/ ?|per )?{_UNIT}(?:(?: ?[/·*] ?| | per | an? ){_UNIT}){{0,3}}", re.I)
_LENGTHS = {
    "mm": "mm millimeter~", "cm": "cm centimeter~", "m": "m meter~", "km": "km kilometer~",
    "µm": "µm um micron~ micrometer~", "nm": "nm nanometer~", "Å": "å angstrom~",
    "°": "° deg degree~", "": "voxel~ pixel~ px cell~ point~ gridpoint~",
}  # fmt: skip
_LAYERS = {
    ("isosurface", "isovolume", "surface"): "surface~|isosurface~|contour~",
    ("slice",): "slice~",
    ("volume",): "[volume] rendering",
}
_FWHM = 2.354820045


def add_rules(grammar: Grammar) -> None:
    _add_units(grammar)
    _add_smoothing(grammar)


def _units(said: str) -> str | None:
    return re.sub("^per ", "1/", str(said)) if _UNITS.fullmatch(said) else None


def _converting(**how: str) -> Change:
    return lambda of: Convert(of=of, **how)


def _add_units(grammar: Grammar) -> None:
    plain, add = grammar.rule, partial(rule, grammar)
    plain("units", "<said:text>", _units)
    plain("any_units", "<units:units> | <units:word> <done>", lambda units: {"units": str(units)})
    plain(
        "in_units", "[[should|must] be] [expressed|given|shown] in [units of] <units:units> [units]"
    )
    plain("in_units", "from <given:units> to|into <units:units>")
    plain("in_units", "converted [from <given:units>] to|into <units:units>")
    plain(
        "in_units", "[should|must be] <in_plain> (instead of | rather than | [,] not) [in] <units>"
    )
    plain(
        "in_units",
        "in <units:units> (,|;|'(') [but|though] (it's | it is | they are | the (file|model|data)"
        " is|has | stored) [in] <given:units> [')']",
    )
    plain("in_plain", "in <units:units>")
    add("lastly", "<in_units>", _converting)
    plain("whose", "[the] (units|unit|values|numbers|scale|colorbar | color bar) [of|for <of:sum>]")
    plain("whose", "<of:sum> [values|units] | everything|them")
    for pattern in (
        "[back] <in_units> [again]",
        "convert~ [<whose>] [back] [from <given:units>] to|into|in <any_units>",
        "(convert|^) <given:units> to|into <units:units>",
        ", <units:units> <done>",
        "<units:units> ([,] not | instead of | rather than) <units>",
        "(change|switch|set|put|turn|go) [<whose>] [back] [from <given:units>] to|into"
        " <units:units>",
        "(express|put|give|make) <whose> [to me] in <units:units>",
        "(i'd | i would) (rather read|see|have | prefer) [<whose> in] <units:units>",
        "use <units:units> [units] [(instead of | rather than | [,] not) <units>]",
        "(^ [ok|okay|now] [back] [to] | [go] back to) <units:units> [instead] <done>",
    ):
        grammar.phrase("treatment", pattern, does="convert")


def _smoothing(
    method: str = "gaussian", size: float | None = None, kind: str = "", **rest: Any
) -> dict[str, Any] | None:
    """A size as the filter takes it."""
    if size is not None and kind == "fwhm" and method == "gaussian":
        size = round(size / _FWHM, 6)
    elif size is not None and kind == "radius" and method != "gaussian":
        size = 2 * size + (not rest.get("units"))
    elif (kind in ("sigma", "fwhm")) != (method == "gaussian") and kind not in ("", "radius"):
        return None
    return {"method": method, "size": size, **rest}


def _smoothed(of: Formula = UNSAID, **said: Any) -> Formula | None:
    how = _smoothing(**said)
    if how is None or isinstance(of, float):
        return None
    size = how.pop("size") or (1 if how["method"] == "gaussian" else 3)
    return Smooth(of=of, size=size * how.pop("factor", 1), **how)


def _add_smoothing(grammar: Grammar) -> None:
    plain, add = grammar.rule, partial(rule, grammar)
    for units, words in _LENGTHS.items():
        plain("length", f"[grid] {'|'.join(words.split())}", units=units)
    plain("measure", "sigma|σ|std | standard deviation", kind="sigma")
    plain("measure", "fwhm", kind="fwhm")
    plain("measure", "radius", kind="radius")
    plain("measure", "[kernel|window] size|width | kernel|window", kind="width")
    plain("size", "<measure> [of|=|:] <size:number> [<length>]")
    plain("size", "<size:number> [<length>] [<measure>|wide]", cost=0.01)
    plain(
        "size",
        "<size:number> x|by <b:number> [x|by <c:number>] [<length>] [kernel|window]",
        lambda size, b, c=None, **rest: (
            {"size": size, "kind": "width", **rest} if size == b == (c or b) else None
        ),
    )
    plain("method", "gaussian|gauss", method="gaussian")
    plain("method", "median", method="median")
    plain("method", "box|boxcar|mean|uniform|averaging", method="mean")
    plain("filter", "[<flat>] <method> filter~|kernel|blur~|smooth~ [<flat>] | [<flat>] gaussian")
    plain("filter", "boxcar", method="mean")
    plain("how", "(with|using) [a] <size> filter")
    plain("flat", "3 d")
    plain("flat", "2 d", axes="xy")
    plain(
        "only",
        "[,] [only] (in|along [the] (xy | x and y) [plane] | in plane | laterally) [only]",
        axes="xy",
    )
    plain("only", "[,] (slice by slice | (on|in) each slice)", axes="xy")
    plain("only", "[,] (only in|along <axes:axis> | in|along <axes:axis> only)")
    plain("filter", "smoothing|blur|blurring")
    plain(
        "how", "[,] ['('] [with|using|by|of|at|over|across] [a|an] <size> [<filter>|kernel] [')']"
    )
    plain(
        "how",
        "[,] (with|using|by) [a|an] (<filter> | <method>) [[,] ['('] [with|of] [a] <size> [')']]",
    )
    plain("how", "[with|using] [a] <size> <method>")
    plain("much", "[just] (a (little|bit|touch|tad) [bit] | slightly|lightly|gently)")
    plain("much", "a lot | heavily|strongly", factor=3)
    plain("again", "[<much> | even|some] more | further|again", times=2)
    plain("again", "[<much>] less", times=0.5)
    plain(
        "noisy",
        "[it's | it is|looks] ([a] bit|little | too|very|rather|quite)"
        " noisy|grainy|rough|jagged|blocky|bumpy|speckled [,|;|:|.|-] [so]",
    )
    plain(
        "purpose",
        "to (kill|remove|reduce|suppress|cut | get rid of) [the|some] noise|speckle|speckles|grain",
    )
    plain("smoothed", "[<method>] smoothed|blurred | <method> filtered")
    plain("smoothed", "denoised|despeckled", method="median")
    add("factor", "[the|a] <smoothed> [version of] <of:factor> [<how>]", _smoothed)
    add(
        "lastly",
        "[,] <smoothed> [<how>]",
        lambda **how: _smoothed(**how) and partial(_smoothed, **how),
    )
    plain("target", "!<number> <of:sum> | them|everything | (both|all|the) [the] channels")
    plain("target", "the map|picture|mesh|volume")
    for kinds, nouns in _LAYERS.items():
        plain("target", f"the ({nouns})", kinds=kinds)
    plain("smooth", "[<method>] smooth|smoothen|blur | <method> filter | low pass filter")
    plain("smooth", "denoise|despeckle | (reduce|remove) [the] noise [in|from]", method="median")
    for pattern in (
        "<smooth> [out] <target> [out|first] [<again>|<much>] [<how>]",
        "<smooth> (<how> | <again> | <much> | $ | &(,|.|and|then))",
        "[apply|run|do|use|add|try|with|after] [a|an|some] [<size>] <filter> [<how>]"
        " [to|on|of <target>] [<how>]",
        "filter [<target>] &([with|using] [a] [<size>] <method>) <how>",
        "[<much>] <smoothed> [<how>]",
        "[make] [<target>] [<much> | even] smoother",
        "more smoothing|blur",
    ):
        times = {"times": 2} if pattern.endswith(("smoother", "blur")) else {}
        said = f"[<noisy>] ({pattern}) [<only>] [<purpose>]"
        grammar.phrase("treatment", said, _smoothing, does="smooth", **times)
    grammar.phrase("treatment", "less smoothing|blur|smooth", does="smooth", times=0.5)
    grammar.phrase(
        "treatment",
        "(remove|drop | turn|switch|take off | &<smooth_now> without|no | get rid of) [the|any]"
        " <filter>"
        " | unsmooth [it] | [show] [the] unsmoothed|unfiltered [<subject>|version|one]"
        " | &<smooth_now> ([go] back to | show) the raw|original [<subject>|version|one] [again]",
        lambda **_: {"does": "smooth", "method": "none"},
        cost=0.9,
    )
