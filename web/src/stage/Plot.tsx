import type { Data, Layout, LayoutAxis } from "plotly.js";
import { useEffect, useRef } from "preact/hooks";
import { theme } from "../app/theme";
import { useLoaded } from "../ui/loaded";
import { Failure, Loading } from "../ui/states";

const INKS = {
  light: { text: "#5c6670", grid: "#e9ecee", line: "#c9cfd4", accent: "#128a8f", paper: "#ffffff" },
  dark: { text: "#9aa4ae", grid: "#252b31", line: "#414a53", accent: "#4cc3c7", paper: "#21262c" },
};

/** Plotly reads a subset of HTML in every text. */
export function plain(text: string): string {
  return text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
}

type Axis = Omit<Partial<LayoutAxis>, "title"> & { title: string };

export interface Drawn {
  trace: Data;
  x: Axis;
  y: Axis;
}

function layoutOf({ x, y }: Drawn, ink: (typeof INKS)["light"]): Partial<Layout> {
  const axis = ({ title, ...own }: Axis): Partial<LayoutAxis> => ({
    title: { text: plain(title), standoff: 10 },
    automargin: true,
    zeroline: false,
    showline: true,
    gridcolor: ink.grid,
    linecolor: ink.line,
    ...own,
  });
  return {
    xaxis: axis(x),
    yaxis: axis(y),
    bargap: 0.04,
    colorway: [ink.accent],
    font: { family: getComputedStyle(document.body).fontFamily, size: 12, color: ink.text },
    hoverlabel: { bgcolor: ink.paper, bordercolor: ink.line, font: { color: ink.text } },
    modebar: { bgcolor: "transparent", color: ink.line, activecolor: ink.accent },
    margin: { t: 32, r: 16, b: 40, l: 48 },
    paper_bgcolor: "transparent",
    plot_bgcolor: "transparent",
  };
}

export function Plot({ label, drawn }: { label: string; drawn: Drawn }) {
  const element = useRef<HTMLDivElement>(null);
  const { value: plotly, error } = useLoaded(
    async () => (await import("plotly.js-cartesian-dist-min")).default,
    [],
  );
  const ink = INKS[theme.value as keyof typeof INKS];

  useEffect(() => {
    if (!plotly || !element.current) return;
    plotly.react(element.current, [drawn.trace], layoutOf(drawn, ink), {
      displaylogo: false,
      modeBarButtons: [["zoom2d", "pan2d", "resetScale2d"]],
    });
  }, [plotly, drawn, ink]);

  useEffect(() => {
    const box = element.current;
    if (!plotly || !box) return;
    const observer = new ResizeObserver(() => box.offsetParent && plotly.Plots.resize(box));
    observer.observe(box);
    return () => {
      observer.disconnect();
      plotly.purge(box);
    };
  }, [plotly]);

  if (error) return <Failure>{error}</Failure>;
  return (
    <figure class="plot" aria-label={label}>
      {plotly ? <div ref={element} /> : <Loading>Drawing…</Loading>}
    </figure>
  );
}
