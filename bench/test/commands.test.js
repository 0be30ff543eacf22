// scripts/nightly and scripts/compare on the built programs. No test depends on how fast they are.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { appendRun, readHistory } from "../nightly/history.js";
import { readJson } from "../tools/programs.js";
import { runOf, temporaryFolder } from "./runs.js";

const benchmark = "dispatch/type/text";

const tool = (name, ...args) =>
  spawnSync(process.execPath, [join(import.meta.dirname, "..", name, "main.js"), ...args], { encoding: "utf8" });

const nightly = (results, ...args) =>
  tool("nightly", "--results", results, "--machine", "a", "--rounds", "2", "--benchmarks-only", ...args);

test("a first night writes the history, the exports and the dashboard", (context) => {
  const results = temporaryFolder(context);
  assert.equal(nightly(results, "--filter", benchmark).status, 0);
  const [run] = readHistory(join(results, "history"), assert.fail);
  const { median } = run.benchmarks[benchmark];
  assert.ok(median > 0);
  assert.match(run.libraries, /simdjson \d/);
  const [{ name, unit, value }] = readJson(join(results, "github-action-benchmark.json"));
  assert.deepEqual([name, unit, value], [benchmark, "ns", median]);
  assert.equal(readJson(join(results, "bencher.json"))[benchmark].latency.value, median);
  assert.ok(existsSync(join(results, "dashboard/page.js")));
});

test("a regression sets the exit status, and the run is kept", (context) => {
  const results = temporaryFolder(context);
  appendRun(join(results, "history"), runOf(1, { [benchmark]: 0.001 }));
  const { status, stdout } = nightly(results, "--filter", benchmark);
  assert.equal(status, 1);
  assert.match(stdout, /1 of 1 benchmarks are slower/);
  assert.equal(readHistory(join(results, "history"))[1].regressions[0].name, benchmark);
});

test("another validator has its own history and its own alarm", (context) => {
  const results = temporaryFolder(context);
  const folder = join(results, "history");
  appendRun(folder, runOf(1, { [benchmark]: 1e9 }));
  appendRun(folder, runOf(1, { [benchmark]: 0.001 }, { implementation: "ajv" }));
  const ajv = `node '${join(import.meta.dirname, "../../suite/ajv/adapter.js")}'`;
  const { status, stdout } = nightly(results, "--filter", benchmark, "--implementation", ajv);
  assert.equal(status, 1);
  assert.match(stdout, /^0 of 1 benchmarks[^]*\najv:\n[^]*1 of 1 benchmarks are slower/);
  const [ours, theirs] = readHistory(folder, assert.fail).slice(2);
  assert.deepEqual([ours.implementation, theirs.implementation], [undefined, "ajv"]);
  assert.equal(readJson(join(results, "bencher.json"))[benchmark].latency.value, ours.benchmarks[benchmark].median);
});

test("a validator that does not start is a fault, and assay's run is kept", (context) => {
  const results = temporaryFolder(context);
  assert.equal(nightly(results, "--filter", benchmark, "--implementation", "false").status, 1);
  const [run, ...others] = readHistory(join(results, "history"), assert.fail);
  assert.match(run.faults.join(), /^false: /);
  assert.deepEqual([Object.keys(run.benchmarks), others], [[benchmark], []]);
});

test("a wrong answer sets the exit status", (context) => {
  const corpora = join(import.meta.dirname, "corpora");
  const { status, stdout } = nightly(temporaryFolder(context), "--filter", "^corpus/.*/text", corpora);
  assert.equal(status, 1);
  assert.match(stdout, /corpus\/mislabelled\/text: expected valid, got invalid/);
});

test("cut, foreign and newer files cost no other run and are left alone", (context) => {
  const results = temporaryFolder(context);
  const folder = join(results, "history");
  appendRun(folder, runOf(1, { [benchmark]: 1e9 }));
  const files = { "a.json.1.partial": '{"ver', "b.json": '{"ver', "c.json": "null", "d.json": '{"version":2}' };
  for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, name), text);
  const { status, stdout, stderr } = nightly(results, "--filter", benchmark);
  assert.equal(status, 0);
  assert.match(stdout, /0 of 1 benchmarks/);
  assert.match(stderr, /b\.json[^]*c\.json: it is not a run[^]*d\.json: it has version 2/);
  for (const [name, text] of Object.entries(files)) assert.equal(readFileSync(join(folder, name), "utf8"), text);
});

test("wrong usage records nothing", (context) => {
  const results = temporaryFolder(context);
  const cases = [
    [["--filter", "no such benchmark"], /no benchmark is selected/],
    [["--filter", "("], /not a regular expression/],
    [["--rounds", "0"], /--rounds/],
    [[results], /no instances\.jsonl/],
  ];
  for (const [args, message] of cases) {
    const { status, stderr } = nightly(results, ...args);
    assert.equal(status, 2);
    assert.match(stderr, message);
  }
  assert.deepEqual(readdirSync(join(results, "history")), []);
});

test("a peer's wrong answer gets a note and no ratio", (context) => {
  const corpus = join(temporaryFolder(context), "prices");
  mkdirSync(corpus);
  // ajv divides doubles, and finds a remainder.
  writeFileSync(join(corpus, "schema.json"), '\uFEFF{"multipleOf": 0.01}');
  writeFileSync(join(corpus, "instances.jsonl"), "\uFEFF19.99\r\n\r\n");
  const { status, stdout } = tool("compare", "--json", "--filter", "^corpus/.*/simdjson|^format/date/", corpus);
  assert.equal(status, 0);
  const { ratios, notes } = JSON.parse(stdout);
  assert.deepEqual(notes, ["corpus/prices (ajv, parsed): it rejects 1 of 1 valid documents"]);
  assert.deepEqual(
    ratios.map(({ workload, contest }) => `${workload}: ${contest}`),
    ["format/date: ajv, parsed", "corpus/prices: Blaze, parsed"],
  );
});
