"""A renderer's props as datasets in files, and their display properties as plain data."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from vtkmodules.util import numpy_support
from vtkmodules.vtkCommonCore import reference
from vtkmodules.vtkCommonDataModel import vtkImageData
from vtkmodules.vtkCommonTransforms import vtkTransform
from vtkmodules.vtkFiltersCore import vtkResampleToImage
from vtkmodules.vtkFiltersGeneral import vtkTransformFilter
from vtkmodules.vtkFiltersGeometry import vtkCompositeDataGeometryFilter, vtkGeometryFilter
from vtkmodules.vtkIOXML import vtkXMLDataSetWriter
from vtkmodules.vtkRenderingCore import vtkAbstractMapper, vtkRenderer

Json = dict[str, Any]
_STYLES = ("points", "wireframe", "surface")
_PAGE = 1024, 768
_SAMPLES = 256
to_vtk: Any = numpy_support.numpy_to_vtk
to_numpy: Any = numpy_support.vtk_to_numpy


class Unfit(Exception):
    """The prop cannot leave the sandbox."""


def describe(renderer: Any) -> Json:
    made: Json = {
        "parts": [],
        "texts": [],
        "lost": [],
        "background": _hex(renderer.GetBackground()),
    }
    for number, (prop, matrix) in enumerate(_props(renderer)):
        try:
            if prop.IsA("vtkTextActor") or prop.IsA("vtkBillboardTextActor3D"):
                made["texts"].append(_text(prop))
            elif prop.IsA("vtkCornerAnnotation"):
                made["texts"] += _corners(prop)
            elif prop.IsA("vtkScalarBarActor"):
                made["color_title"] = prop.GetTitle()
            elif not prop.IsA("vtkProp3D") or not hasattr(prop, "GetMapper"):
                raise Unfit(f"a {prop.GetClassName()}")
            elif prop.GetMapper() is None:
                raise Unfit(f"a {prop.GetClassName()} that has no mapper")
            else:
                kind = _volume if prop.IsA("vtkVolume") else _mesh
                kind = _image if prop.IsA("vtkImageSlice") else kind
                data, look = kind(prop, _input(prop.GetMapper()), matrix or prop.GetMatrix())
                made["parts"].append(look | _saved(data, number) | _cuts(prop.GetMapper()))
        except Unfit as error:
            made["lost"].append(str(error))
    camera, fresh = renderer.GetActiveCamera(), vtkRenderer().GetActiveCamera()
    if camera.GetDirectionOfProjection() != fresh.GetDirectionOfProjection():
        made["lost"].append("a move of the camera")
    made["lost"] += ["lights"] * bool(renderer.GetLights().GetNumberOfItems())
    made["lost"] += ["a gradient behind the scene"] * bool(renderer.GetGradientBackground())
    return made


def _props(renderer: Any) -> Iterator[tuple[Any, Any]]:
    """An assembly's parts, each with the matrix that places it."""
    for top in renderer.GetViewProps():
        top.InitPathTraversal()
        while top.GetVisibility() and (path := top.GetNextPath()):
            node = path.GetLastNode()
            if node.GetViewProp().GetVisibility():
                yield node.GetViewProp(), node.GetMatrix()


def _input(mapper: Any) -> Any:
    if mapper.IsA("vtkGlyph3DMapper"):
        raise Unfit("a vtkGlyph3DMapper (vtkGlyph3D does the same)")
    if not mapper.GetNumberOfInputConnections(0):
        raise Unfit("a mapper that has no input")
    mapper.GetInputAlgorithm().Update()
    return mapper.GetInputDataObject(0, 0)


def _filtered(algorithm: Any, data: Any) -> Any:
    algorithm.SetInputDataObject(data)
    algorithm.Update()
    return algorithm.GetOutput()


def _surface(data: Any, matrix: Any) -> Any:
    is_composite = data.IsA("vtkCompositeDataSet")
    data = _filtered(
        vtkCompositeDataGeometryFilter() if is_composite else vtkGeometryFilter(), data
    )
    if matrix.IsIdentity():
        return data
    mover, transform = vtkTransformFilter(), vtkTransform()
    transform.SetMatrix(matrix)
    mover.SetTransform(transform)
    return _filtered(mover, data)


def _mesh(actor: Any, data: Any, matrix: Any) -> tuple[Any, Json]:
    if actor.IsA("vtkFollower") or actor.GetTexture():
        raise Unfit("a texture" if actor.GetTexture() else "a vtkFollower")
    mapper, own, surface = actor.GetMapper(), actor.GetProperty(), _surface(data, matrix)
    look = {
        "kind": "mesh",
        "color": _hex(own.GetDiffuseColor()),
        "opacity": own.GetOpacity(),
        "style": _STYLES[own.GetRepresentation()],
        "edge_color": _hex(own.GetEdgeColor()) if own.GetEdgeVisibility() else None,
        "line_width": own.GetLineWidth(),
        "point_size": own.GetPointSize(),
        "lighting": own.GetLighting(),
        "ambient": own.GetAmbient(),
        "specular": own.GetSpecular(),
        "specular_power": own.GetSpecularPower(),
    }
    on_cells: Any = reference(0)
    scalars = vtkAbstractMapper.GetScalars(
        surface, mapper.GetScalarMode(), mapper.GetArrayAccessMode(),
        mapper.GetArrayId(), mapper.GetArrayName(), on_cells,
    )  # fmt: skip
    if not (mapper.GetScalarVisibility() and scalars and scalars.GetNumberOfTuples()):
        return _with_only(surface, None), look
    values, table = to_numpy(scalars), mapper.GetLookupTable()
    is_direct = mapper.GetColorMode() == 2 or (mapper.GetColorMode(), values.dtype) == (0, "uint8")
    if is_direct and values.ndim == 2 and values.shape[1] >= 3:
        return _with_only(surface, values, int(on_cells)), look | {"is_rgb": True}
    if values.ndim == 2:
        part = table.GetVectorComponent() if table.GetVectorMode() == 1 else None
        values = np.linalg.norm(values, axis=1) if part is None else values[:, part]
    if not mapper.GetUseLookupTableScalarRange():
        table.SetRange(mapper.GetScalarRange())
    table.Build()
    colors = _colors(table, *table.GetRange()) | {"name": scalars.GetName() or ""}
    return _with_only(surface, values, int(on_cells)), look | {"colors": colors}


def _image(actor: Any, data: Any, matrix: Any) -> tuple[Any, Json]:
    from vtkmodules.vtkImagingCore import vtkExtractVOI

    mapper, own, cut = actor.GetMapper(), actor.GetProperty(), vtkExtractVOI()
    if not mapper.IsA("vtkImageSliceMapper"):
        raise Unfit(f"a {mapper.GetClassName()} (vtkCutter does the same)")
    extent, axis = list(data.GetExtent()), mapper.GetOrientation()
    if actor.IsA("vtkImageActor") and actor.GetDisplayExtent()[1] >= 0:
        extent = list(actor.GetDisplayExtent())
    elif all(low < high for low, high in zip(extent[::2], extent[1::2], strict=True)):
        extent[2 * axis : 2 * axis + 2] = [mapper.GetSliceNumber()] * 2
    cut.SetVOI(extent)
    surface = _surface(_filtered(cut, data), matrix)
    look = {"kind": "mesh", "opacity": own.GetOpacity(), "lighting": False}
    if (scalars := surface.GetPointData().GetScalars()) is None:
        raise Unfit("an image that has no values")
    if scalars.GetNumberOfComponents() >= 3:
        return _with_only(surface, to_numpy(scalars)), look | {"is_rgb": True}
    ends = [own.GetColorLevel() + side * own.GetColorWindow() / 2 for side in (-1, 1)]
    colors: Json = {"range": ends, "table": [[grey, grey, grey, 255] for grey in range(256)]}
    if table := own.GetLookupTable():
        colors = _colors(table, *table.GetRange())
        colors |= {} if own.GetUseLookupTableScalarRange() else {"range": ends}
    colors["name"] = scalars.GetName() or ""
    return _with_only(surface, to_numpy(scalars)), look | {"colors": colors}


def _volume(volume: Any, data: Any, matrix: Any) -> tuple[Any, Json]:
    mapper, own = volume.GetMapper(), volume.GetProperty()
    if mapper.GetBlendMode() > 1:
        raise Unfit("a volume blended other than by compositing or by its maximum")
    name = mapper.GetArrayName() if mapper.GetScalarMode() == 3 else None
    if not data.IsA("vtkImageData"):
        active, even = data.GetPointData().GetScalars(), vtkResampleToImage()
        even.SetSamplingDimensions(128, 128, 128)
        name, data = name or (active and active.GetName()), _filtered(even, data)
    scalars = data.GetPointData().GetArray(name) if name else data.GetPointData().GetScalars()
    if scalars is None or scalars.GetNumberOfComponents() != 1:
        raise Unfit("a volume that has not one value at each point")
    image, place = vtkImageData(), vtkTransform()
    image.CopyStructure(data)
    place.SetMatrix(matrix)
    place.Concatenate(data.GetIndexToPhysicalMatrix())
    image.ApplyIndexToPhysicalMatrix(place.GetMatrix())
    image.GetPointData().SetScalars(scalars)
    curve, node, opacities = own.GetScalarOpacity(), [0.0] * 4, []
    for index in range(curve.GetSize()):
        curve.GetNodeValue(index, node)
        opacities.append((node[0], min(max(node[1], 0), 1)))
    ramp = own.GetRGBTransferFunction() if own.GetColorChannels() == 3 else None
    colors = {"range": scalars.GetRange(), "table": [[grey] * 3 + [255] for grey in range(256)]}
    colors = _colors(ramp, *ramp.GetRange()) if ramp and ramp.GetSize() else colors
    if own.HasGradientOpacity() and len(set(_gradient_opacities(own))) > 1:
        raise Unfit("a volume with a gradient opacity")
    return _with_only(image, to_numpy(scalars)), {
        "kind": "volume",
        "colors": colors | {"name": scalars.GetName() or ""},
        "opacities": opacities,
        "depth": own.GetScalarOpacityUnitDistance(),
        "is_maximum": mapper.GetBlendMode() == 1,
    }


def _gradient_opacities(own: Any) -> list[float]:
    curve = own.GetGradientOpacity()
    low, high = curve.GetRange()
    return [curve.GetValue(x) for x in np.linspace(low, high, 9)]


def _colors(table: Any, low: float, high: float) -> Json:
    is_log = bool(table.UsingLogScale()) and low > 0
    high = high if high > low else low + max(abs(low), 1) * 1e-6
    edges = (np.geomspace if is_log else np.linspace)(low, high, _SAMPLES + 1)
    rows, rgb = [], [0.0] * 3
    for middle in (edges[1:] + edges[:-1]) / 2:
        table.GetColor(middle, rgb)
        rows.append([round(255 * part) for part in (*rgb, table.GetOpacity(middle))])
    return {"range": (low, high), "table": rows, "is_log": is_log}


def _with_only(data: Any, values: Any, on_cells: int = 0) -> Any:
    bare = data.NewInstance()
    bare.CopyStructure(data)
    if values is not None:
        array = to_vtk(np.ascontiguousarray(values), deep=True)
        array.SetName("values")
        (bare.GetCellData() if on_cells else bare.GetPointData()).SetScalars(array)
    return bare


def _saved(data: Any, number: int) -> Json:
    name = f"part_{number}.{'vti' if data.IsA('vtkImageData') else 'vtp'}"
    writer = vtkXMLDataSetWriter()
    writer.SetInputData(data)
    writer.SetFileName(name)
    writer.SetCompressorTypeToNone()
    writer.SetEncodeAppendedData(False)
    writer.Write()
    return {"file": name}


def _cuts(mapper: Any) -> Json:
    """VTK keeps the side that the normal points to."""
    planes = mapper.GetClippingPlanes() or ()
    return {"clips": [([-n for n in plane.GetNormal()], plane.GetOrigin()) for plane in planes]}


def _text(actor: Any) -> Json:
    own = actor.GetTextProperty()
    text = {
        "text": actor.GetInput() or "",
        "size": own.GetFontSize(),
        "color": _hex(own.GetColor()),
    }
    if actor.IsA("vtkProp3D"):
        return text | {"point": actor.GetPosition()}
    coordinate = actor.GetPositionCoordinate()
    place = coordinate.GetValue()[:2]
    if coordinate.GetCoordinateSystemAsString() == "World":
        return text | {"point": coordinate.GetValue()}
    if "Normalized" not in coordinate.GetCoordinateSystemAsString():
        place = np.divide(place, _PAGE).tolist()
    return text | {"place": place, "align": ("left", "center", "right")[own.GetJustification()]}


def _corners(actor: Any) -> Iterator[Json]:
    places: tuple[tuple[float, float], ...] = (
        (0.02, 0.04),
        (0.98, 0.04),
        (0.02, 0.96),
        (0.98, 0.96),
        (0.5, 0.04),
    )
    places += ((0.98, 0.5), (0.02, 0.5), (0.5, 0.96))
    for corner, place in enumerate(places):
        if words := actor.GetText(corner):
            align = "left" if place[0] < 0.5 else "right" if place[0] > 0.5 else "center"
            color = _hex(actor.GetTextProperty().GetColor())
            yield {"text": words, "size": 18, "color": color, "place": place, "align": align}


def _hex(color: Any) -> str:
    return "#" + "".join(f"{round(255 * min(max(part, 0), 1)):02x}" for part in color[:3])
