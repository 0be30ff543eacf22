// The verdict. It is green only if something was judged, nothing is wrong and the figures are recent.
import { regressionRows } from "../../nightly/regressions.js";
import { counted } from "../../tools/figures.js";
import { benchmarkView, link, nameOf, summaries } from "./address.js";
import { commit, dateOf, element, folded, minuteOf, note, paragraph, section, span, table } from "./elements.js";
import { term } from "./terms.js";

/** @typedef {import("../summary.js").Summary} Summary */

/** One missed night is forgiven. */
const staleDays = 3;
const regressionsShown = 10;

const stepNames = {
  conformance: "the conformance tests",
  differential: "the comparison with ajv",
  regex: "the regex backends",
  peers: "the peers",
};

/** @param {string} time */
const daysSince = (time) => Math.floor((Date.now() - Date.parse(time)) / 86_400_000);

/** @param {Summary} summary */
const currentOf = ({ benchmarks }) => benchmarks.filter(({ current }) => current);

/** @param {Summary} summary */
export const failedTests = ({ conformance }) =>
  conformance?.result.results.reduce((sum, { failed }) => sum + failed, 0) ?? 0;

/**
 * The age is worked out when the page is read, since a nightly job that has stopped does not redraw it.
 * @param {Summary} summary
 */
export function verdictOf(summary) {
  const { implementation, runs, standing, regressions, faults, differential } = summary;
  const judged = currentOf(summary).filter((benchmark) => benchmark.judged).length;
  /** @type {[number, string][]} */
  const counts = [
    [regressions.length, "regression"],
    // Another implementation's usual failures are no alarm. Its new ones are among its faults.
    [implementation ? 0 : failedTests(summary), "failed test"],
    [differential?.result.unexplained ?? 0, "unexplained disagreement"],
    [faults.length, "fault"],
  ];
  const alarms = counts.filter(([count]) => count > 0).map(([count, noun]) => counted(count, noun));
  const [age, oldest] = [runs.length - 1, standing[0]].map((run) => daysSince(runs[run].time));

  const calm = judged > 0 ? `No regressions in ${counted(judged, "benchmark")}` : "No benchmark was judged";
  let headline = alarms.join(", ") || calm;
  if (age >= staleDays) headline += `; the last run is ${age} days old`;
  else if (oldest >= staleDays) headline += `; some figures are ${oldest} days old`;
  const level = alarms.length > 0 ? "bad" : judged === 0 || oldest >= staleDays ? "warn" : "good";
  return { level, headline, judged };
}

/** @param {Summary} summary */
export function verdictLink(summary) {
  const { level, headline } = verdictOf(summary);
  return link({ implementation: summary.implementation, machine: summary.machine }, span(level, headline));
}

/** @param {Summary} summary */
function whatWasChecked(summary) {
  const { implementation, conformance, differential } = summary;
  const { judged } = verdictOf(summary);
  const why = judged === 0 ? ": that takes an earlier run of the same benchmark on this machine" : "";
  const passed = conformance?.result.results.reduce((sum, tally) => sum + tally.passed, 0) ?? 0;
  const tests = `${counted(passed, "test")} passed and ${failedTests(summary).toLocaleString("en")} failed`;
  const disagreements = differential
    ? `${counted(differential.result.unexplained, "unexplained disagreement")} with ajv.`
    : "The comparison with ajv has not been run.";
  return paragraph(
    `${judged} of ${counted(currentOf(summary).length, "benchmark")} `,
    term("judged"),
    `${why}. `,
    conformance ? link({ view: "conformance" }, tests) : "The conformance tests have not been run",
    `. ${implementation ? "" : disagreements}`,
  );
}

/** @param {Summary} summary */
function partialNote(summary) {
  const { runs, standing, stepsLeftOut } = summary;
  if (standing.length === 1) return [];
  const current = currentOf(summary);
  const measured = current.filter(({ run }) => run === runs.length - 1).length;
  const steps = new Intl.ListFormat("en-GB").format(stepsLeftOut.map((step) => stepNames[step]));
  const what = `: it measured ${measured} of ${counted(current.length, "benchmark")}${steps && `, and left out ${steps}`}.`;
  const rest = " Everything else shows its latest value, from as far back as ";
  return [paragraph("The last run was ", term("partial"), what, rest, dateOf(summary, standing[0]), ".")];
}

/** @param {Summary} summary */
function regressionTables(summary) {
  const { regressions, runs } = summary;
  if (regressions.length === 0) return [];
  const [headings, ...cells] = regressionRows(regressions);
  const rows = regressions.map(({ name, run }, index) => [
    link(benchmarkView(name, runs[run].time), name),
    ...cells[index].slice(1),
    dateOf(summary, run),
  ]);
  const [first, rest] = [rows.splice(0, regressionsShown), rows];
  const tableOf = (/** @type {typeof rows} */ some) => table([...headings, "Measured"], some);
  return [tableOf(first), ...(rest.length > 0 ? [folded(`${rest.length} more`, tableOf(rest))] : [])];
}

/**
 * The runs that this summary leaves out: those on other machines, and those of other implementations.
 * @param {Summary} summary
 */
function elsewhere(summary) {
  const others = summaries.filter((other) => other !== summary);
  const machines = others.filter((other) => other.implementation === summary.implementation);
  const rivals = others.filter((other) => other.machine === summary.machine);
  return [
    ...machines.map((other) =>
      paragraph(
        `Not compared, being on another machine: ${counted(other.runs.length, "run")} on ${other.machine}. `,
        verdictLink(other),
        ".",
      ),
    ),
    ...(rivals.length > 0
      ? [paragraph(...rivals.flatMap((other) => [`${nameOf(other)}: `, verdictLink(other), ". "]))]
      : []),
  ];
}

/** @param {Summary} summary */
export function verdictSection(summary) {
  const { level, headline } = verdictOf(summary);
  const { runs, machine, faults } = summary;
  const last = runs[runs.length - 1];
  const age = daysSince(last.time) < 1 ? "less than a day" : counted(daysSince(last.time), "day");
  const faultItems = faults.map(({ message, run }) => element("li", {}, message, " (", dateOf(summary, run), ")"));
  const made = section(
    (summary.implementation && `${summary.implementation}: `) + headline,
    whatWasChecked(summary),
    ...partialNote(summary),
    ...regressionTables(summary),
    ...(faults.length > 0 ? [element("ul", {}, ...faultItems)] : []),
    ...elsewhere(summary),
    note(
      `The last run was ${age} ago, at ${minuteOf(last.time)} UTC, on `,
      commit(last.commit),
      ` · ${[`${counted(runs.length, "run")} on ${machine}`, last.build].filter(Boolean).join(" · ")}`,
    ),
  );
  made.className = `verdict ${level}`;
  return made;
}
