"""Talk that asks for nothing: politeness, hedges, purposes and words for the picture itself.

A word belongs here only if leaving it out can never change the picture that is meant.
"""

from ocula.language.grammar import Grammar

_BLAND = """about absolutely according accordingly across actual adequate advected afterward ah aha
    alas along already alright altogether am among anyhow anymore anyway anywhere apparently appear
    appears applied appreciated approx approximately area areas argh around asap attractive
    automatic automatically available awesome based basically beautiful been being belong belonging
    belongs bog brand briefly brill brilliant btw can care carefully cares cell cells certainly
    cheers chosen classic clean clearly come comes coming complete computed constant contain
    containing contains conventional correct correctly corresponding corresponds could cover covered
    covers created crisp crossing current currently custom darn dear decent default defined
    definitely depicting derived described desired detail detailed direct direction directions
    directly displayed does doing done drawn driven dude easy elegant emitted entire entirely er erm
    essential essentially even eventually everywhere evidently exact exactly excellent existing
    extracted fairly fall falls familiar fancy fantastic figure finished first firstly fixed folks
    followed following follows formed found frankly fresh friend from full fully general generated
    generic gently gets given going gonna gorgeous gosh got gotta guess had haha handsome handy
    happen happens has having help helpful here's hiya hmmm honestly hope hopefully hoping however
    huh i i'd i'll i'm i've idea ideal ideally illustration immediately important incidentally
    indeed indicating initially instance instantly interested interesting intersecting ish it's its
    kind kinda know known lastly let lie lies like likely literal literally located lol look looking
    looks lovely lying made main mainly making marking mate meant meanwhile meeting mentioned merely
    might mind mode modes moment morning namely natural naturally nearby neat neatly need needed
    needs nested nice nifty normally obtained obviously occupied occupies occupy oh okey oof ooh
    option options ordinary ought output overall paraview part particular particularly parts per
    perfect permitting personally photo pic place placed places plain plainly pleasant please
    pleasing plotted positioned possible possibly precisely prefer preferably presented presumably
    pretty probably produced professional promptly proper properly provided purely pyvista quite
    rather reach reaches reaching readily ready real reasonable recorded regarding region regions
    regular released relevant rendered representation represented representing requested respective
    respectively result resultant resulting righto rough roughly round running sadly said say
    scientific screenshot secondly seeded seems seen selected sensible seriously setting settings
    shall shot shown similarly single sir sit sits sitting situated slick slowly smooth snappy
    snapshot somehow something somewhere soon sorta span spanning spans spatial specific
    specifically specified splendid spot spots standard started starting still stored straight
    straightforward strictly stuff style styled such suggest suitable super supplied suppose sure
    surely surrounding sweet ta taken tbh technique tells temporarily terrific thankyou that's their
    there's therefore they're things think this though thought through thus tidy today together tool
    toward towards traced traditional true truly ty type typical typically u ugh uh ultimately umm
    underlying unfortunately uniform uniformly upon ur urgently useful usual usually vanilla version
    very visual visualization visualized visually voxel voxels vtk wanna want wanted wants was way
    we we'll welp were when whenever where whereas whether whole whoops whose will wise wish
    wonderful wondering worth would wow yay yep yikes yo you your yup zone zones meh
    omg lmao imo imho fyi dang innit"""
_PURPOSES = """talk slide slides paper poster presentation publication print printing thesis journal
    report manuscript lecture students class context reference comparison orientation clarity
    colleague colleagues supervisor boss advisor cover website proposal grant now scale starters
    contrast figure meeting teaching projector screen powerpoint twitter submission reviewers rounds
    board conference abstract dissertation seminar demo"""
_PEOPLE = """supervisor boss advisor adviser pi reviewer reviewers referee journal editor prof
    professor teacher tutor colleague colleagues collaborator client customer surgeon radiologist
    publisher coauthor coauthors manager team committee"""
_PROGRAMS = """abaqus amira ansys avizo chimera chimerax comsol coot fiji fluent horos imagej imaris
    matlab matplotlib napari ncview osirix pacs panoply paraview pymol slicer tecplot visit"""
_TALK = (
    "evenly|equally|regularly spaced | in total|all | any more|longer | at all | this time",
    "excuse me | hello | good morning|afternoon|evening | cheers | hi|hey|hello there|all|again",
    "[many] thanks [a lot | in advance | so much] | thank you [very|so much] [in advance]"
    " | much appreciated",
    "<praise> &(,|.|'!') | (that|this|it) was|is|looks worse|wrong|bad|ugly|awful &(,|.)",
    "((that|this|it) looks|is | that's) [much] <praise> &(,|.|'!'|$) | looks <praise>"
    " | much better",
    "(i|it would | i'd|it'd) (be [very] (<praise>|grateful|helpful|glad|happy) | appreciate [it])"
    " [if|to]",
    "(would|might|will|may) (be|look|work) [much] <praise>|helpful|best|nicer|clearer"
    " | would|should|will do &(<end>)",
    "(i am | i'm) (interested in | looking for | curious about | trying to | after)"
    " | (help|allow) me [to]",
    "i was hoping|wondering (to|if) | i wonder [if] | (would|do) you mind | any chance [of]"
    " | what about",
    "(is there | there is) a way to | how (do|can) i | be able to | try to | make sure"
    " | if (it is | it's) possible",
    "why not | why don't you|we | what if we|you | what happens | how does it look"
    " | what does it look like | and see | see how it looks",
    "to (start|begin) [with] | for a start | first of all | before (anything [else] | that)"
    " | while you're at it",
    "on second thought~ | [i] changed my mind | my mistake|bad | by the way | as usual",
    "when you (can | get|have a chance|moment|sec|second) | if you don't mind | right away|now"
    " | real quick | no rush",
    "a (quick|first) (look|peek|preview|glance) [at] | (sanity|quick) check | or so | give or take"
    " | i mean",
    "fix|correct [that|this|it] &(<end>|and|'!') | [is|are|looks] wrong &(,|:|.|;)",
    "(high|higher|hi) res|resolution|quality &(for|,|at|:) | publication|print quality|ready",
    "for [a|my|the|our] [dark|next|lab|group] <purpose> [<purpose>] | <purpose> size|format|style",
    "([my|the|our|a] <person> [<number>]"
    " | my|our <word>) (want~|need~|require~|like~|prefer~|insists"
    " | ask~ [me|us] for|to | (say~|said|suggest~|recommend~|told|tells) [me|us] [to|that])",
    "(i was | i've been | i am | i'm) (told|asked|supposed|meant) to"
    " | (can|could) you (do|make) this|that|it (for me | please)"
    " | is that possible|doable|ok | (if|when) that's ok|possible | does that make sense",
    "in (the|a|one) corner [of the (<picture>|view|frame)] | in (the|one | a single"
    " | the same) (<picture>|scene|view|frame)"
    " | on (screen | the screen)",
    "= | equals | equal to | / | * | like so|this|that | accordingly | ']' | '['",
    "(underneath|beneath|behind|below|alongside|beside | next to) [it|them] &(<end>|and)",
    "(take|make|takes|makes) up | [along] a|the line | [the] projection &(to|:|is|back)"
    " | the camera|view",
    "[and] (label|mark) it (so|accordingly | that way | as such)"
    " | [so] i (can|could) see [it|them|inside]",
    "[each [one]] [in|with] [a|its|their]"
    " (different|own|distinct|contrasting|separate|random|unique) color~ | differently",
    "which|what (part~|region~|area~|bit~|zone~) [of (the|this <subject>|<whole>|volume | it)]"
    " (is|are|gets|get|goes|lie~) &<bounds>",
    "(would|might|will|may|should) (make [more] sense | suit [it] [better|best] | work &<pause>"
    " | help | do the trick|job | be [more] (useful|appropriate|suitable|readable|informative))",
    "is|are|works|work|looks|look better|best|nicer|clearer|preferable &<pause>",
    "(as | to be) the [active] <array> | [and] (show|see) [me] (what's | what is) left"
    " | oriented|orient (by|along) | better &(in|as|with)",
    "[that] (i|you|we) [just] (added|made|created|drew) | in the crop|roi"
    " | in the cropped (region|volume|data) | fe|fem | finite element",
    "for [the|a|my|our] [<word>] <purpose> [<purpose>] [tomorrow|today|tonight] &(i|i'd|we|,|:)",
    "printed|written|stamped|burned|burnt|noted|indicated [in] on|in|onto [the|each]"
    " <picture>|frame",
    "[i'm | i am] [totally|brand|very] new (to this|<program> | here) | first time (here"
    " | using this)"
    " | (total|complete) beginner [here] | (beginner|newbie|noob) here",
    "((start~|begin~|sit~) | (kick~ in) | show~ up) &(at|around|about|near <amount>)",
    "(stay~|remain~|drops|falls|dips|rises|climbs|goes) &<bounds> | hit|hits &<number>",
    "segmented|labeled|annotated|individual &(<label_words>|<label>|<material>|<numbered>)",
    "[looks|look] like &<end> | poster|page|slide|wallpaper size|sized &([,|:] <number>)",
    "along (each|every|the) ray~ | of the two|three|pair | whichever [one] [is]",
    "(flatten|collapse|squash) [it | the <subject>] (with|into|to|as|using) &([a|an] <brightest>)",
    "[the] box|subvolume|block &(<pair>|<extent>) | which way is which|up",
    "(in|on|at|for|along|within) which !(is|are|<fact>|<moment>)"
    " | (from|in|to) the pipeline [browser]"
    " | (of|in) the [render|3 d] view|window|viewport | [the] visibility of"
    " | (consist~|composed) of"
    " | portion~ &(of|where|with|that|in|above|below) | (file|dataset) named|called &<dataset>"
    " | contained|available|present|stored in | annotate &(the <picture>|view|scene with)",
    "(position|orient|point|aim|place|set|move) the camera (so [that] it | to &look)"
    " | separate|individual|distinct &<thing>",
    "bits|pieces &('('|<bounds>|at) | blob|lump|chunk|clump &<end>",
    "assume|assuming|pretend [that] | [all] at once | simultaneously | in one go",
    "(pass~|run~|go~|cutting) &(through|thru [the] <middle>|<point>|point|origin|voxel)",
    "(cloudy|foggy|hazy|misty|smoky) style|look | effect &<end>",
    "[make|create|prepare|produce] a <picture> of this|the|my <whole>|<subject> [<subject>]"
    " &(with|showing)",
    "(instead of | rather than) (pixels | what (it has | they have) now)",
    "sort of | (high|good|best|top) quality",
    "any (way|chance) [to|of] | (start|begin) [off|out] (with|by)"
    " | how (would|does|will) (it|this|that) look | equal | at the level of",
    "[and] (you|i'll) (choose|pick|decide) [the level|value|isovalue]"
    " | whatever (you think | looks|works best|good) | your choice|call",
    "(otsu|best|optimal|appropriate|representative) &(<thing>|<isovalue>|level|value)"
    " | the active|current scalar~|array|field",
    "in (mm3|mm³|mm^3 | cubic <unit> | physical|world|real units) &($|?|.|,) | i.e [.] | that is ,",
    "right|smack|dead|bang &(in|through|at|down|on|across|up|into|from|to|along|there|here)",
    "pixel|pixels &(<subject>|<histogram>|<bounds>|with|that|are|where)",
    "nothing (fancy|special|complicated | too fancy) | (what's|whats | what is) &<extent>",
    "[just] (like|as) [in] <program> [does|has|uses] | <program> style|like|default",
)


def add_phrases(grammar: Grammar) -> None:
    grammar.lexicon.update("bland", dict.fromkeys(_BLAND.split(), True))
    grammar.lexicon.update("purpose", dict.fromkeys(_PURPOSES.split(), True))
    grammar.lexicon.update("person", dict.fromkeys(_PEOPLE.split(), True))
    grammar.lexicon.update("program", dict.fromkeys(_PROGRAMS.split(), True))
    grammar.rule("praise", "good|great|fine|better|nice|perfect|lovely|excellent|right|ok")
    grammar.phrase("filler", "<bland>", is_bland=True, cost=1.03)
    for talk in _TALK:
        grammar.phrase("filler", talk, cost=1.03)
    grammar.phrase("filler", "following|tracking &([the] <field>) | one of those", cost=0.9)
    for lead in (
        "[go|change|switch|set] [it] back to | return|revert to | return",
        "no|nope|nah|right &(,|.|'!'|-|i|wait|now|sorry|actually)",
        "sorry to bother|trouble you | (one (more|last) | another | last) thing &(,|:|-)"
        " | like before | just to be sure|safe",
        "as a first|next|last step | ^ k|kk &(so|now|,)",
        "(the|my|our) first|next|last step (is &to | would|will be)",
        "for|at this|that magnification",
        "[do] [the] same !(slice|plane|section|cut) [thing|view|picture|plot] [but|again]",
    ):
        grammar.phrase("filler", lead, cost=0.99)
