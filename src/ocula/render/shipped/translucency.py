"""A translucent surface with depth to it, and smooth edges."""

from typing import Any

from vtkmodules.vtkFiltersHybrid import vtkDepthSortPolyData


def sort_faces(plotter: Any, actor: Any) -> None:
    """Draw the far faces first. VTK's own blending ignores their order and is not anti-aliased."""
    order = vtkDepthSortPolyData()
    order.SetInputData(actor.mapper.dataset)
    order.SetCamera(plotter.camera)
    order.SetProp3D(actor)
    actor.mapper.SetInputConnection(order.GetOutputPort())
    plotter.renderer.SetUseOIT(False)
