// Two views that set correctness against speed: one of the validators, and one of the regex backends.
import { counted, duration, figure, geometricMean } from "../../tools/figures.js";
import { benchmarkView, choices, link, nameOf, summaries } from "./address.js";
import { leagueChart } from "./charts.js";
import { block, dateOf, note, section, span, table } from "./elements.js";
import { term } from "./terms.js";
import { failedTests, verdictLink } from "./verdict.js";

/**
 * @typedef {import("../summary.js").Summary} Summary
 * @typedef {import("../../nightly/history.js").RegexBackend} RegexBackend
 */

/**
 * The latest time of each current benchmark.
 * @param {Summary} summary
 */
const latestTimes = ({ benchmarks }) =>
  new Map(benchmarks.filter(({ current }) => current).map(({ name, medians, run }) => [name, medians[run] ?? NaN]));

/**
 * An implementation's time as a multiple of assay's, over the benchmarks of one mode that both have.
 * @type {(summary: Summary, assay: Summary, mode: string) => {mean: number, count: number}}
 */
function relativeTime(summary, assay, mode) {
  const ours = latestTimes(assay);
  const ratios = [...latestTimes(summary)]
    .filter(([name]) => name.endsWith(`/${mode}`) && ours.has(name))
    .map(([name, time]) => time / (ours.get(name) ?? NaN));
  return { mean: geometricMean(ratios), count: ratios.length };
}

/** @param {Summary} summary */
function requiredTests({ conformance }) {
  const required = conformance?.result.results.filter(({ group }) => group === "required") ?? [];
  const total = (/** @type {"passed" | "failed" | "skipped"} */ kind) =>
    required.reduce((sum, one) => sum + one[kind], 0);
  return { share: total("passed") / (total("passed") + total("failed")), skipped: total("skipped") };
}

/**
 * Rounded down, so that only a perfect score reads 100%.
 * @param {number} share
 */
const shareText = (share) => `${Math.floor(1000 * share) / 10}%`;

/** @param {Summary} summary */
const failuresView = ({ implementation, machine }) => ({ view: "conformance", implementation, machine });

/** @type {(summary: Summary, assay: Summary) => (Node | string)[]} */
function validatorRow(summary, assay) {
  const { implementation, machine, runs, untimed } = summary;
  const { share, skipped } = requiredTests(summary);
  const times = ["text", "simdjson", "compile"].map((mode) => {
    const { mean, count } = relativeTime(summary, assay, mode);
    return count > 0 ? block("", `${figure(mean)}×`, block("note", counted(count, "workload"))) : "";
  });
  const failures = [
    counted(failedTests(summary), "test"),
    ...(untimed.length > 0 ? [counted(untimed.length, "benchmark")] : []),
  ];
  return [
    block("", link({ implementation, machine }, nameOf(summary)), block("note", runs[runs.length - 1].commit)),
    share >= 0
      ? block("", shareText(share), ...(skipped > 0 ? [block("note", `${skipped.toLocaleString("en")} skipped`)] : []))
      : "not run",
    summary.conformance || untimed.length > 0 ? link(failuresView(summary), failures.join(", ")) : "",
    ...times,
    verdictLink(summary),
    dateOf(summary, runs.length - 1),
  ];
}

/** @param {Summary} chosen */
export function validatorsView({ machine }) {
  const here = summaries
    .filter((summary) => summary.machine === machine)
    .sort((left, right) => left.implementation.localeCompare(right.implementation));
  const [assay] = here;
  const points = here
    .map((one) => ({
      name: nameOf(one),
      time: relativeTime(one, assay, "text").mean,
      share: requiredTests(one).share,
      view: failuresView(one),
    }))
    .filter(({ time, share }) => time > 0 && share >= 0);
  const axes = { time: "time from text, as a multiple of assay's", share: "required tests passed" };
  const headings = [
    "Validator",
    "Required tests passed",
    "Failures",
    "From text",
    "Parsed",
    "Compiling",
    "Verdict",
    "Last run",
  ];
  return [
    section(
      "Validators: conformance against speed",
      points.length > 1
        ? leagueChart({ ...axes, format: (value) => `${Number(figure(value))}×`, points })
        : note("To chart another validator here, test and time it with scripts/nightly --implementation 'COMMAND'."),
      table(
        headings,
        here.map((summary) => validatorRow(summary, assay)),
      ),
      note(
        "A time is a multiple of assay's, so lower is faster. ",
        "It is the geometric mean over the workloads that both answer rightly. ",
        "The share of tests passed leaves out those that were skipped, as in a dialect that the validator lacks. ",
        "The failures are from every group of tests.",
      ),
    ),
  ];
}

/** @param {RegexBackend} backend */
const rightShare = ({ patterns, supported, wrongPatterns }) => (supported - wrongPatterns) / patterns;

/** @param {string} backend */
const backendView = (backend) => ({ view: "regex", backend });

/** @param {RegexBackend} [result] */
function patternCells(result) {
  if (!result) return ["", "", ""];
  const { backend, patterns, supported, wrongPatterns, match } = result;
  const failures = `${patterns - supported} declined, ${wrongPatterns} wrong`;
  return [
    `${supported - wrongPatterns} of ${patterns}`,
    rightShare(result) < 1 ? link(backendView(backend), failures) : "none",
    match ? duration(match) : "",
  ];
}

/** @type {(assay: Summary, name: string) => Node | string} */
function documentCell(assay, name) {
  const benchmark = assay.benchmarks.find((one) => one.name === name && one.current);
  if (!benchmark) return "";
  const time = link({ ...benchmarkView(name), implementation: "" }, duration(benchmark.medians[benchmark.run] ?? NaN));
  return block("", time, " ", span("note", dateOf(assay, benchmark.run)));
}

/** @param {RegexBackend} result */
function patternFailures(result) {
  const rows = result.failures.map(({ pattern, message }) => [pattern, message]);
  const none = rightShare(result) === 1 ? "It gets every pattern right." : "That run did not keep them.";
  const content = rows.length > 0 ? block("prose", table(["Pattern", "What happened"], rows)) : note(none);
  return section(`Patterns that ${result.backend} does not get right`, content);
}

/** @param {Summary} chosen */
export function regexView({ machine }) {
  const assay = summaries.find((summary) => summary.machine === machine && !summary.implementation);
  if (!assay) return undefined;
  const results = assay.regex?.result ?? [];
  const timed = [...latestTimes(assay).keys()].flatMap((name) => /^regex\/([^/]+)\//.exec(name)?.[1] ?? []);
  const rows = [...new Set([...results.map(({ backend }) => backend), ...timed])].map((backend) => [
    backend,
    ...patternCells(results.find((one) => one.backend === backend)),
    ...["pattern", "patternProperties"].map((keyword) => documentCell(assay, `regex/${backend}/${keyword}/simdjson`)),
  ]);
  const points = results.flatMap((one) =>
    one.match ? [{ name: one.backend, time: one.match, share: rightShare(one), view: backendView(one.backend) }] : [],
  );
  const source = assay.regex
    ? ["The patterns were run on ", dateOf(assay, assay.regex.run), "."]
    : ["No run on this machine has checked the patterns."];
  return [
    section(
      "Regex backends: correctness against speed",
      ...(points.length > 0
        ? [leagueChart({ time: "time for a match", share: "patterns answered rightly", format: duration, points })]
        : []),
      table(["Backend", "Patterns right", "Failures", "A match", "pattern", "patternProperties"], rows),
      note(
        "auto is the default. The time for a match is over the patterns that no backend ",
        term("declined"),
        ". The last two columns are the time for a parsed document of 100 objects under that keyword. ",
        ...source,
      ),
    ),
    ...results.filter(({ backend }) => backend === choices().backend).map(patternFailures),
  ];
}
