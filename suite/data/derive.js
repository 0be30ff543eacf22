// derive.js KIND FOLDER: turns downloaded data into the JSON Lines that the tests read. scripts/fetch-data runs it.
import { existsSync, readFileSync, readdirSync } from "node:fs";
import { dirname, join } from "node:path";

/** @type {(...path: string[]) => string} */
const text = (...path) => readFileSync(join(...path), "utf8");
/** @type {(...path: string[]) => any} */
const json = (...path) => JSON.parse(text(...path));

/** The paths below a folder that match, from that folder and in order. @type {(folder: string, pattern: RegExp) => string[]} */
const find = (folder, pattern) =>
  readdirSync(folder, { recursive: true, encoding: "utf8" })
    .filter((path) => pattern.test(path))
    .sort();

/** The YAML test suite has a folder for each case, and links to them in name/ and tags/. @param {string} folder */
function* yaml(folder) {
  for (const name of find(folder, /^[0-9A-Z]{4}(\/\d+)?\/in\.yaml$/).map(dirname)) {
    const has = (/** @type {string} */ file) => existsSync(join(folder, name, file));
    const value = has("in.json") && !has("error") ? { json: text(folder, name, "in.json") } : {};
    yield { name, yaml: text(folder, name, "in.yaml"), error: has("error"), ...value };
  }
}

/** @param {string} folder */
function* tools(folder) {
  for (const file of find(folder, /\.snap$/)) {
    const { name, inputSchema, outputSchema } = json(folder, file);
    yield { name, inputSchema, outputSchema };
  }
}

/** Each message of one revision of A2UI, with its schema, its catalog and its verdicts. @param {string} folder */
function* a2ui(folder) {
  const envelope = find(folder, /^json\/(server_to_client|agent_to_renderer)\.json$/)[0];
  const usual = { schema: envelope, catalog: "catalogs/basic/catalog.json", valid: true, validWithoutFormats: true };
  for (const file of find(folder, /^test\/cases\/.*\.json$/)) {
    const suite = json(folder, file);
    const schema = suite.schema ? `json/${suite.schema}` : envelope;
    const named = suite.catalog ?? usual.catalog;
    const catalog = existsSync(join(folder, named)) ? named : `test/${named}`;
    for (const { description, data, valid = true } of suite.tests) {
      // One case is wrong in nothing but a format.
      const validWithoutFormats = valid || description.endsWith("(not a URI)");
      yield { file, description, schema, catalog, valid, validWithoutFormats, data };
    }
  }
  for (const file of find(folder, /^test\/cases\/.*\.jsonl$/)) {
    for (const [index, line] of text(folder, file).trim().split("\n").entries()) {
      yield { file, description: `line ${index + 1}`, ...usual, data: JSON.parse(line) };
    }
  }
  for (const file of find(folder, /^catalogs\/[^/]*\/examples\/.*\.json$/)) {
    const catalog = join(file, "../../catalog.json");
    for (const [index, data] of json(folder, file).messages.entries()) {
      yield { file, description: `message ${index}`, ...usual, catalog, data };
    }
  }
  const schema = "json/catalog_definition.json";
  for (const file of existsSync(join(folder, schema)) ? find(folder, /^(catalogs\/[^/]*\/|test\/testing_)catalog\.json$/) : []) {
    yield { file, description: "catalog as instance", ...usual, schema, data: json(folder, file) };
  }
}

/** SchemaStore's patterns, each with some of its samples' strings that V8 does and does not match. @param {string} folder */
function* patterns(folder) {
  /** @type {Set<string>} */
  const sources = new Set();
  for (const file of find(folder, /^schemas\/.*\.json$/)) {
    JSON.parse(text(folder, file), (name, value) => {
      if (name === "pattern" && typeof value === "string") sources.add(value);
      if (name === "patternProperties") Object.keys(value).forEach((source) => sources.add(source));
      return value;
    });
  }
  // They are short, so that no pattern backtracks for long.
  const samples = find(folder, /^(in)?valid\/.*\.json$/).map((file) => text(folder, file));
  const strings = [...new Set(samples.flatMap((sample) => sample.match(/(?<=")[^"\\\n]{0,20}(?=")/gu) ?? []))];
  for (const pattern of [...sources].sort()) {
    let expression;
    try {
      expression = new RegExp(pattern, "u");
    } catch {
      continue; // V8 has no answers for it
    }
    const match = strings.filter((subject) => expression.test(subject));
    const miss = strings.filter((subject) => !expression.test(subject));
    yield { pattern, match: match.slice(0, 20), miss: miss.slice(0, 20) };
  }
}

/** @type {Record<string, (folder: string) => Iterable<object>>} */
const kinds = { yaml, tools, a2ui, patterns };
const [kind, folder] = process.argv.slice(2);
for (const row of kinds[kind](folder)) console.log(JSON.stringify(row));
