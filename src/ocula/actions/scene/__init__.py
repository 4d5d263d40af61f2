"""Everything that can be done to a scene. Importing this registers the actions."""

from ocula.actions.scene.animations import AnimateTime, Turntable
from ocula.actions.scene.annotations import Annotate, SetExaggeration
from ocula.actions.scene.camera import (
    ResetCamera,
    Rotate,
    SetCamera,
    SetProjection,
    SetUp,
    SetView,
    Zoom,
)
from ocula.actions.scene.catalog import (
    GetCatalogStatistics,
    ListGroups,
    RecommendDatasets,
    ResolveDataset,
    SearchCatalog,
)
from ocula.actions.scene.clips import Clip, Unclip
from ocula.actions.scene.data import Crop, OpenDataset, SelectField, SetSpacing, SetTime, SetUnits
from ocula.actions.scene.features import ExplainIsovalue, NameFeature, ShowFeature
from ocula.actions.scene.flow import AddGlyphs, AddStreamlines
from ocula.actions.scene.layers import HideLayer, RemoveLayer, Reset, ShowData, ShowLayer
from ocula.actions.scene.materials import AddBoundaries, GetSimilarityMap, ListMaterials
from ocula.actions.scene.pieces import KeepPieces
from ocula.actions.scene.profiles import GetProfile
from ocula.actions.scene.questions import (
    Describe,
    GetHistogram,
    ListDatasets,
    ListLabels,
    ListLayers,
)
from ocula.actions.scene.reads import ReadData, SetResolution
from ocula.actions.scene.slices import AddSlice, MoveSlice
from ocula.actions.scene.statistics import GetStatistics
from ocula.actions.scene.style import SetStyle
from ocula.actions.scene.surfaces import (
    AddIsosurface,
    AddIsovolume,
    AddLabels,
    AddSurface,
    SetIsovalue,
    SetValueRange,
)
from ocula.actions.scene.vision import DescribePicture, FindFeature
from ocula.actions.scene.volumes import AddVolume, SetTransferFunction

__all__ = [
    "AddBoundaries",
    "AddGlyphs",
    "AddIsosurface",
    "AddIsovolume",
    "AddLabels",
    "AddSlice",
    "AddStreamlines",
    "AddSurface",
    "AddVolume",
    "AnimateTime",
    "Annotate",
    "Clip",
    "Crop",
    "Describe",
    "DescribePicture",
    "ExplainIsovalue",
    "FindFeature",
    "GetCatalogStatistics",
    "GetHistogram",
    "GetProfile",
    "GetSimilarityMap",
    "GetStatistics",
    "HideLayer",
    "KeepPieces",
    "ListDatasets",
    "ListGroups",
    "ListLabels",
    "ListLayers",
    "ListMaterials",
    "MoveSlice",
    "NameFeature",
    "OpenDataset",
    "ReadData",
    "RecommendDatasets",
    "RemoveLayer",
    "Reset",
    "ResetCamera",
    "ResolveDataset",
    "Rotate",
    "SearchCatalog",
    "SelectField",
    "SetCamera",
    "SetExaggeration",
    "SetIsovalue",
    "SetProjection",
    "SetResolution",
    "SetSpacing",
    "SetStyle",
    "SetTime",
    "SetTransferFunction",
    "SetUnits",
    "SetUp",
    "SetValueRange",
    "SetView",
    "ShowData",
    "ShowFeature",
    "ShowLayer",
    "Turntable",
    "Unclip",
    "Zoom",
]
