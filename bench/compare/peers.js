// How long ajv and Blaze take for one document of a workload, in nanoseconds.
import { join } from "node:path";

import { bestTime } from "../tools/figures.js";
import { readJson, root, run } from "../tools/programs.js";
import { readLines, writeRepeated } from "./corpus.js";

/** @typedef {(folder: string, mode: string, formats: boolean) => number} Peer */

// The program itself: the package's launcher would add the start-up of Node.
const blazeProgram = join(
  root,
  "node_modules/@sourcemeta/jsonschema/build/github-releases",
  `jsonschema-${process.platform}-${process.arch === "x64" ? "x86_64" : process.arch}`,
);

export function peerVersions() {
  const version = (/** @type {string} */ name) => readJson(join(root, "node_modules", name, "package.json")).version;
  const packages = ["ajv", "ajv-formats", "@sourcemeta/jsonschema"].map((name) => `${name} ${version(name)}`);
  return [...packages, `Node ${process.versions.node}`].join(", ");
}

/** @type {Peer} */
export function timeAjv(folder, mode, formats) {
  const script = join(import.meta.dirname, "time-ajv.js");
  return Number(run(process.execPath, [script, folder, mode, ...(formats ? ["formats"] : [])]).stdout);
}

/**
 * Throws unless every document is valid.
 * @param {string} schema
 * @param {string} documents
 * @param {string[]} options
 */
export function runBlaze(schema, documents, ...options) {
  const dialect = "https://json-schema.org/draft/2020-12/schema";
  return run(blazeProgram, ["validate", schema, documents, "--fast", "--default-dialect", dialect, ...options]);
}

/**
 * The process on a long file, less the process on one document, which leaves out starting and compiling.
 * @param {string} schema
 * @param {string[]} lines
 */
function blazeFromText(schema, lines) {
  const [one, many] = [`${schema}.one.jsonl`, `${schema}.many.jsonl`];
  const time = (/** @type {string} */ file) => bestTime(() => runBlaze(schema, file), { passes: 2 });
  writeRepeated(one, lines.slice(0, 1), 1);
  const start = time(one);
  // A slow start gets a longer file, or its noise would swamp the difference.
  const count = writeRepeated(many, lines, Math.max(2e6, start / 10)) - 1;
  const difference = time(many) - start;
  if (!(difference > 0 && count > 0)) throw new Error("compiling hides the time for the documents");
  return difference / count;
}

/** @type {Peer} */
export function timeBlaze(folder, mode) {
  const [schema, documents] = [join(folder, "schema.json"), join(folder, "instances.jsonl")];
  const lines = readLines(documents);
  if (mode === "text") return blazeFromText(schema, lines);
  // Its own benchmark mode prints a line for each document: "file[1]: PASS 0.443 +- 0.136 us".
  const report = runBlaze(schema, documents, "--benchmark", "--loop", "50").stdout;
  const times = Array.from(report.matchAll(/: PASS ([\d.]+) \+- [\d.]+ us/g), (match) => 1000 * Number(match[1]));
  if (times.length !== lines.length) throw new Error(`${times.length} of ${lines.length} documents passed`);
  return times.reduce((sum, time) => sum + time) / times.length;
}
