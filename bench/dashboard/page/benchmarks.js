// Two views: every benchmark with its change between two runs, and one benchmark's trend.
import { counted, duration, signedPercent } from "../../tools/figures.js";
import { address, benchmarkView, choices, go, link, summaries } from "./address.js";
import { lineChart, sparkline } from "./charts.js";
import { block, commit, dateOf, element, menu, minuteOf, note, paragraph, section, span, table } from "./elements.js";
import { modes, term } from "./terms.js";

/**
 * @typedef {import("../summary.js").Summary} Summary
 * @typedef {Summary["benchmarks"][number]} Benchmark
 * @typedef {{summary: Summary, run: number}} Place a run, which may be on another machine
 * @typedef {Place & {median: number, spread: number}} Figure
 * @typedef {{benchmark: Benchmark, before?: Figure, after?: Figure, change?: number, direction?: string}} Row
 */

/** @type {(place: Place, benchmark: Benchmark | undefined) => Figure | undefined} */
function figureAt(place, benchmark) {
  const median = benchmark?.medians[place.run];
  return benchmark && median ? { ...place, median, spread: benchmark.spreads[place.run] } : undefined;
}

/** @type {(benchmark: Benchmark, run: number) => number} */
const runBefore = ({ medians }, run) => medians.findLastIndex((median, index) => index < run && median !== null);

/**
 * A change has a direction if it exceeds both 5% and four times the larger spread.
 * @type {(benchmark: Benchmark, before?: Figure, after?: Figure) => Row}
 */
function rowOf(benchmark, before, after) {
  if (!before || !after) return { benchmark, before, after };
  const change = after.median / before.median - 1;
  const isNoise = Math.abs(change) <= Math.max(0.05, 4 * before.spread, 4 * after.spread);
  return { benchmark, before, after, change, direction: isNoise ? undefined : change > 0 ? "slower" : "faster" };
}

/** @param {Row} row */
const changeCell = ({ change, direction }) =>
  change === undefined ? "" : span(`whole ${direction ? (change > 0 ? "bad" : "good") : ""}`, signedPercent(change));

/**
 * Without a chosen run, each benchmark is taken at its own latest run, and at the one before that.
 * @type {(summary: Summary, from?: Place, to?: Place) => Row[]}
 */
function rowsOf(summary, from, to) {
  const earlier = new Map(from?.summary.benchmarks.map((benchmark) => [benchmark.name, benchmark]));
  const own = to?.summary ?? summary;
  return own.benchmarks
    .filter(({ current }) => current || from || to)
    .map((benchmark) => {
      const run = to?.run ?? benchmark.run;
      const before = from
        ? figureAt(from, earlier.get(benchmark.name))
        : figureAt({ summary: own, run: runBefore(benchmark, run) }, benchmark);
      return rowOf(benchmark, before, figureAt({ summary: own, run }, benchmark));
    })
    .filter(({ before, after }) => after || (from && before));
}

/**
 * What each column is sorted by. The rows come in the order of their names.
 * @type {Record<string, (row: Row, index: number) => number | undefined>}
 */
const sortKeys = {
  name: (_, index) => index,
  before: ({ before }) => before?.median,
  after: ({ after }) => after?.median,
  change: ({ change }) => change,
};

/**
 * A "-" before the column's name puts the largest first. Rows without a figure come last either way.
 * @type {(rows: Row[], sort: string) => Row[]}
 */
function sorted(rows, sort) {
  const column = sort.replace(/^-/, "");
  const keyOf = Object.hasOwn(sortKeys, column) ? sortKeys[column] : sortKeys.name;
  const keyed = rows.map((row, index) => ({ row, key: (keyOf(row, index) ?? NaN) * (column === sort ? 1 : -1) }));
  const known = keyed.filter(({ key }) => !Number.isNaN(key)).sort((left, right) => left.key - right.key);
  return [...known, ...keyed.filter(({ key }) => Number.isNaN(key))].map(({ row }) => row);
}

/** @type {(text: string, column: string, sort: string) => HTMLElement} */
function sortingHeading(text, column, sort) {
  const [first, second] = column === "name" ? [column, `-${column}`] : [`-${column}`, column];
  const heading = link({ ...choices(), sort: sort === first ? second : first }, text);
  heading.id = `sort-${column}`;
  if (sort === first || sort === second) heading.dataset.order = sort === column ? "▲" : "▼";
  return heading;
}

/** @param {Figure} [figure] */
const figureCell = (figure) =>
  figure
    ? block("", span("whole", duration(figure.median)), " ", span("note", dateOf(figure.summary, figure.run)))
    : span("note", "not measured");

/** @type {(summary: Summary, all: Row[]) => HTMLElement[]} */
function changesTable(summary, all) {
  const { search = "", show, sort = "-change" } = choices();
  const words = search.toLowerCase().split(/\s+/);
  const found = all.filter(({ benchmark }) => words.every((word) => benchmark.name.toLowerCase().includes(word)));
  const [slower, faster] = ["slower", "faster"].map((way) => found.filter(({ direction }) => direction === way).length);
  const rows = sorted(
    found.filter(({ direction }) => !show || direction === show),
    sort,
  ).map((row) => [
    link({ ...benchmarkView(row.benchmark.name), machine: summary.machine }, row.benchmark.name),
    figureCell(row.before),
    figureCell(row.after),
    changeCell(row),
    sparkline(summary, row.benchmark),
  ]);
  const columns = { Benchmark: "name", Before: "before", After: "after", Change: "change" };
  const headings = Object.entries(columns).map(([text, column]) => sortingHeading(text, column, sort));
  return [
    paragraph(`Of ${counted(found.length, "benchmark")}, ${slower} became slower and ${faster} faster.`),
    table([...headings, "Last 30 runs"], rows),
  ];
}

/** @type {(summary: Summary, place: Place) => string} */
function runText(summary, { summary: own, run }) {
  const { time, commit, partial } = own.runs[run];
  const remarks = [...(partial ? ["partial"] : []), ...(own === summary ? [] : [`on ${own.machine}`])];
  return [`${minuteOf(time)} ${commit}`, ...remarks].join(", ");
}

/** @type {(summary: Summary, from?: Place, to?: Place) => HTMLElement[]} */
function chosenRuns(summary, from, to) {
  /** @type {(label: string, place?: Place) => (Node | string)[]} */
  const named = (label, place) => (place ? [`${label}: `, commit(place.summary.runs[place.run].commit), " "] : []);
  const acrossMachines = from && from.summary !== (to?.summary ?? summary);
  return [
    ...(from || to ? [paragraph(...named("Before", from), ...named("After", to))] : []),
    ...(acrossMachines
      ? [paragraph(span("warn", "These runs are on different machines, so a change may be the machine's."))]
      : []),
  ];
}

/** @param {Summary} summary */
export function benchmarksView(summary) {
  const chosen = choices();
  const places = summaries
    .filter(({ implementation }) => implementation === summary.implementation)
    .flatMap((own) => own.runs.map(({ time }, run) => ({ summary: own, run, time })).reverse());
  const [from, to] = [chosen.from, chosen.to].map((time) => places.find((place) => place.time === time));
  if ((chosen.from && !from) || (chosen.to && !to)) return undefined;
  const rows = rowsOf(summary, from, to);
  const results = block("changes", ...changesTable(to?.summary ?? summary, rows));

  const search = element("input", { type: "search", value: chosen.search ?? "", placeholder: "corpus text" });
  search.addEventListener("input", () => {
    // Typing adds no step to the browser's history, and redraws only the table.
    history.replaceState(null, "", address({ ...choices(), search: search.value }));
    results.replaceChildren(...changesTable(to?.summary ?? summary, rows));
  });
  /** @type {(label: string, name: string, options: string[][]) => HTMLElement} */
  const control = (label, name, options) =>
    menu(label, options, chosen[name] ?? "", (value) => go({ ...choices(), [name]: value }));
  const runs = places.map((place) => [place.time, runText(summary, place)]);
  const controls = block(
    "controls",
    element("label", {}, "Search", search),
    control("Before", "from", [["", "each benchmark's previous run"], ...runs]),
    control("After", "to", [["", "each benchmark's latest run"], ...runs]),
    control("Show", "show", [
      ["", "all"],
      ["slower", "slower"],
      ["faster", "faster"],
    ]),
  );
  const key = note(
    "Each time is the median for one document or schema. ",
    "A change is coloured if it exceeds both 5% and four times the ",
    term("spread"),
    ".",
  );
  return [section("Every benchmark, before and after", controls, ...chosenRuns(summary, from, to), key, results)];
}

/** @type {(summary: Summary, benchmark: Benchmark, run: number) => (Node | string)[]} */
function historyRow(summary, benchmark, run) {
  const { time, commit: name, regressed } = summary.runs[run];
  const [before, after] = [runBefore(benchmark, run), run].map((one) => figureAt({ summary, run: one }, benchmark));
  return [
    link({ view: "benchmarks", to: time }, minuteOf(time)),
    commit(name),
    span("whole", duration(after?.median ?? NaN)),
    `±${(100 * benchmark.spreads[run]).toFixed(1)}%`,
    changeCell(rowOf(benchmark, before, after)),
    regressed.includes(benchmark.name) ? span("bad", "regression") : "",
  ];
}

/** @type {(summary: Summary, name: string, run: number) => HTMLElement} */
function markedRun({ runs }, name, run) {
  const { time, commit: hash, regressed } = runs[run];
  const alarms = regressed.includes(name) ? `This is one of its ${counted(regressed.length, "regression")}. ` : "";
  const rest = link({ view: "benchmarks", to: time }, "See all that changed in that run.");
  return paragraph(`The large point is the run of ${minuteOf(time)} UTC, on `, commit(hash), `. ${alarms}`, rest);
}

/** @param {Summary} summary */
export function trendView(summary) {
  const { name = "", run: time } = choices();
  const { runs } = summary;
  const benchmark = summary.benchmarks.find((one) => one.name === name);
  if (!benchmark) return undefined;
  const marked = runs.findIndex((run) => run.time === time);
  const points = benchmark.medians.map((value, run) =>
    value === null ? null : { value, alarm: runs[run].regressed.includes(name) ? name : undefined },
  );
  const destination = (/** @type {number} */ _, /** @type {number} */ run) => benchmarkView(name, runs[run].time);
  const rows = points.flatMap((point, run) => (point ? [historyRow(summary, benchmark, run)] : [])).reverse();
  const mode = modes[name.slice(name.lastIndexOf("/") + 1)] ?? "one document or schema";
  return [
    section(
      name,
      note(`The median time for ${mode}. Lower is better, and a red point is a `, term("regression"), "."),
      lineChart({ title: name, runs, lines: [{ label: "", points }], format: duration, destination, marked }),
      ...(marked >= 0 ? [markedRun(summary, name, marked)] : []),
    ),
    section("Its runs", table(["Run (UTC)", "Commit", "Time", "Spread", "Change", "Alarm"], rows)),
  ];
}
