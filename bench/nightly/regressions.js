// Says what is worse than in recent runs: benchmarks that are slower by more than noise explains and, for another
// implementation, tests that it used to pass.
import { counted, duration, median, rounded, signedPercent, spread } from "../tools/figures.js";

/**
 * @typedef {import("./history.js").Run} Run
 * @typedef {import("./history.js").Timing} Timing
 */

const recentRuns = 7;
const leastAllowed = 0.15;
const spreadsAllowed = 4;
const newFailuresNamed = 10;

/** These run simdjson alone, so a change in them is a change in the machine. */
export const isYardstick = (/** @type {string} */ name) => /[/-]parse$/.test(name);

/** Any other program that takes the second core slows these, and no yardstick on one thread shows it. */
const needsIdleMachine = (/** @type {string} */ name) => name.endsWith("/threads-2");

/** @param {string} name */
export const canRegress = (name) => !isYardstick(name) && !needsIdleMachine(name);

/**
 * The smaller of the median's and the best time's growth: noise lifts one of them, a slower program both.
 * @type {(now: Timing, before: Timing[]) => number}
 */
const growth = (now, before) =>
  Math.min(
    now.median / median(before.map((timing) => timing.median)),
    now.best / median(before.map((timing) => timing.best)),
  );

/**
 * @param {Pick<Run, "machine" | "implementation" | "benchmarks">} run
 * @param {Run[]} history oldest first, without `run`
 * @returns {{judged: number, regressions: import("./history.js").Regression[]}} worst first
 */
export function judge(run, history) {
  const comparable = history.filter((one) => one.machine === run.machine && one.implementation === run.implementation);
  const known = Object.entries(run.benchmarks)
    .map(([name, now]) => {
      const before = comparable.flatMap(({ benchmarks }) => benchmarks[name] ?? []).slice(-recentRuns);
      return { name, now, before };
    })
    .filter(({ before }) => before.length > 0);

  const drifts = known.filter(({ name }) => isYardstick(name)).map(({ now, before }) => growth(now, before));
  const drift = drifts.length > 0 ? Math.max(1, median(drifts)) : 1;

  const judged = known
    .filter(({ name }) => canRegress(name))
    .map(({ name, now, before }) => {
      const medians = before.map((timing) => timing.median);
      const noise = Math.max(spread(medians), median([...before, now].map((timing) => timing.spread)));
      return {
        name,
        baseline: rounded(median(medians)),
        median: now.median,
        slowdown: rounded(growth(now, before) / drift - 1, 3),
        allowed: rounded(Math.max(leastAllowed, spreadsAllowed * noise), 3),
      };
    });
  const regressions = judged.filter(({ slowdown, allowed }) => slowdown > allowed);
  return { judged: judged.length, regressions: regressions.sort((left, right) => right.slowdown - left.slowdown) };
}

/**
 * Other load can slow a few benchmarks and no bare parse. So what looks slower is measured again, and is a regression
 * only if it is slower both times. A benchmark that is cleared keeps its second timing.
 * @param {Pick<Run, "machine" | "implementation" | "benchmarks">} run
 * @param {Run[]} history oldest first, without `run`
 * @param {(suspects: string[]) => Promise<Run["benchmarks"]>} measureAgain gives those and the bare parses
 * @returns {Promise<Pick<Run, "benchmarks" | "regressions">>}
 */
export async function judgeTwice(run, history, measureAgain) {
  const suspects = judge(run, history).regressions;
  if (suspects.length === 0) return { benchmarks: run.benchmarks, regressions: [] };
  const fresh = await measureAgain(suspects.map(({ name }) => name));
  const stillSlower = judge({ ...run, benchmarks: fresh }, history).regressions.map(({ name }) => name);
  const cleared = suspects.filter(({ name }) => name in fresh && !stillSlower.includes(name));
  return {
    benchmarks: { ...run.benchmarks, ...Object.fromEntries(cleared.map(({ name }) => [name, fresh[name]])) },
    regressions: suspects.filter((suspect) => !cleared.includes(suspect)),
  };
}

/** @param {import("./history.js").Failure} failure */
const testName = ({ dialect, file, case: group, test }) => `${dialect}, ${file}: ${group}: ${test}`;

/**
 * Those of `now` that are in no more than half of the recent lists. Like a slowdown, a failure that stays
 * becomes the baseline.
 * @type {(now: string[], before: string[][]) => string[]}
 */
function unusual(now, before) {
  const recent = before.slice(-recentRuns).map((list) => new Set(list));
  if (recent.length === 0) return [];
  return now.filter((entry) => 2 * recent.filter((list) => list.has(entry)).length <= recent.length);
}

/**
 * Another implementation may fail hundreds of tests every night, so only its new failures raise an alarm.
 * Answers do not depend on the machine, so every machine's runs count.
 * @type {(run: Run, history: Run[]) => string[]}
 */
export function newFailures(run, history) {
  const own = history.filter(({ implementation }) => implementation === run.implementation);
  const failed = (/** @type {Run} */ { conformance }) => conformance?.failures?.map(testName) ?? [];
  const sameSuite = own.filter(({ conformance }) => conformance && conformance.suite === run.conformance?.suite);
  const tests = unusual(failed(run), sameSuite.map(failed));
  const faults = tests.slice(0, newFailuresNamed).map((test) => `newly fails ${test}`);
  if (tests.length > faults.length) faults.push(`newly fails ${counted(tests.length - faults.length, "more test")}`);

  const untimed = (/** @type {Run} */ one) => one.untimed?.map(({ benchmark }) => benchmark) ?? [];
  for (const { benchmark, message } of run.untimed ?? []) {
    const tried = own.filter((one) => benchmark in one.benchmarks || untimed(one).includes(benchmark));
    if (unusual([benchmark], tried.map(untimed)).length > 0) faults.push(`newly fails ${benchmark}: ${message}`);
  }
  return faults;
}

/** @param {import("./history.js").Regression[]} regressions */
export const regressionRows = (regressions) => [
  ["Benchmark", "Usual", "Now", "Slowdown", "Allowed"],
  ...regressions.map((one) => [
    one.name,
    duration(one.baseline),
    duration(one.median),
    signedPercent(one.slowdown),
    signedPercent(one.allowed),
  ]),
];
