// The "time" command, through each adapter that comes with assay. No test depends on how fast they are.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { fitDialect } from "../compare/dialects.js";
import { timeImplementation } from "../compare/implementations.js";
import { program, root } from "../tools/programs.js";
import { temporaryFolder } from "./runs.js";

const benchmarks = ["ages/text", "ages/simdjson", "ages/compile"];
const assay = `'${program("assay-suite")}' bowtie`;
const python = `'${join(root, "suite/adapters/python_jsonschema.py")}'`;

function workload(context) {
  const dialect = "http://json-schema.org/draft-04/schema#";
  const folder = temporaryFolder(context);
  const files = {
    "schema.json": JSON.stringify({ $schema: dialect, properties: { age: { minimum: 0 } } }),
    "instances.jsonl": '{"age":1}\n{"age":2}\n',
    "invalid.jsonl": '{"age":-1}\n',
  };
  mkdirSync(join(folder, "ages"));
  for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, "ages", name), text);
  return folder;
}

const built = (name) => [name, `'${program(`assay-adapter-${name}`)}'`, !existsSync(program(`assay-adapter-${name}`))];
const adapters = [
  ["assay", assay],
  ["ajv", `node '${join(root, "suite/ajv/adapter.js")}'`],
  ["hyperjump", `node '${join(root, "suite/adapters/hyperjump.js")}'`],
  ["python-jsonschema", python, spawnSync(python, { shell: true, input: "" }).status !== 0],
  built("valijson"),
  built("rapidjson"),
];

for (const [name, command, skip] of adapters) {
  test(`${name} times itself in each mode, with the right answers`, { skip }, async (context) => {
    const timings = await timeImplementation(command, workload(context), benchmarks);
    assert.deepEqual([timings.name, timings.notes, Object.keys(timings.nanoseconds)], [name, [], benchmarks]);
  });
}

const refusals = [
  ["accepts everything", `sed -u s/minimum/comment/ | ${assay}`, "wrong", "it accepts 1 of 1 invalid documents"],
  ["lacks the dialect", `${assay} | sed -u s/draft-04/draft-05/`, "unsupported", "it lacks the dialect"],
  ["offers no timing", `${assay} | sed -u s/timing/other/`, "unsupported", "its greeting offers no timing"],
  ["dies", `sed -un '/"time"/q;p' | ${assay}`, "error", "it ended"],
];

for (const [fault, command, kind, message] of refusals) {
  test(`a validator that ${fault} gets a note and no time`, async (context) => {
    const { nanoseconds, notes } = await timeImplementation(command, workload(context), ["ages/text"]);
    assert.deepEqual([nanoseconds, notes.map((note) => note.kind)], [{}, [kind]]);
    assert.ok(notes[0].message.startsWith(message), notes[0].message);
  });
}

// A schema of 2020-12, the drafts that a validator has, and the one that it is given.
const fits = [
  [{ type: "array" }, ["04", "07"], "07"],
  [{ $ref: "#/$defs/a", $defs: { a: { additionalProperties: false } } }, ["04"], "04"],
  [{ items: { const: 1 } }, ["04", "06"], "06"],
  [{ items: { const: 1 } }, ["04"], undefined],
  [{ items: false }, ["04"], undefined],
  [{ prefixItems: [{}] }, ["07"], undefined],
  [{ items: { $ref: "#", minItems: 1 } }, ["07"], undefined],
];

test("a schema goes to an older dialect only if it means the same there", () => {
  const uriOf = (draft) => draft && `http://json-schema.org/draft-${draft}/schema#`;
  for (const [keywords, drafts, expected] of fits) {
    const text = JSON.stringify({ $schema: "https://json-schema.org/draft/2020-12/schema", ...keywords });
    const { dialect, schema } = fitDialect(text, drafts.map(uriOf));
    assert.equal(dialect, uriOf(expected), text);
    if (dialect) assert.deepEqual(JSON.parse(schema), { $schema: dialect, ...keywords });
  }
});
