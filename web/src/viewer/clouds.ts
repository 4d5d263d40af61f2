// biome-ignore-all lint/style/noNonNullAssertion: a cloud has channels, and a curve has points
import vtkDataArray from "@kitware/vtk.js/Common/Core/DataArray";
import vtkImageData from "@kitware/vtk.js/Common/DataModel/ImageData";
import vtkPiecewiseFunction from "@kitware/vtk.js/Common/DataModel/PiecewiseFunction";
import vtkColorTransferFunction from "@kitware/vtk.js/Rendering/Core/ColorTransferFunction";
import vtkVolume from "@kitware/vtk.js/Rendering/Core/Volume";
import vtkVolumeMapper from "@kitware/vtk.js/Rendering/Core/VolumeMapper";
import vtkVolumeProperty from "@kitware/vtk.js/Rendering/Core/VolumeProperty";
import { ColorMixPreset } from "@kitware/vtk.js/Rendering/Core/VolumeProperty/Constants";
import { KINDS, type Numbers } from "./arrays";
import { Palette, previewed, rgbOf } from "./colors";
import type { Cloud, ColorTable } from "./description";
import type { Field } from "./field";
import { shading } from "./shading";
import { Built, type Moment, patchShaders, setCuts } from "./staging";
import { Affine, each, length, unit } from "./vectors";

/** How far below the least value a missing sample is put, as a share of the range. */
const GAP = 0.02;
const TABLE_WIDTH = 4096;

type Curve = readonly (readonly [number, number])[];

/** The fields of a cloud, all equally sharp; undefined until they have arrived. */
export function fieldsOf(cloud: Cloud, { view, arrays }: Moment): Field[] | undefined {
  return KINDS.map((kind) =>
    cloud.channels.map((channel) => arrays.field(view.voxels[channel.voxels], [kind])),
  ).find((fields) => fields.every((field) => field !== undefined));
}

/** Up to four fields, ray-cast together. It is made anew when its fields change. */
export class CloudProp {
  readonly actor = vtkVolume.newInstance();
  private readonly mapper = vtkVolumeMapper.newInstance();
  private readonly look = vtkVolumeProperty.newInstance();
  private readonly shaded = new Built();
  private readonly colored = new Built();

  constructor(private readonly fields: Field[]) {
    const { actor, mapper, look } = this;
    actor.setMapper(mapper);
    mapper.set({ autoAdjustSampleDistances: false, maximumSamplesPerRay: 2 ** 14 });
    mapper.set({ colorTextureWidth: TABLE_WIDTH, opacityTextureWidth: TABLE_WIDTH });
    look.setColorMixPreset(ColorMixPreset.CUSTOM);
    if (fields[0]!.voxels.labels) look.setInterpolationTypeToNearest();
    else look.setInterpolationTypeToLinear();
    for (const [at, field] of fields.entries()) {
      const image = vtkImageData.newInstance();
      image.setDimensions(field.shape);
      const scalars = vtkDataArray.newInstance({ values: castable(field) });
      image.getPointData().setScalars(scalars);
      if (at) mapper.addInputData(image);
      else mapper.setInputData(image);
      actor.setProperty(at, look);
    }
  }

  /** It changes whenever the look does. */
  get stamp(): number {
    return Math.max(...[this.actor, this.mapper, this.look].map((part) => part.getMTime()));
  }

  update(cloud: Cloud, { view, previews }: Moment): void {
    const { actor, mapper, look, fields } = this;
    const { channels, ...rest } = cloud;
    if (this.shaded.isStale(rest, view.lamps, view.scale)) {
      // Lengths are the stage's, and the actor's matrix only turns, mirrors and shears.
      const { columns, origin } = fields[0]!.toWorld.stretched(view.scale);
      const [x, y, z] = columns;
      for (const at of fields.keys())
        mapper.getInputData(at).setSpacing(each((axis) => length(columns[axis])));
      const turn = new Affine([unit(x), unit(y), unit(z)], origin);
      actor.setUserMatrix(Float64Array.from(turn.matrix) as never);
      actor.modified();
      mapper.setSampleDistance(cloud.step);
      if (cloud.is_maximum) mapper.setBlendModeToMaximumIntensity();
      else mapper.setBlendModeToComposite();
      patchShaders(mapper, shading(cloud, view.lamps, fields[0]!.voxels.labels !== null));
      setCuts(mapper, cloud.cuts);
    }
    const dragged = channels.map((channel) => previews.get(channel.layer));
    if (!this.colored.isStale(cloud, dragged)) return;
    for (const [at, channel] of channels.entries()) {
      const [field, preview] = [fields[at]!, dragged[at]];
      const table = previewed(channel.table, preview, cloud.is_maximum ? 1 : 0.35);
      const opacity = preview?.visible === false ? 0 : (preview?.opacity ?? channel.opacity);
      const strength = cloud.is_maximum ? opacity : opacity ** 2;
      look.setRGBTransferFunction(at, colorsOf(table, field));
      look.setScalarOpacity(at, opacitiesOf(preview?.transfer ?? channel.curve, strength, field));
      // A projection takes one sample of each ray, whose opacity no thickness changes.
      look.setScalarOpacityUnitDistance(at, cloud.is_maximum ? cloud.step : cloud.depth);
    }
  }

  dispose(): void {
    this.mapper.delete();
    this.actor.delete();
  }
}

/** The cached copy itself, unless a texture cannot filter its type or its missing samples. */
function castable(field: Field): Numbers {
  const { range, has_gaps, sharp } = field.voxels;
  if (["int8", "int32", "uint32"].includes(sharp.values.dtype)) return new Float32Array(field.data);
  const gap = field.stored(range[0] - GAP * (range[1] - range[0]));
  return has_gaps ? field.data.map((value) => (Number.isNaN(value) ? gap : value)) : field.data;
}

function colorsOf(table: ColorTable, field: Field) {
  const palette = new Palette(table);
  const ramp = vtkColorTransferFunction.newInstance();
  const nodes = table.colors.map((color, at) => {
    const [r, g, b] = rgbOf(color);
    const x = field.stored(palette.valueAt((at + 0.5) / table.colors.length));
    return { x, r, g, b, midpoint: 0.5, sharpness: 0 };
  });
  ramp.setNodes(nodes.length > 1 ? nodes : [nodes[0]!, { ...nodes[0]!, x: nodes[0]!.x + 1 }]);
  return ramp;
}

function opacitiesOf(curve: Curve, strength: number, field: Field) {
  const [least, most] = field.voxels.range;
  let points = curve.toSorted((a, b) => a[0] - b[0]);
  if (points.length === 1) points.push([points[0]![0] + (most - least), points[0]![1]]);
  const lowest = opacityAt(points, least);
  if (field.voxels.has_gaps)
    points = [
      [least - (GAP / 2) * (most - least), 0],
      [least, lowest],
      ...points.filter(([value]) => value > least),
    ];
  const opacities = vtkPiecewiseFunction.newInstance();
  for (const [value, opacity] of points)
    opacities.addPoint(field.stored(value), opacity * strength);
  return opacities;
}

function opacityAt(curve: Curve, value: number): number {
  const below = curve.findLast((point) => point[0] <= value);
  const above = curve.find((point) => point[0] > value);
  if (!below || !above) return (below ?? above)![1];
  return below[1] + ((above[1] - below[1]) * (value - below[0])) / (above[0] - below[0]);
}
