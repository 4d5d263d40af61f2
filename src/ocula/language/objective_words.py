"""The words of open objectives: what is sought, verbs of seeking, and idle words."""

import re
from typing import Literal

Aim = Literal["overview", "structure", "anomalies", "pores", "feature", "time"]

LOW = (
    r"(?:air |gas )?(?:voids?|cavit(?:y|ies)|holes?|bubbles?|gaps?|pockets?)"
    r"|blowholes?|cold ?spots?"
    r"|(?:dark|low[ -]density|empty)(?:er)? (?:spots?|regions?|patch(?:es)?|areas?|spaces?)"
)
CRACKS = r"cracks?|cracked|cracking|fractures?|fissures?|delaminations?"
HIGH = (
    r"(?:dense |bright |metal )?inclusions?|hot ?spots?|(?:bright|dense|high[ -]density)(?:e?r)? "
    r"(?:spots?|regions?|patch(?:es)?|areas?|particles?|objects?|blobs?)"
)
ODD = (
    r"unusual|anomal\w+|odd(?:it\w+)?|strange|weird|abnormal\w*|suspicious|suspect|unexpected|funny"
    r"|peculiar|atypical|surprising|out of (?:the ordinary|place)|(?:stand|stick)(?:s|ing)? out"
    r"|outliers?|irregular\w*|inhomogene\w+|defect\w*|flaws?|faults?|imperfections?|damage[ds]?"
    r"|art[ie]facts?|wrong|amiss|problems?|hidden|hiding|buried|embedded|contamina\w+"
    r"|impurit\w+|blobs?|shells?|lumps?|spots?|(?:does not|should not) (?:belong|be there)"
    r"|foreign(?: (?:bod(?:y|ies)|matter))?|lesions?|nodules?|(?<=look )off|(?<=looks )off|qc"
    r"|quality (?:check|control)"
)
TIME = (
    r"(?:over|through|with|in|across) (?:the )?time(?: ?(?:steps|series))?|temporal\w*|dynamics?"
    r"|spatio-?temporal|evol\w+|chang(?:es?|ed|ing)|mov(?:es?|ed|ing|ement)|motion|develop\w*"
    r"|time[ -](?:series|course|varying|dependent|steps)|happen(?:s|ed|ing)?|grow(?:s|th|ing)?"
    r"|merg(?:es?|ing)|spread(?:s|ing)|drift(?:s|ing)?|during(?: the (?:run|experiment|record))?"
)
CUES: tuple[tuple[str, tuple[Aim, ...], int], ...] = (
    (f"{LOW}|{CRACKS}", ("anomalies",), -1),
    (HIGH, ("anomalies",), 1),
    (ODD, ("anomalies",), 0),
    (
        r"interest(?:ing)?|not(?:able|eworthy)|remarkable|striking|patterns?"
        r"|worth (?:a (?:closer )?look|seeing|looking at)",
        ("anomalies", "structure"),
        0,
    ),
    (r"pores?|porous|porosity|grains?|granular|microstructure|foam", ("pores",), 0),
    (TIME, ("time",), 0),
    (
        r"(?:internal|inner|interior|spatial)(?: structures?)?|structure|anatomy|morphology"
        r"|composition|materials|phases|made (?:up )?of|layers|layering|layered|internally"
        r"|organi[sz]ed|arranged|hollow|what is inside(?=(?: it| this| of it)?\W*$)",
        ("structure",),
        0,
    ),
    (
        r"overview|summar\w+|first (?:look|impression)|tour|big picture|general (?:idea|picture)"
        r"|look around|get to know|orient(?:ed)?|am i looking at|what is this",
        ("overview",),
        0,
    ),
)
EXPLORES = r"explor\w+|investigat\w+|look around|have a look around|poke around|dig into"
STUDIES = (
    r"inspect\w*|examin\w+|characteri[sz]\w+|analy[sz]\w+|survey|study|assess|understand|qc"
    r"|(?<=\ba )report|report (?:on|about)"
)
SEEKS = (
    r"find|search|look(?:ing)? for|hunt|locate|detect|check|spot(?= any)|identify|flag"
    r"|scan (?:it |this )?for|(?:is|are|was) there|any(?:thing)?|something|where|see if"
    r"|what(?: \w+)? (?:stands?|sticks?|is|looks|seems)|(?:does|do) \w+(?: \w+)? (?:have|contain)"
    r"|reveal|discover|screen"
)
METHODS = re.compile(
    r"\b(?:using|with|by|via|through)(?:[ ,]+(?:an?|some|the|and|or|several|multiple|orthogonal))*"
    r"(?:[ ,]+(?:an?|and|or|slic\w+|iso-?volumes?|transfer functions?|cross[ -]sections?))+\b"
    r"(?<! a)(?<! an)(?<! and)(?<! or)",
    re.IGNORECASE,
)
DATA = (
    r"data(?: ?sets?)?|volumes?|scans?|samples?|specimens?|stacks?|images?|simulations?|files?"
    r"|objects?|parts?|tomogra\w+|ct|mri|micro-?ct|fields?|materials?|rocks?|cores?|castings?"
)
IDLE = frozenset(
    """a about again all also an and any anything anywhere are area areas around as at
    autonomously be big both briefly but by can careful carefully characteristics check close
    closely connected connectivity contain contains could current currently describe detail
    detailed did different do does dominant dimensional 3d d distribution each else entire
    especially everything exactly feature features few first for fraction from full get give go
    going got has have help here how i if in including inside into is it its itself just key
    kind kinds know large let like located location locations look looking looks lurking main
    major make matrix me more measure measurements might most much my need network now obvious
    of on one or other our out overall own place places please position positions possible
    potential potentially present produce provide quantify quick quickly rank really region
    regions report rest s see seem seems shape shapes should show sign signs size sizes small so
    solid some something sort space structures such take tell than that the their them then
    there these they thing things this those thoroughly three throughout tiny to up us varies
    vary very want was way we what whatever when where whether which whole with within would
    write you your yourself""".split()  # noqa: SIM905
)
KEYS = (
    "explore investigate inspect examine anomaly anomalies anomalous defects interesting internal "
    "structure overview inclusions cavities porosity pores grains temporal changes evolves"
)
