"""What is said the same way of a scene and of a figure: numbers, colours, titles and sizes."""

from collections.abc import Callable
from typing import Any

from ocula.actions.base import Action
from ocula.actions.common import Redo, SetBackground, SetSize, SetTitle, Undo
from ocula.language.colors import add_colors
from ocula.language.grammar import Grammar

_COUNTS = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen
    fifteen sixteen seventeen eighteen nineteen""".split()  # noqa: SIM905
_TENS = ["twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"]
_ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth".split()  # noqa: SIM905
_PAPER_UNITS = {
    "mm": "mm", "millimeter": "mm", "millimeters": "mm",
    "cm": "cm", "centimeter": "cm", "centimeters": "cm",
    "inch": "in", "inches": "in",
    "px": "px", "pixel": "px", "pixels": "px",
}  # fmt: skip
_NAMED_SIZES = {
    "4 k": (3840, 2160), "uhd": (3840, 2160), "full hd": (1920, 1080), "hd": (1920, 1080),
    "1080 p": (1920, 1080), "720 p": (1280, 720),
}  # fmt: skip
_COLUMNS = {"nature": (89, 183), "cell": (85, 174), "pnas": (87, 178), "elsevier": (90, 190)}
"""The millimetres of one column and of two."""

COMMON_ACTIONS: dict[str, Callable[..., Action]] = {
    "title": SetTitle,
    "background": SetBackground,
    "size": SetSize,
    "undo": Undo,
    "redo": Redo,
}
"""The phrases of `add_common_phrases`; their slots are these actions' parameters."""


def base_grammar() -> Grammar:
    """A grammar with the categories `number` (in words too), `count`, `ordinal`, `fraction`,
    `color` (as #rrggbb), `is`, `drop`, `free` and `picture`, and no phrases yet.

    `free` is a quotation, or words as typed that run to the end of the request or to where a
    `resume` starts. Each interpreter says what a `resume` is.
    """
    grammar = Grammar()
    _add_numbers(grammar)
    add_colors(grammar)
    grammar.rule("is", "= | : | to | as | is | of | at | [to] be | (should|must) be | set to")
    grammar.rule(
        "drop",
        "no [more] | without | remove | hide | drop | delete | clear | omit | lose | disable"
        " | get rid of"
        " | (turn|switch|take|leave) (off|out|away) | (don't|dont | do not) show|want|need|draw",
    )
    grammar.rule("picture", "image|picture|figure|fig|plot|render|output|canvas|screenshot|png")
    grammar.rule("free", "<words:quoted>", lambda words: words)
    grammar.rule(
        "free",
        "!([<word>] [<word>] <quoted> | ,|;|.|:|=) <words:text>"
        " &($ | . | ; | (,|and|then|with|on|at) {and|then|with} <resume>)",
        lambda words: None if words.endswith((".", ",", ";")) else words,
    )
    return grammar


def _add_numbers(grammar: Grammar) -> None:
    lexicon, rule = grammar.lexicon, grammar.rule
    lexicon.update("spelt", {word: float(value) for value, word in enumerate(_COUNTS)})
    for tens, word in enumerate(_TENS, start=2):
        lexicon.add("spelt", word, tens * 10.0)
        lexicon.update("spelt", {f"{word} {_COUNTS[n]}": tens * 10.0 + n for n in range(1, 10)})
    lexicon.update("scale", {"hundred": 100, "thousand": 1000, "million": 10**6})
    rule("number", "<n:spelt>", lambda n: n)
    rule("number", "(<n:spelt> | a) <scale:scale>", lambda scale, n=1.0: n * scale)
    rule("number", "minus|negative <n:number>", lambda n: -n if n >= 0 else None)
    rule("number", "+|plus <n:number>", lambda n: n)
    rule("count", "<n:number>", lambda n: int(n) if n >= 0 and n == int(n) else None)
    lexicon.update("ordinal", {word: place for place, word in enumerate(_ORDINALS, start=1)})
    rule("ordinal", "<n:count> st|nd|rd|th", lambda n: n)

    lexicon.update("part", {"half": 2, "third": 3, "quarter": 4, "fifth": 5, "tenth": 10})
    lexicon.update("part", {"thirds": 3, "quarters": 4, "fifths": 5})
    rule("percent", "<n:number> (% | percent | per cent | pct)", lambda n: round(n / 100, 10))
    rule("fraction", "<share:percent>", lambda share: share)
    rule("fraction", "(<n:count> | a) <part:part>", lambda part, n=1: n / part)
    rule("fraction", "half", lambda: 0.5)
    rule("fraction", "<n:count> / <part:count>", lambda n, part: n / part if n < part else None)


def add_common_phrases(grammar: Grammar) -> None:
    """The phrases of `COMMON_ACTIONS`, and `filler` for words that ask for nothing."""
    phrase = grammar.phrase
    grammar.rule("heading", "title|heading|headline")
    phrase("title", "<drop> [the|a|any] <heading> | <heading> off", text="")
    phrase(
        "title",
        "[add|set|change|put|give|use|with|make|update] [it] [a|the] [<picture>|main] <heading>"
        " [it|this | the <picture>] [<is> | saying|reading|says|reads | [to|should] say|read"
        " | (that|which) says|reads]"
        " <text:free>",
    )
    phrase("title", "(titled|entitled | call|name (it | the <picture>)) <text:free>")
    phrase("title", "[add|put|use|write] <text:quoted> as|for [a|the] <heading>")

    grammar.rule("backdrop", "background|backdrop|bg|backgrounds | back ground")
    grammar.lexicon.update("shade", {"dark": "#1a1a1a", "light": "#f2f2f2"})
    phrase(
        "background",
        "[on|onto|against|over|with|to] [a|the] [plain|pure|solid] (<color:color> | <color:shade>)"
        " [colored] [as|for] [the|a] <backdrop>",
    )
    phrase(
        "background",
        "<backdrop> [color] [back] [<is> | in | (should|must) be] [plain|pure|solid]"
        " (<color:color> | <color:shade>)",
    )
    _add_sizes(grammar)

    grammar.rule("times", "<steps:count> times|x|steps|step|turns|changes|actions|edits")
    grammar.rule("times", "twice", steps=2)
    grammar.rule("times", "once", steps=1)
    grammar.rule("change", "change~|step~|action~|edit~|turn~|thing~|request~|command~|one")
    grammar.rule("last", "[the|my|that|this] last|previous (<times> | [<change>]) | that|this|it")
    phrase(
        "undo",
        "undo|revert [<last>] [<times>] | take|put that|it back | scratch that | ctrl [+] z"
        " | cancel that | roll [it|that] back",
    )
    phrase("undo", "^ [please] (go|step back [a step | <times>] | never mind | nevermind) [.] $")
    phrase("undo", "go back to (how it was | what i had | the previous <picture>|state) [before]")
    phrase("redo", "redo [<last>] [<times>]")

    phrase(
        "filler",
        "the|a|an|please|pls|plz|kindly|thanks|thx|now|ok|okay|so|actually|hmm|hey|hi|oops|sorry"
        "|well|nice|nicely|good|great|simple|simply|quick|quickly|basic|some|me|us|my|our|here"
        "|there|for|of|to|as|be|is|are|using|use|uses|via|by|with|in|on|at|into|that|which|this"
        "|maybe|perhaps|really|again|yes|yeah|wait|hm|um|cool|fine|alright|:|'('|')'|'!'|?|-"
        " | thank you | (can|could|would|will|may) (you|i|we) | i|we (want|need|wish) [to]"
        " | (i'd|we'd|id | i|we would) like|love|prefer [to] | let's|lets | let me|us | how about"
        " | if you can|could | if possible | for me | go ahead and | should|must [be]"
        " | is it possible to",
        cost=1.01,
    )


def _add_sizes(grammar: Grammar) -> None:
    rule, phrase = grammar.rule, grammar.phrase
    grammar.lexicon.update("paper_unit", _PAPER_UNITS)
    grammar.lexicon.update("named_size", _NAMED_SIZES)
    rule("paper_unit", "in &($ | , | . | x | by | wide | tall | high | at | and)", lambda: "in")
    rule("sized", "[<picture>] size|resolution|dimensions [<is>] | resize [it] [to] | <picture>")
    rule("lead", "[save|export|render|output|print] [it | the <picture>] [as|at|in|to] [a|an]")
    phrase(
        "size",
        "[<lead>] [<sized>] <width:number> [<unit:paper_unit>] [wide] x|by|* <height:number>"
        " !(x|by|* <number>) [<unit:paper_unit>] [tall|high] [<picture>|resolution|size]",
    )
    phrase("size", "[<lead>] [<sized>] <size:named_size> [resolution]", _pixels)
    phrase("size", "[<lead>] <width:number> [<unit:paper_unit>] (wide|across | in width | width)")
    phrase("size", "[<lead>] <height:number> [<unit:paper_unit>] (tall|high | in height | height)")
    phrase("size", "[<picture>] width [<is>] <width:number> [<unit:paper_unit>]")
    phrase("size", "[<picture>] height [<is>] <height:number> [<unit:paper_unit>]")
    phrase("size", "[<lead>] [<sized>] <dpi:count> dpi|ppi [resolution] | dpi [<is>] <dpi:count>")
    rule("fitted", "fit|size|sized|format|resize [it | the <picture>] [for|to|as] [a|the]")
    for wide, columns in enumerate(("single|one|1", "double|two|2|full")):
        phrase(
            "size",
            f"[<fitted>] {columns} [journal] column (width|wide|size|<picture>)"
            f" | (for a | <fitted>) {columns} column",
            width=_COLUMNS["nature"][wide],
            unit="mm",
        )
        for journal, widths in _COLUMNS.items():
            phrase(
                "size",
                f"[<fitted>] ({journal} [,] {columns} column [width|size|<picture>]"
                f" | {columns} column [width|size|<picture>] for|in {journal})",
                width=widths[wide],
                unit="mm",
            )
    phrase("size", "double column | full (page|text) width", width=183, unit="mm", cost=1.05)


def _pixels(size: tuple[int, int]) -> dict[str, Any]:
    return {"width": size[0], "height": size[1], "unit": "px"}
