// The comparison as Markdown, which reads in a terminal and in a pull request's summary.
import { counted, duration, plainText, signedPercent, tableText } from "../tools/figures.js";

/** @typedef {import("./main.js").Change} Change */

/** @type {(changes: Change[], instructions: boolean) => string} */
function changesTable(changes, instructions) {
  const amount = instructions ? (/** @type {number} */ count) => Math.round(count).toLocaleString("en") : duration;
  const rows = changes
    .toSorted((left, right) => right.change - left.change)
    .map(({ name, before, after, change, noise }) => [
      name,
      amount(before),
      amount(after),
      signedPercent(change),
      ...(instructions ? [] : [`±${(100 * noise).toFixed(1)}%`]),
    ]);
  const headings = ["Benchmark", "Before", "After", "Change", ...(instructions ? [] : ["Noise"])];
  return tableText([headings, ...rows], { markdown: true }).trimEnd();
}

/** @param {string[]} lines */
const list = (lines) => lines.map((line) => `- ${plainText(line, true)}`).join("\n");

/**
 * @param {object} comparison
 * @param {string} comparison.label what the work tree was compared with
 * @param {Change[]} comparison.changes
 * @param {number} comparison.threshold
 * @param {string[]} comparison.unmatched benchmarks that only one side has
 * @param {string[]} comparison.complaints the work tree's wrong answers
 * @param {boolean} comparison.instructions
 */
export function reportText({ label, changes, threshold, unmatched, complaints, instructions }) {
  const [slower, faster, unsure] = ["slower", "faster", "unsure"].map((one) =>
    changes.filter(({ verdict }) => verdict === one),
  );
  const least = `${Number((100 * threshold).toFixed(2))}%`;
  const blocks = [
    `### ${instructions ? "Instructions in a pass" : "Time for a document or schema"}, against ${plainText(label, true)}`,
    `Of ${counted(changes.length, "benchmark")}, ${slower.length} became slower and ${faster.length} faster by more than ${least}.`,
  ];
  if (slower.length + faster.length > 0) blocks.push(changesTable([...slower, ...faster], instructions));
  if (complaints.length > 0) blocks.push("The work tree gave wrong answers:", list(complaints));
  if (unsure.length > 0) {
    blocks.push(`The noise was too great to tell a change of ${least} in ${counted(unsure.length, "benchmark")}:`);
    blocks.push(changesTable(unsure, instructions));
  }
  if (unmatched.length > 0) blocks.push("These were not compared, since only one side runs them:", list(unmatched));
  return blocks.join("\n\n");
}
