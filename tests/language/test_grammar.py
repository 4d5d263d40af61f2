"""The parser that both interpreters share."""

import pytest

from ocula.language.common import base_grammar
from ocula.language.grammar import Grammar
from ocula.language.lexicon import Lexicon
from ocula.language.patterns import Pattern
from ocula.language.tokens import tokenize, words_of
from ocula.language.typos import mend


def slots(pattern, text):
    """Those of a phrase that covers the whole text, or None."""
    grammar = base_grammar()
    grammar.phrase("it", pattern)
    phrases = grammar.parse(text)
    return phrases[0].slots if [phrase.kind for phrase in phrases] == ["it"] else None


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Cross-section", ("cross", "section")),
        ("grey colour", ("gray", "color")),
        ("1920x1080", ("1920", "x", "1080")),
        ("10-20", ("10", "-", "20")),
        ("z=-3.5e2", ("z", "=", "-3.5e2")),
        ("1,500 and 1,2,3", ("1,500", "and", "1", ",", "2", ",", "3")),
        ("it's 'a b'", ("it's", "'a b'")),
        ("head.nii.gz.", ("head.nii.gz", ".")),
    ],
)
def test_tokens(text, words):
    assert words_of(text) == words


@pytest.mark.parametrize(
    ("pattern", "text", "expected"),
    [
        ("zoom [in|out] <n:number>", "zoom 2", {"n": 2}),
        ("(zoom in | closer) now", "closer now", {}),
        ("rotate~", "rotating", {}),
        ("<+n:number> {, <+n:number>}", "1, 2, 3", {"n": (1, 2, 3)}),
        ("[a] [b] c", "c", {}),
        ("[<color>] <n:number>", "7", {"n": 7}),
        ("!two <n:number>", "two", None),
        ("&two <n:number>", "two", {"n": 2}),
        ("^ go $", "go", {}),
        ("'(' <n:number> ')'", "(twenty one)", {"n": 21}),
        ("<n:fraction>", "three quarters", {"n": 0.75}),
        ("<n:number>", "minus 4", {"n": -4}),
        ("<n:number>", "negative -4", None),
        ("<n:number>", "1e999", None),
        ("<c:color>", "light sky blue", {"c": "#87cefa"}),
        ("<c:color>", "rgb(255, 0, 16)", {"c": "#ff0010"}),
        ("say <t:free>", "say Hello Wrold", {"t": "Hello Wrold"}),
    ],
)
def test_patterns(pattern, text, expected):
    assert slots(pattern, text) == expected


@pytest.mark.parametrize("notation", ["(a b", "a b]", "[a)"])
def test_unbalanced_brackets_are_refused(notation):
    with pytest.raises(ValueError, match="pattern"):
        Pattern(notation)


def test_a_request_is_cut_into_the_fewest_phrases_and_nothing_is_lost():
    grammar = Grammar()
    grammar.phrase("short", "scale | bar")
    grammar.phrase("long", "scale bar")
    found = [(phrase.kind, phrase.text) for phrase in grammar.parse("Scale bar xylophone bar")]
    assert found == [("long", "Scale bar"), ("unknown", "xylophone"), ("short", "bar")]


@pytest.mark.parametrize("said", ["SeaLevel_max", "sea level max", "'sealevel_max'"])
def test_the_data_s_names_are_known_as_they_are_said(said):
    grammar, names = Grammar(), Lexicon()
    grammar.phrase("field", "<name:field>")
    names.add_names("field", {"SeaLevel_max": "the field"})
    assert [phrase.slots for phrase in grammar.parse(said, names)] == [{"name": "the field"}]


@pytest.mark.parametrize(
    ("typed", "read"),
    [
        ("isosurfce", "isosurface"),
        ("sipn", "spin"),
        ("cloour", "color"),
        ("skin", "skin"),
        ("zzyzx", "zzyzx"),
    ],
)
def test_typos_are_mended_but_real_words_stay(typed, read):
    assert mend(tokenize(typed), {"isosurface", "spin", "color"})[0].word == read
