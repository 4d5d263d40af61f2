"""Wishes, passives and hedges: frames that hold an order, and ask for nothing themselves."""

import re
from collections.abc import Iterator
from functools import cache

from ocula.language.grammar import Grammar
from ocula.language.rewording.speech import clauses_of, form_of, speech_grammar
from ocula.language.rewording.wordings import Wording
from ocula.language.scene.phrases import scene_grammar
from ocula.language.tokens import spelling
from ocula.language.typos import is_common

_DEEPEST = 5
_PARTS = {
    "good": "{much|far|way|really|very|so|most|more|quite|even|probably|also|super | a lot|bit}"
    " [the most]"
    " (nice|nicer|good|better|best|great|lovely|ideal|perfect|helpful|useful|handy|clearer|easier"
    "|preferable|preferred|welcome|appreciated|informative|instructive|appropriate|suitable|wise"
    "|convenient|familiar|natural|intuitive|readable|legible|sensible|advisable|cool|awesome|neat"
    "|neater|sweet|fab|grand|amazing|brilliant|wonderful|fantastic|excellent|splendid|interesting"
    "|prettier|cleaner|meaningful|desirable|valuable|beneficial|kind|revealing|telling|effective"
    "|illuminating|accurate|honest|fitting|practical|relevant|attractive|elegant|professional"
    "|fairer|kinder|safer|simpler|sensitive|faithful|gentler"
    " | of [great] help|use | a|an|the good|great|nice|better|best|right|big|real|useful|natural"
    "|finishing|final|obvious|safe"
    " start|idea|choice|help|touch|addition|option|fit|thing|way|approach|solution|improvement)"
    " [to read|see|follow|interpret|understand|judge|compare|have|use | on the eye~]",
    "needed": "[also|now|still] (required|needed|wanted|desired|requested|necessary"
    "|mandatory|compulsory|obligatory|essential|indispensable|preferred|preferable|recommended"
    "|customary | called for | in order | a must | the norm|standard|convention|goal|aim"
    " | the way to go | of [particular|special|most|great] interest|concern|importance)",
    "would": "(would|might|could|will|should|may | ought to) [really|probably|also|surely|perhaps]",
    "helps": "be|look|work|read <good> | be enough|sufficient|fine | do [nicely|fine|it] | suffice"
    " | help [a lot | most | (me|us|<person>) [[to] <word> [their <word> | themselves]]]"
    " | make [more] sense | serve|suit [me|us|it] [better|best|well] | do the trick|job",
    "whom": "[to|for|by (me|us|<person>)] [in our|my|this <word>] [here|now|instead|too | as well]",
    "seek": "(<i>|<person>) [usually|always|normally] (need~|want~|require~|wish|prefer~|expect~"
    "|mean|meant|check|use | like &to | look at | care about | had|have in mind | asked for)"
    " [to (see|have|get|know|show | look at)] | interest~ me|us | matter~|count~ | <would> <helps>"
    " | <i_am> (after | looking|hoping for | interested in | curious about)",
    "must": "(is|are|need~|has|have|ought to | should|must|shall|could|can|may|might)"
    " [now|also|then|please|first] be | were",
    "wondering": "<i> like|need|want|wish|love to (know|learn | find out) | <i> wonder"
    " | <i_am> (wondering | curious [about | as to | to know] | interested in | keen to know)"
    " | tell|remind me|us | let me|us know | do you know | any idea"
    " | <person> (asked|asks|wonders | wants to know | is asking)",
    "picture": "(figure|fig [.|s] <number> [a|b|c|d] | the [next|first|final|last|main]"
    " figure|picture|image|map|plot|result|output) [of|for|in the|my|our <use>]",
    "unit": "[degrees] kelvin|celsius|fahrenheit|pascal~",
}
_FRAMES = {
    "{x}": (
        # What leads up to the order.
        "(therefore|hence|thus|consequently|afterwards|subsequently|additionally|furthermore"
        "|moreover|please|pls|plz|kindly | for this|that reason | that|which|this is why"
        " | which|that|this (calls for | requires|means|suggests) | in that|this case"
        " | after that|this | in addition | in|as the|a next step | to my eye~"
        " | in my|our experience|opinion|view | it strikes|seems [to] me [that]"
        " | i think|feel|believe|reckon [that] | out of habit) <x:text>",
        "could|can|would|will|might you {possibly|perhaps|kindly|please}"
        " [be (so kind|good as | kind enough | able) to] <x:text>",
        "(be so kind as to | do you think you|we|i could|can|might | shall|should we"
        " | may|might|could|can i [please] (trouble|bother you | ask [you]) for|to"
        " | any objection~ to | time for|to | (feel free | don't hesitate | proceed) to"
        " | you|one should|must|may|can | <i> wonder if|whether) <x:text>",
        "is|would it|there [be] [at all | any|a|some] (possible|feasible|possibility|chance|way"
        "|option | too much trouble) [for you|me] (to|of|that|for | you could) <x:text>",
        "(it|that|this|things|<picture>) (<would> <helps> | (is | it's) (<good>|<needed>))"
        " <whom> (if [you|we|i [could|can|would]] | to [have] | that|with | &(in|as|without))"
        " <x:text>",
        "(it'd <helps> | it's <good>|<needed>) <whom> (if [you|we|i [could]] | to [have]) <x:text>",
        "(<i_am> grateful|obliged|glad|happy|thankful|interested|keen|hoping"
        " | <i> (appreciate [it] | welcome)) [if [you [could|would]] | for|to] <x:text>",
        "(what|all | the [only|first|next|main] thing|one) [that] <seek> <whom> [next] is|are [to]"
        " <x:text>",
        "the|my|our (quantity|variable|field|result|thing|value|number (of interest | <seek>)"
        " | goal|aim|preference|wish|request|idea|plan|task|question|convention|habit|choice)"
        " (is | would be) [to|for] <x:text>",
        "<needed> is|are <x:text>",
        "(<i> (require|request|need|want|wish|desire|suggest|propose|recommend|intend|plan|hope"
        "|fancy|prefer | go with|for | opt for | could|can (use | do with))"
        " | (i'd|we'd | [i|we] would|should) [really] love|like|prefer|appreciate"
        " | <i_am> (used|accustomed to | in need of)"
        " | i|we|i've|we've [have|was|were|am|are] [been] asked|told|advised|instructed|required"
        " | (<person> | my|our <word> [<word>]) [has|have|would|will|always|also]"
        " (ask~ [me|us] | like to know|see | request~|require~|demand~"
        "|specify~|prescribe~|mandate~|expect~|want~|need~|prefer~|suggest~|recommend~"
        " | insist~ [on] | call~ for)) [to|for|that] <x:text>",
        "<i> prefer|favor|favour|like <x:text> (to|over | better|more than) (what i|we have [now]"
        " | (this|that|these | the current|present|default) {!(surface~|isosurface~|slice~|volume"
        "|lines|streamlines|arrows|rendering) <word>})",
        "<i>|<person> like~ <x:text> better|best|more",
        "<wondering> &(how|what|which|where|when) <x:text>",
        "[give me | use|try] something [<word>] [<word>] [<word>] (like | such as) <x:text>",
        # What follows it.
        "<x:text> (<would> <helps> | makes [more] sense) <whom>",
        "would|wouldn't|might <x:text> (<helps> | be possible) <whom>",
        "<x:text> (is|are|seem~ | will|would be) (<needed> | &(more|much|far|better|best|nicer"
        "|easier|clearer | the most|best) <good>) <whom>",
        "[personally] <i> find|consider <x:text> <good> <whom>",
        "&(a|an|<number>) <x:text> (is|are sufficient|enough|fine|good | suffices)",
        "<x:text> is|are [exactly|just] (what | the thing) [that] <seek> <whom>",
        "&(a|an) <x:text> is all [that] <seek> <whom>",
        "<x:text> is|are the <word> (to (show|use|plot|see | look at) | of interest | <seek>)",
        "&only <x:text> (is|are relevant|important | matter~|count~ | interest~|concern~ me|us)"
        " <whom>",
        "<x:text> (anyone|lol|lmao|haha|imo|imho|tbh|please|pls|plz|thx|thanks|maybe|perhaps"
        " | or (something|whatever|similar) [like that|it | similar|diverging|sequential]"
        " | or so|thereabouts | for now | i guess|reckon | if [at all] possible|feasible)",
    ),
    "": (
        "if you please|would|will | if [at all] feasible|convenient | when convenient"
        " | at your convenience | i guess|reckon | not <unit>"
        " | which|what value|number (comes out | results | do you|we|i get | is it|that)",
    ),
    "only {x}": (
        "[<i>|<i_am>] only|just (care about|for | interested in | after) <x:text>",
        "!(a|an) <x:text> is|are (all | the [only] one|ones) [that|which] <seek> <whom>",
    ),
    "{x} instead of {y}": ("<i> prefer|favor|favour !to <x:text> to|over !<number> <y:text>",),
    # Questions that are told, or put as another language would.
    "{x} is {y}": ("&(how !(many|much) | what|where) <x:text> &the <y:text> is",),
    "how does {x} change {y}": ("how &the <x:text> evolve~|change~|develop~|vary~ <y:text>",),
    "what is {x}": (
        "(which | how [much]) is|are &the <x:text> | report|state|quote|indicate &the <x:text>",
        "<x:text> (is|equals | comes|amounts to | would be) (what | how much)",
    ),
    # The order turned inside out.
    "draw {x}": (
        "<picture> ((should|must|will|shall | is|has|needs|ought to) (be &(the|a|an) | show|display"
        "|depict|present|contain) | is &(a|an)) <x:text>",
    ),
    "show {x}": (
        "let (the <word> | it) show|display <x:text>",
        "<x:text> <must> present|visible|there|included [in the <word>]",
        "(obtain|furnish|exhibit|portray|prepare|supply|deliver | let me have | bring|fetch me)"
        " <x:text>",
    ),
    "{verb} {x} {y}": (
        "<x:text> <must> <verb:participle> [<y:text>]",
        "(what if | suppose) we|you|i <verb:participle> <x:text>",
    ),
    "{x} should be {y}": (
        "<x:text> (is|are|need~|has|have|ought to be | shall be | were) !<participle> <y:text>",
        "let &the <x:text> be <y:text>",
    ),
    "set {x} {y}": ("let &the <x:text> run|go|extend|span|range &(from|between) <y:text>",),
    "show {x} {y}": ("<x:text> (goes|go|belong~ | should go) &(on|onto) <y:text>",),
    # Plainer words for the same.
    "use {x}": ("(employ|utilize|adopt | opt for | resort to | make use of | stick to) <x:text>",),
    "compute {x}": ("(evaluate|determine|derive|estimate | work|figure out) <x:text>",),
    "set {x}": ("lock|pin|freeze &(the [<word>] range|limits|scale to|at) <x:text>",),
    "put {x}": ("throw|chuck|whack|plonk|plop|shove|slap|bung <x:text>",),
    "go {x}": ("(proceed|head|flick|zip | move|carry on | fast forward) &to <x:text>",),
    "remove {x}": ("(dispense with | do without | yeet|nix) <x:text>",),
    "{x} from {y}": (
        "<x:text> locked|pinned|frozen|fixed|held|clamped|capped at|to &(<number> to) <y:text>",
    ),
    "{x} to {y}": ("<x:text> (until|till | as far as) &('('|<number>) <y:text>",),
    "color range {x}": ("(cbar|colorbar | color bar) [from] &(<number> to|- <number>) <x:text>",),
    "{x} as a table": (
        "[[<i>] need|want | give me | make] a csv|table|spreadsheet with|of|listing <x:text>",
    ),
    "{x} in 3D {y}": ("<x:text> in three|3 dimensions [<y:text>]",),
    "{x} {y}": (
        "[<x:text>] (like|say|maybe | something like | around about) &<number> <y:text>",
        "<x:text> the month of <y:text>",
        "&the <x:text> <would> <helps> <whom> &(in|as|with|without) <y:text>",
    ),
}  # fmt: skip
"""The plain order, and the frames that hold it."""
_IRREGULAR = {
    "shown": "show", "drawn": "draw", "hidden": "hide", "given": "give", "taken": "take",
    "seen": "view", "made": "make", "kept": "keep", "laid": "lay", "put": "put", "set": "set",
    "cut": "cut",
}  # fmt: skip
_INTRODUCTIONS = (
    r"(?:[\w-]+ ){0,5}(?:is|are|have|there's|here's)(?: in| called| named)? (?P<x>\S+\.[a-z]\w+)",
    r"(?:as for|as to|regarding|concerning) (?P<x>the [\w -]+)",
    r"(?P<x>(?:label|object|nucleus|cell) \d+) (?:is|looks like|seems to be) (?:an? |just )?\w+",
)
"""These only say what the "it" of the next clause is."""
_CUSTOM = re.compile(
    r"(?i)(?!.*\b(?:not|never|\w+n't)\b)[a-z ]+ (?:work|think|report|read|publish|appreciate)s?"
    r"(?: these| them| it)? (?P<x>in [^\s\d]+(?: [a-z]+){0,2}?)(?: here)?(?:, so|;) "
    r"(?:please |[cw]ould you )?(?:convert|switch|change|flip)(?: it| them| accordingly)?"
    r"(?=[,.?]|$)"
)
"""In "we work in kelvin, so convert", the reason says what into."""


def unframed(said: Wording) -> Iterator[Wording]:
    """The bare orders; then with "in" before a lone word, as "kPa" needs; then for a map."""
    said = _introduced(said)
    clauses = clauses_of(said.text)
    # What comes before "so" is a reason, whatever wish it tells of.
    cores = [words if "so" in joint else _core(words) for words, joint in clauses]
    placed = [re.sub(r"^(?=(degrees? )?[^\s\d]\S*$)", "in ", core) for core in cores]
    mapped = [re.sub("^draw ", "map ", core) for core in cores]
    for way in (cores, placed, mapped):
        pairs = list(zip(clauses, way, strict=True))
        text = "".join(core + joint for (_, joint), core in pairs if core).strip(" ,;:")
        changes = ((words, core) for (words, _), core in pairs if core and core != words)
        yield said.read_as(text, *changes)


def _introduced(said: Wording) -> Wording:
    if found := _CUSTOM.match(said.text):
        return said.read_as(found["x"] + said.text[found.end() :], (found[0], found["x"]))
    for lead in _INTRODUCTIONS:
        order = r"(?:[.,;:]|,? so| and) (?P<verb>(?:\w+ ){0,3}?\w+) (?:it|them)\b"
        if found := re.match(lead + order, said.text, re.IGNORECASE):
            text = f"{found['verb']} {found['x']}{said.text[found.end() :]}"
            return said.read_as(text, ("it", found["x"]))
        if found := re.match(rf"{lead} and (?=should|must|has to|needs to)", said.text, re.I):
            text = f"{found['x']} {said.text[found.end() :]}"
            return said.read_as(text, (found[0].strip(), found["x"]))
    return said


def _core(clause: str) -> str:
    for _ in range(_DEEPEST):
        if not (frame := form_of(clause, _grammar())):
            break
        clause = " ".join(frame["order"].format_map({"x": "", "y": ""} | frame.slots).split())
    return clause


@cache
def _grammar() -> Grammar:
    grammar = speech_grammar()
    for category, pattern in _PARTS.items():
        grammar.rule(category, pattern)
    grammar.rule("participle", "<word:word>", lambda word: _verb_of(word.lower()), cost=-1.2)
    for order, frames in _FRAMES.items():
        for frame in frames:
            grammar.phrase("frame", f"^ ({frame}) $", order=order)
    return grammar


def _verb_of(participle: str) -> str | None:
    if not participle.endswith("ed"):
        return _IRREGULAR.get(participle)
    stems = (participle[:-1], participle[:-2], participle[:-3], f"{participle[:-3]}y")
    known = scene_grammar().words
    # A stem that ends in e must be the grammar's own.
    verbs = (s for s in stems if is_common(s) and (spelling(s) in known or not s.endswith("e")))
    return next((verb for verb in verbs if len(verb) > 2), None)
