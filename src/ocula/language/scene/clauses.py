"""Phrases gathered into clauses, each of which says one thing about one subject."""

from dataclasses import dataclass, field, replace

from ocula.language.grammar import Phrase

COMMANDS = frozenset(
    """title background size undo redo view rotate zoom up projection camera reset_camera annotate
    exaggerate spacing units uncrop unclip flip_clip reset list_datasets list_layers""".split()  # noqa: SIM905
)
"""Whole in themselves, wherever they stand."""
HEADS = frozenset(
    """thing labels named material annotation crop clip cut histogram profile measure describe
    list_labels turntable animate plane_view dataset all rest it channels""".split()  # noqa: SIM905
)
_REPEATABLE = {"the", "a", "unknown", "subject", "over", "only", "also", "again", "degree", "verb"}
_REPEATABLE |= {
    "extent",
    "place",
    "frames",
    "throughout",
    "ask",
    "it",
    "all",
    "off",
    "attribute",
    "instead",
}
_OPENERS = {"the", "a", "another", "over", "rank", "depth", "numbered"}
_FREE = {"the", "a", "subject", "over", "also", "again", "degree", "verb", "it", "instead"}
_NAMING = {"thing", "labels", "named", "rank", "axes", "field", "material", "unknown"}
_LENT = ("thing", "histogram", "profile", "measure", "labels", "clip")


@dataclass
class Clause:
    """Whoever carries out a phrase takes it. What is left at the end was not carried out."""

    phrases: list[Phrase] = field(default_factory=list)
    commands: list[Phrase] = field(default_factory=list)
    verb: Phrase | None = None
    borrows_verb: bool = False
    exception: "Clause | None" = None
    is_base: bool = False
    """It is what an earlier clause is drawn over."""
    joint: str = ""
    taken: list[Phrase] = field(default_factory=list)
    borrowed: list[Phrase] = field(default_factory=list)

    @property
    def does(self) -> str:
        return str(self.verb["does"]) if self.verb else ""

    @property
    def left(self) -> list[Phrase]:
        return [p for p in self.phrases if p not in self.taken and p.kind not in _FREE]

    def all(self, *kinds: str) -> list[Phrase]:
        return [p for p in self.phrases if p.kind in kinds and p not in self.taken]

    def peek(self, *kinds: str) -> Phrase | None:
        return next(iter(self.all(*kinds)), None)

    def take(self, *kinds: str) -> Phrase | None:
        phrase = self.peek(*kinds)
        self.taken += [phrase] if phrase else []
        return phrase

    def take_all(self, *kinds: str) -> list[Phrase]:
        phrases = self.all(*kinds)
        self.taken += phrases
        return phrases

    def said(self, *kinds: str) -> bool:
        return any(phrase.kind in kinds for phrase in self.phrases)

    def attribute(self, *names: str) -> Phrase | None:
        """Take the mention of a property, such as "the opacity", if it is one of these."""
        phrase = next((p for p in self.all("attribute") if p["name"] in names), None)
        self.taken += [phrase] if phrase else []
        return phrase

    def words(self, request: str) -> str:
        own = [p for p in self.phrases if p not in self.borrowed] or self.commands
        own = own + (self.exception.phrases if self.exception else [])
        return request[min(p.start for p in own) : max(p.end for p in own)]


def clauses(phrases: list[Phrase]) -> list[Clause]:
    found: list[Clause] = []
    for joint, segment in _segments(phrases):
        for place, part in enumerate(_parts(segment)):
            clause = Clause(
                joint="" if place else joint, is_base=place > 0 and part[0].kind == "over"
            )
            for phrase in part:
                (clause.commands if phrase.kind in COMMANDS else clause.phrases).append(phrase)
            clause.verb = _verb(clause)
            if clause.does == "move" or any(
                p["name"] == "isovalue" for p in clause.all("attribute")
            ):
                clause.phrases = [*map(_as_destination, clause.phrases)]
            _join(found, clause)
    _share_endings(found)
    return found


def _segments(phrases: list[Phrase]) -> list[tuple[str, list[Phrase]]]:
    segments: list[tuple[str, list[Phrase]]] = [("stop", [])]
    for phrase in phrases:
        if phrase.kind in ("stop", "and", "except"):
            joint = "with" if phrase.text.lower() == "with" else phrase.kind
            if segments[-1][1] or phrase.kind != "and":
                segments.append((joint, []))
        elif phrase.kind == "several":
            segments[-1][1].extend(replace(phrase, kind=k, slots=s) for k, s in phrase["phrases"])
        elif phrase.kind not in ("filler", "remark"):
            segments[-1][1].append(phrase)
    return [(joint, segment) for joint, segment in segments if segment]


def _parts(segment: list[Phrase]) -> list[list[Phrase]]:
    """With no comma or "and", a new clause starts where a second subject or verb does."""
    parts: list[list[Phrase]] = [[]]
    for phrase in segment:
        part = parts[-1]
        if phrase.kind == "verb" and _restarts(part, phrase):
            parts.append([])
        elif phrase.kind in HEADS | {"field"} and any(_clash(p, phrase) for p in part):
            cut = max(place for place, p in enumerate(part) if _clash(p, phrase)) + 1
            start = len(part)
            while start > cut and part[start - 1].kind in ("color", "axes", "field", "material"):
                start -= 1
            has_opener = start > cut and part[start - 1].kind in _OPENERS
            if not has_opener:
                start = len(part) - (len(part) > cut and part[-1].kind == "axes")
            while start > cut and part[start - 1].kind in _OPENERS:
                start -= 1
            parts[-1:] = [part[:start], part[start:]]
        parts[-1].append(phrase)
    return parts


def _restarts(part: list[Phrase], verb: Phrase) -> bool:
    has_subject = any(p.kind in HEADS | COMMANDS | {"field"} for p in part)
    return has_subject and (
        verb["does"] in ("without", "remove") or any(p.kind == "verb" for p in part)
    )


def _clash(one: Phrase, other: Phrase) -> bool:
    if one.kind == other.kind == "thing":
        return one["kind"] != other["kind"] or bool(one.get("word") == other.get("word"))
    return one.kind == other.kind and one.kind not in _REPEATABLE


def _as_destination(phrase: Phrase) -> Phrase:
    """In "raise it up to 900", those words are no range."""
    if phrase.kind == "range" and phrase.text.lower().startswith("up to"):
        return replace(
            phrase, kind="values", slots={"amounts": (phrase["high"],), "by": False, "to": True}
        )
    return phrase


def _verb(clause: Clause) -> Phrase | None:
    """The most telling: in "try to hide", the second."""
    verbs = clause.all("verb")
    return max(verbs, key=lambda verb: verb["does"] not in ("change", "show", "add"), default=None)


def _join(found: list[Clause], clause: Clause) -> None:
    """Add a clause, or what it says to the one that it goes on from."""
    last = found[-1] if found else None
    if last is None or clause.joint == "stop":
        found.append(clause)
        return
    if clause.joint == "except" and clause.said("annotation"):
        clause.phrases.append(replace(clause.phrases[0], kind="off", slots={}))
    elif clause.joint == "except" or (last.exception and _only_names(clause)):
        # In "make all but the heart red", only the heart is the exception.
        named = max((n + 1 for n, p in enumerate(clause.phrases) if p.kind in _NAMING), default=0)
        named += clause.phrases[named:][:1] != [] and clause.phrases[named].kind == "values"
        last.exception = last.exception or Clause()
        last.exception.phrases += clause.phrases[: named or None]
        last.phrases += clause.phrases[named:] if named else []
        last.commands += clause.commands
        return
    heading, item = last.left, clause.peek("thing")
    is_item = not clause.joint or (item and item["kind"] == "same" and clause.verb is None)
    if (
        is_item
        and item
        and heading
        and heading[-1].get("is_plural")
        and {p.kind for p in heading} <= {"thing", "numbered"}
    ):
        if heading[-1]["kind"] in (item["kind"], "surface") or item["kind"] == "same":
            if item["kind"] == "same":
                clause.phrases[clause.phrases.index(item)] = replace(
                    item, slots={"kind": heading[-1]["kind"]}
                )
            clause.verb = clause.verb or last.verb
            found[-1] = clause
            return
    if (
        last.said("clip", "cut")
        and not last.said("part")
        and [p.kind for p in clause.left if p.kind not in ("only", "off", "clip", "cut")]
        in (["part"], ["extent"])
        and not last.said("extent")
    ):
        # "Clip at z = 50 and keep the top" is one cut.
        last.phrases += clause.phrases
        last.verb = clause.verb or last.verb
        return
    if clause.joint == "with" and _is_means(clause, last):
        last.phrases += clause.phrases
        last.commands += clause.commands
        return
    if clause.said("animate", "turntable") and last.said("animate", "turntable"):
        last.phrases += clause.phrases
        return
    content = [p for p in clause.phrases if p.kind not in _REPEATABLE]
    conflicts = any(last.said(p.kind) for p in content)
    if clause.joint and not (conflicts or _has_subject(clause, last)) and _goes_on(clause, last):
        last.phrases += clause.phrases
        last.commands += clause.commands
        last.verb = last.verb or clause.verb
        return
    if (
        last.said("more", "resize", "fade", "shift")
        and last.verb is None
        and [p.kind for p in clause.left] == [p.kind for p in last.left if p.kind != "thing"]
    ):
        # "Too many arrows, use fewer" says one thing twice.
        last.phrases = [p for p in last.phrases if p.kind in ("thing", "the")] + clause.phrases
        last.commands += clause.commands
        return
    is_preamble = not (last.verb or last.said(*HEADS - {"dataset", "all"})) and (
        last.said("range", "over") or not last.said("field", "dataset")
    )
    if (
        clause.joint
        and is_preamble
        and not conflicts
        and clause.said("thing", "measure", "histogram", "profile")
    ):
        clause.phrases[:0], clause.commands[:0] = last.phrases, last.commands
        found[-1] = replace(clause, joint=last.joint)
        return
    if clause.verb is None:
        clause.verb, clause.borrows_verb = last.verb, True
    if conflicts and clause.borrows_verb and not clause.said(*HEADS - {"material"}):
        _borrow(clause, last)
    found.append(clause)


def _is_means(clause: Clause, last: Clause) -> bool:
    """ "Trace the flow with streamlines" and "cut it with a clipping plane" each ask for one thing."""
    if clause.said("clip") or (
        clause.said("thing") and clause.all("thing")[0].get("word") == "plane"
    ):
        return last.said("clip", "cut") or any(p["kind"] == "slice" for p in last.all("thing"))
    if clause.said("numbered") and [p["kind"] for p in clause.all("thing")] == [
        p["kind"] for p in last.all("thing")
    ]:
        return True
    is_bare = last.does != "replace" and not last.said(
        *HEADS - {"it", "dataset"}, "color", "colormap", "opacity"
    )
    return is_bare and clause.said("thing") and not clause.said("field") and bool(last.phrases)


def _only_names(clause: Clause) -> bool:
    return {p.kind for p in clause.phrases} <= _NAMING | {"the"}


def _has_subject(clause: Clause, last: Clause) -> bool:
    if (
        clause.said("field")
        and last.said(*HEADS)
        and not last.said("thing", "measure", "histogram", "profile")
    ):
        return True
    if clause.said("field", "unknown") and clause.said("the", "a") and clause.joint != "with":
        return True
    return clause.said(*HEADS - {"it"}, "not", "ask", "another")


def _goes_on(clause: Clause, last: Clause) -> bool:
    """Whether a clause with no subject of its own says more of the last one's."""
    if (
        last.does in ("hide", "remove", "without")
        or last.said("annotation", "dataset")
        and not last.said("thing")
    ):
        return not clause.phrases
    if clause.verb:
        return False
    if [p.get("name") for p in last.left] == ["transfer"]:
        return True
    is_adjustment = {"attribute", "shift"} & {p.kind for p in last.phrases}
    return not (is_adjustment and clause.said("attribute")) and not clause.said("it")


def _borrow(clause: Clause, last: Clause) -> None:
    """In "an isosurface at 500 in red and at 1150 in white", the second part is an isosurface."""
    for phrase in last.phrases:
        is_shared = phrase.kind in _LENT or (
            phrase.kind in ("field", "axes", "a") and last.said("thing")
        )
        is_shared |= phrase.kind in ("values", "place") and clause.said("time", "dataset")
        if is_shared and not clause.said(phrase.kind):
            clause.phrases.append(phrase)
            clause.borrowed.append(phrase)


def _share_endings(found: list[Clause]) -> None:
    """In "make the slice and the surface red", the colour is said once for both."""
    for first, second in reversed(list(zip(found, found[1:], strict=False))):
        if not (second.joint == "and" and second.borrows_verb and first.said(*HEADS, "field")):
            continue
        if not all(
            p.kind in HEADS | _OPENERS | {"verb", "axes", "field", "ask"} for p in first.phrases
        ):
            continue
        kinds: set[str] = set()
        if first.does == "change":
            kinds = {
                "color",
                "opacity",
                "colormap",
                "style",
                "fade",
                "solid",
                "color_by",
                "log_scale",
            }
        elif first.said("thing") and not first.said("field") and second.said("thing"):
            is_flow = second.all("thing")[0]["kind"] in ("streamlines", "glyphs")
            is_last = second.phrases[-1].kind == "field"
            kinds = {"field"} if is_last and not is_flow else set()
        elif first.said("annotation"):
            kinds = {"off"}
        shared = [p for p in second.phrases if p.kind in kinds]
        first.phrases += shared
        first.borrowed += shared
