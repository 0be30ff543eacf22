// Times assay, ajv and Blaze on the same workloads in one run.
import { join } from "node:path";

import { figure, geometricMean, rounded, tableText, targetRow } from "../tools/figures.js";
import { inTemporaryFolder, runBench } from "../tools/programs.js";
import { peerVersions, timeAjv, timeBlaze } from "./peers.js";
import { compareProcesses } from "./whole-process.js";

/**
 * @typedef {import("../tools/programs.js").Target} Target
 * @typedef {{workload: string, contest: string, speed: number}} Ratio how many times as fast assay is
 * @typedef {{versions: string, ratios: Ratio[], targets: Target[], notes: string[]}} Comparison
 */

/** The modes are those of assay-bench; the groups are the first part of a workload's name. */
const contests = [
  { contest: "ajv, text", peer: timeAjv, mode: "text", groups: ["dispatch", "sample", "corpus"] },
  { contest: "ajv, parsed", peer: timeAjv, mode: "simdjson", groups: ["format", "sample", "corpus"] },
  { contest: "ajv, errors", peer: timeAjv, mode: "explain", groups: ["sample", "corpus"] },
  { contest: "Blaze, text", peer: timeBlaze, mode: "text", groups: ["dispatch", "sample", "corpus"] },
  { contest: "Blaze, parsed", peer: timeBlaze, mode: "simdjson", groups: ["sample", "corpus"] },
];

/** @param {string} workload */
export const groupOf = (workload) => workload.split("/")[0];

/** @type {(ratios: Ratio[], group: string, contest: string) => number[]} */
export const speedsOf = (ratios, group, contest) =>
  ratios.filter((ratio) => groupOf(ratio.workload) === group && ratio.contest === contest).map(({ speed }) => speed);

/**
 * @param {Ratio[]} ratios
 * @returns {Target[]}
 */
function judgeTargets(ratios) {
  const least = (/** @type {number[]} */ speeds) => Math.min(...speeds);
  const corpora = ratios.some(({ workload }) => groupOf(workload) === "corpus") ? "corpus" : "sample";
  /** @type {[string, number[], (speeds: number[]) => number, number][]} */
  const rules = [
    ["keywords: speed against ajv, worst family", speedsOf(ratios, "dispatch", "ajv, text"), least, 5],
    ["formats: speed against ajv-formats, worst", speedsOf(ratios, "format", "ajv, parsed"), least, 3],
    ["explain: speed against ajv's allErrors", speedsOf(ratios, corpora, "ajv, errors"), geometricMean, 1],
  ];
  return rules
    .filter(([, speeds]) => speeds.length > 0)
    .map(([name, speeds, combine, limit]) => ({ name, measured: combine(speeds), limit, atMost: false }));
}

/**
 * A peer that refuses a schema or gives a wrong answer gets a note in place of a ratio.
 * @param {Record<string, number>} nanoseconds assay's, by benchmark
 * @param {string} folder
 */
function timePeers(nanoseconds, folder) {
  /** @type {Pick<Comparison, "ratios" | "notes">} */
  const found = { ratios: [], notes: [] };
  for (const { contest, peer, mode, groups } of contests) {
    for (const [name, ours] of Object.entries(nanoseconds)) {
      if (!groups.includes(groupOf(name)) || !name.endsWith(`/${mode}`)) continue;
      const workload = name.slice(0, name.lastIndexOf("/"));
      try {
        const theirs = peer(join(folder, workload), mode, groupOf(name) === "format");
        found.ratios.push({ workload, contest, speed: rounded(theirs / ours) });
      } catch (error) {
        found.notes.push(`${workload} (${contest}): ${/** @type {Error} */ (error).message.split("\n")[0]}`);
      }
    }
  }
  return found;
}

/**
 * @param {string[]} selection arguments for assay-bench
 * @returns {Promise<Comparison & {complaints: string[]}>}
 */
export function compare(selection) {
  return inTemporaryFolder(async (folder) => {
    const contested = contests.map(({ mode, groups }) => `^(${groups.join("|")})/.*/${mode}$`).join("|");
    const { nanoseconds, complaints } = await runBench(["--write", folder, "--filter", contested, ...selection]);
    const { ratios, notes } = timePeers(nanoseconds, folder);
    const targets = judgeTargets(ratios);
    if ("sample/orders/text" in nanoseconds) targets.push(...(await compareProcesses(join(folder, "sample/orders"))));
    for (const target of targets) target.measured = rounded(target.measured);
    return { versions: peerVersions(), ratios, targets, notes, complaints };
  });
}

/** @type {(ratios: Ratio[], group: string) => string} */
function groupText(ratios, group) {
  const own = ratios.filter(({ workload }) => groupOf(workload) === group);
  const columns = [...new Set(own.map(({ contest }) => contest))];
  const rows = [...new Set(own.map(({ workload }) => workload))].map((workload) => [
    `  ${workload.slice(group.length + 1)}`,
    ...columns.map((contest) => {
      const ratio = own.find((one) => one.workload === workload && one.contest === contest);
      return ratio ? figure(ratio.speed) : "-";
    }),
  ]);
  const means = columns.map((contest) => figure(geometricMean(speedsOf(own, group, contest))));
  return tableText([[group, ...columns], ...rows, ["  geometric mean", ...means]]);
}

/** @param {Comparison} comparison */
export function comparisonText({ versions, ratios, targets, notes }) {
  const groups = [...new Set(ratios.map(({ workload }) => groupOf(workload)))];
  return [
    `How many times as fast as each peer assay is (${versions}).\n`,
    ...groups.map((group) => groupText(ratios, group)),
    ...(notes.length > 0 ? [tableText([["Left out"], ...notes.map((note) => [`  ${note}`])])] : []),
    tableText([["Targets", "measured", "target", ""], ...targets.map(targetRow)]),
  ].join("\n");
}
