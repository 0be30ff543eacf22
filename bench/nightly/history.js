// The history: a folder with one JSON file for each run. docs/benchmarks.md describes the format.
import { mkdirSync, readdirSync, renameSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

import { readJson } from "../tools/programs.js";

/**
 * @typedef {{median: number, best: number, spread: number}} Timing
 * @typedef {{name: string, baseline: number, median: number, slowdown: number, allowed: number}} Regression
 * @typedef {{dialect: string, group: string, passed: number, failed: number, skipped: number}} Tally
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
 * @property {{suite: string, results: Tally[]}} [conformance]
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
  writeWhole(join(folder, `${run.time.replaceAll(":", "-")}.json`), `${JSON.stringify(run)}\n`);
}

/** @type {(file: string) => Run} */
function readRun(file) {
  const run = readJson(file);
  if (run?.version > version) throw new Error(`it has version ${run.version}, from a later release`);
  const lists = [run?.targets, run?.regressions, run?.faults];
  if (!run?.version || typeof run.time !== "string" || !run.benchmarks || !lists.every(Array.isArray)) {
    throw new Error("it is not a run");
  }
  return run;
}

/**
 * The runs, oldest first. A file that cannot be read is reported and left alone.
 * @param {string} folder
 * @param {(message: string) => void} warn
 */
export function readHistory(folder, warn = console.error) {
  mkdirSync(folder, { recursive: true });
  const runs = [];
  for (const name of readdirSync(folder).filter((entry) => entry.endsWith(".json"))) {
    try {
      runs.push(readRun(join(folder, name)));
    } catch (error) {
      warn(`nightly: left out ${join(folder, name)}: ${/** @type {Error} */ (error).message}`);
    }
  }
  return runs.sort((left, right) => Date.parse(left.time) - Date.parse(right.time));
}
