// The measurements of one night.
import { spawnSync } from "node:child_process";
import { availableParallelism, cpus } from "node:os";

import { median, rounded, spread } from "../tools/figures.js";
import { program, root, run, runBench } from "../tools/programs.js";

/**
 * @typedef {import("./history.js").Run} Run
 * @typedef {import("./history.js").Tally} Tally
 * @typedef {import("./history.js").Failure} Failure
 */

/** Not the host's name: hosted runners get a new one each night. */
export const describeMachine = () =>
  `${cpus()[0]?.model.trim()}, ${availableParallelism()} threads, ${process.platform} ${process.arch}`;

export function describeCommit() {
  const args = ["describe", "--always", "--dirty", "--abbrev=12", "--exclude=*"];
  return spawnSync("git", args, { cwd: root, encoding: "utf8" }).stdout?.trim() || "unknown";
}

/**
 * Each benchmark's figures over the rounds that have it.
 * @param {{nanoseconds: Record<string, number>}[]} rounds
 * @returns {Run["benchmarks"]}
 */
export function timingsOf(rounds) {
  const timing = (/** @type {string} */ name) => {
    const times = rounds.flatMap(({ nanoseconds }) => nanoseconds[name] ?? []);
    return { median: rounded(median(times)), best: rounded(Math.min(...times)), spread: rounded(spread(times), 2) };
  };
  return Object.fromEntries(Object.keys(rounds[0].nanoseconds).map((name) => [name, timing(name)]));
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
  const [{ compiler, libraries, targets }] = reports;
  const allTargets = reports.flatMap((report) => report.targets);
  const measured = (/** @type {string} */ name) =>
    rounded(median(allTargets.filter((target) => target.name === name).map((target) => target.measured)));
  return {
    compiler,
    libraries,
    benchmarks: timingsOf(reports),
    targets: targets.map((target) => ({ ...target, measured: measured(target.name) })),
    faults: [...new Set(reports.flatMap((report) => report.complaints))],
  };
}

/**
 * A failure keeps its names and the start of its message. Its schema and data are in the suite.
 * @param {string[]} options for `assay-suite run`
 * @returns {NonNullable<Run["conformance"]>}
 */
export function measureConformance(...options) {
  /** @type {{suite: string, results: (Tally & {failures: Failure[]})[]}} */
  const report = JSON.parse(run(program("assay-suite"), ["run", "--output", "json", ...options], [0, 1]).stdout);
  const results = report.results.map(({ dialect, group, passed, failed, skipped }) => ({
    dialect,
    group,
    passed,
    failed,
    skipped,
  }));
  const failures = report.results.flatMap(({ dialect, group, failures }) =>
    failures.map(({ file, case: name, test, message }) => ({
      dialect,
      group,
      file,
      case: name,
      test,
      message: message.slice(0, 200),
    })),
  );
  return { suite: report.suite, results, failures };
}

/** @param {Run} night */
export function addConformance(night) {
  night.conformance = measureConformance();
  for (const { dialect, group, failed } of night.conformance.results) {
    if (failed > 0) night.faults.push(`${failed} of the ${group} tests of ${dialect} failed`);
  }
}

/**
 * What is read of `assay-regex --output json`.
 * @typedef {object} RegexReport
 * @property {{backend: string, patterns: number, supported: number, wrong_patterns: number}[]} backends
 * @property {{backend: string, match_ns: number}[]} ranking over the patterns that every backend takes
 * @property {{backend: string, pattern: string, subject: string}[]} wrong
 * @property {{backend: string, pattern: string, reason: string}[]} [declined]
 */

/**
 * @param {Run} night
 * @param {string[]} selection arguments for assay-bench, which may load the user's own backends
 */
export function addRegexBackends(night, selection) {
  const libraries = selection.filter((argument) => argument.startsWith("--regex-library="));
  /** @type {RegexReport} */
  const report = JSON.parse(run(program("assay-regex"), ["--output", "json", ...libraries], [0, 1]).stdout);
  const failures = [
    ...report.wrong.map((one) => ({ ...one, message: `wrong answer for ${JSON.stringify(one.subject)}` })),
    ...(report.declined ?? []).map((one) => ({ ...one, message: `declined: ${one.reason}` })),
  ];
  night.regex = report.backends.map(({ backend, patterns, supported, wrong_patterns: wrongPatterns }) => {
    if (wrongPatterns > 0) night.faults.push(`the regex backend ${backend} gave wrong answers`);
    return {
      backend,
      patterns,
      supported,
      wrongPatterns,
      match: report.ranking.find((one) => one.backend === backend)?.match_ns ?? null,
      failures: failures.filter((one) => one.backend === backend).map(({ pattern, message }) => ({ pattern, message })),
    };
  });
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
