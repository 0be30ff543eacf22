// Which runs still have something to say.
//
// A run stands until a later one repeats all of it. After a full run and then one of `--filter '^dispatch/'`,
// both stand: the second has the latest dispatch figures, and the first has all the rest, alarms included. The
// next full run replaces both.

/** @typedef {import("../nightly/history.js").Run} Run */

/** A run that nobody repeats, such as one on a folder that is gone, lapses after this many later days with runs. */
const daysToLapse = 14;

/** What a run can hold besides its benchmarks. */
export const steps = /** @type {const} */ (["conformance", "differential", "regex", "peers"]);

/** @type {(part: string[], whole: string[]) => boolean} */
const isWithin = (part, whole) => part.every((entry) => whole.includes(entry));

/**
 * Whether `later` measured every benchmark of `earlier`, or was asked to: then a missing one no longer exists.
 * @type {(later: Run, earlier: Run) => boolean}
 */
export function coversBenchmarks(later, earlier) {
  if (later.scope && earlier.scope) {
    // Each filter narrows a run, and each folder widens it.
    const [now, before] = [later.scope, earlier.scope];
    if (isWithin(now.filters, before.filters) && isWithin(before.folders, now.folders)) return true;
    // A benchmark that gave a wrong answer has no figure, so the names do not show all that the run tried.
    if (earlier.faults.length > 0) return false;
  }
  return Object.keys(earlier.benchmarks).every((name) => name in later.benchmarks);
}

/** @param {Run} run */
const hadSteps = (run) => (run.scope ? !run.scope.benchmarksOnly : steps.some((step) => run[step]));

/** @type {(later: Run, earlier: Run) => boolean} */
const repeats = (later, earlier) => (hadSteps(later) || !hadSteps(earlier)) && coversBenchmarks(later, earlier);

/**
 * For each run, the indices of the runs that stood just after it. Its own is the last of them.
 * @param {Run[]} runs of one implementation on one machine, oldest first
 */
export function standingRuns(runs) {
  const days = [...new Set(runs.map(({ time }) => time.slice(0, 10)))];
  const dayOf = runs.map(({ time }) => days.indexOf(time.slice(0, 10)));
  /** @type {number[]} */
  let standing = [];
  return runs.map((run, now) => {
    const stays = (/** @type {number} */ index) =>
      dayOf[now] - dayOf[index] < daysToLapse && !repeats(run, runs[index]);
    standing = [...standing.filter(stays), now];
    return standing;
  });
}
