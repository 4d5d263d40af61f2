import vtkDataArray from "@kitware/vtk.js/Common/Core/DataArray";
import vtkImageData from "@kitware/vtk.js/Common/DataModel/ImageData";
import vtkPolyData from "@kitware/vtk.js/Common/DataModel/PolyData";
import vtkActor from "@kitware/vtk.js/Rendering/Core/Actor";
import vtkMapper from "@kitware/vtk.js/Rendering/Core/Mapper";
import { Representation } from "@kitware/vtk.js/Rendering/Core/Property/Constants";
import vtkTexture from "@kitware/vtk.js/Rendering/Core/Texture";
import type { Numbers } from "./arrays";
import { type Palette, rgbOf } from "./colors";
import type { Cut, Shape } from "./description";
import { type Mesh, sortedPolys } from "./meshes";
import { paint } from "./planes";
import { Built, float, type Moment, type Patch, patchShaders, setCuts } from "./staging";
import { dot, type Vector } from "./vectors";

const STYLES = {
  surface: Representation.SURFACE,
  wireframe: Representation.WIREFRAME,
  points: Representation.POINTS,
};
/** While the camera turns, faces are sorted again after about fifteen degrees. */
const NEAR_ENOUGH = 0.965;
const ABOVE_MAP = 400;
const TRANSLUCENT: Patch[] = [
  // As in VTK, a volume shows through, and near and far faces count alike.
  ["Fragment", "if (depthRequest == 1) {", "if (depthRequest == 1) { discard;"],
  ["Fragment", "pow(max(1.1 - gl_FragCoord.z, 0.0), 2.0)", "1.0"],
];

const array = (numberOfComponents: number, values: Numbers) =>
  vtkDataArray.newInstance({ numberOfComponents, values });

/** A mesh in its colours, as a vtk.js actor. */
export class Surface {
  readonly actor = vtkActor.newInstance();
  /** Whether it is translucent, and has its faces in order. */
  isSorted = false;
  private readonly mapper = vtkMapper.newInstance();
  private data = vtkPolyData.newInstance();
  private mesh?: Mesh;
  private sortedFor?: Vector;
  private painted = new Built();
  private readonly finished = new Built();

  constructor() {
    this.actor.setMapper(this.mapper);
    this.mapper.setInputData(this.data);
    this.mapper.setColorModeToDirectScalars();
  }

  /** It changes whenever the look does. */
  get stamp(): number {
    return Math.max(...[this.actor, this.mapper, this.data].map((part) => part.getMTime()));
  }

  setMesh(mesh: Mesh): void {
    const data = vtkPolyData.newInstance();
    data.getPoints().setData(mesh.points, 3);
    if (mesh.normals) data.getPointData().setNormals(array(3, mesh.normals));
    if (mesh.verts) data.getVerts().setData(mesh.verts);
    if (mesh.lines) data.getLines().setData(mesh.lines);
    if (mesh.polys) data.getPolys().setData(mesh.polys);
    if (mesh.strips) data.getStrips().setData(mesh.strips);
    this.actor.setUserMatrix(Float64Array.from(mesh.toStage.matrix) as never);
    this.actor.modified();
    this.mapper.setInputData(data);
    [this.mesh, this.data, this.painted, this.sortedFor] = [mesh, data, new Built(), undefined];
  }

  update(
    finish: Shape["finish"],
    palette: Palette | undefined,
    isPlain: boolean,
    cuts: readonly Cut[],
    { pose, isMoving }: Moment,
  ): void {
    const { mesh } = this;
    if (!mesh) return;
    if (this.painted.isStale(palette?.table, isPlain)) this.paint(mesh, palette, isPlain);
    const isTextured = this.actor.getTextures().length > 0;
    const isTranslucent = finish.opacity < 1 || Boolean(palette?.isTranslucent);
    // As in VTK, bare lines and points take no light.
    const lighting = finish.lighting && Boolean(mesh.polys ?? mesh.strips ?? mesh.normals);
    const raised = mesh.isOnMap ? ABOVE_MAP : finish.raised;
    const own = { ...finish, lighting, raised };
    if (this.finished.isStale(own, cuts, isTextured, isTranslucent))
      this.finish(own, cuts, isTextured, isTranslucent);
    this.isSorted = finish.is_sorted && isTranslucent && !mesh.values?.isOnCells;
    const likeness = this.sortedFor ? dot(this.sortedFor, pose.direction) : -1;
    if (this.isSorted && likeness < (isMoving ? NEAR_ENOUGH : 1 - 1e-6)) {
      this.data.getPolys().setData(sortedPolys(mesh, pose.direction));
      this.data.modified();
      this.sortedFor = pose.direction;
    }
  }

  dispose(): void {
    this.mapper.delete();
    this.actor.delete();
  }

  private finish(
    finish: Shape["finish"],
    cuts: readonly Cut[],
    isTextured: boolean,
    isTranslucent: boolean,
  ): void {
    const look = this.actor.getProperty();
    look.setColor(...rgbOf(isTextured ? "#ffffff" : finish.color));
    look.setSpecularColor(...rgbOf(finish.specular_color));
    look.setEdgeColor(...rgbOf(finish.edge_color ?? "#000000"));
    look.set({
      opacity: finish.opacity,
      edgeOpacity: finish.opacity,
      representation: STYLES[finish.style],
      lighting: finish.lighting,
      ambient: finish.ambient,
      diffuse: finish.diffuse,
      specular: finish.specular,
      specularPower: finish.specular_power,
      edgeVisibility: finish.edge_color !== null,
      lineWidth: finish.line_width,
      pointSize: finish.point_size,
    });
    this.actor.setForceTranslucent(isTranslucent);
    this.actor.setForceOpaque(!isTranslucent);
    const depth = `gl_FragDepth = gl_FragCoord.z - ${float(finish.raised / 65000)};`;
    const raised: Patch[] = finish.raised ? [["Fragment", "//VTK::Depth::Impl", depth]] : [];
    patchShaders(this.mapper, isTranslucent ? TRANSLUCENT : [], raised);
    setCuts(this.mapper, cuts);
  }

  private paint({ values, picture }: Mesh, palette: Palette | undefined, isPlain: boolean): void {
    this.actor.removeAllTextures();
    this.mapper.setScalarVisibility(false);
    if (picture) {
      const { field, raster, isTiled, places } = picture;
      this.drape(paint(field, raster, palette, isTiled), raster.width, !isTiled, places);
    } else if (values && !isPlain) {
      const { data, isOnCells, offset, factor } = values;
      const value = (stored: number) => offset + factor * stored;
      if (data instanceof Uint8Array) this.tint(data, isOnCells);
      else if (palette && (isOnCells || palette.table.scale === "labels")) {
        const colors = Uint32Array.from(data, (stored) => palette.pick(value(stored)));
        this.tint(new Uint8Array(colors.buffer), isOnCells);
      } else if (palette) {
        // The second row is for what is missing, and takes every face that touches it.
        const rows = Uint32Array.from([...palette.colors, ...palette.colors]);
        rows.fill(palette.missing, palette.colors.length);
        const places = new Float32Array(2 * data.length);
        data.forEach((stored, at) => {
          places[2 * at] = palette.place(value(stored)) || 0;
          places[2 * at + 1] = Number.isNaN(stored) ? 1 : 0.49;
        });
        this.drape(new Uint8ClampedArray(rows.buffer), palette.colors.length, false, places);
      }
    }
    this.data.modified();
  }

  private tint(colors: Uint8Array, isOnCells: boolean): void {
    (isOnCells ? this.data.getCellData() : this.data.getPointData()).setScalars(array(4, colors));
    this.mapper.setScalarVisibility(true);
  }

  private drape(bytes: Uint8ClampedArray, width: number, isSmooth: boolean, places: Float32Array) {
    const image = vtkImageData.newInstance();
    image.setDimensions(width, bytes.length / 4 / width, 1);
    image.getPointData().setScalars(array(4, new Uint8Array(bytes.buffer as ArrayBuffer)));
    const texture = vtkTexture.newInstance({ interpolate: isSmooth, edgeClamp: true });
    texture.setInputData(image);
    this.actor.addTexture(texture);
    this.data.getPointData().setTCoords(array(2, places));
  }
}
