import vtkPlane from "@kitware/vtk.js/Common/DataModel/Plane";
import type vtkAbstractMapper from "@kitware/vtk.js/Rendering/Core/AbstractMapper";
import type { Arrays } from "./arrays";
import type { Cut, Pose, Previews, View } from "./description";
import { scaled } from "./vectors";

/** All that one frame is drawn from. */
export interface Moment {
  view: View;
  pose: Pose;
  previews: Previews;
  arrays: Arrays;
  /** Whether something is being dragged, so that being quick matters more than being fine. */
  isMoving: boolean;
}

/** Remembers what was last built, so that it is built again only when that changes. */
export class Built {
  private last?: string;

  isStale(...inputs: unknown[]): boolean {
    const [last, now] = [this.last, JSON.stringify(inputs)];
    this.last = now;
    return last !== now;
  }
}

export function setCuts(mapper: vtkAbstractMapper, cuts: readonly Cut[]): void {
  mapper.removeAllClippingPlanes();
  for (const { normal, origin } of cuts)
    mapper.addClippingPlane(vtkPlane.newInstance({ normal: scaled(normal, -1), origin }));
  mapper.modified();
}

export type Patch = [shader: "Vertex" | "Fragment", original: string, replacement: string];

/** Changes to vtk.js's shaders, made after its own unless they are `early`. */
export function patchShaders(mapper: vtkAbstractMapper, late: Patch[], early: Patch[] = []): void {
  const ShaderReplacements = [...early, ...late].map(
    ([shaderType, originalValue, replacementValue], at) => ({
      shaderType,
      originalValue,
      replacementValue,
      replaceFirst: at < early.length,
      replaceAll: false,
    }),
  );
  mapper.set({ viewSpecificProperties: { OpenGL: { ShaderReplacements } } });
}

/** A number as GLSL spells it. */
export const float = (value: number) => value.toExponential(6);
