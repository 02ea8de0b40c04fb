import uPlot from "../../webjars/uplot/1.6.30/dist/uPlot.esm.js";
import { compact, localTime, number } from "./format.js";
import { html, useEffect, useRef } from "./preact.js";

const HEIGHT = 190;
const WHOLE_STEPS = Array.from({ length: 15 }, (_, power) => [1, 2, 5].map((step) => step * 10 ** power)).flat();
const SHORTEST_SPAN_MILLIS = 60_000;

/** A count over time, from points of {time, value}: a line, or with `barMillis` a bar for each such period. */
export function TimeChart({ label, points, barMillis }) {
  const frame = useRef();
  const chart = useRef();

  useEffect(() => {
    const plot = (chart.current = new uPlot(optionsFor(label, barMillis), [[], []], frame.current));
    const sizes = new ResizeObserver(([{ contentRect }]) => plot.setSize({ width: contentRect.width, height: HEIGHT }));
    const theme = matchMedia("(prefers-color-scheme: dark)");
    sizes.observe(frame.current);
    theme.onchange = () => plot.redraw();
    return () => {
      theme.onchange = null;
      sizes.disconnect();
      plot.destroy();
    };
  }, [label, barMillis]);

  useEffect(() => {
    chart.current.setData([points.map(({ time }) => time), points.map(({ value }) => value)]);
  }, [label, barMillis, points]);

  const latest = number(points.at(-1)?.value);
  return html`<div class="chart" ref=${frame} role="img" aria-label="${label} over time, now ${latest}" />`;
}

const colour = (name) => () => getComputedStyle(document.body).getPropertyValue(name);

function optionsFor(label, barMillis) {
  const axis = { stroke: colour("--muted"), grid: { stroke: colour("--line"), width: 1 }, ticks: { show: false } };
  const shape = barMillis
    ? { fill: colour("--accent"), paths: uPlot.paths.bars({ size: [0.8], align: 1 }) }
    : { fill: colour("--accent-wash"), stroke: colour("--accent"), width: 2 };
  const timeRange = (_, first, last) => [
    first,
    barMillis ? last + barMillis : Math.max(last, first + SHORTEST_SPAN_MILLIS),
  ];
  const clock = (time, step) =>
    localTime(time).slice(...(step >= 86_400_000 ? [5, 10] : [11, step < 60_000 ? 19 : 16]));
  return {
    width: 0,
    height: HEIGHT,
    ms: 1,
    cursor: { y: false, drag: { x: false } },
    scales: { x: { range: timeRange }, y: { range: (_, least, most) => [0, Math.max(1, most * 1.1)] } },
    axes: [
      {
        ...axis,
        space: 80,
        size: 30,
        values: (_, times, index, space, step) => times.map((time) => clock(time, step)),
      },
      { ...axis, incrs: WHOLE_STEPS, values: (_, ticks) => ticks.map(compact) },
    ],
    series: [
      { value: (_, time) => localTime(time).slice(0, 19) },
      { ...shape, label, points: { show: false }, value: (_, count) => number(count) },
    ],
  };
}
