// Counts the instructions in one pass of each benchmark. Unlike a time, the count is the same on a busy machine.
import { execFile } from "node:child_process";
import { availableParallelism } from "node:os";
import { promisify } from "node:util";

import { onlyThese, run } from "../tools/programs.js";

/**
 * @typedef {import("./main.js").Programs} Programs
 * @typedef {import("./main.js").Change} Change
 * @typedef {{tool: string, options: string[], count: RegExp}} Counter `count` finds the figure in standard error
 */

/**
 * perf is the quicker, but most virtual machines give it no counters.
 * @type {Counter[]}
 */
const counters = [
  {
    tool: "perf",
    options: ["stat", "-x", ";", "-e", "instructions:u", "--"],
    count: /^(\d+);[^;]*;[^;]*instructions/gm,
  },
  {
    tool: "valgrind",
    options: ["--tool=cachegrind", "--cache-sim=no", "--cachegrind-out-file=/dev/null"],
    count: /\bI +refs: +([\d,]+)/g,
  },
];

/** The first passes fill caches and build automata. They are in both counts, and so not in their difference. */
const [warmPasses, countedPasses] = [2, 10];

/**
 * Zero if the tool cannot count here. A processor with two kinds of core has a count for each.
 * @type {(counter: Counter, command: string[]) => Promise<number>}
 */
async function instructionsOf({ tool, options, count }, command) {
  const { stderr } = await promisify(execFile)(tool, [...options, ...command]);
  return [...stderr.matchAll(count)].reduce((sum, [, digits]) => sum + Number(digits.replaceAll(",", "")), 0);
}

async function workingCounter() {
  for (const counter of counters) {
    if ((await instructionsOf(counter, ["true"]).catch(() => 0)) > 0) return counter;
  }
  throw new Error("--instructions needs valgrind, or perf on a machine with hardware counters");
}

/** @type {(counter: Counter, bench: string, args: string[]) => Promise<number>} */
async function instructionsInPass(counter, bench, args) {
  const total = (/** @type {number} */ passes) =>
    instructionsOf(counter, [bench, "--check", "--passes", `${passes}`, ...args]);
  const difference = (await total(warmPasses + countedPasses)) - (await total(warmPasses));
  if (!(difference > 0)) throw new Error(`${counter.tool} counted no instructions for ${args[0]}`);
  return difference / countedPasses;
}

/** @type {(programs: Programs, names: string[], folders: string[], threshold: number) => Promise<Change[]>} */
export async function countInstructions(programs, names, folders, threshold) {
  for (const bench of Object.values(programs)) {
    if (!run(bench, ["--help"]).stdout.includes("--passes")) {
      throw new Error(`${bench} is too old for --instructions: it has no --passes`);
    }
  }
  const counter = await workingCounter();
  console.error(`compare: counting the instructions of ${names.length} benchmarks with ${counter.tool}`);
  /** @type {Change[]} */
  const changes = [];
  const waiting = [...names];
  const work = async () => {
    for (let name = waiting.shift(); name; name = waiting.shift()) {
      const args = [onlyThese([name]), ...folders];
      const before = await instructionsInPass(counter, programs.before, args);
      const after = await instructionsInPass(counter, programs.after, args);
      const change = after / before - 1;
      const verdict = Math.abs(change) <= threshold ? "same" : change > 0 ? "slower" : "faster";
      changes.push({ name, before, after, change, noise: 0, verdict });
    }
  };
  await Promise.all(Array.from({ length: availableParallelism() }, work));
  return changes;
}
