// scripts/compare --against, on stand-ins for assay-bench that report the figures they are given.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { cpSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { judgeTimes } from "../against/timing.js";
import { git, temporaryFolder } from "./runs.js";

const bench = join(import.meta.dirname, "..");

/** It notes each timed run in a log, and does `work` steps in each of `--passes N`. */
function standIn(folder, name, nanoseconds, { complaint, work = 0 } = {}) {
  const text = `#!/bin/sh
case "$1 $2" in
  --help*) echo --passes ;;
  "--check --passes") step=0; while [ $step -lt $(($3 * ${work})) ]; do step=$((step + 1)); done ;;
  --check*) printf '%s\\n' '${Object.keys(nanoseconds).join("' '")}'; ${complaint ? `echo '${complaint}' >&2; exit 1` : ""} ;;
  --json*) echo '${JSON.stringify({ nanoseconds })}' >"$2"; echo "${name} $3" >>'${join(folder, "log")}' ;;
esac
`;
  mkdirSync(join(folder, name), { recursive: true });
  writeFileSync(join(folder, name, "assay-bench"), text, { mode: 0o755 });
}

function compare(folder, args, { tools = bench, path = process.env.PATH } = {}) {
  const env = { ...process.env, ASSAY_BIN: join(folder, "new"), PATH: path };
  return spawnSync(process.execPath, [join(tools, "against/main.js"), ...args], { cwd: folder, env, encoding: "utf8" });
}

const steady = [100, 101, 99, 100, 102, 100, 99, 101];
const wild = [100, 130, 100, 85, 125, 100, 140, 90];

// The times before and after in each round, and the verdict at a threshold of 5%.
const cases = [
  ["unchanged", steady, steady.toReversed(), "same"],
  ["10% slower", steady, steady.toReversed().map((time) => 1.1 * time), "slower"],
  ["10% faster", steady, steady.toReversed().map((time) => 0.9 * time), "faster"],
  ["3% slower", steady, steady.map((time) => 1.03 * time), "same"],
  ["one disturbed round", steady, steady.with(2, 300), "same"],
  ["10% slower on a machine that drifts", wild, wild.map((time) => 1.1 * time), "slower"],
  ["mostly disturbed, but with the usual best", steady, [110, 111, 99, 110, 112, 110, 109, 111], "unsure"],
  ["too noisy to tell", steady, wild, "unsure"],
];

for (const [name, before, after, verdict] of cases) {
  test(name, () => assert.equal(judgeTimes("w/text", { before, after }, 0.05).verdict, verdict));
}

test("the programs take turns, and a slowdown is confirmed, printed and sets the status", (context) => {
  const folder = temporaryFolder(context);
  standIn(folder, "old", { "a|b/text": 1000, "c/text": 100, "d/text": 100, "d/parse": 10, "gone/text": 1 });
  standIn(folder, "new", { "a|b/text": 1100, "c/text": 50, "d/text": 101, "d/parse": 20 });
  const { status, stdout } = compare(folder, ["--against", "old"]);
  assert.equal(status, 1);
  assert.match(stdout, /Of 3 benchmarks, 1 became slower and 1 faster by more than 5%/);
  assert.match(stdout, /\| a\\\|b\/text \| +1.00 µs \| +1.10 µs \| \+10.0% \|.*\n\| c\/text .* −50.0% /);
  assert.match(stdout, /only one side runs them:\n\n- gone\/text/);
  const log = readFileSync(join(folder, "log"), "utf8").trim().split("\n");
  assert.deepEqual(
    log.slice(0, 4).map((line) => line.split(" ")[0]),
    ["old", "new", "new", "old"],
  );
  assert.equal(log.at(-1), "old --filter=^(a\\|b/text|c/text)$");
  assert.equal(compare(folder, ["--against", "old", "--threshold", "15"]).status, 0);
});

test("a wrong answer sets the status", (context) => {
  const folder = temporaryFolder(context);
  standIn(folder, "old", { "a/text": 1, "b/text": 1 });
  standIn(folder, "new", { "a/text": 1 }, { complaint: "b/text: expected valid" });
  const { status, stdout } = compare(folder, ["--against", "old"]);
  assert.equal(status, 1);
  assert.match(stdout, /wrong answers:\n\n- b\/text: expected valid/);
});

test("a revision is built from its own files, and the build stays out of the report", (context) => {
  const folder = temporaryFolder(context);
  for (const part of ["against", "nightly", "tools", "../package.json"]) {
    cpSync(join(bench, part), join(folder, "bench", part), { recursive: true });
  }
  standIn(folder, "source", { "a/text": 100 });
  mkdirSync(join(folder, "scripts"));
  const build =
    '#!/bin/sh\ncd "$(dirname "$0")/.." && echo Building && mkdir -p build/bin && cp "source/$1" build/bin\n';
  writeFileSync(join(folder, "scripts/build"), build, { mode: 0o755 });
  for (const args of [["init"], ["add", "."], ["commit", "--message=Start"]]) git(folder, ...args);
  for (const name of ["source", "new"]) standIn(folder, name, { "a/text": 120 });

  const tools = join(folder, "bench");
  const { status, stdout } = compare(folder, ["--against", "HEAD"], { tools });
  assert.equal(status, 1);
  assert.match(stdout, new RegExp(`^### .* against ${git(folder, "rev-parse", "--short=12", "HEAD")}\n[^]*\\+20.0%`));
  const missing = compare(folder, ["--against", "nowhere"], { tools });
  assert.deepEqual(
    [missing.status, missing.stderr],
    [2, "compare: nowhere is neither a revision nor a folder that holds assay-bench\n"],
  );
});

const skip = spawnSync("valgrind", ["--version"]).status !== 0 && "needs valgrind";

test("instruction counts leave out the start of the program", { skip }, (context) => {
  const folder = temporaryFolder(context);
  standIn(folder, "old", { "a/text": 1 }, { work: 10 });
  standIn(folder, "new", { "a/text": 1 }, { work: 11 });
  const { status, stdout } = compare(folder, ["--against", "old", "--instructions"]);
  assert.equal(status, 1);
  assert.match(stdout, /\| a\/text .* \+(9|10)\.\d% \|/);
});

test("perf is used where it can count, and without a counter nothing passes", (context) => {
  const folder = temporaryFolder(context);
  for (const name of ["old", "new"]) standIn(folder, name, { "a/text": 1 });
  const withPerf = (count) => {
    writeFileSync(join(folder, "perf"), `#!/bin/sh\necho "${count};;instructions:u;1;100.00;;" >&2\n`, { mode: 0o755 });
    return compare(folder, ["--against", "old", "--instructions"], { path: folder });
  };
  // The tenth argument is the number of passes.
  assert.match(withPerf("$((5000 + ${10:-0} * 100))").stdout, /Of 1 benchmark, 0 became slower and 0 faster/);
  const { status, stderr } = withPerf("<not supported>");
  assert.equal(status, 2);
  assert.match(stderr, /needs valgrind, or perf/);
});
