// The conformance tests of one implementation: their counts, and a view of the failures.
import { counted } from "../../tools/figures.js";
import { choices, link, nameOf } from "./address.js";
import { block, dateOf, folded, note, paragraph, section, span, table } from "./elements.js";
import { term } from "./terms.js";
import { failedTests } from "./verdict.js";

/**
 * @typedef {import("../summary.js").Summary} Summary
 * @typedef {import("../../nightly/history.js").Tally} Tally
 */

/** @param {number} count */
const number = (count) => count.toLocaleString("en");

/** @param {Tally} [tally] */
function tallyCell(tally) {
  if (!tally) return "";
  const { dialect, group, passed, failed, skipped } = tally;
  return block(
    "",
    number(passed),
    ...(failed > 0
      ? [block("", link({ view: "conformance", dialect, group }, span("bad", `${number(failed)} failed`)))]
      : []),
    ...(skipped > 0 ? [block("note", `${number(skipped)} skipped`)] : []),
  );
}

/** @param {Summary} summary */
function differentialText(summary) {
  if (!summary.differential) return [];
  const { run, result } = summary.differential;
  return [
    paragraph(
      `Against ajv: ${number(result.agreements)} verdicts agree, with ${number(result.known)} `,
      term("known divergences"),
      " and ",
      span(result.unexplained > 0 ? "bad" : "", `${number(result.unexplained)} unexplained`),
      " (",
      dateOf(summary, run),
      ").",
    ),
  ];
}

/** @param {Summary} summary */
export function conformanceSection(summary) {
  const title = `Conformance tests that ${nameOf(summary)} passes`;
  if (!summary.conformance) {
    return section(title, note("No run on this machine has included them."), ...differentialText(summary));
  }
  const { results, suite } = summary.conformance.result;
  const groups = [...new Set(results.map(({ group }) => group))];
  const rows = [...new Set(results.map(({ dialect }) => dialect))].map((dialect) => [
    dialect,
    ...groups.map((group) => tallyCell(results.find((one) => one.dialect === dialect && one.group === group))),
  ]);
  const source = note(`Ran ${suite} on `, dateOf(summary, summary.conformance.run), ".");
  return section(title, table(["Dialect", ...groups], rows), source, ...differentialText(summary));
}

/** @param {Summary} summary */
function failuresSection(summary) {
  const { dialect, group } = choices();
  const all = summary.conformance?.result.failures;
  if (!all) return section("Failed tests", note("That run did not keep their names. assay-suite run lists them."));
  const failures = all.filter((one) => (!dialect || one.dialect === dialect) && (!group || one.group === group));
  const files = [...new Set(failures.map(({ file }) => file))].map((file) => {
    const rows = failures.filter((one) => one.file === file).map((one) => [one.case, one.test, one.message]);
    const made = folded(`${file} (${rows.length})`, block("prose", table(["Case", "Test", "What happened"], rows)));
    made.toggleAttribute("open", failures.length <= 30);
    return made;
  });
  const where = [dialect, group].filter(Boolean).join(", ");
  const widen = where ? [note(link({ view: "conformance" }, "Show all failed tests"))] : [];
  return section(counted(failures.length, "failed test") + (where && ` in ${where}`), ...widen, ...files);
}

/** @param {Summary} summary */
function untimedSection({ untimed }) {
  const rows = untimed.map(({ benchmark, kind, message }) => [benchmark, kind, message]);
  const title = `${counted(rows.length, "benchmark")} that it could not run`;
  return section(title, block("prose", table(["Benchmark", "Result", "Reason"], rows)));
}

/** @param {Summary} summary */
export const conformanceView = (summary) => [
  conformanceSection(summary),
  ...(failedTests(summary) > 0 ? [failuresSection(summary)] : []),
  ...(summary.untimed.length > 0 ? [untimedSection(summary)] : []),
];
