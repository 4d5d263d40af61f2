import type { components } from "../api/schema";

type Schemas = components["schemas"];

export type View = Schemas["View"];
export type Binary = Schemas["Binary"];
export type Lattice = Schemas["Lattice"];
export type Voxels = Schemas["Voxels"];
export type ColorTable = Schemas["ColorTable"];
export type Geometry = Schemas["Geometry"];
export type Cut = Schemas["Cut"];
export type Section = Schemas["Section"];
export type Shape = Schemas["Shape"];
export type Cloud = Schemas["Cloud"];
export type Lamp = Schemas["Lamp"];
export type Pose = Schemas["Pose"];
export type Writing = Schemas["Writing"];
export type Stripe = Schemas["Stripe"];
export type Triad = Schemas["Triad"];
export type Pane = Schemas["Pane"];

/** What is being dragged of a layer, before an action has made it so. */
export interface Preview {
  value?: number;
  range?: readonly [number, number];
  index?: number;
  /** Along the normal of a slice that has no index. */
  position?: number;
  opacity?: number;
  color?: string;
  /** A colormap's evenly spaced stops. */
  colors?: readonly string[];
  colorRange?: readonly [number, number];
  transfer?: readonly (readonly [number, number])[];
  visible?: boolean;
}

export type Previews = ReadonlyMap<number | null, Preview>;
