"""What a clause leaves unsaid, it borrows from its neighbours."""

from ocula.language.grammar import Phrase
from ocula.language.scene.clauses import HEADS, Clause

REPEATABLE = {
    "the", "a", "unknown", "beyond", "subject", "over", "only", "also", "again", "degree", "verb",
    "extent", "place", "frames", "throughout", "ask", "it", "all", "off", "attribute", "instead",
    "slant", "treatment", "export",
}  # fmt: skip
OPENERS = {"the", "a", "another", "over", "rank", "depth", "numbered", "hidden"}
NAMING = {"thing", "labels", "named", "colored", "rank", "depth", "axes", "field", "material"}
OF_DATA = ("thing", "measure", "histogram", "profile")
_LOOKS = {"color", "opacity", "colormap", "style", "fade", "solid", "color_by", "log_scale"}


def conflicts(clause: Clause, last: Clause) -> bool:
    return any(last.said(p.kind) for p in clause.phrases if p.kind not in REPEATABLE)


def borrow(clause: Clause, last: Clause) -> None:
    """In "an isosurface at 500 in red and at 1150 in white", the second part is an isosurface."""
    is_denied = last.said("annotation") and last.said("not") and clause.said("annotation")
    if is_denied and not clause.verb and clause.joint == "and" and not clause.said("a", "not"):
        clause.put(clause.phrases[0], "not")
    if clause.verb or (last.takes_away and not _goes_too(clause, last)):
        return
    if last.takes_away and clause.joint == "with" and not clause.said(*HEADS):
        # In "hide the one with the odd value", the last words pick it out and are nothing more.
        last.put(clause.phrases[0], "unknown")
    clause.verb, clause.borrows_verb = last.verb, True
    is_of_level = "isovalue" in clause.attributes or clause.said("material")
    is_of_other = is_of_level and last.thing.get("kind") == "slice"
    if is_of_other or not conflicts(clause, last) or clause.said(*HEADS - {"material"}):
        return
    if last.said("thing") and set(clause.kinds) <= _LOOKS:
        # A second colour, with no value or place of its own, is no second layer.
        return
    lent = {*OF_DATA, "labels", "clip"}
    lent |= {"field", "axes", "a"} if last.said("thing") else set()
    lent |= {"values", "place"} if clause.said("time", "dataset") else set()
    _lend(clause, [p for p in last.phrases if p.kind in lent and not clause.said(p.kind)])


def _goes_too(clause: Clause, last: Clause) -> bool:
    """Whether it is one more thing to take away: "no axes or outline", but "no axes, a MIP"."""
    if not set(clause.kinds) <= NAMING | {
        "annotation",
        "values",
        "color",
        "unknown",
        "all",
        "rest",
    }:
        return False
    if clause.said("a"):
        return False
    is_alike = clause.said("annotation") == last.said("annotation")
    return is_alike or (last.does != "without" and clause.said("the", "annotation"))


def _lend(clause: Clause, phrases: list[Phrase]) -> None:
    clause.phrases += phrases
    clause.borrowed += phrases


def share_ending(first: Clause, second: Clause) -> None:
    """In "make the slice and the surface red", the colour is said once for both."""
    is_tinted = first.said("field") and first.said("color") and not first.said(*HEADS, "place")
    if is_tinted and second.said("field") and second.said("color") and second.borrows_verb:
        # "DAPI in blue and GFP in green on slice 12."
        is_last = all(p.start > second.all("color")[0].start for p in second.all("thing", "place"))
        if second.said("thing", "place") and (is_last or second.borrowed):
            _lend(first, second.all("thing", "place", "axes", "values"))
    bare = HEADS | OPENERS | {"verb", "axes", "field", "ask"}
    is_bare = first.said(*HEADS, "field") and all(p.kind in bare for p in first.phrases)
    if not (is_bare and second.joint in ("and", "comma") and second.borrows_verb):
        return
    kinds: set[str] = set()
    if first.does == "change":
        kinds = _LOOKS
    elif set(first.kinds) <= {"field", "ask"} and second.kinds[:1] == ["field"]:
        kinds = {"measure", "histogram", "profile"}
    elif first.said("thing") and second.said("thing") and not first.said("field"):
        is_flow = second.thing["kind"] in ("streamlines", "glyphs")
        kinds = {"field"} if second.phrases[-1].kind == "field" and not is_flow else set()
    elif first.said("annotation") and not first.said("a"):
        kinds = {"off"}
    _lend(first, second.all(*kinds))


def read_together(first: Clause, second: Clause) -> None:
    """Verbs whose meaning depends on what comes next."""
    is_turned_into = first.does in ("change", "switch") and len(first.left) == 1
    is_turned_into &= second.said("thing") and not (second.joint or second.is_base)
    is_replaced = (first.does == "replace" or is_turned_into) and second.borrows_verb
    is_replaced |= first.said("annotation") and first.does == "switch" and second.borrows_verb
    if is_replaced and first.said("thing", "labels", "it", "named", "colored", "annotation"):
        first.do("remove")
        second.do("add")
    is_likewise = second.said("also") and second.borrows_verb and len(second.left) == 1
    if (
        is_likewise
        and second.said("the")
        and second.does in ("change", "")
        and second.left[0].kind in HEADS - {"annotation"}
    ):
        # "Make the surface red, and the slice too."
        _lend(second, first.all(*_LOOKS))
    # "Look at the tooth: three slices" asks for the slices alone.
    is_chosen = first.kinds == ["dataset"] and first.does == "show"
    is_beside = first.said("also", "over") or second.said("also", "over")
    if is_chosen and second.said("thing", "labels", "axes", "range") and not is_beside:
        first.do("open")
