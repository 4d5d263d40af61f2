"""The grammar of "do the same for the other files"."""

import re
from functools import cache

from ocula.language.common import base_grammar
from ocula.language.grammar import Grammar
from ocula.sources.names import DATA_SUFFIXES, TABLE_SUFFIXES

STAND_IN = "ᛟ"
"""With a number, it takes the place of a path or a pattern, which would be many tokens."""

_TIFF = ".tif", ".tiff", ".ome.tif", ".ome.tiff"
_FORMATS: dict[str, tuple[str, ...]]
_FORMATS = {suffix[1:]: (suffix,) for suffix in {*DATA_SUFFIXES, *TABLE_SUFFIXES} - {".map", ".e"}}
_FORMATS |= dict.fromkeys(("nifti", "nii"), (".nii", ".nii.gz")) | {"tif": _TIFF, "tiff": _TIFF}
_FORMATS |= {"netcdf": (".nc", ".nc4"), "excel": (".xlsx", ".xls", ".xlsm"), "dicom": ()}


@cache
def grammar() -> Grammar:
    grammar = base_grammar()
    _add_repeating(grammar)
    _add_files(grammar)
    _add_manners(grammar)
    return grammar


def _add_repeating(grammar: Grammar) -> None:
    grammar.rule(
        "work",
        "thing~ | view~ | picture~ | figure~ | plot~ | chart~ | graph~ | rendering~ | render"
        " | scene | image | analysis | measurement~ | steps | study | workflow | pipeline | map"
        " | settings | visualization | treatment | one | setup | process | procedure | recipe"
        " | look | style | display | layout",
    )
    grammar.rule(
        "it",
        "(this|that|these|those|the|my) [exact|very] [same] [whole] <work> [and [the] <work>]"
        " | [all [of]] (this|that|it) [all] | everything | what (i|we|you) [just] did"
        " | [exactly] [the] [exact] same [<work> [and <work>]]",
    )
    grammar.rule(
        "verb",
        "do | run | make | use | render | draw | plot | show [me] | give me | produce | create"
        " | generate | (i|we) (want|need)",
    )
    grammar.rule(
        "redo",
        "repeat | replay | [re] apply | reapply | redo | re do | process"
        " | batch [process|apply|run|render]",
    )
    # Without an object, "rerun all the simulations" asks for something else.
    grammar.phrase("repeat", "(rerun | re run | reuse | reproduce | replicate) (<it> | &<on>)")
    grammar.phrase(
        "repeat",
        "[in] [just|exactly] the same way | likewise | [just] like this [one]",
        is_manner=True,
    )
    grammar.phrase("filler", "<verb>")
    grammar.phrase(
        "repeat",
        "<redo> [<it>] | [<verb>] <it> [again] | ditto | now do",
    )


def _add_files(grammar: Grammar) -> None:
    rule, phrase = grammar.rule, grammar.phrase
    rule("name", "<text:word>", lambda text: text if text[0] == STAND_IN else None)
    rule("stem", "<text:word>", lambda text: text if re.search(r"[\d_]", text) else None)
    for word, suffixes in _FORMATS.items():
        rule("format", f"[.] {word} | {word}s", suffixes=suffixes)
    rule(
        "data",
        "scan~ | volume~ | run~ | simulation~ | case~ | image~ | stack~ | patient~ | subject~"
        " | specimen~ | experiment~ | mesh~ | tomogram~ | member~ | sample~",
        may_be="rows",
    )
    rule("data", "[data] file~ | dataset~ | data set~ | table~ | spreadsheet~ | workbook~")
    rule("set", "[<format>] [ct|mri|mr|result~|output] <data> | <format> [series]")
    rule("dir", "folder | directory | dir")
    rule("in", "in | from | under | inside")
    rule(
        "where",
        "(<in> | of) (this|the|that|its|my) [same|current|whole] <dir> | here"
        " | (beside | alongside | next to) (it | this [one])"
        " | <in> [the] [<dir>] <folder:stem> [<dir>]"
        " | <in> [the] <dir> [named|called] <folder:word> | <in> the <folder:word> <dir>",
        may_be="files",
    )
    rule("all", "(all | each | every [one|single]) [of] [the|these|those|my]")
    rule("the", "the | these | those | my")
    rule(
        "rest",
        "others | rest [of them] | (other|remaining) (ones | <count:number>)",
        may_be="parts",
    )
    rule("names", "<+named:name> {[,] [and] <+named:name>}")
    rule("on", "for | on | to | with | across | over | of | using")
    phrase(
        "files",
        "[<on>] [<all>|<the>] ((other|remaining) [<count:number>] <set> | <rest>"
        " | rest of ((the|my) <set> | (the|this) <dir>)) [<where>]",
        others=True,
    )
    phrase(
        "files",
        "[<on>] <all> [<count:number>] <set> [<where>] | [<on>] everything <where>"
        " | [<on>] <the> <set> <where> | [<on>] (the|this) [whole|entire] <dir>"
        " | <on> [the] <dir> <folder:word>"
        " | <on> the <folder:word> <dir>",
    )
    phrase(
        "files",
        named := "[<all>|<the>] [<set> [matching|named|like]] <names> [<data>|<dir>]",
        is_bare=True,
    )
    phrase("files", f"<on> {named}")
    phrase("files", "<on> all", may_be="parts")
    phrase(
        "except",
        "(except [for] | but not | other than | apart from | excluding | skipping | without)"
        " <+excepted:stem> {[,] [and|or] <+excepted:stem>}",
    )


def _add_manners(grammar: Grammar) -> None:
    rule, phrase = grammar.rule, grammar.phrase
    rule("look", "view~ | camera~ | [color] (range~|scale~) | colors | framing | axes | limits")
    rule("looks", "<look> {(and|or) [the] [same] <look>}")
    rule("each", "each [one|<data>]")
    phrase(
        "own view",
        "[<each>] [with|in|using] (its|their) own <looks>"
        " | (let~|give|giving) <each> [have|use] its own <looks>"
        " | (without | don't | do not) (fix~|lock~|keep~) the <looks>"
        " | [with] (auto (scale~|range~) | autoscale~) [<each>]"
        " | let~ the <looks> (adapt | adjust | vary) [(to|for) <each>]"
        " | (fit~|scale~|frame~) <each> [separately|individually]",
    )
    # These are what is done in any case.
    phrase("filler", "[with|keep~|use~|on] [the|a|one] (same|fixed|common|shared) <looks>")
    phrase("filler", "keep~ the <looks> (fixed | the same)")
    rule(
        "summary",
        "[a|the] (contact sheet | montage | overview | csv"
        " | [summary] table [of [the] (results|measurements|numbers)])",
    )
    phrase("filler", "(with | as | in | make | give me) <summary> {and <summary>}")
    phrase(
        "filler",
        "please | now | ok | okay | great | good | perfect | nice | thanks | thank you | too | also"
        " | as well | and | then | but | , | . | ! | ? | ; | : | - | (can|could|would) you | let's"
        " | just | so [that] (they|i|we) [can] compare [them] | for comparison",
        cost=0.1,
    )
