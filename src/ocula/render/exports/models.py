"""Surfaces as STL, PLY and glTF."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import trimesh
from trimesh.exchange import gltf, ply, stl
from trimesh.visual import ColorVisuals, TextureVisuals
from trimesh.visual.material import PBRMaterial

from ocula.render.exports.surfaces import Skin

_STL_HEADER = 80


def write_model(skins: Sequence[Skin], units: str, path: Path) -> None:
    """As the suffix says. None of these formats has a place for units, so they go in a comment."""
    units = "_".join(units.replace("µ", "u").replace("Å", "angstrom").split()) or "unknown"
    comment = f"Ocula: world coordinates, units={units}".encode("ascii", "replace")
    if path.suffix == ".stl":
        data = comment.ljust(_STL_HEADER)[:_STL_HEADER] + stl.export_stl(_joined(skins))[80:]
    elif path.suffix == ".ply":
        line = b"\ncomment " + comment + b"\nelement "
        data = ply.export_ply(_joined(skins), vertex_normal=False).replace(b"\nelement ", line, 1)
    else:
        scene = trimesh.Scene(metadata={"length_units": units})
        for skin in skins:
            scene.add_geometry(_painted(skin), geom_name=skin.layer.title)
        if path.suffix == ".glb":
            data = gltf.export_glb(scene, include_normals=True)
        else:
            data = gltf.export_gltf(scene, include_normals=True, embed_buffers=True)["model.gltf"]
    path.write_bytes(data)


def _joined(skins: Sequence[Skin]) -> Any:
    starts = np.cumsum([0, *(len(skin.points) for skin in skins)])
    return trimesh.Trimesh(
        np.concatenate([skin.points for skin in skins]),
        np.concatenate([skin.faces + start for skin, start in zip(skins, starts, strict=False)]),
        vertex_colors=np.concatenate([_rgba(skin, skin.colors) for skin in skins]),
        process=False,
    )


def _painted(skin: Skin) -> Any:
    """In glTF, colours are linear in light, and those of the points multiply the material's."""
    shares = skin.colors / 255
    linear = 255 * np.where(shares < 0.04045, shares / 12.92, ((shares + 0.055) / 1.055) ** 2.4)
    is_plain = not np.ptp(skin.colors, axis=0).any()
    material = PBRMaterial(
        baseColorFactor=_rgba(skin, linear[:1] if is_plain else np.full((1, 3), 255))[0],
        alphaMode="BLEND" if skin.layer.opacity < 1 else "OPAQUE",
        metallicFactor=0.0,
        roughnessFactor=0.6,
        doubleSided=True,
    )
    visual = TextureVisuals(material=material)
    if not is_plain:
        visual.vertex_attributes["color"] = ColorVisuals(
            vertex_colors=linear.round().astype(np.uint8)
        ).vertex_colors
    return trimesh.Trimesh(skin.points, skin.faces, visual=visual, process=False)


def _rgba(skin: Skin, colors: Any) -> Any:
    alpha = np.full(len(colors), 255 * skin.layer.opacity)
    return np.column_stack([colors, alpha]).round().astype(np.uint8)
