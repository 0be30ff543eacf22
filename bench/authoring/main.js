// Measures `assay generate` and `assay compat` on real schemas. docs/generate.md and docs/compat.md have the results.
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { parseArgs } from "node:util";
import { runInNewContext } from "node:vm";

import { compile } from "../../suite/ajv/validators.js";
import { inTemporaryFolder, main, program, readJson, run } from "../tools/programs.js";

const usage = `Usage: scripts/measure-authoring DATA [--only generate|changes|versions] [--keep FOLDER]

DATA is the folder that scripts/fetch-data fills, with corpus/ and schemastore/ in it.

  generate   100 valid documents and 100 near misses for each schema, judged by ajv
  changes    the answers of compat when one constraint is tightened or relaxed, or the schema rearranged
  versions   its answers and times for the successive versions of SchemaStore's schemas

--keep leaves the bundled schemas and their samples in a folder, and uses them again.`;

/** @param {string[]} args */
const assay = (...args) => run(program("assay"), args, [0, 1, 2, 3, 4]);

/** @param {string} text */
const linesOf = (text) => text.split("\n").filter((line) => line !== "");

/**
 * Lays out both sets as one corpus, whose schemas refer to no other file.
 * @param {string} data
 * @param {string} folder
 */
function prepare(data, folder) {
  /** @type {(name: string, schema: string, documents: string) => void} */
  const add = (name, schema, documents) => {
    mkdirSync(join(folder, name), { recursive: true });
    writeFileSync(join(folder, name, "schema.json"), schema);
    // A corpus must have a document, and one that the schema rejects is not used.
    writeFileSync(join(folder, name, "instances.jsonl"), documents || "null\n");
  };
  for (const name of readdirSync(join(data, "corpus"))) {
    const read = (/** @type {string} */ file) => readFileSync(join(data, "corpus", name, file), "utf8");
    add(`corpus-${name}`, read("schema.json"), read("instances.jsonl"));
  }
  const schemas = join(data, "schemastore/schemas");
  const refs = ["json", "www"].flatMap((host) => ["--ref", `https://${host}.schemastore.org/=${schemas}`]);
  const anything = join(folder, "anything.json");
  writeFileSync(anything, "{}");
  for (const file of readdirSync(schemas)) {
    const name = basename(file, ".json");
    const bundled = assay("bundle", join(schemas, file), ...refs);
    const samples = join(data, "schemastore/valid", name);
    const files = existsSync(samples) ? readdirSync(samples).map((sample) => join(samples, sample)) : [];
    // With no defaults to add, `fill` only turns the samples into JSON Lines.
    if (bundled.status === 0) {
      add(name, bundled.stdout, files.length > 0 ? assay("fill", anything, ...files).stdout : "");
    }
    else console.log(`${name} is left out: ${linesOf(bundled.stderr)[0]}`);
  }
}

/** @param {string} folder */
const namesIn = (folder) => readdirSync(folder).filter((name) => existsSync(join(folder, name, "schema.json")));

/**
 * ajv's verdicts, for as many of the documents as it gets through in time, the shortest first. It takes exponential
 * time on some recursive unions.
 * @param {string} file
 * @param {string[]} documents
 */
function askAjv(file, documents) {
  const schema = readJson(file);
  const dialect = String(schema.$schema ?? "https://json-schema.org/draft/2020-12/schema").replace(/#$/, "");
  /** @type {{text: string, valid: unknown}[]} */
  const verdicts = [];
  try {
    const accepts = compile(dialect, { schema }, !dialect.includes("/draft/"));
    const sorted = [...documents].sort((a, b) => a.length - b.length);
    const judge = () => sorted.forEach((text) => verdicts.push({ text, valid: accepts(JSON.parse(text)) }));
    runInNewContext("judge()", { judge }, { timeout: 2000 });
  } catch (error) {
    console.log(`ajv judged ${verdicts.length} documents for ${file}: ${/** @type {Error} */ (error).message}`);
  }
  return verdicts;
}

/** @param {string} folder */
function measureGenerate(folder) {
  const names = namesIn(folder);
  for (const valid of [true, false]) {
    const count = { varied: 0, judged: 0, agreed: 0 };
    for (const name of names) {
      const file = join(folder, name, "schema.json");
      const made = assay("generate", file, "--count", "100", "--allow-empty-schema", ...(valid ? [] : ["--invalid"]));
      const documents = linesOf(made.stdout);
      const different = new Set(documents).size;
      const verdicts = askAjv(file, documents);
      const disputed = verdicts.filter((verdict) => verdict.valid !== valid);
      if (different === 100) count.varied += 1;
      else console.log(`${name}: ${different} different documents ${linesOf(made.stderr)[0] ?? ""}`);
      if (disputed.length > 0) console.log(`${name}: ajv disputes ${disputed.length}, such as ${disputed[0].text}`);
      count.judged += verdicts.length;
      count.agreed += verdicts.length - disputed.length;
    }
    console.log(
      `${count.varied} of ${names.length} schemas got 100 different ${valid ? "valid documents" : "near misses"}; ` +
        `ajv agrees on ${count.agreed} of the ${count.judged} that it could judge\n`,
    );
  }
}

/** @param {string} folder */
function measureChanges(folder) {
  const { stdout, stderr, status } = run(program("assay-suite"), ["proofs", "--corpus", folder], [0, 1]);
  for (const line of linesOf(stdout)) console.log(JSON.parse(line).what);
  console.log(stderr);
  if (status !== 0) throw new Error("compat called a breaking change compatible");
}

/** @param {string} folder */
function measureVersions(folder) {
  const family = (/** @type {string} */ name) => /^(.*)-v?\d+\.[\dx.]+$/.exec(name)?.[1];
  const names = namesIn(folder).filter(family);
  names.sort((a, b) => a.localeCompare(b, "en", { numeric: true }));
  const pairs = names.flatMap((name, i) =>
    i > 0 && family(names[i - 1]) === family(name) ? [[names[i - 1], name]] : [],
  );
  for (const options of [[], ["--allow-new-properties"]]) {
    /** @type {Record<string, number>} */
    const outcomes = { compatible: 0, breaking: 0, unknown: 0 };
    const times = pairs.map((pair) => {
      const start = performance.now();
      const schemas = pair.map((name) => join(folder, name, "schema.json"));
      const { stdout } = assay("compat", ...schemas, "-o", "json", ...options);
      const milliseconds = performance.now() - start;
      const { outcome } = JSON.parse(stdout);
      outcomes[outcome] += 1;
      if (outcome === "unknown") console.log(`${pair.join(" to ")}: unknown`);
      return milliseconds;
    });
    times.sort((a, b) => a - b);
    const summary = Object.entries(outcomes).map(([outcome, count]) => `${count} ${outcome}`);
    console.log(
      `${[`${pairs.length} pairs of versions`, ...options].join(" ")}: ${summary.join(", ")}; ` +
        `the whole process takes ${times[times.length >> 1].toFixed(1)} ms at the median ` +
        `and ${Math.max(...times).toFixed(1)} ms at most`,
    );
  }
}

await main("measure-authoring", async () => {
  const { values, positionals } = parseArgs({
    options: { only: { type: "string" }, keep: { type: "string" }, help: { type: "boolean" } },
    allowPositionals: true,
  });
  const measures = Object.entries({ generate: measureGenerate, changes: measureChanges, versions: measureVersions });
  const chosen = measures.filter(([name]) => name === (values.only ?? name));
  if (values.help || positionals.length !== 1 || chosen.length === 0) {
    console.log(usage);
    return values.help ? 0 : 2;
  }
  return inTemporaryFolder(async (temporary) => {
    const folder = values.keep ?? join(temporary, "corpus");
    if (!existsSync(folder)) prepare(positionals[0], folder);
    for (const [, measure] of chosen) measure(folder);
    return 0;
  });
});
