"""The things in a scene: kinds of layer, materials and labels."""

from typing import Any

from ocula.actions import scene as actions
from ocula.actions.base import Action
from ocula.language.grammar import Grammar
from ocula.language.scene.phrases.numbers import several

_KINDS: dict[str, type[Action]] = {
    "isosurface": actions.AddIsosurface,
    "isovolume": actions.AddIsovolume,
    "slice": actions.AddSlice,
    "volume": actions.AddVolume,
    "labels": actions.AddLabels,
    "outside": actions.AddSurface,
    "streamlines": actions.AddStreamlines,
    "glyphs": actions.AddGlyphs,
}
_MORE_NOUNS = {
    "surface": "surface|shell|surf|envelope|boundary surface|interface",
    "layer": "layer",
    "isosurface": (
        "isosurf|iso surf|polygonize|isomesh|equipotential|isolevel surface|isovalue surface"
    ),
    "isovolume": "superlevel set|isovol|thresh|binarize|binarization",
    "volume": (
        "vr|vol rend|raytrace|ray trace|gpu volume|vol render|vol"
        " rendering|vol|volrender|vrt|raycasting|ray casting|ray marching"
    ),
    "streamlines": (
        "tube|line|streamline plot|streamtracer|particle trace|particle path|flow path|stream"
        " plot|streamplot"
    ),
    "glyphs": "vector|cone|hedgehog|vector field|flow direction",
    "labels": (
        "organ|tissue|structure|label image|segmented object|labeled object|labeled region"
        "|tissue type|tissue label"
    ),
    "slice": (
        "cross sect|heatmap|reformat|reformation|cutplane|x section|xsection|cut through|planar"
        " cut|plane cut"
    ),
    "outside": (
        "outer boundary|external surface|exterior surface|outer skin|outside surface"
        "|skin of the mesh"
    ),
}
_MATERIALS = """air aorta artery arteries blood bone bones brain bronchi calcium cartilage cell
    cells cloud clouds core cortex crown dentin dentine enamel eye eyes face fat finger fingers
    flesh foliage heart jaw kidney kidneys leaf leaves lesion liver lobe lobes lung lungs mandible
    membrane metal muscle nuclei nucleus orbital plume pot protein pulp ribs root roots scalp
    skeleton skin skull soil spine steel teeth trunk tumor tumour vein veins vessel vessels
    vasculature ventricles water wood branches casing housing fillings airway airways eyewall
    noise calvarium calvaria"""


def add_phrases(grammar: Grammar) -> None:
    _add_nouns(grammar)
    _add_things(grammar)
    _add_names(grammar)


def _add_nouns(grammar: Grammar) -> None:
    nouns = [(kind, word) for kind, action in _KINDS.items() for word in action.words]
    nouns += [(kind, word) for kind, words in _MORE_NOUNS.items() for word in words.split("|")]
    for kind, word in nouns:
        one = word.removesuffix("s")
        grammar.lexicon.add("noun", one, {"kind": kind, "word": one})
        grammar.lexicon.add("noun", f"{one}s", {"kind": kind, "word": one, "is_plural": True})
    grammar.lexicon.update("isovalue", dict.fromkeys(actions.SetIsovalue.words, True))
    materials = [*_MATERIALS.split(), "soft tissue", "white matter", "gray matter"]
    grammar.lexicon.update("material", {word: word for word in materials})


def _add_things(grammar: Grammar) -> None:
    rule, phrase = grammar.rule, grammar.phrase
    rule(
        "thing",
        "<noun> [surface|layer|plot|rendering|render|view|plane|filter|image|visualization]",
    )
    rule(
        "thing",
        "&(slice|section|contour|threshold|isosurface|reslice) <noun> [through] the [whole]"
        " (volume|mesh|model) !render~",
    )
    rule("thing", "<noun> (surfaces|layers|planes|lines|views)", is_plural=True)
    rule(
        "thing",
        "solid region~|volume|block|body | thresholded | as a solid &(<end>|and|in)",
        kind="isovolume",
    )
    rule("thing", "contouring|contoured|isosurfacing|isosurfaced", kind="isosurface")
    rule(
        "thing",
        "marching cubes | (surface | 3 d) reconstruction|recon | surface rendering|render|model"
        " | iso valued surface | ssd",
        kind="surface",
    )
    rule(
        "thing", "boundary|edge &(at <valued> | at <number> | where)", kind="isosurface", cost=-0.01
    )
    rule("thing", "tissue|label class|classes", kind="labels")
    rule("thing", "slicing|sliced", kind="slice")
    rule(
        "thing",
        "(volume | ray) rendered|traced | volumetrically | as a [translucent] cloud|fog",
        kind="volume",
    )
    rule(
        "thing",
        "composite|normal|regular|standard|ordinary"
        " [composite] (blending|blend|mode | [volume] rendering|render) | compositing",
        kind="volume",
        blend="composite",
    )
    rule(
        "brightest",
        "(max|maximum|maximal|brightest) [intensity|voxel|value|point|pixel] [z]"
        " (projection~|blend~|project|proj)",
    )
    rule(
        "brightest",
        "mip|mips|maxip | max ip | blend [mode] [<is>] max|maximum [intensity]"
        " | project the (max|maximum | brightest [voxels|values])",
    )
    rule(
        "brightest",
        "z projection|project [['('] max|maximum [intensity] [')']] | x ray [like|look] | xray"
        " | [the] brightest values|voxels|value|point along each|every ray",
    )
    rule(
        "thing",
        "<brightest> [style|type] [rendering|render|view|mode|image~|picture~|projection"
        " | volume rendering]",
        kind="volume",
        blend="maximum",
    )
    rule(
        "thing",
        "(orthoslices|orthoview|orthoviews|mpr|triplanar|multiplanar | tri|multi planar"
        " | three plane) [view~|reconstruction|reformat|slices]",
        kind="slice",
        axis="orthogonal",
    )
    rule("thing", "midsagittal", kind="slice", axis="sagittal")
    rule("things", "<thing>", lambda is_plural=False, **_: is_plural or None)
    phrase(
        "thing",
        "[as] a [flat|2 d] map | heat map | map of | the map &(<clear>|<color>)"
        " | [a] 2 d image|picture|view | image &(<count> !(x|by|<unit>|<paper_unit>|dpi))",
        kind="slice",
    )
    phrase("thing", "the overlay | [the] last thing [i|you added]", kind="layer")
    phrase("several", "<axis:plane> image|images|picture|cut|cuts", _plane_picture)
    phrase("several", "[the] <middle> of the [z] stack", lambda: several(thing={"kind": "slice"}))
    phrase("thing", "!(label the|it|this|them) <thing>")
    phrase(
        "thing",
        "one's | one !(<unit>|step~|more | {<axis>|<color>|<field>|<clear>} <noun>)",
        kind="same",
    )
    phrase("color", "as [a] [solid] <+colors:color> line|lines", cost=0.9)
    phrase("thing", "ones", kind="same", is_plural=True)
    phrase("thing", "cuts", kind="slice", is_plural=True, cost=1.01)
    phrase("thing", "views", kind="slice", is_plural=True, cost=1.01)
    rule(
        "some_values",
        "[the|all] (<subject>|voxels|everything|region~) [with|where|that] [are|is] [<subject>]",
    )
    phrase(
        "thing",
        "segment|select|extract|isolate &(<some_values> <bounds>)",
        kind="isovolume",
        cost=0.9,
    )
    phrase("several", "(switch|change) [it] to max|maximum intensity &<end>", _projected)
    phrase("in_depth", "[in] 3 d | three dimensional")


def _add_names(grammar: Grammar) -> None:
    rule, phrase = grammar.rule, grammar.phrase
    rule(
        "telling",
        "hot|hotter|cold|warm|cool|fast|faster|slow|strong|stronger|weak|dense|denser|densest"
        "|bright|brighter|dark|dim|high|low|hard|soft|positive|negative",
    )
    rule(
        "told",
        "region~|part~|area~|zone~|core|stuff|voxels|spot~|bits|material|blob~|water~"
        " | <subject>|<field>|<material>|<whole>",
    )
    phrase("qualifier", "<telling> (bits|material|blob~ | &<told>)", cost=0.9)
    phrase(
        "qualifier",
        "positive|negative &([<subject>|<field>|<material>] [<thing>] [at] <number>"
        " !(<xyz>|<unit>))",
        cost=0.5,
    )
    phrase("qualifier", "band|interval &(<span>|of|from)")
    phrase("material", "<name:material> [wall~|tissue]", cost=1.01)
    phrase("named", "<ids:layer_name>", cost=0.99)
    phrase(
        "name",
        "(call|name|rename) (it|this|that) [to|as] <name:free> | called|named <name:free>",
        cost=1.1,
    )
    rule("one_label", "<label:label>", lambda label: label)
    rule("one_label", "<part:label> [of|in [the|its]] <whole:label>", _part_of, cost=-0.01)
    rule(
        "label_list",
        "<+labels:one_label> [label~] {(, [and] | and | + | plus | / | vs"
        " | &<label>) [the|its] <+labels:one_label>}",
    )
    phrase("labels", "[label~] <label_list> [surface~|label~|mask~|tissue|segment]", cost=0.99)
    rule(
        "numbered",
        "label~|segment~|region~|object~|nucleus|nuclei|cell~|id~|class|tissue~|structure~",
    )
    rule("label_numbers", "<n:count> !(%|<unit>|opacity)", lambda n: (n,))
    rule("label_numbers", "<a:count> to|through|- <b:count>", _label_span)
    phrase(
        "labels",
        "<numbered> [number~|#|id~|value~ | no .] <+numbers:label_numbers>"
        " {(, [and] | and | + | plus) [<numbered>] <+numbers:label_numbers>}",
    )


def _part_of(part: Any, whole: Any) -> Any:
    """ "The retina of the eye" and "the eye's retina" are the one label that both words fit."""
    narrow, wide = sorted((part, whole), key=lambda name: len(name.values))
    return narrow if set(narrow.values) < set(wide.values) else None


def _projected() -> dict[str, Any]:
    return several(verb={"does": "switch"}, thing={"kind": "volume", "blend": "maximum"})


def _plane_picture(axis: str) -> dict[str, Any]:
    return several(axes={"axes": (axis,)}, thing={"kind": "slice"})


def _label_span(a: int, b: int) -> tuple[int, ...] | None:
    return tuple(range(a, b + 1)) if 0 < b - a < 10_000 else None
