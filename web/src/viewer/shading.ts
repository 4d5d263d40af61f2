import type { Cloud, Lamp } from "./description";
import { float, type Patch } from "./staging";
import { add, scaled, unit, type Vector } from "./vectors";

/** Interpolated values end at the outermost samples, not half a voxel beyond them. */
const TO_THE_SAMPLES: Patch[] = [
  ["Fragment", "(vec3(0.0) - rayOriginIS)", "(0.5 * volume.inverseDimensions - rayOriginIS)"],
  ["Fragment", "(vec3(1.0) - rayOriginIS)", "(1.0 - 0.5 * volume.inverseDimensions - rayOriginIS)"],
];

const vec3 = (parts: Vector) => `vec3(${parts.map(float).join(", ")})`;

/** What makes vtk.js's rays meet the same light, and mix fields as VTK's own ray caster does. */
export function shading(cloud: Cloud, lamps: readonly Lamp[], isTiled: boolean): Patch[] {
  const lit = lamps.map(({ direction, color, intensity }) => {
    const light = vec3(scaled(color, intensity));
    const halfway = vec3(unit(add(direction, [0, 0, 1])));
    return `
      facing = dot(normal, ${vec3(direction)});
      if (facing > 0.0) {
        diffuse += facing * ${light};
        specular += pow(max(dot(normal, ${halfway}), 1e-4), ${float(cloud.specular_power)}) * ${light};
      }`;
  });
  const ambient = cloud.ambient * lamps.reduce((sum, lamp) => sum + lamp.intensity, 0);
  const shaded = `
    vec3 rise = vec3(riseX[c], riseY[c], riseZ[c]);
    vec3 diffuse = vec3(0.0), specular = vec3(0.0);
    float steepest = max(abs(rise.x), max(abs(rise.y), abs(rise.z))), facing;
    if (steepest > 0.0) {
      vec3 normal = normalize((rise / steepest * vec3(volume.dimensions)) * volume.vecVCToISMatrix);
      normal *= normal.z < 0.0 ? -1.0 : 1.0;
      ${lit.join("")}
    }
    color = color * (${float(ambient)} + ${float(cloud.diffuse)} * diffuse)
      + ${float(cloud.specular)} * specular;`;
  const rise = (axis: string, step: string) =>
    `vec4 rise${axis} = getTextureValue(posIS + ${step}) - getTextureValue(posIS - ${step});`;
  const mixed = `
    vec4 opacities = vec4(0.0), sum = vec4(0.0);
    for (int c = 0; c < vtkNumberOfComponents; c++)
      opacities[c] = getOpacityFromTexture(tValue[c], c, (float(c) + 0.5) / float(vtkNumberOfComponents));
    float total = dot(opacities, vec4(1.0));
    if (total < 1e-6) return sum;
    vec4 one = vec4(volume.inverseDimensions, 0.0);
    ${cloud.is_shaded ? rise("X", "one.xww") + rise("Y", "one.wyw") + rise("Z", "one.wwz") : ""}
    for (int c = 0; c < vtkNumberOfComponents; c++) {
      vec3 color = getColorFromTexture(tValue[c], c, (float(c) + 0.5) / float(vtkNumberOfComponents));
      ${cloud.is_shaded ? shaded : ""}
      sum += opacities[c] * vec4(color, ${cloud.is_maximum ? "1.0" : "opacities[c] / total"});
    }
    sum.a = min(sum.a, 1.0);
    return vec4(sum.rgb / sum.a, sum.a);`;
  return [
    ["Fragment", "//VTK::CustomColorMix", mixed],
    ...(isTiled ? [] : TO_THE_SAMPLES),
    // vtk.js's guess of the volume's outline is wrong once the camera is within its box.
    ["Vertex", "vec4 vcpos =", "dcsmall = vertexDC; vec4 vcpos ="],
  ];
}
