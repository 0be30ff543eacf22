// The measurements of one night.
import { spawnSync } from "node:child_process";
import { availableParallelism, cpus } from "node:os";

import { median, rounded, spread } from "../tools/figures.js";
import { program, root, run, runBench } from "../tools/programs.js";

/** @typedef {import("./history.js").Run} Run */

/** Not the host's name: hosted runners get a new one each night. */
export const describeMachine = () =>
  `${cpus()[0]?.model.trim()}, ${availableParallelism()} threads, ${process.platform} ${process.arch}`;

export function describeCommit() {
  const args = ["describe", "--always", "--dirty", "--abbrev=12", "--exclude=*"];
  return spawnSync("git", args, { cwd: root, encoding: "utf8" }).stdout?.trim() || "unknown";
}

/**
 * Each round is a new process, because where a process's memory happens to lie shifts its times.
 * @param {string[]} selection arguments for assay-bench
 * @param {number} rounds
 * @returns {Promise<Pick<Run, "compiler" | "libraries" | "benchmarks" | "targets" | "faults">>}
 */
export async function measureBenchmarks(selection, rounds) {
  /** @type {import("../tools/programs.js").BenchReport[]} */
  const reports = [];
  while (reports.length < rounds) reports.push(await runBench(selection));
  const [{ compiler, libraries, nanoseconds, targets }] = reports;

  const timing = (/** @type {string} */ name) => {
    const times = reports.flatMap((report) => report.nanoseconds[name] ?? []);
    return { median: rounded(median(times)), best: rounded(Math.min(...times)), spread: rounded(spread(times), 2) };
  };
  const allTargets = reports.flatMap((report) => report.targets);
  const measured = (/** @type {string} */ name) =>
    rounded(median(allTargets.filter((target) => target.name === name).map((target) => target.measured)));
  return {
    compiler,
    libraries,
    benchmarks: Object.fromEntries(Object.keys(nanoseconds).map((name) => [name, timing(name)])),
    targets: targets.map((target) => ({ ...target, measured: measured(target.name) })),
    faults: [...new Set(reports.flatMap((report) => report.complaints))],
  };
}

/** @param {Run} night */
export function addConformance(night) {
  /** @type {NonNullable<Run["conformance"]>} */
  const report = JSON.parse(run(program("assay-suite"), ["run", "--output", "json"], [0, 1]).stdout);
  const results = report.results.map(({ dialect, group, passed, failed, skipped }) => {
    if (failed > 0) night.faults.push(`${failed} of the ${group} tests of ${dialect} failed`);
    return { dialect, group, passed, failed, skipped };
  });
  night.conformance = { suite: report.suite, results };
}

/** @param {Run} night */
export function addDifferential(night) {
  const { status, stdout } = run(program("assay-suite"), ["diff"], [0, 1]);
  if (status !== 0) night.faults.push("the comparison with ajv's verdicts failed; assay-suite diff says why");
  const totals = /^all +\d+ +(\d+) +(\d+) +(\d+)$/m.exec(stdout);
  if (!totals) throw new Error("assay-suite diff printed no totals");
  const [agreements, known, unexplained] = totals.slice(1).map(Number);
  night.differential = { agreements, known, unexplained };
}
