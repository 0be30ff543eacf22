// Turns the history into what the page shows: one summary for each implementation on each machine.
// Every figure is the latest of its kind, and its member `run` is the index of the run that it comes from.
import { canRegress } from "../nightly/regressions.js";
import { coversBenchmarks, standingRuns, steps } from "./standing.js";
import { trendsOf } from "./trends.js";

/**
 * @typedef {import("../nightly/history.js").Run} Run
 * @typedef {ReturnType<typeof summarise>} Summary
 */

/**
 * The entries of some runs, of which the latest with each key is kept.
 * @template Entry
 * @param {Run[]} runs
 * @param {number[]} indices
 * @param {(run: Run) => Entry[] | undefined} entriesOf
 * @param {(entry: Entry) => string} keyOf
 */
function latestEntries(runs, indices, entriesOf, keyOf) {
  const entries = indices.flatMap((run) => (entriesOf(runs[run]) ?? []).map((entry) => ({ ...entry, run })));
  return [...new Map(entries.map((entry) => [keyOf(entry), entry])).values()];
}

/**
 * @template {(typeof steps)[number]} Step
 * @param {Run[]} runs
 * @param {Step} step
 */
function latestStep(runs, step) {
  const run = runs.findLastIndex((one) => one[step]);
  const result = runs[run]?.[step];
  return result ? { run, result } : undefined;
}

/**
 * Every benchmark that was ever measured. It is current if a standing run has it.
 * @param {Run[]} runs
 * @param {number[]} standing
 */
function benchmarksOf(runs, standing) {
  const names = new Set(runs.flatMap(({ benchmarks }) => Object.keys(benchmarks)));
  return [...names].sort(new Intl.Collator("en", { numeric: true }).compare).map((name) => {
    const medians = runs.map(({ benchmarks }) => (name in benchmarks ? benchmarks[name].median : null));
    const run = medians.findLastIndex((median) => median !== null);
    return {
      name,
      run,
      current: standing.some((index) => medians[index] !== null),
      judged: canRegress(name) && medians.findIndex((median) => median !== null) < run,
      medians,
      spreads: runs.map(({ benchmarks }) => benchmarks[name]?.spread ?? 0),
    };
  });
}

/**
 * A target is a mean or a worst case over many benchmarks, so only the widest runs can measure it.
 * @param {Run[]} runs
 * @param {number[]} standing
 */
function targetsOf(runs, standing) {
  const size = (/** @type {number} */ index) => Object.keys(runs[index].benchmarks).length;
  const widest = standing.reduce((best, index) => (size(index) > size(best) ? index : best));
  const wide = standing.filter((index) => index === widest || coversBenchmarks(runs[index], runs[widest]));
  return latestEntries(
    runs,
    wide,
    (run) => run.targets,
    ({ name }) => name,
  );
}

/**
 * @param {Run[]} runs
 * @param {number[]} standing
 */
function peersOf(runs, standing) {
  const latest = latestStep(runs, "peers");
  if (!latest) return undefined;
  const indices = [...new Set([...standing, latest.run])].sort((left, right) => left - right);
  return {
    versions: latest.result.versions,
    ratios: latestEntries(
      runs,
      indices,
      (run) => run.peers?.ratios,
      (one) => `${one.workload} ${one.contest}`,
    ),
    notes: [...new Set(indices.flatMap((index) => runs[index].peers?.notes ?? []))],
  };
}

/** @param {Run[]} runs of one implementation on one machine, oldest first */
function summarise(runs) {
  const stood = standingRuns(runs);
  const standing = stood[runs.length - 1];
  const last = runs[runs.length - 1];
  const benchmarks = benchmarksOf(runs, standing);
  // A regression stands until its benchmark is measured again.
  const regressions = benchmarks
    .filter(({ current }) => current)
    .flatMap(({ name, run }) =>
      runs[run].regressions.filter((one) => one.name === name).map((one) => ({ ...one, run })),
    );
  const faultsOf = (/** @type {Run} */ run) => run.faults.map((message) => ({ message }));
  return {
    implementation: last.implementation ?? "",
    machine: last.machine,
    runs: runs.map((run, index) => ({
      time: run.time,
      commit: run.commit,
      build: [run.compiler, run.libraries].filter(Boolean).join(", "),
      partial: stood[index].length > 1,
      filtered: Boolean(run.scope?.filters.length),
      regressed: run.regressions.map(({ name }) => name),
    })),
    standing,
    stepsLeftOut: steps.filter((step) => !last[step] && standing.some((index) => runs[index][step])),
    benchmarks,
    regressions: regressions.sort((left, right) => right.slowdown - left.slowdown),
    faults: latestEntries(runs, standing, faultsOf, ({ message }) => message),
    untimed: latestEntries(
      runs,
      standing,
      (run) => run.untimed,
      ({ benchmark }) => benchmark,
    ).filter(({ benchmark, run }) => !benchmarks.some((one) => one.name === benchmark && one.run > run)),
    trends: trendsOf(runs, stood),
    targets: targetsOf(runs, standing),
    peers: peersOf(runs, standing),
    conformance: latestStep(runs, "conformance"),
    differential: latestStep(runs, "differential"),
    regex: latestStep(runs, "regex"),
  };
}

/**
 * Times from different machines do not compare, so each machine has summaries of its own. The latest come first.
 * @param {Run[]} history oldest first
 */
export function summariesOf(history) {
  const keyOf = (/** @type {Run} */ run) => JSON.stringify([run.implementation, run.machine]);
  const keys = [...new Set(history.map(keyOf).reverse())];
  return keys.map((key) => summarise(history.filter((run) => keyOf(run) === key)));
}
