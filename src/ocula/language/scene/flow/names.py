"""Words that mean something only with a mesh that has blocks, or with a warp."""

import re
from collections import defaultdict

from ocula.analysis.derived.fields import is_unnamed, stored
from ocula.analysis.derived.flows import velocity_of
from ocula.language.lexicon import Lexicon, spoken_forms
from ocula.language.tokens import words_of
from ocula.sources import Description
from ocula.state.scene import Scene
from ocula.wording import listing

_SORTS = {
    "block": "block|zone|region|element block|part",
    "patch": "patch|patches|boundaries|boundary patch|boundary patches|boundary condition|side set"
    "|sideset|boundary face",
}
_KINDS_OF_PATCH = ("wall", "inlet", "outlet", "symmetry")
_SAME = {"inflow": "inlet", "outflow": "outlet", "exit": "outlet", "interior": "internalmesh"}
_MOVES = ("displacement", "deformation", "deflection")
_SOLVED_FOR = {
    "stress|mises|^s_?(eqv|[xyz1-3]+)?$|sigma": "stress|stresses|von mises|von mises stress"
    "|mises stress|equivalent stress|principal stress|seqv|safety factor|factor of safety",
    "strain|^e(p[a-z]+)?$": "strain|strains|principal strain|plastic strain|elastic strain",
    "shear|wss|tau": "wall shear stress|wall shear|wss|skin friction",
    "mach|^ma$": "mach|mach number",
    "plus": "yplus|y plus",
}
"""What no formula gives without the material, and the names of the fields that would hold it."""
_OF_WARPS = re.compile(
    r"warp|deform|displaced?\b|deflect|displacements? (scal|magnif|exagg)"
    r"|(scal|magnif|exagg|amplif)\w* (up )?the disp|(apply|blow up) the disp",
    re.I,
)


def add_flow_names(lexicon: Lexicon, description: Description) -> None:
    _add_blocks(lexicon, description)
    _add_quantities(lexicon, description)
    names = [field.name for field in stored(description.fields)]
    lexicon.facts |= {"is_mesh"} if description.kind == "mesh" else set()
    if velocity_of(description.fields) is not None:
        lexicon.facts.add("has_vectors")
        for written, said in _SOLVED_FOR.items():
            if not any(re.search(written, name.lower()) for name in names):
                for word in said.split("|"):
                    what = f"work that out, and the file has only {listing(names, most=8)}"
                    lexicon.add("unsolved", word, {"what": what})


def _add_blocks(lexicon: Lexicon, description: Description) -> None:
    if len(description.blocks) < 2:
        return
    lexicon.update("drop_word", dict.fromkeys(["drop", "loss"], True))
    groups = defaultdict(list)
    for block in description.blocks:
        steps = block.name.split("/")
        kinds = [kind for kind in _KINDS_OF_PATCH if block.is_patch and kind in steps[-1].lower()]
        for said in dict.fromkeys(one.lower() for one in (steps[-1], *kinds)):
            groups[said].append(block.name)
    groups |= {said: groups[own] for said, own in _SAME.items() if own in groups}
    own = {block.name: (block.name,) for block in description.blocks}
    # Beside a patch "wall", "the walls" are all that are walls.
    lexicon.update(
        "block",
        own
        | {
            f"{n}s": tuple(groups[n]) for n in _KINDS_OF_PATCH if n in groups and f"{n}s" not in own
        },
    )
    for name, names in (*own.items(), *groups.items()):
        if not name.isdecimal():
            lexicon.update("block", dict.fromkeys([name, *spoken_forms(name)], tuple(names)))
    for sort, words in _SORTS.items():
        blocks = [one for one in description.blocks if one.is_patch == (sort == "patch")]
        numbers = {one.number: one.name for one in blocks}
        if sort == "patch":
            last = ((words_of(one.name) or ("",))[-1] for one in blocks)
            numbers = {int(n): b.name for n, b in zip(last, blocks, strict=True) if n.isdecimal()}
        facts = {"every": tuple(one.name for one in blocks), "numbers": numbers}
        for word in words.split("|"):
            lexicon.update("block_sort", dict.fromkeys([word, f"{word}s"], facts))
            is_plural = word.endswith("s")
            lexicon.add("block_sorts", word if is_plural else f"{word}s", facts)


def _add_quantities(lexicon: Lexicon, description: Description) -> None:
    vectors = [field.name for field in description.fields if field.components in (2, 3)]
    for name in [name for name in vectors if re.search("disp|deform|deflect", name.lower())][:1]:
        said = [f"{lead}{word}" for word in _MOVES for lead in ("", "total ", "resultant ")]
        for category in ("field_name", "vector_name"):
            lexicon.update(category, dict.fromkeys([*said, *(f"{w}s" for w in said), "usum"], name))
        lexicon.update("moving", dict.fromkeys(["move", "moves", "deflects", "deforms"], name))
        for component, axis in enumerate("xyz"):
            for short in (f"u{axis}", f"u{component + 1}"):
                lexicon.add("field", short, {"field": name, "component": component})
    if isinstance(flow := velocity_of(description.fields), str):
        lexicon.add("how_fast", "how fast", flow)
        lexicon.add("field", "axial velocity", {"field": flow, "component": 2})
        taken = {field.name.lower() for field in description.fields}
        for component, axis in enumerate("xyz"):
            for name in {
                f"{letter}{joint}{axis}" for letter in "uv" for joint in ("", "_")
            } - taken:
                lexicon.add("field", name, {"field": flow, "component": component})
    for field in (one for one in description.fields if one.name.lower() in ("ke", "tke")):
        lexicon.add("lone_k", "k", field.name)
    first, *others = stored(description.fields)
    if not others and (is_unnamed(first.name) or re.match("conc|dens|sal", first.name.lower())):
        lexicon.update(
            "substance", dict.fromkeys(["salt", "solute", "tracer", "dye", "concentration"], True)
        )


def add_warp(lexicon: Lexicon, request: str, scene: Scene) -> None:
    """Then "scaled 1000 times" is said of the warp."""
    if scene.warp or _OF_WARPS.search(request):
        verbs = "scale scaled scaling magnify magnified magnification exaggerate exaggerated"
        verbs += " exaggeration amplify amplified amplification factor"
        lexicon.add("warp_scale", "blow up", True)
        lexicon.update("warp_scale", dict.fromkeys(verbs.split(), True))
        lexicon.update("warp_times", dict.fromkeys(["x", "times", "fold", "*"], True))
        lexicon.update("warp_before", dict.fromkeys(["original", "initial", "unloaded"], True))
        # Beside other words, a bare factor is the warp's only if that is spoken of.
        for category in ("warp_word", *["warp_said"] * bool(_OF_WARPS.search(request))):
            lexicon.update(category, dict.fromkeys(words_of(request), True))
        for glued in re.findall(r"\bx(\d+(?:\.\d+)?(?:e\d+)?)\b", request.lower()):
            lexicon.add("warp_glued", f"x{glued}", float(glued))
        lexicon.update("warp_true", dict.fromkeys(["true", "real", "actual"], True))
