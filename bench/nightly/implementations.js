// One night's run of another validator. It has the same form as assay's, so it is judged and drawn the same way.
import { timeImplementation } from "../compare/implementations.js";
import { inTemporaryFolder, program, run } from "../tools/programs.js";
import { measureConformance, timingsOf } from "./measure.js";
import { isYardstick, judgeTwice, newFailures } from "./regressions.js";

/**
 * @typedef {import("./history.js").Run} Run
 * @typedef {{selection: string[], rounds: number}} Work `selection` is arguments for assay-bench
 */

/** The workloads that need none of assay's options, in the modes that any validator has. */
const isShared = (/** @type {string} */ name) => /^(dispatch|sample|corpus)\/.*\/(text|simdjson|compile)$/.test(name);

/** @type {(command: string, names: string[], work: Work) => Promise<Awaited<ReturnType<typeof timeImplementation>>[]>} */
function timeRounds(command, names, { selection, rounds }) {
  return inTemporaryFolder(async (folder) => {
    run(program("assay-bench"), ["--check", "--write", folder, ...selection], [0, 1]);
    const reports = [await timeImplementation(command, folder, names)];
    // What failed once is not tried again: it may have failed by running out of time.
    const timed = Object.keys(reports[0].nanoseconds);
    while (reports.length < rounds) reports.push(await timeImplementation(command, folder, timed));
    return reports;
  });
}

/**
 * Throws if the validator cannot be started.
 * @param {string} command
 * @param {Run} night assay's run
 * @param {Run[]} history
 * @param {Work} work
 * @returns {Promise<Run>}
 */
export async function measureImplementation(command, night, history, work) {
  const reports = await timeRounds(command, Object.keys(night.benchmarks).filter(isShared), work);
  const [{ name, version }] = reports;
  const untimed = [...new Map(reports.flatMap(({ notes }) => notes).map((note) => [note.benchmark, note])).values()];
  const timings = Object.entries(timingsOf(reports)).filter(([one]) => !untimed.some((note) => note.benchmark === one));
  // The night's bare parses tell a slower machine from a slower validator.
  const yardsticks = Object.entries(night.benchmarks).filter(([one]) => isYardstick(one));
  /** @type {Run} */
  const own = {
    version: night.version,
    time: night.time,
    machine: night.machine,
    scope: night.scope,
    implementation: name,
    commit: version || "unknown",
    compiler: "",
    libraries: "",
    benchmarks: Object.fromEntries([...timings, ...yardsticks]),
    untimed,
    targets: [],
    regressions: [],
    faults: [],
  };
  try {
    if (!night.scope?.benchmarksOnly) own.conformance = measureConformance("--implementation", command);
  } catch (error) {
    own.faults.push(`conformance: ${/** @type {Error} */ (error).message}`);
  }
  const measureAgain = async (/** @type {string[]} */ suspects) => ({
    ...timingsOf(await timeRounds(command, suspects, work)),
    ...Object.fromEntries(yardsticks),
  });
  Object.assign(own, await judgeTwice(own, history, measureAgain));
  own.faults.push(...newFailures(own, history));
  return own;
}
