"""Purposes, reasons and lead-ins that can be set aside, once the request has failed with them.

Each is known by its form, holds no order of its own, and is named in the reply.
"""

import re
from collections.abc import Callable
from functools import cache

from ocula.language.grammar import Grammar, Phrase
from ocula.language.rewording.speech import clauses_of, form_of, speech_grammar
from ocula.language.rewording.wordings import Wording
from ocula.language.scene.stretches import NO_REQUEST, SCOPE, SCOPED
from ocula.state.scene import Scene

Parser = Callable[[str], list[Phrase]]

_PARTS = {
    "subject": "<person> | i|we|it|they|this|that|there"
    " | the|this|these|those|my|our|its <word> [<word>] [<word>] [<word>]",
    "statement": "(<subject> <finite> | i'm|im|it's|that's|thats|they're|there's|we're|i've|we've)"
    " <text>",
    "finite": "is|are|was|were|am|has|have|had|do|does|did|can|cannot|should|will|work|think|use"
    "|expect|prefer|need|want|know|find|read|like|hate|look|seem|appear|span|tend",
    "need": "i|we|i'd|we'd [would|will|should] need|want|require|like",
    "effect": "take~ care of | bring~ out | reveal~|tame~|clarify~|settle~|fix~ | clear~|clean~ up"
    " | deal~|help~ with | knock~ down | tell~ me|us | let~ me|us see"
    " | show~ &(<text> nicely|better|well|best|clearly)"
    " | make~ &(<text> (clearer|easier|obvious|pop | stand out))",
    "busy": "hunting|checking|prepping|preparing|writing|debugging|studying|reviewing|teaching"
    "|presenting|submitting|investigating|chasing|validating|verifying|testing|screening|revising"
    "|troubleshooting|postprocessing|analysing|analyzing|finishing|suspecting|eyeballing|exploring"
    "|poking|playing|messing|browsing|skimming|learning|drafting|wrapping | looking|searching for"
    " | sanity|double checking | post processing | trying to | working on | putting together"
    " | worried about | being a|an | speaking as",
    "fault": "noisy|grainy|blurry|fuzzy|dim|dark|dull|murky|muddy|faint|flat|saturated|ugly|boring"
    "|hideous|awful|terrible|horrible|useless|messy|cluttered|busy|confusing|misleading|unreadable"
    "|illegible|invisible|pixelated|blocky|speckled|weird|odd|off|wrong|empty|debris|junk|garbage"
    " | washed|blown out | a mess | hard|impossible|difficult to <word>",
}
_FORMS = {
    # What is kept of the clause is `x`.
    "purpose": (
        "for <occasion> [with|of|on|against|in <text>] [&<need> <x:text>]",
        "<x:text> would|might|should|will help|let me|us [to] <word> <text>",
        "<x:text> is|are what i|we [usually|always|normally] use for <text>",
        "<i> want|need|like [to get] a|an [<word>] idea|sense|feel of|for <text>",
        "before <word> anything [else] | (am i | are we) <text> &<leads>",
        "for [<word>] <word> purposes|reasons <x:text>",
        "(following|after|per) <word> et al | being (colorblind | color blind) | as a control",
        "<x:text> for <occasion> [with|against <text>]",
        "[in order | so as] to !(the|a|an|my|our|this|that|<number>) <word> <text>"
        " (&<need> <x:text> | &<leads>)",
        "[<x:text>] (in order | so as | just) to !(the|a|an|<number>) <text>",
        "[<i_am>] <busy> [<text>] &<leads>",
        "before [i|we] read~|report~|start~|begin~|submit~|send~|sign~|continue~|proceed~|publish~"
        "|print~|forget|go [<text>]",
        "as (<occasion> &<leads> | a [<word>] check|test) [on|of <text>]",
        "the [<word>] <word> is|are best|better seen|shown|judged in|on|with <x:text>",
        "[<i>] need|want something for <occasion> | with <occasion> in mind",
        "out of curiosity|interest",
        "[<x:text>] [just] as|like (is|was customary|usual|standard|common|done [<text>]"
        " | in <occasion> | requested|suggested|required|agreed|discussed [by <person>]"
        " | (i|we|they|<person>) [usually|always|normally] <finite>|asked [in|at|for <text>]"
        " | !(it|this|that) <word> does|do|would [it])",
        "(following|per | as per | according to | in line|keeping with) [<word>] [<word>] [<word>]"
        " style|convention|practice|guideline~|rule~|standard~|protocol|template|advice",
        "[<x:text>] (should|would|might|usually|often | ought|tends to) [really|probably]"
        " <effect> <text>",
        "<x:text> (against | to fight|tame|combat|suppress) [the|some] [<word>] noise|speckle",
        "i|we (need|have|want | am|are trying) to (choose|pick|decide|judge|assess|verify|convince"
        "|explain|understand | figure|rule out) <text>",
        "(dumb|silly|stupid|quick|naive|basic question) | not sure what|where <text> &<leads>",
    ),
    "reason": (
        "[<x:text>] (because | given that | seeing as | since &<statement>) <text>",
        "(since | owing|due to | as &<statement>) <text> &<leads>",
        "[<x:text>] as &(it|i|we|they) <statement> | as &<person> <statement>",
        "not this|that|these|those [<word>] &<leads>",
        "<word> [<word>] [<word>] get~ lost|drowned|swamped [in <text>]",
        "(ew|eww|yuck|eek | too much|many|little) <word> &<leads>",
        "<word> [<word>] [<word>] (matters|counts [a lot | most] here"
        " | (isnt|isn't|arent|aren't | is|are not) helping|working|useful|helpful)",
    ),
    "remark": (
        "[<x:text> &(i | can't|cant see anything)] [i|we] (can't|cant|cannot | can barely|hardly)"
        " [really|even] (see|tell|read|find|judge | make out) <text>",
        "(<text> is|are|look~ | it's|its|that's|thats|looks | [a] bit"
        " | somewhat|kinda|too|pretty|rather|very) [<word>] [<word>] <fault>"
        " [lol|here|now|innit] | <text> sucks",
        "<person> (is|are|was|were|keep~|hate~|complain~|isn't|doesn't|don't | do|does not) <text>",
        "[<i>] (want|need|like to | wanna) (see|know|check | find out) where|whether|if <text>"
        " &<leads>",
        "i|we [just] suspect|think|believe|expect|noticed|notice|fear|doubt|got|acquired|imaged"
        "|scanned|ran|collected|simulated|work|teach|study <text> &<leads>",
        "got a|an [<word>] pt|patient|case|deadline|talk|meeting [<text>]",
        "<word> [<word>] means nothing [<text>] | it|they|that add~ nothing",
    ),
}
_BY_JOINT = (
    # The kind, the clause, and a pattern for its joint with the words that follow.
    ("reason", "<statement> | <word> [<word>] [<word>] is|are|was|look~|seem~|tend~ <text>",
     r"(?:\W* so |\W+(?:and )?(?:therefore|hence|thus|consequently|(?:that|which) is why"
     r"|for (?:this|that) reason|which (?:calls for|requires|means|suggests))\b)(?!that\b)"),
    ("reason", "<statement>", r"\)"),
    ("reason", "which !(is|are the|my|our) <finite> <text>", r"[.!]*$|, "),
    ("purpose", "where <statement>", r"[.!?]*$"),
    ("reason", "<word> [<word>]", r"\?[?!]+ \w"),
    ("purpose", "is|are|does|do|has|have !(there|you | it possible) <text>", r"\? (?:wh|how )"),
    ("remark", "is|was that|this a|an <text>", r"\? \w"),
    ("heading", "<word> <text>", r"(?::|, (?:i\.e\b|namely|that is,))"),
)  # fmt: skip
_GLOSS = re.compile(r"(?i)^(?:i\.e\.?|namely|that is),? ?")

_HARMLESS = NO_REQUEST | {
    "unknown", "material", "whole", "qualifier", "verb", "ask", "over", "only", "not", "off", "all",
    "field", "remark", "topic", "beyond", "rank", "unchanged",
}  # fmt: skip
_INCIDENTAL = {
    "thing", "shift", "resize", "backdrop", "opacity", "axes", "rotate", "attribute", "question",
    "measure", "more",
}  # fmt: skip
"""Words of the grammar that have other uses: "the methods section", "our previous paper"."""
_LAYERS = {"thing", "labels", "named", "colored", "annotation"}
_ORDERS = re.compile(r'(?i)[\d"]|\b(?:please|only|except)\b')
_DUTY = re.compile(r"(?i)\w (?:should|must|ought|has to|needs? to be)\b")
_MERE_NAMES = re.compile(
    r"(?i)\b(?:(?:fig(?:ure|\.)?|table|chapter|reviewer|referee|aim) ?#?s?\d+[a-d]?|panel [a-h]"
    r"|\d+-day calendar|[23]-?d|hot(?= pixel| spot)|from the (?:bg|background))\b"
)
_SEES = re.compile(r"(?i)\b(?:see|find|look|locate|spot|identify|hunt|search|reveal|show|bring)")


def without_background(said: Wording, parse: Parser, scene: Scene, has_figure: bool) -> Wording:
    clauses = clauses_of(said.text)
    for at, (clause, joint) in enumerate(clauses):
        before, after = ("".join(map("".join, part)) for part in (clauses[:at], clauses[at + 1 :]))
        for kind, kept in _forms(clause, joint, after):
            words = clause.replace(kept, "", 1).strip()
            left = [kept, joint] if kept else ["", ""]
            rest = re.sub(r"[,;:( ]+$", "", before + "".join(left) + _GLOSS.sub("", after))
            if not re.search(r"\w", rest) or (has_figure and "panel" in words.lower()):
                continue
            aside, others = parse(_MERE_NAMES.sub("", words)), parse(rest)
            if _kinds(aside) <= _allowed(kind, aside, others, scene) and not _is_needed(
                words, aside, others
            ):
                fields = [one for one in aside if one.kind == "field"]
                if len(fields) == 1 and "field" not in _kinds(others):
                    rest = rest.replace(" its ", f" the {fields[0].text} ", 1)
                said = said.without(words, rest, {str(one.get("field")) for one in fields})
                return without_background(said, parse, scene, has_figure)
    return said


def _forms(clause: str, joint: str, after: str) -> list[tuple[str, str]]:
    """Each kind of background that the clause may be or hold, with what would be kept of it."""
    found = [
        (kind, "")
        for kind, pattern, following in _BY_JOINT
        if re.match(following, joint + after, re.I) and form_of(clause, _grammar_of(pattern))
    ]
    leads = re.search(r"\w", after) and not re.search(r"\b(?:and|then)\b", joint)
    if form := form_of(clause, _grammar(bool(leads))):
        found.append((form.kind, str(form.get("x", ""))))
    return found


def _parts() -> Grammar:
    grammar = speech_grammar()
    for category, pattern in _PARTS.items():
        grammar.rule(category, pattern)
    is_finite = re.compile(r"(?i)\w{3,}(?:s|ed)|\w+n'?t").fullmatch
    grammar.rule("finite", "<word:word>", lambda word: is_finite(word))
    return grammar


@cache
def _grammar(leads: bool) -> Grammar:
    """`leads` is whether the clause leads up to another, as some forms must."""
    grammar = _parts()
    if leads:
        grammar.rule("leads", "$")
    for kind, forms in _FORMS.items():
        for form in forms:
            grammar.phrase(kind, f"^ {{ok|okay|well|just|also|now|sorry|ugh|hmm}} ({form}) $")
    return grammar


@cache
def _grammar_of(form: str) -> Grammar:
    (grammar := _parts()).phrase("form", f"^ ({form}) $")
    return grammar


def _kinds(phrases: list[Phrase]) -> set[str]:
    return {one.kind for one in phrases}


def _allowed(kind: str, aside: list[Phrase], rest: list[Phrase], scene: Scene) -> set[str]:
    """The kinds of phrase that it may hold. A reason is answered by the rest, so it may speak of
    what the rest speaks of; a heading must be followed by all that there is to draw."""
    echoes = _kinds(rest) - _LAYERS
    if kind == "remark":
        return _HARMLESS | ({"more"} if "more" in echoes else set())
    if kind == "heading":
        is_drawn = "thing" in _kinds(rest) and not _is_open_ended(rest)
        is_a_noun = "unknown" in _kinds(aside) and not _kinds(aside) & {"verb", "beyond"}
        return _HARMLESS | echoes if is_drawn and is_a_noun else set()
    nouns = {one["kind"] for one in aside if one.kind == "thing"}
    picks_a_layer = len(scene.shown) > 1 and any(layer.kind in nouns for layer in scene.shown)
    allowed = _HARMLESS | _INCIDENTAL | ({"animate"} if "turntable" in echoes else set())
    allowed |= echoes if kind == "reason" else set()
    return allowed - {"thing"} if picks_a_layer else allowed


def _is_needed(words: str, aside: list[Phrase], rest: list[Phrase]) -> bool:
    """Whether the words say how much, or of what, where the rest does not."""
    kinds = _kinds(aside)
    if _ORDERS.search(_MERE_NAMES.sub("", words)):
        return True
    if _DUTY.search(words) and ("field" not in kinds or kinds & _LAYERS):
        # "The flow should be steady" is about the data, and "it should glow" about the picture.
        return True
    is_bounded = any(re.search(r"\d", one.text) for one in rest)
    narrows = bool(re.match(r"(?i)which|to (remove|drop|skip|omit)", words))
    narrows = narrows or ("material" in kinds and not is_bounded)
    if narrows and _kinds(rest) & SCOPED - {"zoom"}:
        return True
    if SCOPE.search(words.lower()) and _kinds(rest) & SCOPED:
        return True
    if words.lower().startswith("where"):
        return not is_bounded
    names_a_goal = "axes" in kinds or (_SEES.search(words) and kinds & {"material", "unknown"})
    return bool(names_a_goal) and _is_open_ended(rest)


def _is_open_ended(rest: list[Phrase]) -> bool:
    """In "to see the valve, turn it", the purpose is all that says how far."""
    nouns = {one["kind"] for one in rest if one.kind == "thing"}
    is_placed = _kinds(rest) & {"values", "range", "shift", "place", "axes", "the", "several"}
    is_vague = any(one.get("is_vague") for one in rest)
    return is_vague or (
        bool(nouns & {"isosurface", "isovolume", "surface", "slice"}) and not is_placed
    )
