// node defaults.test.js ASSAY TOOLS: holds `assay fill` against ajv's `useDefaults` on real MCP tools.
// TOOLS has a tool on each line, as `tools/list` gives it.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";

import { dialects, options } from "./validators.js";

const [assay, toolsFile] = process.argv.slice(2);
const folder = mkdtempSync(join(tmpdir(), "assay-"));
after(() => rmSync(folder, { recursive: true }));

const parseLines = (text) => text.split("\n").filter(Boolean).map((line) => JSON.parse(line));

// Arguments that reach each object in the schema, with nothing in it, and then with each of its members alone.
function documentsFor(schema, root, depth = 8) {
  if (depth === 0 || typeof schema !== "object") return [];
  const within = (inner) => documentsFor(inner, root, depth - 1);
  if (schema.$ref) return within(schema.$ref.split("/").slice(1).reduce((value, name) => value[name], root));
  const branches = [...(schema.allOf ?? []), ...(schema.anyOf ?? []), ...(schema.oneOf ?? [])].flatMap(within);
  if (schema.items) return [...branches, ...within(schema.items).map((item) => [item])];
  if (!schema.properties) return [...branches, null];
  const members = Object.entries(schema.properties);
  return [...branches, {}, ...members.flatMap(([name, inner]) => within(inner).map((value) => ({ [name]: value })))];
}

const schemas = parseLines(readFileSync(toolsFile, "utf8"))
  .flatMap(({ name, inputSchema, outputSchema }) => [[name, inputSchema], [`${name}'s result`, outputSchema ?? {}]])
  .filter(([, schema]) => JSON.stringify(schema).includes('"default":'));

test("there are tools with defaults", () => assert.ok(schemas.length > 0));

for (const [name, schema] of schemas) {
  test(name, (context) => {
    const documents = documentsFor(schema, schema);
    const file = join(folder, "schema.json");
    writeFileSync(file, JSON.stringify(schema));
    const input = documents.map((document) => JSON.stringify(document)).join("\n");
    const ours = spawnSync(assay, ["fill", file, "--input-format", "jsonl"], { input, encoding: "utf8" });

    const { Validator } = dialects[schema.$schema?.replace(/#$/, "") ?? "https://json-schema.org/draft/2020-12/schema"];
    const fill = new Validator({ ...options, useDefaults: true }).compile(schema);
    for (const document of documents) fill(document);
    assert.deepEqual(parseLines(ours.stdout), documents);
    context.diagnostic(`${documents.length} documents`);
  });
}
