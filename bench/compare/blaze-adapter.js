// Blaze's command behind the protocol of docs/protocol.md, for timing only.
import { writeFileSync } from "node:fs";
import { join } from "node:path";

import { assertFormats, serve } from "../../suite/adapters/protocol.js";
import { bestTime } from "../tools/figures.js";
import { inTemporaryFolder, readJson } from "../tools/programs.js";
import { blazePackage, runBlaze, writeRepeated } from "./blaze.js";

/** @type {(schema: string, file: string, count: number) => number} */
function countValid(schema, file, count) {
  const { status, stdout, stderr } = runBlaze(schema, file, ["--continue"], [0, 2]);
  return status === 0 ? count : Number(/^\d+ validated, (\d+) passed/m.exec(stdout + stderr)?.[1]);
}

/**
 * The process on a long file, less the process on one document, which leaves out starting and compiling.
 * @type {(schema: string, lines: string[]) => number}
 */
function timeText(schema, lines) {
  const [one, many] = [`${schema}.one.jsonl`, `${schema}.many.jsonl`];
  const time = (/** @type {string} */ file) => bestTime(() => runBlaze(schema, file), { passes: 2 });
  writeRepeated(one, lines.slice(0, 1), 1);
  const start = time(one);
  // A slow start gets a longer file, or its noise would swamp the difference.
  const count = writeRepeated(many, lines, Math.max(2e6, start / 10)) - 1;
  const difference = time(many) - start;
  if (!(difference > 0 && count > 0)) throw new Error("compiling hides the time for the documents");
  return (difference / count) * lines.length;
}

/**
 * Its own benchmark mode prints a line for each document: "file[1]: PASS 0.443 +- 0.136 us".
 * @type {(schema: string, file: string, count: number) => number}
 */
function timeParsed(schema, file, count) {
  const report = runBlaze(schema, file, ["--benchmark", "--loop", "50"]).stdout;
  const times = Array.from(report.matchAll(/: PASS ([\d.]+) \+- [\d.]+ us/g), (match) => 1000 * Number(match[1]));
  if (times.length !== count) throw new Error(`it timed ${times.length} of ${count} documents`);
  return times.reduce((sum, time) => sum + time);
}

await serve({
  greeting: {
    implementation: {
      name: "Blaze",
      version: readJson(join(blazePackage, "package.json")).version,
      dialects: [
        ...["04", "06", "07"].map((draft) => `http://json-schema.org/draft-${draft}/schema#`),
        ...["2019-09", "2020-12"].map((draft) => `https://json-schema.org/draft/${draft}/schema`),
      ],
    },
    timing: assertFormats ? [] : ["text", "parsed"],
  },
  compile: () => Promise.reject(new Error("this adapter only times")),
  time: (_dialect, { mode, schema: text, documents, milliseconds }) =>
    inTemporaryFolder(async (folder) => {
      const [schema, file] = [join(folder, "schema.json"), join(folder, "documents.jsonl")];
      writeFileSync(schema, text);
      writeRepeated(file, documents, 1);
      const valid = countValid(schema, file, documents.length);
      if (milliseconds === 0 || valid < documents.length) return { nanoseconds: 0, valid };
      const nanoseconds = mode === "text" ? timeText(schema, documents) : timeParsed(schema, file, documents.length);
      return { nanoseconds, valid };
    }),
});
