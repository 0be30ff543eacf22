// The assay command against the Blaze command, from start to exit.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";

import { bestTime } from "../tools/figures.js";
import { program, run } from "../tools/programs.js";
import { runBlaze, writeRepeated } from "./blaze.js";
import { readLines } from "./implementations.js";

/**
 * The most memory that assay has held, in MB, when 2 GB have gone into its standard input. Needs Linux.
 * @param {string} schema
 * @param {Buffer} lines
 */
async function streamMemory(schema, lines) {
  const args = ["validate", "--input-format", "jsonl", schema, "-"];
  const child = spawn(program("assay"), args, { stdio: ["pipe", "ignore", "ignore"] });
  const exit = once(child, "exit");
  await pipeline(Array(Math.ceil(2e9 / lines.length)).fill(lines), child.stdin, { end: false });
  const peak = /VmHWM:\s*(\d+) kB/.exec(readFileSync(`/proc/${child.pid}/status`, "utf8"));
  child.stdin.end();
  const [status] = await exit;
  if (status !== 0 || !peak) throw new Error(`assay ended with status ${status} on a stream of valid documents`);
  return (Number(peak[1]) * 1024) / 1e6;
}

/**
 * @param {string} folder a workload with valid and invalid documents
 * @returns {Promise<import("../tools/programs.js").Target[]>}
 */
export async function compareProcesses(folder) {
  const [schema, small, large, mixed] = ["schema.json", "small.json", "large.jsonl", "mixed.jsonl"].map((name) =>
    join(folder, name),
  );
  const valid = readLines(join(folder, "instances.jsonl"));
  const invalid = readLines(join(folder, "invalid.jsonl"));
  const oneInTenInvalid = valid.map((line, index) =>
    index % 10 === 0 ? invalid[(index / 10) % invalid.length] : line,
  );
  writeFileSync(small, valid[0]);
  writeRepeated(large, valid, 80e6);
  writeRepeated(mixed, oneInTenInvalid, 80e6);

  /** @type {(file: string, passes: number, status?: number) => number} */
  const assay = (file, passes, status = 0) =>
    bestTime(() => run(program("assay"), ["validate", schema, file], [status], status ? "ignore" : "pipe"), { passes });
  /** @type {(file: string, passes: number) => number} */
  const blaze = (file, passes) => bestTime(() => runBlaze(schema, file), { passes });

  const allValid = assay(large, 5);
  const targets = [
    { name: "command, 80 MB: speed against Blaze", measured: blaze(large, 2) / allValid, limit: 25, atMost: false },
    {
      name: "command, one file: speed against Blaze",
      measured: blaze(small, 40) / assay(small, 40),
      limit: 1,
      atMost: false,
    },
    { name: "command, 10% invalid / all valid", measured: assay(mixed, 3, 1) / allValid, limit: 3, atMost: true },
  ];
  if (process.platform !== "linux") return targets;
  const megabytes = await streamMemory(schema, readFileSync(large));
  return [...targets, { name: "command, 2 GB: memory", measured: megabytes, limit: 100, atMost: true, unit: " MB" }];
}
