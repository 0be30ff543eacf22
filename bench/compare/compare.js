// Times assay and other validators on the same workloads in one run.
import { join } from "node:path";

import { figure, geometricMean, rounded, tableText, targetRow } from "../tools/figures.js";
import { inTemporaryFolder, root, runBench } from "../tools/programs.js";
import { modes, timeImplementation } from "./implementations.js";
import { compareProcesses } from "./whole-process.js";

/**
 * @typedef {import("../tools/programs.js").Target} Target
 * @typedef {{workload: string, contest: string, speed: number}} Ratio how many times as fast assay is
 * @typedef {{versions: string, ratios: Ratio[], targets: Target[], notes: string[]}} Comparison
 */

/** For each mode of assay-bench, the groups of workloads that are compared in it. */
export const contested = Object.entries({
  text: ["dispatch", "sample", "corpus"],
  simdjson: ["format", "sample", "corpus"],
  explain: ["sample", "corpus"],
  compile: ["sample", "corpus"],
})
  .map(([mode, groups]) => `^(${groups.join("|")})/.*/${mode}$`)
  .join("|");

/** The peers that the project's targets name. */
const usualPeers = ["suite/ajv/adapter.js", "bench/compare/blaze-adapter.js"].map((script) =>
  [process.execPath, join(root, script)].map((word) => `'${word.replaceAll("'", "'\\''")}'`).join(" "),
);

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
    ["explain: speed against ajv's allErrors, worst", speedsOf(ratios, corpora, "ajv, errors"), least, 2],
  ];
  return rules
    .filter(([, speeds]) => speeds.length > 0)
    .map(([name, speeds, combine, limit]) => ({ name, measured: combine(speeds), limit, atMost: false }));
}

/**
 * A peer that refuses a schema or gives a wrong answer gets a note in place of a ratio.
 * @param {string[]} commands
 * @param {Record<string, number>} ours nanoseconds, by benchmark
 * @param {string} folder
 */
async function timePeers(commands, ours, folder) {
  /** @type {Pick<Comparison, "ratios" | "notes">} */
  const found = { ratios: [], notes: [] };
  /** @type {string[]} */
  const versions = [];
  /** @type {string[]} */
  const names = [];
  for (const command of commands) {
    const { name, version, nanoseconds, notes } = await timeImplementation(command, folder, Object.keys(ours));
    const peer = names.includes(name) ? `${name} (${names.length + 1})` : name;
    names.push(peer);
    versions.push(`${peer} ${version}`.trim());
    const place = (/** @type {string} */ benchmark) => {
      const cut = benchmark.lastIndexOf("/");
      if (cut < 0) return { workload: benchmark, contest: peer };
      return { workload: benchmark.slice(0, cut), contest: `${peer}, ${modes[benchmark.slice(cut + 1)]}` };
    };
    for (const mode of Object.keys(modes)) {
      for (const [benchmark, theirs] of Object.entries(nanoseconds).filter(([key]) => key.endsWith(`/${mode}`))) {
        found.ratios.push({ ...place(benchmark), speed: rounded(theirs / ours[benchmark]) });
      }
    }
    for (const { benchmark, message } of notes) {
      const { workload, contest } = place(benchmark);
      found.notes.push(`${workload} (${contest}): ${message}`);
    }
  }
  return { ...found, versions: [...versions, `Node ${process.versions.node}`].join(", ") };
}

/**
 * @param {string[]} selection arguments for assay-bench
 * @param {string[]} [implementations] shell commands; by default ajv and Blaze, and then also the whole commands
 * @returns {Promise<Comparison & {complaints: string[]}>}
 */
export function compare(selection, implementations) {
  return inTemporaryFolder(async (folder) => {
    const { nanoseconds, complaints } = await runBench(["--write", folder, "--filter", contested, ...selection]);
    const { ratios, notes, versions } = await timePeers(implementations ?? usualPeers, nanoseconds, folder);
    if (implementations) return { versions, ratios, targets: [], notes, complaints };
    const targets = judgeTargets(ratios);
    if ("sample/orders/text" in nanoseconds) targets.push(...(await compareProcesses(join(folder, "sample/orders"))));
    for (const target of targets) target.measured = rounded(target.measured);
    return { versions, ratios, targets, notes, complaints };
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
    ...(targets.length > 0 ? [tableText([["Targets", "measured", "target", ""], ...targets.map(targetRow)])] : []),
  ].join("\n");
}
