// scripts/compare-scan
import { spawnSync } from "node:child_process";
import { mkdirSync, readFileSync, readdirSync, writeFileSync } from "node:fs";
import { dirname, extname, join, resolve } from "node:path";
import { parseArgs } from "node:util";

import { bestTime, duration, tableText, targetRow } from "../tools/figures.js";
import { inTemporaryFolder, main, program, readJson, run } from "../tools/programs.js";

const usage = `Usage: scripts/compare-scan SCHEMASTORE

Times assay scan on repositories made from SchemaStore's samples, and --ref on a folder of 950 schemas.
SCHEMASTORE is the folder of that name that scripts/fetch-data fills. If check-jsonschema is on the PATH, it is
timed on the same files. Nothing is downloaded.`;

/** Each schema, and a file's name that the catalog gives it. */
const kinds = Object.entries({
  "github-workflow": ".github/workflows/ci.yaml",
  "dependabot-2.0": ".github/dependabot.yaml",
  chart: "Chart.yaml",
  kustomization: "kustomization.yaml",
  launchsettings: "launchsettings.json",
  "prometheus-alertmanager": "alertmanager.yaml",
  tsconfig: "tsconfig.json",
  package: "package.json",
  pyproject: "pyproject.toml",
  cargo: "Cargo.toml",
});

/** @type {(file: string, text: string) => void} */
function write(file, text) {
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, text);
}

/**
 * The valid samples of a schema, without the lines that name it by its place in SchemaStore's repository.
 * @type {(store: string, schema: string, extension: string) => string[]}
 */
function samples(store, schema, extension) {
  const folder = join(store, "valid", schema);
  const names = readdirSync(folder).filter((name) => extname(name) === extension);
  const texts = names.sort().map((name) => readFileSync(join(folder, name), "utf8"));
  return texts.map((text) => text.replace(/^#.*schema[= ].*\n/, "")).filter((text) => !text.includes('"$schema"'));
}

/**
 * Makes a git repository with that many files of each kind, and gives their paths by schema.
 * @type {(store: string, folder: string, count: number) => Map<string, string[]>}
 */
function makeRepository(store, folder, count) {
  const files = new Map();
  for (const [schema, name] of kinds) {
    const texts = samples(store, schema, extname(name));
    const paths = Array.from({ length: count }, (_, index) => join(folder, `part${index}`, name));
    paths.forEach((path, index) => write(path, texts[index % texts.length]));
    files.set(schema, paths);
  }
  run("git", ["-C", folder, "init"]);
  run("git", ["-C", folder, "add", "."]);
  return files;
}

/**
 * The shortest run of assay, in nanoseconds, once it has said what it should. hyperfine times it, since starting a
 * process from Node takes about as long as an empty run.
 * @type {(folder: string, args: string[], says: string) => number}
 */
function timeAssay(folder, args, says) {
  const { stdout } = run(program("assay"), args);
  if (!stdout.startsWith(says)) throw new Error(`assay ${args[0]} should say "${says}", and said: ${stdout}`);
  const command = [program("assay"), ...args].map((word) => `'${word.replaceAll("'", "'\\''")}'`).join(" ");
  const file = join(folder, "times.json");
  run("hyperfine", ["--shell=none", "--warmup=2", "--runs=20", "--export-json", file, command]);
  return readJson(file).results[0].min * 1e9;
}

/**
 * It takes one schema in a run. Each is bundled for it beforehand, or it would download what they refer to.
 * @type {(store: string, folder: string, files: Map<string, string[]>) => number}
 */
function timePeer(store, folder, files) {
  let total = 0;
  for (const [schema, paths] of files) {
    const schemas = join(store, "schemas");
    const bundle = run(program("assay"), ["bundle", "--local-refs", join(schemas, `${schema}.json`), "--ref", schemas]);
    if (/"\$ref": "[^#]/.test(bundle.stdout)) throw new Error(`the bundle of ${schema} refers to another document`);
    const file = join(folder, `${schema}.bundle.json`);
    write(file, bundle.stdout);
    total += bestTime(() => run("check-jsonschema", ["--schemafile", file, ...paths]), { passes: 1 });
  }
  return total;
}

/**
 * What `--ref` adds to a run that uses 3 of 950 schemas, over naming those three files.
 * @type {(store: string, folder: string) => [string, number][]}
 */
function timeFolder(store, folder) {
  const [library, address] = [join(folder, "library"), "https://example.com/"];
  const originals = readdirSync(join(store, "schemas")).map((name) => readJson(join(store, "schemas", name)));
  for (let index = 0; index < 947; index++) {
    const copy = { ...originals[index % originals.length], $id: `${address}other${index}.json` };
    write(join(library, `other${index}.json`), JSON.stringify(copy, null, 2));
  }
  const used = ["a.json", "b.json", "c.json"];
  for (const name of used) write(join(library, name), JSON.stringify({ $id: address + name, type: "object" }));
  const [schema, document] = [join(folder, "schema.json"), join(folder, "document.json")];
  write(schema, JSON.stringify({ allOf: used.map((name) => ({ $ref: address + name })) }));
  write(document, "{}");

  const time = (/** @type {string[]} */ refs) =>
    timeAssay(folder, ["validate", schema, document, ...refs.flatMap((ref) => ["--ref", ref])], "1 document: 1 valid");
  const alone = time(used.map((name) => join(library, name)));
  return [
    ["--ref URI-PREFIX=FOLDER of 950 adds", time([`${address}=${library}`]) - alone],
    ["--ref FOLDER of 950, searched by $id, adds", time([library]) - alone],
  ];
}

/** @type {(store: string, folder: string) => string} */
function compareScan(store, folder) {
  /** @type {(count: number) => {time: number, files: Map<string, string[]>}} */
  const scan = (count) => {
    const repository = join(folder, `repository${count}`);
    const files = makeRepository(store, repository, count);
    const args = ["scan", repository, "--catalog", join(store, "catalog.json"), "--ref", join(store, "schemas")];
    const total = count * kinds.length;
    return { time: timeAssay(folder, args, `${total} documents: ${total} valid`), files };
  };
  const [empty, small, large] = [timeAssay(folder, ["--version"], "assay"), scan(2), scan(100)];
  /** @type {[string, number][]} */
  const times = [
    ["assay --version", empty],
    ["assay scan, 20 files", small.time],
    ["assay scan, 1,000 files", large.time],
  ];
  /** @type {import("../tools/programs.js").Target[]} */
  const targets = [{ name: "20 files / empty run", measured: small.time / empty, limit: 20, atMost: true }];
  const version = spawnSync("check-jsonschema", ["--version"], { encoding: "utf8" });
  if (version.status === 0) {
    const peer = timePeer(store, folder, large.files);
    times.push([`${version.stdout.trim()}, 1,000 files`, peer]);
    targets.push({ name: "speed against check-jsonschema", measured: peer / large.time, limit: 50, atMost: false });
  } else {
    console.error("check-jsonschema is not on the PATH, so it is left out.");
  }
  for (const [name, added] of timeFolder(store, folder)) {
    targets.push({ name, measured: added / 1e6, limit: 10, atMost: true, unit: " ms" });
  }
  return [
    tableText([["Whole runs", "time"], ...times.map(([name, time]) => [name, duration(time)])]),
    tableText([["Targets", "measured", "target", ""], ...targets.map(targetRow)]),
  ].join("\n");
}

await main("compare-scan", async () => {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: { help: { type: "boolean", short: "h" } },
  });
  if (values.help || positionals.length !== 1) {
    console.log(usage);
    return values.help ? 0 : 2;
  }
  process.stdout.write(await inTemporaryFolder(async (folder) => compareScan(resolve(positionals[0]), folder)));
  return 0;
});
