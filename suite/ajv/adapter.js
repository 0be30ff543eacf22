// Lets a harness drive ajv through Bowtie's protocol: one JSON command a line in, one reply a line out.
//
//   node suite/ajv/adapter.js [--errors]
//
// --errors adds each failure's keywords and instance locations to its result, which the protocol does not allow.
// ASSAY_FORMATS=assert (or ajv) in the environment asserts formats.
import { createRequire } from "node:module";
import { createInterface } from "node:readline";
import { parseArgs } from "node:util";

import { compile, dialects, options } from "./validators.js";

/** @typedef {import("./validators.js").Case & {tests: {instance: unknown}[]}} Case */
/**
 * @typedef {{cmd: "start" | "stop"} | {cmd: "dialect", dialect: string} |
 *   {cmd: "run", seq: unknown, case: Case, output?: string}} Command
 */

const flags = parseArgs({
  options: { errors: { type: "boolean" } },
}).values;
const assertFormats = ["assert", "ajv"].includes(process.env.ASSAY_FORMATS ?? "");

/** @param {string} name @returns {string} */
const versionOf = (name) => createRequire(import.meta.url)(`${name}/package.json`).version;

/** @param {unknown} error */
const errored = (error) => ({ errored: true, context: { message: String(error) } });

function describe() {
  const packages = Object.fromEntries(["ajv", "ajv-draft-04", "ajv-formats"].map((name) => [name, versionOf(name)]));
  return {
    version: 1,
    implementation: {
      language: "javascript",
      name: "ajv",
      version: packages.ajv,
      dialects: Object.keys(dialects).map((uri) => (uri.startsWith("http:") ? `${uri}#` : uri)),
      homepage: "https://ajv.js.org/",
      issues: "https://github.com/ajv-validator/ajv/issues",
      source: "https://github.com/ajv-validator/ajv",
    },
    configuration: { packages, options },
  };
}

/** @param {import("ajv").ValidateFunction} validate @param {unknown} instance */
function judge(validate, instance) {
  try {
    const valid = Boolean(validate(instance));
    if (valid || !flags.errors) return { valid };
    const errors = (validate.errors ?? []).map(({ keyword, instancePath }) => ({
      keyword,
      instanceLocation: instancePath,
    }));
    return { valid, errors };
  } catch (error) {
    return errored(error);
  }
}

/** @param {string} dialect @param {Case} testCase */
function run(dialect, testCase) {
  try {
    const validate = compile(dialect, testCase, assertFormats);
    return { results: testCase.tests.map((test) => judge(validate, test.instance)) };
  } catch (error) {
    return errored(error);
  }
}

/** @param {object} message */
const reply = (message) => process.stdout.write(`${JSON.stringify(message)}\n`);

let dialect = "";
for await (const line of createInterface({ input: process.stdin })) {
  if (line.trim() === "") continue;
  /** @type {Command} */
  const command = JSON.parse(line);
  if (command.cmd === "stop") break;
  if (command.cmd === "start") reply(describe());
  if (command.cmd === "dialect") {
    dialect = command.dialect.replace(/#$/, "");
    reply({ ok: dialect in dialects });
  }
  if (command.cmd === "run") {
    const skipped = { skipped: true, message: "ajv does not report annotations" };
    reply({ seq: command.seq, ...(command.output === "annotations" ? skipped : run(dialect, command.case)) });
  }
}
process.stdin.destroy();
