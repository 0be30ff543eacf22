// The history: a folder with one JSON file for each of assay's runs, and below it such a folder for each other
// implementation. docs/benchmark-reference.md describes the format.
import { existsSync, mkdirSync, readdirSync, renameSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

import { readJson } from "../tools/programs.js";

/**
 * @typedef {{median: number, best: number, spread: number}} Timing
 * @typedef {{name: string, baseline: number, median: number, slowdown: number, allowed: number}} Regression
 * @typedef {{dialect: string, group: string, passed: number, failed: number, skipped: number}} Tally
 * @typedef {{dialect: string, group: string, file: string, case: string, test: string, message: string}} Failure
 * @typedef {{filters: string[], folders: string[], benchmarksOnly: boolean}} Scope what a run was asked to measure
 * @typedef {{backend: string, patterns: number, supported: number, wrongPatterns: number, match: number | null,
 *   failures: {pattern: string, message: string}[]}} RegexBackend
 * @typedef {{benchmark: string, kind: string, message: string}} Untimed why a benchmark has no figure
 * @typedef {{agreements: number, known: number, unexplained: number}} Differential
 *
 * @typedef {object} Run
 * @property {number} version
 * @property {string} time
 * @property {string} commit
 * @property {string} machine
 * @property {string} compiler
 * @property {string} libraries
 * @property {Record<string, Timing>} benchmarks
 * @property {import("../tools/programs.js").Target[]} targets
 * @property {Regression[]} regressions
 * @property {string[]} faults
 * @property {Scope} [scope]
 * @property {string} [implementation] absent for assay
 * @property {Untimed[]} [untimed]
 * @property {{suite: string, results: Tally[], failures?: Failure[]}} [conformance]
 * @property {RegexBackend[]} [regex]
 * @property {Differential} [differential]
 * @property {Omit<import("../compare/compare.js").Comparison, "targets">} [peers]
 */

export const version = 1;

/**
 * A reader sees the file whole or not at all, even after a power cut.
 * @param {string} file
 * @param {string | Buffer} content
 */
export function writeWhole(file, content) {
  mkdirSync(dirname(file), { recursive: true });
  const partial = `${file}.${process.pid}.partial`;
  writeFileSync(partial, content, { flush: true });
  renameSync(partial, file);
}

/**
 * Earlier runs are never opened for writing.
 * @param {string} folder
 * @param {Run} run
 */
export function appendRun(folder, run) {
  // An implementation chooses its own name, so the name must not be able to lead out of the folder.
  const below = run.implementation
    ? ["implementations", encodeURIComponent(run.implementation).replaceAll(".", "%2E")]
    : [];
  writeWhole(join(folder, ...below, `${run.time.replaceAll(":", "-")}.json`), `${JSON.stringify(run)}\n`);
}

/** @type {(file: string) => Run} */
function readRun(file) {
  const run = readJson(file);
  if (run?.version > version) throw new Error(`it has version ${run.version}, from a later release`);
  const lists = [run?.targets, run?.regressions, run?.faults];
  if (!run?.version || Number.isNaN(Date.parse(run.time)) || !run.benchmarks || !lists.every(Array.isArray)) {
    throw new Error("it is not a run");
  }
  return run;
}

/** @type {(folder: string) => string[]} */
function runFiles(folder) {
  const others = join(folder, "implementations");
  const nested = existsSync(others) ? readdirSync(others, { recursive: true, encoding: "utf8" }) : [];
  const files = [...readdirSync(folder).map((name) => join(folder, name)), ...nested.map((name) => join(others, name))];
  return files.filter((file) => file.endsWith(".json"));
}

/**
 * The runs of every implementation, oldest first. A file that cannot be read is reported and left alone.
 * @param {string} folder
 * @param {(message: string) => void} warn
 */
export function readHistory(folder, warn = console.error) {
  mkdirSync(folder, { recursive: true });
  const runs = [];
  for (const file of runFiles(folder)) {
    try {
      runs.push(readRun(file));
    } catch (error) {
      warn(`nightly: left out ${file}: ${/** @type {Error} */ (error).message}`);
    }
  }
  return runs.sort((left, right) => Date.parse(left.time) - Date.parse(right.time));
}
