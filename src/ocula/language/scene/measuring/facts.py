"""Questions that a file's header answers. They are known by their words, in whatever order."""

import re
from itertools import groupby

from ocula.language.grammar import Phrase
from ocula.language.scene.clauses import Clause
from ocula.language.scene.phrases.data import SUBJECTS
from ocula.language.tokens import Token

_SAMPLE = r"(voxel|pixel|px|slice|plane|section|z|xy|image|stack|matrix|scan|series)s?"
_PARTS = r"(slices|images|planes|sections|cuts|channels|stains|dyes|fluorophores)"
_ASKED = re.compile(
    rf"""\b( spacings? | pixdims? | fslinfo | fov | field\ of\ view | coverage | isotropic
    | anisotropic | anisotropy | calibrat(ed|ion) | bit\ depth | \d+\ bit | bits\ per
    | {_SAMPLE}\ (sizes?|dimensions|dims|thickness|steps?|intervals?|distance|gap|pitch|count
                 |depth|resolution|increment|separation|geometry|length|sampling)
    | (axial|lateral)\ sampling | reconstruction\ (interval|increment|matrix)
    | (voxel|pixel)\ (volume|width|height) | matrix\ (and|\+|size) | acquisition\ matrix
    | (plane|spatial|lateral|axial)\ resolution | resolution\ .*(acquired|scanned|imaged)
    | (size|dimensions|volume|thickness|depth)\ of\ (the|a|one|each)\ (voxel|pixel|slice)s?
    | how\ (thick|big|large)\ (is|are)\ (the|a|one|each|these)\ (optical\ )?
        (voxel|pixel|slice|section)s?
    | (distance|gap|step|interval)\ between\ (the\ )?(z\ )?{_PARTS}
    | (how\ many|number\ of|\#|n)\ (z\ |optical\ |axial\ |focal\ )?{_PARTS}
    | (microns|um|µm|mm|nm)\ (per|/)\ (pixel|voxel|px)
    | (what|which|list)\ (are\ )?(the\ )?(channels|stains|dyes|fluorophores)
    | dimensions\ of\ (the|this)\ (volume|scan|stack|image|series)
    | channel\ (names|order|list) | names\ of\ the\ channels
    | ras | lps | (what|which|what's)\ (is\ )?(the\ )?(orientation|axis\ order)\ (of|is)
    | (is|are)\ .*\ (hounsfield|hu)(\ units)?$
    )(?!\w)""",
    re.VERBOSE,
)
_WORDS = """a about acquired acquisition also an and anisotropic anisotropy any are at axial axis
    between big bit bits by calibrated calibration can channel channels check contain contains could
    count coverage deep depth dimension dimensions dims distance do does dyes each field
    fluorophores for fov fslinfo gap geometry get give got has have header height here hounsfield
    how hu i imaged images in increment inter interval intervals is isotropic it its know large
    lateral list lps make many me microns millimeters mm much my n name names need nm number of one
    optical or order orientation per physical pitch pixdim pixdims pixel pixels plane planes please
    present print px ras recorded report resolution scanned section sections separation show size
    sizes slice slices spacing spacings spatial stains step steps tell that the there these they
    thick thickness this through to um µm unit units up us used view volume voxel voxels want was
    were what what's whats which whole width with x xy xyz y you z + / # ( ) 8 12 16 32 cuts focal
    length reconstruction sampling"""
_KNOWN = {*_WORDS.split(), *SUBJECTS} - {"value", "intensity", "signal"}
_PAUSES = {",", ".", "?", "!", ";", ":", "-"}
_STATED = ("spacing", "units", "title", "name", "annotation")
_SKIPPED = ("filler", "dataset", "field")


def facts(request: str, tokens: list[Token], otherwise: list[Phrase]) -> list[Phrase]:
    """A question for each run of such words. `otherwise` is the scene's reading of them."""
    found = []
    for part in _parts(tokens, otherwise):
        start, end = part[0].start, part[-1].end
        own = [p for p in otherwise if p.start < end and start < p.end]
        is_told = any(p.kind in _STATED for p in own) or re.match(r"\W*\d", request[end:])
        if _ASKED.search(" ".join(token.word for token in part)) and not is_told:
            named = [p for p in own if p.kind == "dataset"]
            clause = Clause([Phrase("describe", request[start:end], {}, start, end), *named[:1]])
            found.append(Phrase("question", request[start:end], {"clauses": [clause]}, start, end))
    return found


def _parts(tokens: list[Token], otherwise: list[Phrase]) -> list[list[Token]]:
    """Neighbouring parts of a sentence that have no other words are one: "matrix, voxel size"."""
    skipped = [p for p in otherwise if p.kind in _SKIPPED]

    def is_known(token: Token) -> bool:
        return token.word in _KNOWN or any(p.start <= token.start < p.end for p in skipped)

    pieces = groupby(tokens, lambda token: token.word in {*_PAUSES, "and"})
    found: list[list[Token]] = [[]]
    joint: list[Token] = []
    for is_joint, run in ((key, list(group)) for key, group in pieces):
        if is_joint:
            joint = run
        elif not all(map(is_known, run)):
            found.append([])
        elif found[-1] and all(one.word in (",", "and") for one in joint) and not _draws(run):
            found[-1] += joint + run
        else:
            found += [run, []] if _draws(run) else [run]
    return [part for part in found if part]


def _draws(run: list[Token]) -> bool:
    """As "show the axial slice" does, with none but these words."""
    words = " ".join(token.word for token in run)
    return bool(re.search(r"\b(show|make|slice|plane|axial|view)\b", words)) and not _ASKED.search(
        words
    )
