"""Talk that asks for nothing: politeness, hedges, purposes and words for the picture itself.

A word belongs here only if leaving it out can never change the picture that is meant.
"""

from ocula.language.grammar import Grammar

_BLAND = """about absolutely across actual along already alright altogether am among anymore anyway
    anywhere appear appears applied appreciated approximately area areas around automatic
    automatically available awesome based basically beautiful been being belong belonging belongs
    brand briefly can care cares cell cells certainly chosen classic clean clearly come comes
    coming complete computed contain containing contains correct correctly corresponding
    corresponds could cover covered covers created crossing current currently custom dear decent
    default defined definitely detail detailed direct direction directions directly displayed does
    doing done drawn easy emitted entire entirely essentially even everywhere exact exactly
    excellent existing extracted fairly fall falls familiar fancy figure firstly formed found fresh
    from full general generated gently gets given going gonna got gotta guess had handy happen
    happens has having help helpful here's honestly hope hoping however i i'm idea ideal ideally
    illustration immediately important indeed instance instantly interested interesting
    intersecting it's its kind kinda know lastly let lie lies like literally located looks lovely
    lying made main mainly making meant meanwhile meeting might mind mode modes moment namely
    natural naturally near nearby neat neatly need needed needs nested nice normally obviously
    occupied occupies occupy oh one option options ordinary ought output overall part parts per
    perfect personally photo pic place placed places plain plotted positioned possible possibly
    precisely prefer preferably presented pretty probably proper properly quality quite rather
    reach reaches reaching ready real reasonable region regions regular released relevant rendered
    representation representing requested respective result resulting rough round running said say
    scientific screenshot seeded seems seen selected sensible setting settings shall shot shown
    similarly single sit sits sitting situated slowly smooth snapshot somehow something sort sorta
    span spanning spans spatial specifically spot spots standard started starting still straight
    stuff style styled such suggest suitable suppose sure surely surrounding taken tbh technique
    tells that's their there's they're things think this though thought through tidy together tool
    toward towards type typical uh ultimately underlying uniform uniformly ur useful usual usually
    version very visual visualization visualized visually voxel voxels wanna want wanted wants was
    way we were when whenever where whereas whether whole whose will wish wonderful wondering worth
    would yep you your yup zone zones"""
_PURPOSES = """talk slide slides paper poster presentation publication print printing thesis journal
    report manuscript lecture students class context reference comparison orientation clarity
    colleague colleagues supervisor boss advisor cover website proposal grant now scale"""


def add_phrases(grammar: Grammar) -> None:
    rule = grammar.rule
    grammar.lexicon.update("bland", dict.fromkeys(_BLAND.split(), True))
    grammar.lexicon.update("purpose", dict.fromkeys(_PURPOSES.split(), True))
    rule(
        "inside",
        "inside|in|through|within | the inside|interior | what's|whats inside | what is inside",
    )
    rule(
        "seen",
        "[the] (<thing>|<label_list>|<material>|<layer_name>|<subject>|it|them|more|everything)",
    )
    rule(
        "sight",
        "[inside|into|through] <seen> [<inside>|underneath|behind] [it] [better|clearly]"
        " | <inside> [it] [better] | better",
    )
    rule("praise", "good|great|fine|better|nice|perfect|lovely|excellent|right|ok")
    for talk in (
        "<bland> | respectively | evenly|equally spaced | in total|all | any more|longer | at all"
        " | this time",
        "excuse me | hello | good morning|afternoon | cheers",
        "[many] thanks [a lot | in advance] | thank you [very|so much] [in advance]",
        "<praise> &(,|.|'!') | (that|this|it) was|is|looks worse|wrong|bad|ugly|awful &(,|.)"
        " | (that|this|it) looks|is <praise> &(,|.|'!'|$) | looks <praise>",
        "(i|it would | i'd|it'd) (be [very] (<praise>|grateful|helpful|glad|happy)"
        " | appreciate [it]) [if|to]",
        "(i am | i'm) (interested in | looking for | curious about | trying to)"
        " | (help|allow) me [to]",
        "i was hoping|wondering (to|if) | i wonder [if] | (would|do) you mind | any chance [of]"
        " | what about",
        "(is there | there is) a way to | how (do|can) i | be able to | try to | make sure"
        " | if (it is | it's) possible",
        "first &(show|make|add|crop|open|set|go|please|i|draw|do) | to (start|begin) [with]"
        " | for a start",
        "on second thought~ | [i] changed my mind | my mistake|bad | by the way"
        " | as (usual | in paraview)",
        "fix|correct [that|this|it] &($|,|.|and|'!')"
        " | (high|higher|hi) res|resolution|quality &(for|,|at|:)"
        " | [is|are|looks] wrong &(,|:|.|;)",
        "for [a|my|the|our] [dark|next] <purpose> | publication|print quality|ready",
        "(so [that] | until) (i|we|you|one) can see|look <sight>"
        " | to (see|reveal|look|expose) <inside>",
        "so [that] <seen> (shows [through] | (is|are) visible | stand~ out | can be seen)",
        "(i|we) (can't|cannot|cant) see (<sight>|anything|much)",
        "in (the|a|one) corner | in the (<picture>|scene|view|frame) | on (screen | the screen)"
        " | = | equals | equal to",
        "<purpose> size|format|style | (underneath|beneath|behind|below|alongside|beside"
        " | next to) [it|them] &($|,|.|and)",
        "take~ up | [along] a|the line | [the] projection &(to|:|is|back) | the camera|view",
    ):
        grammar.phrase("filler", talk, cost=1.03)
    grammar.phrase(
        "filler", "[go|change|switch|set] [it] back to | return|revert to | return", cost=0.99
    )
    grammar.phrase("filler", "no|nope|right &(,|.|'!'|-|i|wait|now)", cost=0.99)
    _add_remarks(grammar)
    grammar.phrase("filler", "[do] [the] same [thing|view|picture|plot] [but|again]", cost=0.99)


def _add_remarks(grammar: Grammar) -> None:
    """Reasons, in any words. They cost nearly as much as a word that is not known, so that only
    what cannot be read otherwise is a remark; and the reply says that it was taken as one."""
    grammar.rule("pause", ", | ; | . | : | - | so | '!'")
    grammar.rule("aside", "<words:text>", lambda words: None if set(words) & set(",;.:") else words)
    grammar.rule(
        "topic",
        "it|this|that|they|everything | [the|my]"
        " (<subject>|<thing>|<whole>|<material>|colors|view)",
    )
    for remark in (
        "^ [way|far|much|still] too <aside> &(<pause> !$)",
        "(<topic> (looks|look|seems|seem|appears|feels)"
        " | (<topic> is|are | it's|that's) too|so|a|very|hard|rather)"
        " <aside> &(<pause> !$)",
        "((so [that]) i|we can|could | because | since) <aside> &(<pause>|$|and)",
        "for my|our <word> [<word>] &(<pause>|$|and)",
        "(this|it is | it's) for <aside> &(<pause>|$)",
    ):
        grammar.phrase("remark", remark, cost=6)
    about_oneself = "(i am | i'm | we are | we're) (preparing|writing|working|new|giving|teaching|studying|a|not) <aside>"
    grammar.phrase("remark", f"{about_oneself} &(<pause>|and)", cost=0)
