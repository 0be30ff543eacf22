// The workloads as `assay-bench --write` leaves them.
import { readFileSync, writeFileSync } from "node:fs";

/** @param {string} file */
export const readLines = (file) => readFileSync(file, "utf8").split("\n").filter(Boolean);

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
