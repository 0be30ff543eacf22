// Runs Blaze, through Sourcemeta's `jsonschema` command.
import { writeFileSync } from "node:fs";
import { join } from "node:path";

import { root, run } from "../tools/programs.js";

export const blazePackage = join(root, "node_modules/@sourcemeta/jsonschema");

// The program itself: the package's launcher would add the start-up of Node.
const program = join(
  blazePackage,
  "build/github-releases",
  `jsonschema-${process.platform}-${process.arch === "x64" ? "x86_64" : process.arch}`,
);

/**
 * Throws unless the exit status is one of those given; 2 means that a document is invalid.
 * @type {(schema: string, documents: string, options?: string[], statuses?: number[]) => ReturnType<typeof run>}
 */
export function runBlaze(schema, documents, options = [], statuses = [0]) {
  const dialect = "https://json-schema.org/draft/2020-12/schema";
  return run(program, ["validate", schema, documents, "--fast", "--default-dialect", dialect, ...options], statuses);
}

/**
 * Writes the lines over and over until the file is large enough, and returns how many it has.
 * @param {string} file
 * @param {string[]} lines
 * @param {number} bytes
 */
export function writeRepeated(file, lines, bytes) {
  const text = `${lines.join("\n")}\n`;
  const copies = Math.ceil(bytes / Buffer.byteLength(text));
  // Flushed, so that the system is not still writing it out while a reader is timed.
  writeFileSync(file, text.repeat(copies), { flush: true });
  return copies * lines.length;
}
