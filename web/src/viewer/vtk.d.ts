declare module "@kitware/vtk.js/Filters/General/ImageMarchingCubes/caseTable" {
  const table: { getCase(index: number): number[]; getEdge(edge: number): [number, number] };
  export default table;
}

declare module "@kitware/vtk.js/Rendering/OpenGL/ForwardPass" {
  import type vtkRenderPass from "@kitware/vtk.js/Rendering/SceneGraph/RenderPass";

  const pass: { newInstance(values?: { translucentPass: object }): vtkRenderPass };
  export default pass;
}
