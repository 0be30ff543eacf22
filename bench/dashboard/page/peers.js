// assay's speed against the peers, in sentences that say who is the faster.
import { counted, figure, geometricMean } from "../../tools/figures.js";
import { link } from "./address.js";
import { block, dateOf, folded, note, section, span, table } from "./elements.js";
import { term } from "./terms.js";

/**
 * @typedef {import("../summary.js").Summary} Summary
 * @typedef {NonNullable<Summary["peers"]>} Peers
 */

/** @type {Record<string, string>} */
const groupNames = { corpus: "Real corpora", sample: "Samples", dispatch: "Keywords", format: "Formats" };

/** @param {{workload: string}} ratio */
const groupOf = ({ workload }) => workload.split("/")[0];

/** @param {number} speed how many times as fast as the peer assay is */
const speedText = (speed) =>
  speed >= 1
    ? span("", "assay ", span("whole", `${figure(speed)}× as fast`))
    : span("bad", "assay ", span("whole", `${figure(1 / speed)}× as slow`));

/** @param {Peers} peers */
function meansTable({ ratios }) {
  const groups = [...new Set(ratios.map(groupOf))];
  const rows = [...new Set(ratios.map(({ contest }) => contest))].map((contest) => [
    contest,
    ...groups.map((group) => {
      const speeds = ratios.filter((one) => one.contest === contest && groupOf(one) === group).map((one) => one.speed);
      if (speeds.length === 0) return "";
      const slower = speeds.filter((speed) => speed < 1).length;
      const exceptions = slower > 0 ? [block("note", `slower in ${slower} of ${speeds.length}`)] : [];
      return block("", speedText(geometricMean(speeds)), ...exceptions);
    }),
  ]);
  return table(["Against", ...groups.map((group) => groupNames[group] ?? group)], rows);
}

/** @type {(summary: Summary, peers: Peers) => HTMLElement} */
function slowerResults(summary, { ratios }) {
  const slower = ratios.filter(({ speed }) => speed < 1).sort((left, right) => left.speed - right.speed);
  if (slower.length === 0) return note(`assay is slower in none of the ${counted(ratios.length, "result")}.`);
  const rows = slower.map(({ workload, contest, speed, run }) => [
    link({ view: "benchmarks", search: `${workload}/` }, workload),
    contest,
    speedText(speed),
    dateOf(summary, run),
  ]);
  const title = `assay is slower in ${slower.length} of ${counted(ratios.length, "result")}`;
  return folded(title, table(["Workload", "Against", "Result", "Measured"], rows));
}

/**
 * A note reads "WORKLOAD (CONTEST): the peer's own words".
 * @param {Peers} peers
 */
function leftOut({ notes }) {
  if (notes.length === 0) return [];
  const rows = notes.map((text) => /^(.*?\)): (.*)$/s.exec(text)?.slice(1) ?? ["", text]);
  const title = `Left out: ${counted(rows.length, "result")} where a peer refused the schema or answered wrongly`;
  return [folded(title, block("prose", table(["Workload", "What the peer said"], rows)))];
}

/** @type {(summary: Summary, peers: Peers) => HTMLElement} */
export function peersSection(summary, peers) {
  const runs = peers.ratios.map(({ run }) => run);
  const [first, last] = [Math.min(...runs), Math.max(...runs)];
  const when = first < last ? ["from ", dateOf(summary, first), " to "] : ["on "];
  const source =
    runs.length > 0
      ? [note("Geometric means, measured ", ...when, dateOf(summary, last), `, with ${peers.versions}.`)]
      : [];
  return section(
    span("", "How fast assay is, against its ", term("peers")),
    ...(runs.length > 0 ? [meansTable(peers), slowerResults(summary, peers)] : []),
    ...leftOut(peers),
    ...source,
  );
}
