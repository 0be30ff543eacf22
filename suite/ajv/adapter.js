// ajv behind the protocol of docs/protocol.md.
//
//   node suite/ajv/adapter.js [--errors]
//
// --errors adds each failure's keywords and instance locations to its result, which Bowtie does not allow.
import { parseArgs } from "node:util";

import { assertFormats, serve, timeInProcess, versionOf } from "../adapters/protocol.js";
import { compile, compileForSpeed, dialects, options } from "./validators.js";

const flags = parseArgs({ options: { errors: { type: "boolean" } } }).values;
const packages = Object.fromEntries(["ajv", "ajv-draft-04", "ajv-formats"].map((name) => [name, versionOf(name)]));

/** @param {import("ajv").ValidateFunction} validate @param {unknown} instance */
function judge(validate, instance) {
  const valid = Boolean(validate(instance));
  if (valid || !flags.errors) return { valid };
  const errors = (validate.errors ?? []).map(({ keyword, instancePath }) => ({
    keyword,
    instanceLocation: instancePath,
  }));
  return { valid, errors };
}

await serve({
  greeting: {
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
    timing: ["compile", "text", "parsed", "errors"],
  },
  async compile(dialect, testCase) {
    const validate = compile(dialect, testCase, assertFormats);
    return (instance) => judge(validate, instance);
  },
  time: (dialect, request) =>
    timeInProcess(request, async (schema) =>
      compileForSpeed(dialect, schema, { validateFormats: assertFormats, allErrors: request.mode === "errors" }),
    ),
});
