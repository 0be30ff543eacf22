// The first view: the verdict, the trends, the targets, the tests and the peers.
import { figure, isMet, targetRow } from "../../tools/figures.js";
import { benchmarkView, link } from "./address.js";
import { lineChart } from "./charts.js";
import { conformanceSection } from "./conformance.js";
import { block, dateOf, note, section, span, table } from "./elements.js";
import { peersSection } from "./peers.js";
import { term } from "./terms.js";
import { verdictSection } from "./verdict.js";

/** @typedef {import("../summary.js").Summary} Summary */

/** @type {(summary: Summary, trend: Summary["trends"][number]) => HTMLElement} */
function trendSection(summary, { title, prefix, unit, lines }) {
  const { runs } = summary;
  /** @type {(line: number, run: number) => import("./address.js").Choices} */
  const destination = (line, run) => {
    const alarm = lines[line].points[run]?.alarm;
    return alarm ? benchmarkView(alarm, runs[run].time) : { view: "benchmarks", search: prefix, to: runs[run].time };
  };
  const { label, points } = lines[0];
  const last = points.findLastIndex(Boolean);
  return section(
    link({ view: "benchmarks", search: prefix }, title),
    note(`${figure(points[last]?.value ?? NaN)}× `, term(unit), ` (${label}) on `, dateOf(summary, last)),
    lineChart({ title, runs, lines, format: (value) => `${value}×`, destination }),
  );
}

/** @param {Summary} summary */
function targetsSection(summary) {
  const rows = summary.targets.map((target) => {
    const [name, measured, limit, result] = targetRow(target);
    const cells = [span("whole", measured), span("whole", limit), span(isMet(target) ? "good" : "bad", result)];
    return [name, ...cells, dateOf(summary, target.run)];
  });
  const filtered = summary.targets.some(({ run }) => summary.runs[run].filtered);
  const source = filtered
    ? "These come from a run with a filter, so they cover only the benchmarks that it chose."
    : "Each is a mean or a worst case over many benchmarks, so a run on fewer of them does not change it.";
  return section(
    "Targets",
    table(["Target", "Figure", "Limit", "Result", "Measured"], rows),
    note("“A / B” is the time for A as a multiple of the time for B, unless it says speed. ", source),
  );
}

/** @param {Summary} summary */
export function overview(summary) {
  const { trends, targets, peers } = summary;
  const key = note(
    "Lower is better. A point is one run's geometric mean, and a run that measured only part of a line has none. ",
    "A dashed stretch means that the benchmarks changed. A red point is a ",
    term("regression"),
    "; click it for the trend.",
  );
  return [
    verdictSection(summary),
    ...(trends.length > 0 ? [block("row narrow", ...trends.map((trend) => trendSection(summary, trend))), key] : []),
    block(
      "row",
      block("", ...(peers ? [peersSection(summary, peers)] : []), conformanceSection(summary)),
      ...(targets.length > 0 ? [targetsSection(summary)] : []),
    ),
  ];
}
