"""Everything that can be done to a scene. Importing this registers the actions."""

from ocula.actions.scene import (
    animations,
    annotations,
    camera,
    data,
    flow,
    layers,
    questions,
    slices,
    style,
    surfaces,
    volumes,
)

__all__ = [
    "animations",
    "annotations",
    "camera",
    "data",
    "flow",
    "layers",
    "questions",
    "slices",
    "style",
    "surfaces",
    "volumes",
]
