import type { components } from "./schema";

type Schemas = components["schemas"];

export type About = Schemas["About"];
export type ActionResult = Schemas["ActionResult"];
export type Chart = Schemas["Chart"];
export type Command = Schemas["Command"];
export type Dataset = Schemas["Dataset"];
export type Figure = Schemas["Figure"];
export type Job = Schemas["Job"];
export type Opening = Schemas["Opening"];
export type Reasoning = Schemas["Reasoning"];
export type Sample = Schemas["Sample"];
export type Scene = Schemas["Scene"];
export type SceneView = Schemas["View"];
export type ServedFile = Schemas["File"];
export type Sliders = Schemas["Sliders"];
export type Step = Schemas["Step"];
export type Study = Schemas["Study"];
export type StudyEvent = Schemas["Event"];
export type Turn = Schemas["Turn"];

export type Layer = Scene["layers"][number];
export type Parameters<Name extends Command["action"]> = Extract<
  Command,
  { action: Name }
>["parameters"];

export function command<Name extends Command["action"]>(
  action: Name,
  parameters: Parameters<Name>,
): Command {
  return { action, parameters } as Command;
}
