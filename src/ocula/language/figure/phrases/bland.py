"""Words that ask for nothing."""

from ocula.language.figure.phrases.base import Phrasebook

_FILLER = """
i i'd i'm we we'd me us you can could would will may might should must shall need needs want wants
like love prefer wish let let's lets do does did so now next first finally lastly additionally
furthermore moreover afterwards ok okay hi hey hello thanks thank thx pls plz kindly actually maybe
perhaps really very quite again instead too there here which what how whether why sure ensure
ensuring possible some any all whole entire full different various respective respectively
corresponding specific specifically particular certain given following above same existing current
provided attached available new resulting result results final data dataset table file csv
spreadsheet dataframe matrix input information figure figures fig plots charts graphs picture image
visualization visualizations diagram graphic ggplot ggplot2 showing shown displaying displayed
visualizing visualized illustrating illustrates depicting depicts plotted plotting drawn placed
positioned located used uses making setting created mapping maps aligned align appear appears
visible value values level levels amount amounts one single individual simple simply quick quickly
basic standard typical usual regular ordinary plain appropriate appropriately suitable suitably
proper properly relevant meaningful sensible reasonable accordingly automatically directly together
clearly easily e.g i.e etc such example namely about around approximately roughly overall general
slightly several statistically significantly well itself themselves still already back up down it's
that's there's yes yeah oops sorry hmm wait fine great good better more additional extra also
further scale scales scaled coordinates layout area section side sides way version type kind form
repel repelled ggrepel overlapping readable legible change changes changed changing pattern patterns
expressed measured observed expected requirements specifications details styling step steps task
goal instructions processing preparation continuous discrete categorical numeric numerical save
export output pdf png svg main go goes looks looking stand considered remaining leave anything
orient oriented orientation temporal intake consumption tracing leaving distinguish lay combination
combinations allow allows allowing holding holds storing stores surrounded behind thing things stuff
perfect awesome cheers meant guess think suppose seems seem bit kinda honestly ideally preferably
basically possibly probably everyone everybody check checking inspect assess evaluate going tracks
tracking traces captures capturing conveys reveals revealing demonstrating demonstrates showcasing
showcases presenting presents featuring consisting composed remain remains stay stays sits sit multi
multiple unique distinct effectively neatly correctly handled represented encoded organized laid
summarizing depicted illustrated overview snapshot desired necessary needed stricter strict looser
lenient stringent written printed relabeled overplotting clutter known called outside been become
becomes get gets come comes nope nah yep yup ugh argh ah oh aha um uh er erm alright cool wow lol
btw fyi asap dear morning afternoon evening greetings regards apologies whoops anyway anyhow
meanwhile though however definitely certainly absolutely totally entirely completely altogether
obviously literally somehow somewhere anywhere rather fairly exactly precisely explicitly always
today tomorrow tonight currently eventually ultimately afterward hopefully luckily frankly
appreciate appreciated grateful helpful useful handy brilliant fantastic wonderful amazing super
help hoping hope wondering wonder curious wanna gonna gotta we're you're i'll we'll it'd that'd
that'll wanted liked likes prefers requires insists asked asks suggests suggested ought supposed
able tad straightforward conventional traditional vanilla considering consider belongs belong lives
expectation expectations interested ocula distinguishing differentiate differentiating lying lie
lies round lots plenty loads couple handful bunch yet even ever once soon easier simpler neater
tidier clearer fancy fancier sensibly honest decent lovelier tells telling told explain explains
explaining describing knowing know understand thinking thought idea plan attempt trying keen happy
glad unsure afraid fresh brand draft rough normally typically generally truly hmmm okey okie
alrighty yay oof meh huh hiya howdy sir madam mate folks guys team actual whatever everywhere
thereof ie eg meaning wise ya u ty tia
"""
_FORMAL = """
taken taking derived reported recorded obtained collected acquired sampled assayed quantified
computed supplied specified stated listed contained stored found held indicated denoted designated
employed employing utilizing utilize applied applying adopting adopt rendered rendering presented
produced generated constructed prepared saved exported formatted serving serve serves acting
belonging pertaining originating coming arising appearing occurring comprizing comprizes comprize
consists aforementioned said underlying accompanying subsequently thereafter consequently therefore
thus hence likewise similarly simultaneously initially firstly secondly thirdly whereby wherein
therein herein visibly distinctly prominently uniformly consistently precise comprehensive detailed
dedicated intended required requested preferred recommended customary purposes purpose manner
fashion representation depiction illustration composite proceed
"""
_PRAISE = """
clean cleaner modern professional elegant beautiful pretty prettier nice nicer nicely neat tidy
polished clear informative descriptive attractive appealing aesthetic aesthetics aesthetically
pleasing visually publication publishable ready quality journal paper manuscript thesis talk poster
presentation slide slides scientific academic style styled theme design appearance fitting suited
uncluttered crisp sleek easy consistent soft muted vibrant vivid subtle harmonious sophisticated
striking stylish artistic creative engaging compelling intuitive insightful effective refined feel
look excellent distinguishable legibility clarity readability emphasis elegantly tasteful
understated contemporary infographic dashboard magazine editorial impactful dynamic cohesive
balanced spacious airy whitespace vibe impression colorful contrasting pleasant lovely gorgeous
stunning streamlined minimalism audience conference reader readers accessible qualitative sequential
supplement supplementary prism graphpad report article nature science plos elife suitable
"""
VAGUE = """
expression group groups category categories class classes status condition conditions treatment
treatments cohort population study trial experiment analysis differential rna seq rnaseq deseq2
deseq edger limma seurat topgo gwas genome genomic clinical cancer tumor disease drug score scores
measure measurement measurements metric metrics activity response effect effects abundance replicate
replicates set sets list lists stage types biological outcome outcomes years year days months weeks
hours time timepoints factor factors arm arms id ids identifier identifiers estimate estimates
"""


def add_phrases(book: Phrasebook) -> None:
    book.words("filler", _FILLER + _FORMAL, cost=1.013)
    book.say(
        "filler",
        "make sure [that] | be sure to | how about | go ahead | as well | in addition"
        " | if possible | after that",
    )
    book.say(
        "filler",
        "(don't|dont | do not | not|no|non | without|avoid) overlap|overlapping|overlaps"
        " | of each other | for me",
    )
    book.say(
        "filler",
        "thanks|thank [you] (lot | so|very much | in advance)"
        " | (indicate|indicating|show|showing|mark|marking|represent|representing|for) no"
        " change|effect|difference"
        " | (highly|heavily|very|right|strongly) skewed | wide range | orders of magnitude"
        " | at (glance | same time) | if necessary|needed|applicable | as needed|appropriate",
    )
    book.say("filler", "(or|vs|versus) not|none | ['('] yes (vs|versus|or|/) no [')']", cost=0.9)
    book.say(
        "filler",
        "<person> [also|now|really|has|is|keeps] (wants|want|wanted|asked|asks|asking|would"
        "|requested|requests|prefers|prefer|says|said|needs|requires|require|insists|suggests"
        "|suggested|likes|expects|demands|recommends|told) [for|on|me|us]"
        " | per|for <person> [request|comment|comments|guidelines|requirements]",
    )
    book.rule(
        "person",
        "pi|supervisor|advisor|adviser|boss|reviewer|reviewers|referee|referees|colleague|editor"
        "|colleagues|collaborator|collaborators|coauthor|coauthors|(co author|authors)|professor"
        "|prof|postdoc|statistician|committee|mentor|manager|client|journal|publisher|lab|team"
        "|he|she|someone|somebody [<count>]",
    )
    book.say(
        "filler",
        "is|are|(would|will|should be) enough|plenty|sufficient | will|would|should do &($|.|,)"
        " | would|will be good|better|ideal|perfect|lovely | if you like|want|would | any chance"
        " | do|would you mind | kind|sort of | by way | for now | for once | to be honest"
        " | to start|begin with &(,|.|$) | one more|last thing | while you're at it | on reflection"
        " | change of plan|plans | my bad|mistake | if that's ok|okay|possible | at all | of course"
        " | much better | almost|nearly there | many thanks | when you can | in that case"
        " | is there [any] (way [to] | chance) | how much|well|far &(do|does) | have in mind"
        " | [with] one another | r &(too|so|very|bit|way|kinda|not) | why not"
        " | why don't|dont we|you | no wait"
        " | (one last|more|final|other|small | last|final|small|quick|minor) [little]"
        " tweak|change|request|thing|touch|fix | in corner &($|.|,)"
        " | for|in|at [<word>] (lab|group|team|committee meeting | journal club) | dr [.]"
        " | by|using|with|via (k means | kmeans) [clustering] &(on|of|with|using)"
        " | regardless|irrespective of <column> | as second|further grouping|factor"
        " | at most|least &(<number> <paper_unit>|dpi) | i|we am|are &(interested|looking)"
        " | i don't mind [how|which] | fewer|more <noun> , &<number>"
        " | pairwise &(<method> correlation|correlations)"
        " | out of box | laid|written|spelled|spelt|printed|print|write|come|comes|turns out",
        cost=0.9,
    )
    book.say(
        "filler",
        "differential [gene] expression [analysis|results]"
        " | differently [from|than|to] [rest|others] | from rest|others | stand|stands out",
        cost=0.9,
    )
    book.say(
        "filler",
        "(for|as) [visual] reference &($|.|,|and)"
        " | [all] in single|one|same panel|plot|figure|graph"
        " | at [far] end|tip of each|its stem|stick|line|lollipop | (long|thin) stems|sticks"
        " | (treating|treat|coercing|coerce) [any] non numeric [entries|values] as|to na|missing",
        cost=0.9,
    )
    book.build(
        "made", "convert|coerce <value:numeric> [column] to numeric|numbers [type]", cost=0.5
    )
    book.say(
        "filler",
        "'(' [e.g|i.e] [,] {<any_level> ,} (. . . | … | etc [.]) [,] {[,] <any_level>} ')'"
        " | (handle|handling|handles | deal with"
        " | (ignore|ignoring|skip|exclude|drop|remove) &([any|all] non numeric)) [any|all]"
        " [missing] [or|and] [non numeric]"
        " value|values|entries|data"
        " | [perceptually] uniform &<scheme>",
        cost=0.5,
    )
    book.say(
        "complaint",
        "[too|very|so] hard|difficult|impossible to read|see|(tell apart)|distinguish"
        " | unreadable|illegible"
        " | (can't|cant|cannot | can barely|hardly) read|see"
        " | too busy|crowded|cluttered|dense|messy"
        " | (are|is) (overlapping|crowded|cluttered|redundant|distracting|unnecessary|ugly)"
        " &(,|.|so|$)"
        " | (overlap|overlaps) [too much | lot] &(,|.|so)"
        " | are|is overlapping|crowded|cluttered|redundant|distracting|unnecessary|ugly &(;|-|'!')",
        cost=0.9,
    )
    book.say(
        "filler",
        "[that's] not what i meant|wanted|asked"
        " | (^|,|.) no , | on second thought|thoughts | this time | i mean"
        " | at diagnosis|enrollment|entry | survival &(line|lines)"
        " | (for|as|in|^|is) [supplementary|supp] figure|fig [s] <count> [a|b|c|d]"
        " !(x|by|<paper_unit>|wide|columns|times|%|dpi)"
        " | little &(<marks>|line|lines|ticks|table|box|boxes)"
        " | moderated|wald &(t|stat|statistic) | after all"
        " | after &(removing|dropping|excluding|filtering) | transformed &(to <logarithm>)"
        " | separated &(by [thin|thick] <color>) | (within|in|inside) each panel|facet ,"
        " | (only|just) p [value] one|cutoff|threshold &($|.)"
        " | there are [many|some|(lots of)] zeros|outliers|ties &(,|so)"
        " | as factor|category|categorical"
        " | treat|treating &<column> | if you don't mind | would be nice|great",
        cost=0.9,
    )
    book.say("vague", "<about>", cost=1.03)
    book.words("praise", _PRAISE, cost=1.014)
    book.say(
        "praise",
        "high quality|impact|resolution | top tier | eye catching | easy to read|interpret"
        " | publication quality|ready",
    )
    book.words("vague", VAGUE, cost=1.02)
