"""The small words that hold a request together."""

from ocula.language.figure.phrases.base import Phrasebook

_LINKS = {
    "by": "by|across|among|amongst | according to | based|depending on | in terms of"
    " | grouped|group by"
    " | grouped according to | with and|vs|versus|or without"
    " | [by|(according to)|(based on)] whether [or not] [they|it|<noun>]"
    " [had|received|got|took|were|was|are|is]",
    "each": "per | [for|in|within|of|at|across|on|under] each|every"
    " | for|in|at|across different|various"
    " | (for|in|across|per|by|at) [each|every|all] combination|combinations|pair of",
    "vs": "vs|versus|against|v|~ | as|in function of | compared|relative to|with"
    " | (vary|varies|varying|change|changes|changing|scale|scales) with",
    "over": "over|along|throughout | over course of",
    "between": "between | b / w",
    "of": "of",
    "with": "with|having|has|have|had|lost|gained|scored|scoring|eating|using|via|including|plus"
    "|+|received|receiving|got|given"
    "|reach|reaches|reaching|pass|passes|passing|meet|meeting | treated with | w /",
    "where": "where|when|if|whose|who|whenever | for|in which",
    "in": "in|from|during|within",
    "for": "for",
    "on": "on|onto|atop | on top of | through &(it|them|<marks>|data|cloud)",
    "at": "at",
    "to": "to|into|→ | - >",
    "as": "as",
    "is": "is|are|be|=|:|was|were|being|represents|represent|representing|reflect|reflects"
    "|reflecting"
    "|indicates|indicate|indicating|encodes|encode|encoding|denotes|denote|denoting|signify"
    "|signifies|determines|determine|saying"
    "|says|say|reading|reads|read"
    " | (corresponds|corresponding|correspond|proportional|mapped|equal) to | determined|given by",
}  # fmt: skip

_VERBS = {
    "add": "add|adding|added|combines|overlay|overlaid|overlaying|superimpose|superimposed|include"
    "|includes|insert|embed|embedded|nested|combine|combining|combined|layer|layered|incorporate"
    "|incorporating|append|overplot | throw|toss|chuck|pop|slap|tack|stick|mix in|on"
    " | bring|put back | restore | turn on | (bring|put|add) &(<word> [<word>] back)",
    "show": "show|shows|display|displays|print|report|indicate|state|tell|mention|reveal|expose",
    "draw": "plot|draw|create|generate|produce|build|construct|visualize|graph|chart|render"
    "|illustrate|depict"
    "|present|give|see|view|explore|examine|investigate|analyze|look|prepare|sketch|gimme"
    "|provide|craft|assemble|compose|portray | summarize &(<column> composition|distribution)"
    " | whip|knock|pull|bring|draw|cook|mock up | put|throw together | lay out",
    "compare": "compare|compares|comparing|comparison|contrast|differ|differs|vary|varies"
    "|difference|differences",
    "set": "make|set|change|switch|turn|convert|use|put|move|place|position|apply|(map"
    " !of)|assign|adjust|update|try|format"
    "|tighten|loosen|relax|modify|edit|replace|customize|redraw|replot|fix|stick|pop|slap|shift"
    "|chuck|whack|plonk|bung|shove|park|tuck|tweak|alter|opt|choose|relocate|reposition|rerun"
    "|rebuild|remake|recreate"
    " | go with|for | stick with|to",
    "calculate": "calculate|compute|calculating|computing|find|get|derive|list|identify|pick"
    "|extract|determine|obtain|take|tabulate|quantify"
    "|perform|conduct|(carry|work|find|figure out)",
}  # fmt: skip


def add_phrases(book: Phrasebook) -> None:
    book.each("link", _LINKS, cost=1.003)
    book.each("verb", _VERBS, cost=1.004)
    book.each(
        "gap",
        {
            ".": ".|;|'!'|?",
            ",": ",|-|then|while|whereas|but|/ | followed by",
            "and": "and | as well as | along|together with",
            "or": "or|nor",
            "(": "'('|'['",
            ")": "')'|']'",
        },
    )
    book.say(
        "drop",
        "no|not|non|without|remove|removing|hide|hiding|drop|dropping|delete|omit|omitting|lose"
        "|disable|exclude"
        "|excluding|except|ignore|ignoring|discard|suppress|skip|don't|dont|never|stop"
        " | get rid of | do not"
        " | (turn|switch|take|taking|leave|filter|leaving|filtering|throw|throwing) off|out|away"
        " | kick|toss|chuck|cut|strip|weed|knock|screen out | set|put|leave|leaving aside"
        " | disregard|disregarding|dismiss|discarding|deleting"
        " | deselect|withhold|prune|purge|eliminating|suppressing | dispense with"
        " | ditch|scrap|kill|nix|axe|erase|eliminate|dump|sans|barring | forget [about]"
        " | out|away|off with | do away with | do without | w / o | other than"
        " | apart|aside from | besides|minus &(<level>|<column>) | with exception of"
        " | (don't|dont | do not) care about|for | not interested in | no more|longer !than"
        " | (all|everything|everyone|everybody|anything|anyone | all|every|any <noun>|<column>)"
        " but | instead of | rather than | (neither|shouldn't|doesn't|isn't|aren't|nobody)"
        " | no one",
        cost=1.002,
    )
    book.rule(
        "preferable",
        "would|might|may|will be|look|work|read [much|far|lot|bit] (better|easier|nicer|clearer"
        "|cleaner|neater|simpler|fairer|safer|best|fine|good|great|nice|ideal|perfect|handy"
        " | [more] honest|appropriate|informative|useful|readable|suitable|sensible|robust|helpful"
        "|intuitive|natural|accurate|convincing|meaningful|legible|telling|preferable)"
        " [to read|see|follow|compare|interpret] [here] | [would] make|makes more sense",
    )
    book.say("filler", "<preferable>", cost=0.9)
    book.say("drop", "<preferable> than | in place of | as opposed to", "instead")
    book.say("drop", "never mind &<word> | nevermind &<word>")
    book.say(
        "dropped",
        "off|hidden|removed|excluded|omitted|dropped|none|gone | left|filtered out"
        " | (shouldn't|mustn't | should|must not) (be [in] [there|here|it|plot|figure|included"
        "|shown"
        "|plotted] | appear|show) &($|.|,|;|and) | (doesn't|don't) belong [in] [here|there]"
        " | (need not | needn't) (be shown|included|plotted|there | appear) | of no interest"
        " | (isn't|aren't) needed|wanted|necessary|required"
        " | not needed|wanted|required|necessary | taken|thrown|turned|switched out|off|away"
        " | (can|should|must | has|have|needs|need to) go &($|.|,|;|and|too|'!')"
        " | out &($|.|,|;|and|then)",
        cost=1.002,
    )
    book.say(
        "verb",
        "(don't|dont|never | do not) remove|drop|hide|delete|exclude|omit|lose",
        "add",
    )
    book.say(
        "unchanged",
        "as is | as it|they is|are|was|were | how|way it|they is|are | untouched"
        " | can|should stay &($|.|,|;|but) | is|are fine|ok|okay|good|great|perfect &($|.|,|;|but)",
    )
    book.say(
        "untouched",
        "without changing|touching|altering|moving|affecting|(messing with)"
        " | (don't|dont | do not) change|touch|alter|move|(mess with) | no change|changes to",
    )
    book.say("pronoun", "it|them|they|these|those|this|that|both|ones|everything", cost=1.012)
    book.say(
        "aside",
        "so [that] (i|we|you|readers|reader|people|one|it|they|it's) | because|since"
        " | [in order] to (avoid|reduce|prevent|improve|enhance|help|aid|allow|facilitate"
        "|minimize|understand"
        "|identify|assess|reveal|check|spot|handle|deal|account|accommodate|match|fit|ensure"
        "|better|distinguish)"
        " | to make (it|them|this|plot|figure) [look] easier|more|clearer|readable|easy"
        " | for (better|improved|easier|clarity|readability|visibility|emphasis|context)"
        " | (i'm|im|we're | i|we am|are) !(not|after|interested|only|just|keen|wanting|focusing"
        " | looking for)"
        " | (this|it) is for"
        " | to show|indicate where | this will|should help"
        " | as it|they is|are redundant|unnecessary|obvious",
        "why",
    )
    book.say(
        "likeness",
        "(similar to | like | matching | resembling | in style of | based on)"
        " [attached|provided] (reference|example|attached) image|picture|figure|plot",
    )
    book.say(
        "impossible",
        "[percent|percentage|relative|fold] (change|changes|difference) from baseline"
        " | (normalize|normalized|relative) to baseline | k means | kmeans"
        " | same color|colors as | (adjust|adjusted|adjusting|control|controlling|correct"
        "|corrected) [it|them|this|these] [curve|curves|fit|model] for <column>"
        " | unlabel | axis|leader line|lines"
        " | logistic|cox|poisson|multiple|multivariate|robust|exponential regression|model|fit",
        cost=0.5,
    )
    book.say("filler", "redo &(clustering|fit|test)", cost=0.9)
    book.say("strange_plot", "[empirical] cumulative distribution|distributions|density | ecdf|cdf")
    book.rule("table", "data|dataset|table|file|csv|spreadsheet|dataframe|matrix | data set|frame")
    book.say(
        "aside",
        "[this|attached|provided|input|uploaded] <table>"
        " (contains|has|includes|holds|lists|consists|spans|ranges|covers|varies|comes|is|are"
        "|describes|records|shows)"
        " | (i|we) (have !(per|for|in|by|of) | ran|measured|did|performed|collected) | i've|we've"
        " | (this|these|here) is|are !<plot>"
        " | (note|remember | be aware | keep in mind | bear in mind) that"
        " | here's | columns are|include|: | each row | first column",
        "data",
        cost=0.95,
    )
