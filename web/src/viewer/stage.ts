import "@kitware/vtk.js/Rendering/OpenGL/Actor";
import "@kitware/vtk.js/Rendering/OpenGL/Camera";
import "@kitware/vtk.js/Rendering/OpenGL/PolyDataMapper";
import "@kitware/vtk.js/Rendering/OpenGL/Renderer";
import "@kitware/vtk.js/Rendering/OpenGL/Texture";
import "@kitware/vtk.js/Rendering/OpenGL/Volume";
import "@kitware/vtk.js/Rendering/OpenGL/VolumeMapper";
import vtkLight from "@kitware/vtk.js/Rendering/Core/Light";
import vtkRenderer from "@kitware/vtk.js/Rendering/Core/Renderer";
import vtkRenderWindow from "@kitware/vtk.js/Rendering/Core/RenderWindow";
import vtkRenderWindowInteractor from "@kitware/vtk.js/Rendering/Core/RenderWindowInteractor";
import vtkForwardPass from "@kitware/vtk.js/Rendering/OpenGL/ForwardPass";
import vtkOpenGLRenderWindow from "@kitware/vtk.js/Rendering/OpenGL/RenderWindow";
import type vtkOpenGLTexture from "@kitware/vtk.js/Rendering/OpenGL/Texture";
import vtkRenderPass from "@kitware/vtk.js/Rendering/SceneGraph/RenderPass";
import { type Fit, halfHeight, standOff } from "./camera";
import { CloudProp, fieldsOf } from "./clouds";
import { rgbOf } from "./colors";
import type { Pose } from "./description";
import { ShapeProp } from "./shapes";
import { Built, type Moment } from "./staging";
import { add } from "./vectors";

/** The WebGL canvas, and the props in it. */
export class Stage {
  readonly canvas: HTMLCanvasElement;
  private readonly context: WebGL2RenderingContext | null;
  private readonly window = vtkRenderWindow.newInstance();
  private readonly gl = vtkOpenGLRenderWindow.newInstance();
  private readonly renderer = vtkRenderer.newInstance();
  private readonly interactor = vtkRenderWindowInteractor.newInstance();
  private readonly usualPass = vtkForwardPass.newInstance();
  private readonly sortedPass = vtkForwardPass.newInstance({ translucentPass: inOrder() });
  private readonly lit = new Built();
  private readonly drawn = new Built();
  private shapes = new Map<string, ShapeProp>();
  private clouds = new Map<string, CloudProp>();

  constructor() {
    const { window, gl, renderer, interactor } = this;
    this.canvas = gl.getCanvas() as HTMLCanvasElement;
    window.addRenderer(renderer);
    window.addView(gl);
    // It hears no events, but vtk.js's volumes will not draw without one.
    interactor.setView(gl);
    gl.initialize();
    this.context = this.canvas.getContext("webgl2");
    renderer.setAutomaticLightCreation(false);
  }

  get isLost(): boolean {
    return this.context?.isContextLost() ?? true;
  }

  /** Whether a surface is still being found, so that another frame is needed. */
  get isBusy(): boolean {
    return [...this.shapes.values()].some((prop) => prop.isBusy);
  }

  /** `density` is the canvas's pixels to one of CSS. */
  draw(moment: Moment, fit: Fit, density: number): void {
    const { renderer, gl } = this;
    const { view } = moment;
    const textures = this.textures;
    const stamps = this.cast(moment).map((prop) => prop.stamp);
    // vtk.js frees all else of an actor that has gone, but not its textures.
    for (const texture of textures.filter((one) => !this.textures.includes(one)))
      (gl.getViewNodeFor(texture) as vtkOpenGLTexture | undefined)?.releaseGraphicsResources(gl);
    if (this.lit.isStale(view.lamps)) {
      renderer.removeAllLights();
      for (const { direction: position, color, intensity } of view.lamps) {
        const light = vtkLight.newInstance({ position, color, intensity });
        light.setLightTypeToCameraLight();
        renderer.addLight(light);
      }
    }
    const size = [fit.width, fit.height].map((side) => Math.max(1, Math.round(side * density)));
    if (!this.drawn.isStale(stamps, size, moment.pose, view.background, view.page)) return;
    renderer.setBackground(rgbOf(view.background));
    this.aim(moment.pose, fit);
    gl.setSize(size[0] as number, size[1] as number);
    const isSorted = [...this.shapes.values()].some((prop) => prop.surface.isSorted);
    gl.setRenderPasses([isSorted ? this.sortedPass : this.usualPass]);
    gl.traverseAllPasses();
  }

  dispose(): void {
    this.interactor.delete();
    this.gl.delete();
    this.window.delete();
    this.context?.getExtension("WEBGL_lose_context")?.loseContext();
  }

  private get textures() {
    return [...this.shapes.values()].flatMap((prop) => prop.surface.actor.getTextures());
  }

  /** Props are kept from one view to the next, so that nothing is sent to the GPU twice. */
  private cast(moment: Moment) {
    const [shapes, clouds] = [new Map<string, ShapeProp>(), new Map<string, CloudProp>()];
    const counts = new Map<number | null, number>();
    for (const shape of moment.view.shapes) {
      counts.set(shape.layer, (counts.get(shape.layer) ?? 0) + 1);
      const key = `${shape.layer} ${counts.get(shape.layer)} ${shape.recipe?.kind}`;
      const prop = this.shapes.get(key) ?? new ShapeProp();
      prop.update(shape, moment);
      shapes.set(key, prop);
    }
    for (const cloud of moment.view.clouds) {
      const fields = fieldsOf(cloud, moment);
      if (!fields) continue;
      const key = `${cloud.channels[0]?.layer} ${fields.map((field) => field.key)}`;
      const prop = this.clouds.get(key) ?? new CloudProp(fields);
      prop.update(cloud, moment);
      clouds.set(key, prop);
    }
    const all = (...maps: [typeof shapes, typeof clouds]) => [
      ...[...maps[0].values()].map((prop) => prop.surface),
      ...maps[1].values(),
    ];
    const [before, after] = [all(this.shapes, this.clouds), all(shapes, clouds)];
    for (const prop of before.filter((one) => !after.includes(one))) {
      this.renderer.removeViewProp(prop.actor);
      prop.dispose();
    }
    for (const prop of after) this.renderer.addViewProp(prop.actor);
    [this.shapes, this.clouds] = [shapes, clouds];
    return after;
  }

  private aim(pose: Pose, fit: Fit): void {
    const camera = this.renderer.getActiveCamera();
    const across = (fit.page[0] * fit.scale) / fit.width;
    const up = (fit.page[1] * fit.scale) / fit.height;
    const half = halfHeight(pose) / up;
    camera.setFocalPoint(...pose.target);
    camera.setPosition(...add(pose.target, pose.direction, standOff(pose)));
    camera.setViewUp(pose.up);
    camera.setParallelProjection(pose.is_parallel);
    camera.setParallelScale(half);
    camera.setViewAngle((360 / Math.PI) * Math.atan(half / standOff(pose)));
    camera.setWindowCenter(pose.center[0] * across, pose.center[1] * up);
    this.renderer.resetCameraClippingRange();
  }
}

/** Sorted faces are simply blended; vtk.js's own translucent pass would ignore their order. */
function inOrder() {
  const base = vtkRenderPass.newInstance();
  const pass = {
    ...base,
    getShaderReplacement: () => null,
    traverse(_window: unknown, renderer: { traverse(pass: unknown): void }) {
      base.setCurrentOperation("translucentPass");
      renderer.traverse(pass);
    },
  };
  return pass;
}
