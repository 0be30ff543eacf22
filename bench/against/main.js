// scripts/compare --against
import { parseArgs } from "node:util";

import { canRegress } from "../nightly/regressions.js";
import { main, program, run, selection, selectionOptions } from "../tools/programs.js";
import { countInstructions } from "./instructions.js";
import { reportText } from "./report.js";
import { benchAt } from "./revision.js";
import { timeChanges } from "./timing.js";

/**
 * @typedef {{before: string, after: string}} Programs the two copies of assay-bench
 * @typedef {{name: string, before: number, after: number, change: number, noise: number,
 *   verdict: "slower" | "faster" | "same" | "unsure"}} Change `change` and `noise` are fractions
 */

const usage = `Usage: scripts/compare --against REVISION [OPTION]... [CORPORA]...

Builds that revision and the work tree, runs their benchmarks in turn, and prints a Markdown table of the changes
that exceed the noise. In place of a revision, a folder that holds a built assay-bench will do.

  --threshold PERCENT   the least change to report (5, or 2 with --instructions)
  --instructions        count instructions with perf or valgrind instead of timing; for machines that are not quiet
  --filter REGEX, --exclude REGEX, --mcp FOLDER, --a2ui FOLDER    as for assay-bench

Exit status: 0 nothing is slower; 1 a benchmark is slower or gives a wrong answer; 2 it could not run.`;

const options = /** @type {const} */ ({
  ...selectionOptions,
  against: { type: "string" },
  threshold: { type: "string" },
  instructions: { type: "boolean" },
  help: { type: "boolean", short: "h" },
});

/**
 * The benchmarks that a program answers rightly, and its complaints about the others.
 * @param {string} bench
 * @param {string[]} chosen
 */
function check(bench, chosen) {
  const { status, stdout, stderr } = run(bench, ["--check", ...chosen], [0, 1]);
  const names = stdout.split("\n").filter((name) => name && canRegress(name));
  return { names, complaints: status === 0 ? [] : stderr.trim().split("\n") };
}

await main("compare", async () => {
  const { values, positionals } = parseArgs({ allowPositionals: true, options });
  if (values.help) {
    console.log(usage);
    return 0;
  }
  if (!values.against) throw new Error("--against takes a revision or a folder");
  const threshold = Number(values.threshold ?? (values.instructions ? 2 : 5)) / 100;
  if (!(threshold > 0)) throw new Error("--threshold takes a number above zero");

  const chosen = selection(values, positionals);
  const after = check(program("assay-bench"), chosen);
  const { label, bench } = benchAt(values.against);
  const before = check(bench, chosen);
  const common = after.names.filter((name) => before.names.includes(name));
  if (common.length + after.complaints.length === 0) throw new Error("the two have no selected benchmark in common");

  const programs = { before: bench, after: program("assay-bench") };
  const folders = selection({ ...values, filter: [], exclude: [] }, positionals);
  const measure = values.instructions ? countInstructions : timeChanges;
  const changes = common.length > 0 ? await measure(programs, common, folders, threshold) : [];
  const unmatched = [...before.names, ...after.names].filter((name) => !common.includes(name));
  const { complaints } = after;
  console.log(
    reportText({ label, changes, threshold, unmatched, complaints, instructions: Boolean(values.instructions) }),
  );
  return complaints.length > 0 || changes.some(({ verdict }) => verdict === "slower") ? 1 : 0;
});
