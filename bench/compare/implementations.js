// Has other validators time themselves, through the "time" command of docs/protocol.md.
import { spawn } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";

import { fitDialect } from "./dialects.js";

/**
 * @typedef {{benchmark: string, kind: "unsupported" | "wrong" | "error", message: string}} Note
 * @typedef {{name: string, version: string, nanoseconds: Record<string, number>, notes: Note[]}} Timings
 * @typedef {Awaited<ReturnType<typeof connect>>} Connection
 */

/** The protocol's name for each mode of assay-bench. @type {Record<string, string>} */
export const modes = { text: "text", simdjson: "parsed", explain: "errors", compile: "compile" };

const millisecondsToMeasure = 200;
const millisecondsToAnswer = 120_000;

/** @param {string} file */
export const readLines = (file) => readFileSync(file, "utf8").split("\n").filter(Boolean);

class Refusal extends Error {
  /** @param {Note["kind"]} kind @param {string} message */
  constructor(kind, message) {
    super(message);
    this.kind = kind;
  }
}

/**
 * Starts a shell command and greets it. The caller must close the connection.
 * @param {string} command
 * @param {"annotate" | "assert"} formats
 */
async function connect(command, formats) {
  const env = { ...process.env, ASSAY_FORMATS: formats };
  // In a process group of its own, so that closing also ends whatever the shell started.
  const child = spawn(command, { shell: true, detached: true, env, stdio: ["pipe", "pipe", "inherit"] });
  const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  child.stdin.on("error", () => {}); // a program that has ended shows by giving no answer
  const interrupt = () => {
    close();
    process.exit(130);
  };
  function close() {
    process.off("SIGINT", interrupt).off("SIGTERM", interrupt);
    try {
      process.kill(-Number(child.pid), "SIGKILL");
    } catch {
      // It has ended already.
    }
  }
  process.on("SIGINT", interrupt).on("SIGTERM", interrupt);

  /** @param {string} request JSON text @returns {Promise<any>} */
  async function ask(request) {
    child.stdin.write(`${request}\n`);
    const timer = setTimeout(close, millisecondsToAnswer);
    let line = await lines.next();
    while (!line.done && line.value.trim() === "") line = await lines.next();
    clearTimeout(timer);
    if (line.done) throw new Error(`it ended, or gave no answer in ${millisecondsToAnswer / 1000} s`);
    const reply = JSON.parse(line.value);
    if (reply.skipped) throw new Refusal("unsupported", String(reply.message ?? "it skipped the workload"));
    if (reply.errored) throw new Error(String(reply.context?.message ?? "it reported an error"));
    return reply;
  }

  try {
    const { implementation, timing } = await ask(JSON.stringify({ cmd: "start", version: 1 }));
    const { name, version = "", dialects } = implementation;
    if (typeof name !== "string" || !Array.isArray(dialects)) throw new Error("its greeting lacks a name or dialects");
    return { ask, close, name, version: String(version), dialects, timing: Array.isArray(timing) ? timing : [] };
  } catch (error) {
    close();
    const { message } = /** @type {Error} */ (error);
    throw new Error(`cannot start ${JSON.stringify(command)}: ${message}`, { cause: error });
  }
}

/**
 * The nanoseconds for one document, or for compiling the schema. Throws unless every answer is right.
 * @type {(connection: Connection, folder: string, mode: string) => Promise<number>}
 */
async function timeWorkload(connection, folder, mode) {
  const schemaText = readFileSync(join(folder, "schema.json"), "utf8");
  const { wanted, dialect, schema } = fitDialect(schemaText, connection.dialects);
  if (!dialect) throw new Refusal("unsupported", `it lacks the dialect ${wanted}`);
  await connection.ask(JSON.stringify({ cmd: "dialect", dialect }));

  /** @type {(mode: string, documents: string[], valid: boolean, milliseconds: number) => Promise<number>} */
  async function time(mode, documents, valid, milliseconds) {
    const reply = await connection.ask(JSON.stringify({ cmd: "time", seq: 1, mode, schema, documents, milliseconds }));
    if (!(reply.nanoseconds >= 0) || !Number.isInteger(reply.valid)) {
      throw new Error("its reply lacks a time or a count");
    }
    const wrong = Math.abs((valid ? documents.length : 0) - reply.valid);
    if (wrong === 0) return reply.nanoseconds / Math.max(documents.length, 1);
    const [verb, sort] = valid ? ["rejects", "valid"] : ["accepts", "invalid"];
    throw new Refusal("wrong", `it ${verb} ${wrong} of ${documents.length} ${sort} documents`);
  }

  const [valid, invalid] = ["instances.jsonl", "invalid.jsonl"].map((name) => readLines(join(folder, name)));
  const timed = mode === "compile" ? [] : mode === "errors" ? invalid : valid;
  const nanoseconds = await time(mode, timed, mode !== "errors", millisecondsToMeasure);
  if (nanoseconds === 0) throw new Error("it reports a time of zero");
  // A validator that accepts everything would be fast. This comes last, so as not to shape a JIT's code.
  const checking =
    mode === "compile" ? connection.timing.find((other) => other === "text" || other === "parsed") : mode;
  if (checking && timed !== valid) await time(checking, valid, true, 0);
  if (checking && timed !== invalid && invalid.length > 0) await time(checking, invalid, false, 0);
  return nanoseconds;
}

/**
 * Times an implementation on those of the benchmarks whose mode it offers. Throws only if it does not start.
 * @param {string} command for the shell
 * @param {string} folder as `assay-bench --write` leaves it
 * @param {string[]} benchmarks names from assay-bench, which the result uses too
 * @returns {Promise<Timings>}
 */
export async function timeImplementation(command, folder, benchmarks) {
  const { name, version, timing, close } = await connect(command, "annotate");
  close();
  /** @type {Timings} */
  const timings = { name, version, nanoseconds: {}, notes: [] };
  if (timing.length === 0) {
    timings.notes.push({ benchmark: "all", kind: "unsupported", message: "its greeting offers no timing" });
  }
  for (const benchmark of benchmarks) {
    const cut = benchmark.lastIndexOf("/");
    const [workload, mode] = [join(folder, benchmark.slice(0, cut)), modes[benchmark.slice(cut + 1)]];
    if (!timing.includes(mode) || !existsSync(join(workload, "schema.json"))) continue;
    // A process for each benchmark, so that a JIT optimises for this schema alone and a crash costs no other.
    const connection = await connect(command, benchmark.startsWith("format/") ? "assert" : "annotate");
    try {
      if (connection.timing.includes(mode)) {
        timings.nanoseconds[benchmark] = await timeWorkload(connection, workload, mode);
      }
    } catch (error) {
      const message = /** @type {Error} */ (error).message.split("\n")[0];
      timings.notes.push({ benchmark, kind: error instanceof Refusal ? error.kind : "error", message });
    } finally {
      connection.close();
    }
  }
  return timings;
}
