// Turns the history into the figures that the page shows, and writes the page.
import { readFileSync } from "node:fs";
import { join } from "node:path";

import { groupOf, speedsOf } from "../compare/compare.js";
import { writeWhole } from "../nightly/history.js";
import { regressionRows } from "../nightly/regressions.js";
import { geometricMean, rounded, targetRow } from "../tools/figures.js";
import { root } from "../tools/programs.js";

/**
 * @typedef {import("../nightly/history.js").Run} Run
 * @typedef {{label: string, data: (number | null)[], alarms?: number[]}} Series
 * @typedef {{labels: string[], series: Series[]}} Bars
 * @typedef {ReturnType<typeof dashboardData>} Dashboard
 */

/**
 * The indices of the runs in which one of these benchmarks regressed.
 * @type {(runs: Run[], names: string[]) => number[]}
 */
const alarmsIn = (runs, names) =>
  runs.flatMap((run, index) => (run.regressions.some(({ name }) => names.includes(name)) ? [index] : []));

/**
 * The geometric mean, in each run, of some benchmarks' ratios to their yardsticks. A run is set against the
 * latest on the benchmarks that both have, so that a new or missing benchmark makes no step in the line.
 * @param {Run[]} runs
 * @param {string} label
 * @param {string} pattern chooses the benchmarks
 * @param {string} yardstick what to put in place of the match, to get a benchmark's yardstick
 * @returns {Series[]} empty if the latest run has none of them
 */
function trend(runs, label, pattern, yardstick) {
  const expression = new RegExp(pattern);
  const latest = runs[runs.length - 1];
  /** @type {(run: Run, name: string) => number} */
  const ratio = ({ benchmarks }, name) =>
    benchmarks[name]?.median / benchmarks[name.replace(expression, yardstick)]?.median;
  const names = Object.keys(latest.benchmarks).filter((name) => expression.test(name) && ratio(latest, name) > 0);
  const level = geometricMean(names.map((name) => ratio(latest, name)));
  const data = runs.map((run) => {
    const changes = names.map((name) => ratio(run, name) / ratio(latest, name)).filter((change) => change > 0);
    return changes.length > 0 ? rounded(level * geometricMean(changes), 3) : null;
  });
  return names.length > 0 ? [{ label, data, alarms: alarmsIn(runs, names) }] : [];
}

/** @param {Run[]} runs */
function trends(runs) {
  const againstParse = (/** @type {string} */ workloads) => ({
    unit: "time / bare parse",
    series: [
      ...trend(runs, "from text", `^(${workloads}/.*)/text$`, "$1/parse"),
      ...trend(runs, "parsed", `^(${workloads}/.*)/simdjson$`, "$1/parse"),
    ],
  });
  const tracking = ["static", "branch"].flatMap((kind) =>
    trend(runs, kind, `^(unevaluated/${kind}.*)/tracked/simdjson$`, "$1/untracked/simdjson"),
  );
  const corpora = againstParse("corpus");
  return [
    { title: "Keyword dispatch", ...againstParse("dispatch") },
    { title: "Regex matching", ...againstParse("regex/auto") },
    { title: "Unevaluated tracking", unit: "time / untracked, parsed", series: tracking },
    corpora.series.length > 0 ? { title: "Real corpora", ...corpora } : { title: "Samples", ...againstParse("sample") },
  ];
}

/** @type {(run: Run) => Bars} */
function regexBackends({ benchmarks }) {
  const names = Object.keys(benchmarks).filter((name) => /^regex\/.*\/simdjson$/.test(name));
  const labels = [...new Set(names.map((name) => name.split("/")[1]))];
  const itemsPerDocument = 100;
  const series = [...new Set(names.map((name) => name.split("/")[2]))].map((keyword) => ({
    label: keyword,
    data: labels.map((backend) => benchmarks[`regex/${backend}/${keyword}/simdjson`]?.median / itemsPerDocument),
  }));
  return { labels, series };
}

/** @type {(run: Run) => Bars} */
function peerRatios({ peers }) {
  const ratios = peers?.ratios ?? [];
  const labels = [...new Set(ratios.map(({ workload }) => groupOf(workload)))];
  const series = [...new Set(ratios.map(({ contest }) => contest))].map((contest) => ({
    label: contest,
    data: labels.map((group) => rounded(geometricMean(speedsOf(ratios, group, contest)), 3)),
  }));
  return { labels, series };
}

/** @param {import("../nightly/history.js").Tally[]} results */
function conformanceRows(results) {
  const groups = [...new Set(results.map(({ group }) => group))];
  /** @type {(dialect: string, group: string) => string} */
  const cell = (dialect, group) => {
    const tally = results.find((one) => one.dialect === dialect && one.group === group);
    if (!tally) return "";
    const { passed, failed, skipped } = tally;
    const rest = (failed > 0 ? `, ${failed} failed` : "") + (skipped > 0 ? `, ${skipped} skipped` : "");
    return `${passed} / ${passed + failed + skipped}${rest}`;
  };
  const dialects = [...new Set(results.map(({ dialect }) => dialect))];
  return [
    ["Dialect", ...groups],
    ...dialects.map((dialect) => [dialect, ...groups.map((group) => cell(dialect, group))]),
  ];
}

/**
 * Times from different machines do not compare, so only the latest run's machine is shown.
 * @param {Run[]} history oldest first, not empty
 */
export function dashboardData(history) {
  const latest = history[history.length - 1];
  const runs = history.filter(({ machine }) => machine === latest.machine);
  const { benchmarks, regressions, targets, conformance, peers, ...facts } = latest;
  return {
    ...facts,
    runs: runs.map((run) => ({ time: run.time, commit: run.commit })),
    regressions: regressionRows(regressions),
    trends: trends(runs),
    regex: regexBackends(latest),
    peers: { ...peerRatios(latest), notes: peers ? [peers.versions, ...peers.notes] : [] },
    conformance: conformance && { suite: conformance.suite, rows: conformanceRows(conformance.results) },
    targets: [["Target", "measured", "limit", ""], ...targets.map(targetRow)],
    benchmarks: Object.keys(benchmarks).map((label) => ({
      label,
      data: runs.map((run) => run.benchmarks[label]?.median ?? null),
      alarms: alarmsIn(runs, [label]),
    })),
  };
}

/**
 * Returns the path of the page.
 * @param {Run[]} history
 * @param {string} folder
 */
export function writeDashboard(history, folder) {
  const library = join(root, "node_modules/chart.js/dist");
  const sources = { "chart.umd.min.js": library, "page.js": import.meta.dirname, "index.html": import.meta.dirname };
  // A script, because a page opened from a file may not fetch JSON.
  writeWhole(join(folder, "data.js"), `globalThis.dashboard = ${JSON.stringify(dashboardData(history))};\n`);
  for (const [name, from] of Object.entries(sources)) writeWhole(join(folder, name), readFileSync(join(from, name)));
  return join(folder, "index.html");
}
