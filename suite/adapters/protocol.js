// The protocol's loop, for adapters written in JavaScript. docs/protocol.md describes each message.
import { createRequire } from "node:module";
import { createInterface } from "node:readline";

/**
 * @typedef {{schema: any, registry?: Record<string, any>}} Case
 * @typedef {{cmd: "run", seq: unknown, case: Case & {tests: {instance: unknown}[]}, output?: string}} Run
 * @typedef {{cmd: "time", seq: unknown, mode: string, schema: string, documents: string[], milliseconds: number}} Time
 * @typedef {object} Adapter
 * @property {object} greeting the reply to "start", less the protocol's version
 * @property {(dialect: string, testCase: Case) => Promise<(instance: any) => {valid: boolean}>} compile
 * @property {(dialect: string, request: Time) => Promise<{nanoseconds: number, valid: number}>} time
 */

export const assertFormats = ["assert", "ajv"].includes(process.env.ASSAY_FORMATS ?? "");

/** @param {string} name of an npm package @returns {string} */
export function versionOf(name) {
  const require = createRequire(import.meta.url);
  const folder = `/node_modules/${name}/`;
  return require(`${require.resolve(name).split(folder)[0]}${folder}package.json`).version;
}

/** @param {unknown} error */
const errored = (error) => ({ errored: true, context: { message: String(error) } });

/**
 * Answers "time" for a validator that runs in this process.
 * @param {Time} request
 * @param {(schema: any) => Promise<(instance: any) => boolean>} compile
 */
export async function timeInProcess({ mode, schema, documents, milliseconds }, compile) {
  const validate = await compile(JSON.parse(schema));
  const values = mode === "parsed" ? documents.map((text) => JSON.parse(text)) : undefined;
  const countValid = () => {
    let count = 0;
    for (let index = 0; index < documents.length; index++) {
      if (validate(values ? values[index] : JSON.parse(documents[index]))) count++;
    }
    return count;
  };
  const end = performance.now() + milliseconds;
  let [best, valid] = [Infinity, 0];
  // V8 optimises only after some passes, so a slow workload gets twenty unless they take ten times as long.
  for (let passes = 0; passes < 2 || performance.now() < end + (passes < 20 ? 9 * milliseconds : 0); passes++) {
    const start = performance.now();
    if (mode === "compile") await compile(JSON.parse(schema));
    else valid = countValid();
    best = Math.min(best, performance.now() - start);
  }
  return { nanoseconds: best * 1e6, valid };
}

/** @type {(adapter: Adapter, dialect: string, request: Run) => Promise<object>} */
async function run(adapter, dialect, request) {
  if (request.output === "annotations") return { skipped: true, message: "the adapter reports no annotations" };
  const judge = await adapter.compile(dialect, request.case);
  const results = request.case.tests.map((test) => {
    try {
      return judge(test.instance);
    } catch (error) {
      return errored(error);
    }
  });
  return { results };
}

/** @param {Adapter} adapter */
export async function serve(adapter) {
  const reply = (/** @type {object} */ message) => process.stdout.write(`${JSON.stringify(message)}\n`);
  let dialect = "";
  for await (const line of createInterface({ input: process.stdin })) {
    if (line.trim() === "") continue;
    /** @type {{cmd: "start" | "stop"} | {cmd: "dialect", dialect: string} | Run | Time} */
    const request = JSON.parse(line);
    if (request.cmd === "stop") break;
    if (request.cmd === "start") reply({ version: 1, ...adapter.greeting });
    if (request.cmd === "dialect") {
      dialect = request.dialect.replace(/#$/, "");
      reply({ ok: true });
    }
    if (request.cmd === "run" || request.cmd === "time") {
      const answer = request.cmd === "run" ? run(adapter, dialect, request) : adapter.time(dialect, request);
      reply({ seq: request.seq, ...(await answer.catch(errored)) });
    }
  }
  process.stdin.destroy();
}
