// The charts. Every point leads somewhere when it is clicked.
import { Chart, Legend, LinearScale, LineController, LineElement, LogarithmicScale } from "chart.js";
import { CategoryScale, PointElement, ScatterController, Tooltip } from "chart.js";

import { counted } from "../../tools/figures.js";
import { go } from "./address.js";
import { block, element, minuteOf, svgElement } from "./elements.js";

/**
 * @typedef {import("../summary.js").Summary} Summary
 * @typedef {import("../trends.js").Line} Line
 * @typedef {import("./address.js").Choices} Choices
 */

Chart.register(LineController, ScatterController, LineElement, PointElement, Legend, Tooltip);
Chart.register(CategoryScale, LinearScale, LogarithmicScale);
Chart.defaults.animation = false;
Chart.defaults.maintainAspectRatio = false;

/** @param {string} name of a colour in the style sheet */
const colour = (name) => getComputedStyle(document.documentElement).getPropertyValue(`--${name}`);

const dayAndMonth = new Intl.DateTimeFormat("en-GB", { day: "numeric", month: "short", timeZone: "UTC" });

/** @type {(() => void)[]} */
const undrawn = [];

/** A chart takes its size from its place in the page, so this is called once the view is there. */
export function drawCharts() {
  for (const chart of Object.values(Chart.instances)) chart.destroy();
  Chart.defaults.color = colour("muted");
  Chart.defaults.scale.grid.color = colour("rule");
  for (const draw of undrawn.splice(0)) draw();
}

/**
 * @param {string} title
 * @param {import("chart.js").ChartConfiguration} configuration
 * @param {(dataset: number, index: number) => Choices} destination where a point leads
 */
function chartOf(title, configuration, destination) {
  const canvas = element("canvas", { role: "img", "aria-label": `Chart: ${title}` });
  /** @type {import("chart.js").ChartOptions} */
  const pointing = {
    interaction: { mode: "nearest", intersect: true },
    onHover: (_, points) => void (canvas.style.cursor = points.length > 0 ? "pointer" : ""),
    onClick: (_, points) => points.length > 0 && go(destination(points[0].datasetIndex, points[0].index)),
  };
  undrawn.push(() => new Chart(canvas, { ...configuration, options: { ...configuration.options, ...pointing } }));
  return block("chart", canvas);
}

/** @type {(line: Line, order: number, marked?: number) => import("chart.js").ChartDataset<"line">} */
function datasetOf({ label, points }, order, marked) {
  const [own, alarm] = [colour(`line-${order}`), colour("bad")];
  const last = points.findLastIndex(Boolean);
  const radius = (/** @type {number} */ run) =>
    run === marked ? 7 : points[run]?.alarm ? 4.5 : points.length <= 40 || run === last ? 2.5 : 0;
  return {
    label,
    data: points.map((point) => point?.value ?? null),
    borderColor: own,
    backgroundColor: own,
    borderWidth: 1.5,
    borderJoinStyle: "round",
    spanGaps: true,
    clip: false,
    segment: { borderDash: ({ p1DataIndex }) => (points[p1DataIndex]?.changed ? [3, 3] : undefined) },
    pointBackgroundColor: points.map((point) => (point?.alarm ? alarm : own)),
    pointBorderWidth: 0,
    pointRadius: points.map((_, run) => radius(run)),
    pointHoverRadius: 7,
    // Where runs crowd each other, a red point is the easier one to hit.
    pointHitRadius: points.map((point) => (point?.alarm ? 8 : points.length <= 40 ? 5 : 1)),
  };
}

/**
 * Lines over a summary's runs.
 * @param {object} chart
 * @param {string} chart.title
 * @param {Summary["runs"]} chart.runs
 * @param {Line[]} chart.lines
 * @param {(value: number) => string} chart.format
 * @param {(line: number, run: number) => Choices} chart.destination
 * @param {number} [chart.marked] the run to draw large
 */
export function lineChart({ title, runs, lines, format, destination, marked }) {
  const oneDay = new Set(runs.map(({ time }) => time.slice(0, 10))).size === 1;
  const labels = runs.map(({ time }) => (oneDay ? time.slice(11, 16) : dayAndMonth.format(new Date(time))));
  /** @type {(item: {datasetIndex: number, dataIndex: number}) => string[]} */
  const describe = ({ datasetIndex, dataIndex }) => {
    const { value = 0, count, alarm } = lines[datasetIndex].points[dataIndex] ?? {};
    const mean = count ? `, over ${counted(count, "benchmark")}` : "";
    return [format(value) + mean, runs[dataIndex].commit, ...(alarm ? ["A regression"] : [])];
  };
  /** @type {import("chart.js").ChartOptions} */
  const options = {
    // Among many runs the latest point lies on the edge.
    layout: { padding: { right: 8 } },
    plugins: {
      legend: { display: lines[0].label !== "", labels: { boxWidth: 10, boxHeight: 10 } },
      tooltip: { callbacks: { title: ([{ dataIndex }]) => minuteOf(runs[dataIndex].time), label: describe } },
    },
    scales: {
      x: { offset: true, grid: { display: false }, ticks: { maxRotation: 0, autoSkipPadding: 20 } },
      y: {
        beginAtZero: true,
        grace: "10%",
        ticks: { maxTicksLimit: 6, callback: (value) => (value ? format(Number(value)) : "0") },
      },
    },
  };
  const datasets = lines.map((line, order) => datasetOf(line, order, marked));
  return chartOf(title, { type: "line", data: { labels, datasets }, options }, destination);
}

/**
 * Writes each point's name below it, and further down where another name is in the way.
 * @type {import("chart.js").Plugin}
 */
const pointNames = {
  id: "pointNames",
  afterDatasetsDraw(chart) {
    const { ctx, chartArea } = chart;
    Object.assign(ctx, { font: "12px system-ui", fillStyle: colour("text"), textAlign: "left", textBaseline: "top" });
    /** @type {{left: number, right: number, top: number}[]} */
    const written = [];
    chart.data.datasets.forEach(({ label = "" }, index) => {
      const { x, y } = chart.getDatasetMeta(index).data[0];
      const { width } = ctx.measureText(label);
      const left = Math.max(chartArea.left, Math.min(x - width / 2, chartArea.right - width));
      const box = { left, right: left + width + 4, top: y + 8 };
      while (
        written.some((other) => other.left < box.right && box.left < other.right && Math.abs(other.top - box.top) < 14)
      ) {
        box.top += 14;
      }
      written.push(box);
      ctx.fillText(label, box.left, box.top);
    });
  },
};

/**
 * Correctness against time. The best place is the top left.
 * @param {object} chart
 * @param {string} chart.time what the horizontal axis shows
 * @param {string} chart.share what the vertical axis shows
 * @param {(value: number) => string} chart.format for a time
 * @param {{name: string, time: number, share: number, view: Choices}[]} chart.points
 */
export function leagueChart({ time, share, format, points }) {
  const datasets = points.map((point) => ({
    label: point.name,
    data: [{ x: point.time, y: 100 * point.share }],
    backgroundColor: colour("line-0"),
    pointRadius: 5,
    pointHoverRadius: 7,
    pointHitRadius: 6,
    clip: /** @type {const} */ (false),
  }));
  const times = points.map((point) => point.time);
  const lowest = Math.min(...points.map((point) => 100 * point.share));
  /** @type {(item: {datasetIndex: number}) => string} */
  const label = ({ datasetIndex: at }) =>
    `${points[at].name}: ${format(times[at])}, ${(100 * points[at].share).toFixed(1)}%`;
  /** @type {import("chart.js").ChartOptions} */
  const options = {
    layout: { padding: { top: 8 } },
    plugins: { legend: { display: false }, tooltip: { callbacks: { label } } },
    scales: {
      x: {
        type: "logarithmic",
        min: Math.min(...times) / 1.5,
        max: Math.max(...times) * 1.5,
        title: { display: true, text: time },
        ticks: {
          maxRotation: 0,
          callback: (value) => (/^[125]e/.test(Number(value).toExponential()) ? format(Number(value)) : null),
        },
      },
      y: {
        min: Math.max(0, 5 * Math.floor(lowest / 5) - 5),
        max: 100,
        title: { display: true, text: share },
        ticks: { maxTicksLimit: 6, callback: (value) => `${value}%` },
      },
    },
  };
  const configuration = { type: /** @type {const} */ ("scatter"), data: { datasets }, options, plugins: [pointNames] };
  return chartOf(`${share} against ${time}`, configuration, (dataset) => points[dataset].view);
}

/**
 * A trend small enough for a table's row: a benchmark's last 30 figures, with its regressions in red.
 * @type {(summary: Summary, benchmark: Summary["benchmarks"][number]) => Element}
 */
export function sparkline({ runs }, { name, medians }) {
  const figures = medians.flatMap((value, run) => (value === null ? [] : [{ value, run }])).slice(-30);
  const values = figures.map(({ value }) => value);
  const [low, high] = [Math.min(...values), Math.max(...values)];
  // The height spans at least 30%, so that noise looks like noise.
  const range = Math.max(high - low, 0.3 * low);
  const points = figures.map(({ value, run }, index) => ({
    cx: (3 + (84 * index) / Math.max(1, figures.length - 1)).toFixed(1),
    cy: (9 - (13 * (value - (low + high) / 2)) / range).toFixed(1),
    alarm: runs[run].regressed.includes(name),
  }));
  return svgElement(
    "svg",
    { class: "spark", viewBox: "0 0 90 18", "aria-hidden": "true" },
    svgElement("polyline", { points: points.map(({ cx, cy }) => `${cx},${cy}`).join(" ") }),
    ...points.filter(({ alarm }) => alarm).map(({ cx, cy }) => svgElement("circle", { cx, cy, r: 2.2 })),
  );
}
