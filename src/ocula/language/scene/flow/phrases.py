"""The phrases of the scene's grammar."""

from typing import Any

from ocula.actions.flow import AddVortices
from ocula.language.grammar import Grammar
from ocula.language.scene.amounts import Amount
from ocula.language.scene.flow import warps
from ocula.language.scene.phrases.numbers import several

_VORTICES = (
    "vortex|vortexes|vortex core|vortex tube|vortex surface|vortex structures|vortex ring|eddies"
    "|coherent structures|turbulent structures|swirling structures|swirling regions|worms|vortex"
    " worms"
    "|vortex filaments|rotating structures"
)
_BEYOND = {
    'find drag or lift, which need the viscous stress; there is "the pressure force on" a patch': (
        "(drag|lift) (force~|coefficient~ | &(on | and drag|lift))", 0.95,
    ),
    'find a heat flux, which needs the material; there is "the flux of temperature"': (
        "heat (flux|flow|transfer)", 1.5,
    ),
    'tell which way that is; name the axis, as in "the x velocity"': (
        "<has_vectors> (streamwise|spanwise|crossflow | wall normal)", 0.9,
    ),
    "work out components about an axis; there are x, y and z": (
        "(radial|tangential|azimuthal|circumferential|swirl|hoop) [component of] [the]"
        " &<vector_name>", 0.9,
    ),
    'follow particles through time; there are "streamlines" at one step': (
        "pathline~|streakline~ | path|streak lines", 0.9,
    ),
    'draw that texture; there are "arrows on the slice"': (
        "[surface] lic | line integral convolution", 0.9,
    ),
    "draw bands of colour, except on a map": ("<is_mesh> <count> [color|contour] bands", 0.9),
    'integrate along a line; there are "the profile along x" and "the integral over the plane"': (
        "line integral !convolution | <has_vectors> circulation &(on|around|of|<end>)", 0.9,
    ),
    'draw them by that name; say "streamlines of the vorticity"': ("vortex lines", 0.9),
    "warp by a scalar": ("warp~ [it] by [a] scalar", 0.8),
}  # fmt: skip


def add_phrases(grammar: Grammar) -> None:
    _add_blocks(grammar)
    _add_vortices(grammar)
    _add_jargon(grammar)
    warps.add_phrases(grammar)
    grammar.phrase("beyond", "<unsolved> !rate", is_of_flow=True, cost=0.95)
    for what, (words, cost) in _BEYOND.items():
        grammar.phrase("beyond", words, what=what, is_of_flow=True, cost=cost)


def _add_vortices(grammar: Grammar) -> None:
    for word in (*AddVortices.words, *_VORTICES.split("|")):
        grammar.lexicon.add("vortices", word, True)
    grammar.rule("as_surfaces", "[as [an|a]] (isosurface~|surface~ | iso surface~)")
    grammar.rule("by_means_of", "(using|with|via|from | based on) [the|a|an]")
    vortices: dict[str, Any] = {"kind": "vortices", "is_plural": True, "cost": 0.97}
    grammar.phrase("thing", "<vortices> [<as_surfaces>] [<by_means_of> &<field>]", **vortices)
    grammar.phrase(
        "find_vortices",
        "(where [are|is] | where's|find|locate|identify|detect) [the|any] &<vortices>",
        cost=0.5,
    )
    grammar.phrase(
        "color_by",
        "(<by>|by) <field:how_fast> [it | the flow|air|gas|fluid|water|blood]"
        " [moves|flows|goes|is]",
        cost=0.9,
    )


def _add_jargon(grammar: Grammar) -> None:
    """Of ParaView, Tecplot and ANSYS."""
    rule, phrase = grammar.rule, grammar.phrase
    phrase(
        "style",
        "[the] (computational grid|mesh | [grid|mesh] lines of the mesh"
        " | cell outlines|boundaries)",
        style="edges",
        cost=0.95,
    )
    phrase(
        "style",
        "<is_mesh> (with [the] mesh|elements [shown|on|visible] | turn|switch on the mesh) &<end>",
        style="edges",
    )
    phrase("color_by", "paint~|shade~|color~ [it|them] with [the] [local] <field>", cost=0.95)
    phrase("field", "<field:lone_k> &(on|at|in|contours|slice)")
    phrase("style", "<is_mesh> [the] nodes [as points|dots] &<end>", style="points")
    phrase("filler", "hurricane|gale force", cost=1.5)
    phrase("filler", "(instead of | rather than) the|this|an|a instantaneous [snapshot|field|one]")
    phrase("field", "blood|air|gas|fluid|water <field:vector_name>", cost=0.99)
    phrase("thing", "fringe plot|plots", kind="outside")
    phrase("unknown", "<has_vectors> tip &<field>", cost=0.5)
    phrase(
        "filler",
        "<has_vectors> (in plane &<vector_name> | local &<field>"
        " | (perpendicular|normal) to the axis &(at <xyz> =) | of unstructured dataset|grid"
        " | (scaled|sized) by [the] magnitude | symmetry &(plane <xyz> =)"
        " | (mass|mole) fraction of &<field> | pattern~ &(in|on|at)"
        " | is the air|fluid|gas|flow moving|flowing &<bounds>"
        " | at <word> height [,] &(<xyz> =) | and show the cells|elements &<end>)",
        lambda **_: {},
        cost=0.9,
    )
    phrase("out_of_plane", "<has_vectors> (out of plane | plane normal) &<field>", cost=0.9)
    phrase("clip", "<is_mesh> [a] half model|section|cutaway")
    phrase(
        "profile",
        "<has_vectors> (distribution|variation) &([of [the] <field>] along)",
        lambda **_: {},
        cost=0.9,
    )
    phrase(
        "field", "<field:vector_name> in|along the <component:component_name> direction", cost=0.9
    )
    phrase("describe", "(what|which) <fact> (were|was|got) (written|saved|exported|output) [out]")
    phrase("verb", "flood &([the] <field>)", does="show")
    phrase("verb", "blank [out] &([the|all] cells)", does="remove", cost=0.9)
    phrase("thing", "[the] outer|external|domain boundary|walls", kind="outside", cost=0.99)
    phrase("filler", "[at|on] [a|the] (height|elevation|station|level) [of] &(<xyz> =)", cost=0.9)
    phrase("place", "along|on the centerline | along the [central] axis &<end>", _middle)
    phrase("subject", "<has_vectors> cells|elements &(with <field>)", cost=0.9)
    phrase("unknown", "[thermal|momentum|velocity] boundary|shear layer~", cost=0.9)
    phrase(
        "filler",
        "(recirculation|recirculating|backflow|stagnant|stagnation|dead|reversed|reverse|separated"
        " | hurricane|gale|storm force)"
        " [flow|air|wind~] [zone~|region~|area~|bubble~] [,|:|'('] [i.e [.]] [where|with]"
        " &([the] <field> [is] <bounds>) | [the] [material] interface [,|:] (i.e [.] [,] | that is)"
        " &(<field> =)",
        cost=0.9,
    )
    phrase("view", "iso view", sides=(), cost=0.95)
    rule("things", "cuts", lambda: True)
    phrase("several", "trace [the] <field:vector_name> [, [with|as] lines]", _traced, cost=0.95)
    phrase(
        "line",
        "<start:point> (- > | → | to) <end:point>",
        cost=1.1,
    )
    rule("fact", "(element|cell) type~ | (kind~|type~|sort~) of element~|cell~|mesh")
    rule("fact", "(element|node|cell) count~ | mesh size | bounding box size|dimensions|extents")
    rule(
        "located",
        "[a|at|on] [the] point~|cell~|node~|nodal|element~|elemental"
        " [field|variable|data|centered|based]",
    )
    phrase(
        "describe",
        "how many (elements|cells and nodes|points | nodes|points and elements|cells) <available>"
        " | is|are (it|this|that | the <subject> | [the] <field>) [stored|defined]"
        " <located> or <located>",
        lambda **_: {},
        is_of_flow=True,
        cost=0.9,
    )


def _middle() -> dict[str, Any]:
    return {"amounts": (Amount(0.5, of="whole"),)}


def _traced(field: str) -> dict[str, Any]:
    return several(thing={"kind": "streamlines"}, field={"field": field})


def _add_blocks(grammar: Grammar) -> None:
    rule, phrase = grammar.rule, grammar.phrase
    rule(
        "some_blocks",
        "[<block_sort> [called|named]] <own:block> [<block_sort>|surface~|face~|boundary]",
        lambda own, **_: own,
    )
    rule(
        "some_blocks",
        "<block_sort> [number|id|#] <+wanted:count> {(, [and] | and) <+wanted:count>}",
        _numbered,
    )
    rule("some_blocks", "<place:ordinal> <block_sort>", _ranked)
    rule("some_blocks", "<block_sort> called|named <name:word>", _unknown)
    rule(
        "block_list", "<+lists:some_blocks> {(, [and] | and | +) [the] <+lists:some_blocks>}", _all
    )
    phrase("blocks", "[the] <blocks:block_list>", cost=0.95)
    phrase(
        "blocks",
        "[all [of] | each|every] [the|its] [different|named] <block_sorts>"
        " | (each|every) <block_sort>",
        lambda every, **_: {"blocks": every} if every else None,
        cost=0.96,
    )
    phrase(
        "list_blocks",
        "(list | how many | what|which | names of | what are | tell me) [all] [the|its] [available]"
        " [names of [the]] <block_sort> [names] [and|or [the] <block_sort>] <available>",
        lambda **_: {},
        cost=0.9,
    )


def _numbered(wanted: tuple[int, ...], numbers: dict[int, str], **_: Any) -> tuple[str, ...]:
    """One that is not there keeps its number, for the refusal to name."""
    return tuple(numbers.get(number, str(number)) for number in wanted)


def _unknown(name: str, **_: Any) -> tuple[str, ...]:
    return (str(name),)


def _ranked(place: int, every: tuple[str, ...], **_: Any) -> tuple[str, ...] | None:
    return every[place - (place > 0) :][:1] or None


def _all(lists: tuple[tuple[str, ...], ...]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(name for names in lists for name in names))
