import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { get } from "../api/client";
import { command } from "../api/types";
import { type Bench, useBench } from "../study/bench";
import { formatBytes } from "../ui/format";
import { messageOf } from "../ui/loaded";
import { Loading } from "../ui/states";
import type { Status } from "../viewer";
import { canDraw } from "../viewer/support";
import { Picture } from "./Picture";

const NO_WEBGL = "This browser has no WebGL2, so this is the server's picture.";
const hasWebGl = canDraw();

async function mount(
  element: HTMLElement,
  { session, display }: Bench,
  onStatus: (status: Status) => void,
) {
  const { Viewer } = await import("../viewer");
  return new Viewer(element, {
    fetchArray: async (key, signal) => (await get(`api/v1/arrays/${key}`, signal)).arrayBuffer(),
    async onCamera(camera) {
      const isDone = await session.apply([command("set_camera", camera)]);
      if (!isDone) display.viewer.value?.cancelPreview();
    },
    onReset: () => display.resetCamera(),
    onSlice: (moves) =>
      session.apply(
        moves.map(({ layer, index }) => command("move_slice", { layers: [layer], index })),
      ),
    onStatus(status) {
      onStatus(status);
      display.changes.value = display.changes.peek() + 1;
    },
  });
}

export function SceneStage({ isShown, hasPanes }: { isShown: boolean; hasPanes: boolean }) {
  const bench = useBench();
  const { display, session, study } = bench;
  const canvas = useRef<HTMLDivElement>(null);
  const panes = useRef<HTMLDivElement>(null);
  const [status, setStatus] = useState<Status | null>(null);
  const isNeeded = useRef(false);
  isNeeded.current ||= hasWebGl && !!study.scene;
  const viewer = display.viewer.value;
  const coarse = session.preview.value;
  const view = coarse?.view ?? display.view.value;

  useEffect(() => {
    if (!isNeeded.current || !canvas.current) return;
    const mounted = mount(canvas.current, bench, setStatus).then(
      (made) => {
        display.viewer.value = made;
        return made;
      },
      (error) => setStatus({ phase: "failed", loaded: 0, total: 0, message: messageOf(error) }),
    );
    return () => void mounted.then((made) => made?.dispose());
  }, [isNeeded.current]);
  useLayoutEffect(() => void (view && viewer?.show(view)), [viewer, view]);
  useEffect(() => viewer?.showSlices(hasPanes ? panes.current : null), [viewer, hasPanes]);
  // The other tabs show the server's framing, and the view should agree with them.
  useEffect(() => void (isShown || viewer?.letGo()), [isShown]);

  const failure = status?.phase === "failed" && `${status.message} This is the server's picture.`;
  const instead = hasWebGl ? display.error.value || failure : NO_WEBGL;
  const picture = coarse?.picture ?? study.picture;
  const isCurrent = display.version.value === study.turns.length && !coarse;
  const isSharp = isCurrent && status?.phase === "sharp";
  const progress = status && status.loaded < status.total && status;

  return (
    <>
      <div class="scene" inert={!isShown || !!instead} data-current={isSharp}>
        <div class="canvas">
          <div ref={canvas} />
          <div class="remarks">
            {!isSharp && (
              <Loading>
                {progress
                  ? `Sharpening: ${formatBytes(progress.loaded)} of ${formatBytes(progress.total)}`
                  : coarse
                    ? "A coarse preview, while the finer data is read…"
                    : session.works.value[0]?.job.kind !== "apply" && session.edits.value.length
                      ? "Your change follows the work in hand…"
                      : "Updating…"}
              </Loading>
            )}
            {view?.notes.map((note) => (
              <p key={note}>{note}</p>
            ))}
          </div>
        </div>
        <div ref={panes} class="panes" hidden={!hasPanes} />
      </div>
      {isShown && instead && picture && <Picture url={picture} alt="The scene" note={instead} />}
    </>
  );
}
