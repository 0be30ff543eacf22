// Says which benchmarks are slower than in recent runs on the same machine, by more than noise explains.
import { median, rounded, spread } from "../tools/figures.js";

/**
 * @typedef {import("./history.js").Run} Run
 * @typedef {import("./history.js").Timing} Timing
 */

const recentRuns = 7;
const leastAllowed = 0.15;
const spreadsAllowed = 4;

/** These run simdjson alone, so a change in them is a change in the machine. */
const isYardstick = (/** @type {string} */ name) => /[/-]parse$/.test(name);

/** Any other program that takes the second core slows these, and no yardstick on one thread shows it. */
const needsIdleMachine = (/** @type {string} */ name) => name.endsWith("/threads-2");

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
 * @param {Pick<Run, "machine" | "benchmarks">} run
 * @param {Run[]} history oldest first, without `run`
 * @returns {{judged: number, regressions: import("./history.js").Regression[]}} worst first
 */
export function judge(run, history) {
  const comparable = history.filter(({ machine }) => machine === run.machine);
  const known = Object.entries(run.benchmarks)
    .map(([name, now]) => {
      const before = comparable.flatMap(({ benchmarks }) => benchmarks[name] ?? []).slice(-recentRuns);
      return { name, now, before };
    })
    .filter(({ before }) => before.length > 0);

  const drifts = known.filter(({ name }) => isYardstick(name)).map(({ now, before }) => growth(now, before));
  const drift = drifts.length > 0 ? Math.max(1, median(drifts)) : 1;

  const judged = known
    .filter(({ name }) => !isYardstick(name) && !needsIdleMachine(name))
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

/** @param {import("./history.js").Regression[]} regressions */
export function regressionRows(regressions) {
  const percent = (/** @type {number} */ fraction) => `${Math.round(100 * fraction)}%`;
  return [
    ["Benchmark", "was, ns", "is, ns", "slower by", "allowed"],
    ...regressions.map((one) => [
      one.name,
      `${one.baseline}`,
      `${one.median}`,
      percent(one.slowdown),
      percent(one.allowed),
    ]),
  ];
}
