"""What is done to layers. Many verbs come to a few deeds."""

from ocula.language.grammar import Grammar

_VERBS = {
    "add": (
        "perform|reconstruct|triangulate|mark|probe|creating|generating|extracting|placing|putting"
        "|including|tracing|taking|doing|merge|combine|fuse|blend|add~|create|insert|include"
        "|generate|extract|overlay|overlaying|superimpose|place|put|trace|take|build|construct|lay"
        "|seed|do|wrap|stick|pop|slap|chuck|toss|grab|run|release|launch|embed|append|attach"
        "|scatter|sprinkle|inject|emit | throw|put|stick|chuck|toss|drop|pop|bring in"
        " | throw|tack|slap on | (throw|drop) &(a|an|some) | bung|slip|sneak"
        " | throw &(the <solid>|<thing>|<annotation> in|on|into|onto) | whip up | set up | pull out"
    ),
    "show": (
        "provide|supply|watch|plotting|seeing|giving|getting|saving|record|show~|display~|draw~"
        "|render|plot"
        "|visualize|visualizing|viz|see|view|reveal|unhide|restore|give|gimme|get|enable|activate"
        "|reenable|save|export|produce|present|illustrate|depict|preview|inspect|examine|explore"
        "|check|have|lemme | look at | (take|have) a (look|peek) [at]"
        " | (turn|switch|toggle) [back] on | bring|put back | bring|pull|throw up | check out"
    ),
    "hide": (
        "hide|hiding|conceal|disable|deactivate|blank|mute | (turn|switch|toggle|shut) off"
        " | stop showing|displaying|drawing | mask|blank|zero out"
        " | (don't|dont | do not) (show|want|need|draw|display|include|render | want|need to see)"
        " | (don't|dont | do not) (really|actually|even) need|want | rather not see|have|show"
        " | (don't|dont | do not) care about|for | not interested in | can|could (do|live) without"
        " | (never mind | nevermind|skip) &(the <solid>|<thing>|<annotation>)"
        " | [(i've | i have) seen|had] enough of"
    ),
    "remove": (
        "deleting|dropping|ditching|losing|ignoring|scrap|dismiss|eliminate|strip|suppress|ignore"
        "|remove~|delete|drop|clear|erase|discard|lose|ditch|kill|trash|bin|nuke|axe|dump|wipe|zap"
        "|forget|rm|del | no longer need|want | (i am | i'm) done with | get|getting rid of"
        " | do away with | (take|filter|knock|strip) out|away|off | throw away|out"
    ),
    "without": (
        "neither &([the|a] <annotation>|<thing>|<label>)"
        " | no|without|sans | w / o | no more | no need for"
        " | (not|don't|dont | do not) &([as] [a|an|the] <thing>|<label>)"
    ),
    "change": (
        "trying|painting|adjusting|applying|toggle|tone|make~|set~|change~|color|paint|tint|shade"
        "|update|adjust|turn|recolor|apply|try|convert|fix|touch|alter|modify|tweak|narrow|widen"
        "|tighten|extend|expand|assign|specify|define|correct|redraw|recompute|dye|stain|override"
        "|turning|treat|dial|knock|edit|revise | redo &((it|that) at|in|with|as)"
        " | map &([the] <field>)"
        " | i meant | go with|for"
    ),
    "move": (
        "page|move~|shift|slide|scroll|drag|nudge|push|pull|step|go|advance|jump|skip|scrub"
        "|navigate|hop|reposition | take|bring me|us &to"
        " | (skip|jump|go|move) ahead|forward &to"
        " | (tilt|angle|rotate) &(the [<axis>] slice|plane)"
    ),
    "switch": (
        "(switch~|change|changing|swap|go|flip|toggle) [it] [over|back] to|into"
        " | switch|select|choose|pick"
    ),
    "replace": "replacing|swapping|replace|swap|substitute|exchange|trade | swap out",
    "keep": "keep~|leave|leaving|retain|preserve",
    "open": (
        "(use|take|do) &(the <dataset> | <dataset>) | work with|on"
        " | open|opening|load|loading|read|import|fetch|reopen | open|load|fire up | read in"
    ),
}


def add_phrases(grammar: Grammar) -> None:
    phrase = grammar.phrase
    for does, words in _VERBS.items():
        phrase("verb", words, does=does, cost=1.005)
    phrase("verb", "highlight|emphasize | pick|bring out", does="show", is_stress=True, cost=1.005)
    phrase(
        "verb",
        "exclude|omit | leave out|off | instead of | rather than | in place of",
        does="remove",
        is_lenient=True,
        cost=1.005,
    )
    phrase(
        "verb",
        "mask &([all] [the] everything|anything|values|voxels <bounds>)",
        does="hide",
        cost=0.9,
    )
    phrase(
        "verb",
        "raise|raising|increase|increasing|bumping|boost|bump|up|lift|crank"
        " | (bump|turn|push|crank|dial|ramp) up",
        does="move",
        sign=1,
        cost=1.005,
    )
    phrase(
        "verb",
        "(lower|lowering|decrease|decreasing|reduce|reducing|lessen"
        " | turn|tone|dial|knock|bring|cut down | dial|cut back [on]) !than",
        does="move",
        sign=-1,
        cost=0.995,
    )
    grammar.rule(
        "setting", "<isovalue>|<alpha>|threshold|level|value|cutoff|count|number|lower|upper"
    )
    phrase(
        "verb",
        "drop|cut &([the|its] (<setting> | it [down] to|by))",
        does="move",
        sign=-1,
        cost=0.99,
    )
    phrase("verb", "take|bring &([the|its] (<setting>|<thing>|it) (up|down|to))", does="move")
    phrase(
        "verb",
        "<factor> &(the|it|its|their|that) | &(doubled|halved|tripled) <factor>",
        does="move",
    )
    grammar.rule("computed", "<thing>", lambda kind, **_: kind not in ("volume", "labels") or None)
    phrase(
        "verb",
        "compute|calculate|find &([a|an|the] [<amount>] [<axis>|<field>] <computed>)",
        does="add",
    )
    phrase(
        "verb",
        "(filter [it] [down] [to] | segment [it] by) &(<subject>|<bounds>|thresholding)",
        does="keep",
    )
    phrase("verb", "nothing|none &([with a value] <bounds>)", does="hide")
    phrase("filler", "should|must (show [up] | be visible|shown|drawn) &<end>", cost=0.9)
    phrase(
        "subject",
        "[the] haze|fog|murk|junk|clutter|mush|<material>|<backdrop> &(, anything|everything"
        " <bounds>) ,",
    )
    phrase("subject", "haze|fog|murk|junk|clutter|mush|speckle &<bounds>")
    phrase("filler", "[i|i've] lost my bearings|way | (i am | i'm) lost")
    phrase("attribute", "recontour | re contour", name="isovalue")
    phrase("verb", "bring", does="show", cost=1.01)
    phrase("verb", "(don't|dont | do not) forget [about] | remember [to]", does="add", cost=0.9)
    phrase("verb", "outline|delineate &(the <material>|<label>)", does="add", cost=0.9)
    phrase(
        "verb",
        "(limit|restrict|cap|cut|thin|trim|reduce) [it|them] [down|out|back] (to|at)"
        " &(<count> <marks>|<things>)",
        does="change",
        cost=0.9,
    )
    phrase(
        "verb",
        "(frame|surround|enclose|box) [<viewer>] (with|in) &([a|its|the] <annotation>)",
        does="add",
    )
    phrase("verb", "where's | where is|are | locate", does="show", cost=1.01)
    phrase(
        "reset",
        "start (over|again|afresh|fresh|anew | from scratch)"
        " | (clear|reset|wipe) [the] scene|everything|all|slate"
        " !(<thing>|the|of|but|except|<annotation>)",
    )
    phrase("reset", "^ reset|clear $ | clean|blank slate")
    phrase(
        "undo",
        "(go|step) back &($|.|,|?|please|'!') | back up &($|.|,|please) | ^ cancel $"
        " | forget (that|it) &(<end>)",
        cost=0.98,
    )
    phrase(
        "undo",
        "[put|change|set it] back [to] (the way | how | as) it was [before]"
        " | i (preferred|liked) it [better] (before | (the way | how | as) it was)",
    )
    phrase(
        "undo",
        "(take back | reverse|cancel|retract) [the|my] last"
        " (change|step|edit|action|command|request|thing)",
    )
    phrase("undo", "^ [oops|whoops|sorry] [,] that was a mistake [.] $")
    grammar.rule("change", "operation~|modification~|instruction~|adjustment~|move~|bit")
    phrase("redo", "undo the undo | (re do | reapply) [that|it]")
    phrase("filler", "change|edit|adjustment|tweak &(<end>|please|and)")
    phrase("undo", "(restore | back to) the previous state|version|picture|view", cost=0.9)
    phrase(
        "undo",
        "undo [the] last <steps:count> [things|changes|steps|edits|actions|commands|turns]"
        " | undo x <steps:count>",
    )
    phrase("undo", "undo both [of them|those]", steps=2, cost=0.8)
    phrase("reset", "undo (everything | it all | all [changes])", cost=0.9)
    phrase(
        "verb",
        "what (does|would) (it|this|that | the <subject>) look like"
        " | what (it|this|that | the <subject>) looks like | overview &<picture>",
        does="show",
    )
    phrase("filler", "what &(<number> looks)")
    phrase(
        "verb",
        "(what|how (does|do|would|will) | what) &(<word>|<number> {<word>|<number>|.|=} look~ like"
        " | [the|a|an] [<amount>] <thing> {<word>|<number>} look)",
        does="show",
        cost=0.9,
    )
