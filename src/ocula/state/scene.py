"""A picture of volumes and meshes: data, layers, camera and annotations."""

from collections.abc import Collection, Iterable
from typing import Literal

from pydantic import Field

from ocula.errors import Refusal
from ocula.state.base import Document, Page, State
from ocula.state.derived import Derived
from ocula.state.ensemble import Ensemble
from ocula.state.feature import Name
from ocula.state.finding import Finding
from ocula.state.layers import Layer, Selection, Vector
from ocula.state.maps import Map
from ocula.state.reads import Budget, Read
from ocula.state.warp import Warp


class Raw(Document):
    """How to read a file that has no header."""

    shape: tuple[int, int, int]
    dtype: str
    offset: int = 0


class Correction(Document):
    """What the user knows about a source better than its header does."""

    raw: Raw | None = None
    spacing: Vector | None = None
    length_units: str | None = None
    field_units: dict[str, str] = Field(default_factory=dict)
    names: tuple[Name, ...] = ()
    derived: tuple[Derived, ...] = ()


class Plane(Document):
    """A clip: what lies on the side that `normal` points to is cut away."""

    origin: Vector
    normal: Vector
    layers: tuple[int, ...] | None = None
    """None clips every layer, later ones too."""


class Camera(Document):
    """Where the viewer stands. What is None follows from what is drawn."""

    vertical: Vector | None = None
    """Which way is up in the data; the named views and turning are about this."""
    front: Vector | None = None
    """Which way the data faces, where its anatomy shows that."""
    direction: Vector | None = None
    """From the target towards the viewer."""
    up: Vector | None = None
    target: Vector | None = None
    distance: float | None = None
    zoom: float = 1.0
    subject: tuple[int, ...] = ()
    """The layers to frame; all of them when empty."""
    projection: Literal["perspective", "parallel"] | None = None


class Ruler(Document):
    """A line that is drawn with its length."""

    start: Vector
    end: Vector


class Tiles(Document):
    """Slices laid flat beside one another, as in a lightbox."""

    each: Literal["plane", "layer"] = "plane"
    columns: int | None = Field(default=None, ge=1)


class Annotations(Document):
    """What is drawn around the data. None shows a thing only where it means something."""

    colorbar: bool = True
    colorbar_title: str | None = None
    legend: bool | None = None
    scalebar: bool = False
    scalebar_length: float | None = None
    timestamp: bool | None = None
    axes: bool | None = None
    outline: bool | None = None
    grid: bool | None = None
    coastlines: bool | None = None
    borders: bool = False
    sides: bool | None = None
    """The letters of the patient's sides."""
    rulers: tuple[Ruler, ...] = ()


class Scene(State):
    page: Page = Field(default_factory=lambda: Page(width=1024, height=768, unit="px", dpi=96))
    data: Selection | None = None
    """The data last chosen; None while a folder is open and no dataset is."""
    corrections: dict[str, Correction] = Field(default_factory=dict)
    layers: tuple[Layer, ...] = ()
    focus: tuple[int, ...] = ()
    """The layers last spoken of: what "it" means."""
    stand_ins: tuple[int, ...] = ()
    """Layers that nobody asked for, shown so that there is a picture until somebody does."""
    clips: tuple[Plane, ...] = ()
    exaggeration: float | None = None
    """How many times z is stretched; None stretches only what would be a sheet."""
    frame: Literal["RAS", "LPS"] | None = None
    """The one in which all scans are placed, where their files differ."""
    convention: Literal["radiological", "neurological"] | None = None
    """Whether a patient's left is on the picture's right, as it is with None, or on its left."""
    tiles: Tiles | None = None
    warp: Warp | None = None
    camera: Camera = Field(default_factory=Camera)
    annotations: Annotations = Field(default_factory=Annotations)
    map: Map = Field(default_factory=Map)
    budget: Budget = Field(default_factory=Budget)
    reads: tuple[Read, ...] = ()
    """What the layers are drawn from, where their data is remote or does not fit whole."""
    shortlist: tuple[str, ...] = ()
    """The catalog's datasets last offered, by name: what "the second one" means."""
    findings: tuple[Finding, ...] = ()
    """Of the last exploration, the most notable first."""
    ensemble: Ensemble | None = None
    """The runs last chosen: what "their" means."""

    @property
    def chosen(self) -> Selection:
        if self.data is None:
            raise Refusal('No dataset is open yet. Try "list the datasets", then "open" one.')
        return self.data

    @property
    def is_drawn(self) -> bool:
        return bool(self.layers)

    @property
    def shown(self) -> tuple[Layer, ...]:
        return tuple(layer for layer in self.layers if layer.visible)

    @property
    def is_tiled(self) -> bool:
        return bool(self.tiles) and {layer.kind for layer in self.shown} == {"slice"}

    @property
    def sources(self) -> tuple[str, ...]:
        used = [self.data, *(d for layer in self.layers for d in (layer.data, layer.color_by))]
        return tuple(dict.fromkeys(data.source for data in used if data))

    def with_layers(self, changed: Iterable[Layer]) -> "Scene":
        """The scene with these layers replaced, or added where their ids are new, and in focus."""
        by_id = {layer.id: layer for layer in changed}
        layers = {layer.id: layer for layer in self.layers} | by_id
        stand_ins = () if by_id.keys() & self.stand_ins else self.stand_ins
        return self.but(layers=tuple(layers.values()), focus=tuple(by_id), stand_ins=stand_ins)

    def without(self, ids: Collection[int]) -> "Scene":
        def kept(some: tuple[int, ...]) -> tuple[int, ...]:
            return tuple(one for one in some if one not in ids)

        clips = (c.but(layers=kept(c.layers)) if c.layers else c for c in self.clips)
        return self.but(
            layers=tuple(
                layer.but(on=None) if getattr(layer, "on", None) in ids else layer
                for layer in self.layers
                if layer.id not in ids
            ),
            focus=kept(self.focus),
            stand_ins=kept(self.stand_ins),
            clips=tuple(clip for clip in clips if clip.layers != ()),
            camera=self.camera.but(subject=kept(self.camera.subject)),
        )
