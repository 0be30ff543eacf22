// Runs the built programs, for scripts/compare and scripts/nightly.
import { spawnSync } from "node:child_process";
import { copyFileSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";

/**
 * @typedef {{name: string, measured: number, limit: number, atMost: boolean, unit?: string}} Target
 * @typedef {{compiler: string, libraries: string, nanoseconds: Record<string, number>, targets: Target[],
 *   complaints: string[]}} BenchReport
 */

export const root = resolve(import.meta.dirname, "../..");

/** @param {string} name */
export const program = (name) => resolve(process.env.ASSAY_BIN || join(root, "build/bin"), name);

/** @param {string} file */
export const readJson = (file) => JSON.parse(readFileSync(file, "utf8"));

/**
 * Throws unless the command ends with one of the statuses.
 * @param {string} command
 * @param {string[]} args
 * @param {number[]} statuses
 * @param {"pipe" | "ignore"} output
 */
export function run(command, args, statuses = [0], output = "pipe") {
  const result = spawnSync(command, args, { encoding: "utf8", maxBuffer: 2 ** 28, stdio: ["ignore", output, output] });
  if (result.error) throw result.error;
  if (result.status === null || !statuses.includes(result.status)) {
    throw new Error(result.stderr?.trim() || `${command} ended with ${result.signal ?? `status ${result.status}`}`);
  }
  return result;
}

/**
 * @template T
 * @param {(folder: string) => Promise<T>} work
 */
export async function inTemporaryFolder(work) {
  const folder = mkdtempSync(join(tmpdir(), "assay-"));
  try {
    return await work(folder);
  } finally {
    rmSync(folder, { recursive: true });
  }
}

/** The options of assay-bench that choose benchmarks, in the form that `parseArgs` takes. */
export const selectionOptions = /** @type {const} */ ({
  filter: { type: "string", multiple: true },
  exclude: { type: "string", multiple: true },
  mcp: { type: "string", multiple: true },
  a2ui: { type: "string", multiple: true },
  "regex-library": { type: "string", multiple: true },
});

/**
 * Those options again, as arguments.
 * @param {{[name in keyof selectionOptions]?: string[]}} values
 * @param {string[]} corpora
 */
export function selection(values, corpora) {
  const names = /** @type {(keyof selectionOptions)[]} */ (Object.keys(selectionOptions));
  const options = names.flatMap((name) => (values[name] ?? []).map((value) => `--${name}=${value}`));
  return [...options, ...corpora.map((folder) => resolve(folder))];
}

/**
 * The option that chooses exactly these benchmarks.
 * @param {string[]} names
 */
export const onlyThese = (names) =>
  `--filter=^(${names.map((name) => name.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")).join("|")})$`;

/**
 * The complaints are about benchmarks that gave a wrong answer or could not run.
 * @param {string[]} args
 * @param {string} bench
 * @returns {Promise<BenchReport>}
 */
export function runBench(args, bench = program("assay-bench")) {
  return inTemporaryFolder(async (folder) => {
    const file = join(folder, "bench.json");
    // Where a file's pages lie in the system's cache can slow every run of it, and so pass for a regression.
    const copy = join(folder, "assay-bench");
    copyFileSync(bench, copy);
    const { status, stderr } = run(copy, ["--json", file, ...args], [0, 1]);
    return { ...readJson(file), complaints: status === 0 ? [] : stderr.trim().split("\n") };
  });
}

/**
 * Sets the exit status to what `command` returns, or to 2 with a message if it throws.
 * @param {string} name
 * @param {() => Promise<number>} command
 */
export async function main(name, command) {
  try {
    process.exitCode = await command();
  } catch (error) {
    console.error(`${name}: ${/** @type {Error} */ (error).message}`);
    process.exitCode = 2;
  }
}
