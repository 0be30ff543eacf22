// The dashboard's page. It draws the view that the address names, and draws it again when the address changes.
import { choices, chosenSummary, go, link, nameOf, summaries } from "./address.js";
import { benchmarksView, trendView } from "./benchmarks.js";
import { drawCharts } from "./charts.js";
import { conformanceView } from "./conformance.js";
import { element, menu, paragraph, section } from "./elements.js";
import { regexView, validatorsView } from "./leagues.js";
import { overview } from "./overview.js";
import { termsView } from "./terms.js";

/** @typedef {import("../summary.js").Summary} Summary */

/**
 * A view draws nothing if the address names something that the history lacks.
 * @type {{name: string, tab?: string, draw: (summary: Summary) => Node[] | undefined}[]}
 */
const views = [
  { name: "", tab: "Overview", draw: overview },
  { name: "benchmarks", tab: "Benchmarks", draw: benchmarksView },
  { name: "benchmark", draw: trendView },
  { name: "conformance", tab: "Conformance", draw: conformanceView },
  { name: "validators", tab: "Validators", draw: validatorsView },
  { name: "regex", tab: "Regex backends", draw: regexView },
  { name: "terms", tab: "Terms", draw: termsView },
];

/** @param {string} current */
function tabs(current) {
  const links = views.flatMap(({ name, tab }) => {
    const made = tab ? link({ view: name }, tab) : undefined;
    if (name === current) made?.setAttribute("aria-current", "page");
    return made ?? [];
  });
  return element("nav", {}, ...links);
}

/**
 * A menu of implementations and one of machines, each only if there is a choice.
 * @param {Summary} summary
 */
function menus({ implementation, machine }) {
  const { view, name, search } = choices();
  const implementations = summaries
    .filter((one) => one.machine === machine)
    .map((one) => [one.implementation, nameOf(one)])
    .sort();
  const machines = summaries
    .filter((one) => one.implementation === implementation)
    .map((one) => [one.machine, one.machine]);
  /** @type {(label: string, key: string, options: string[][], chosen: string) => HTMLElement[]} */
  const offer = (label, key, options, chosen) =>
    options.length > 1
      ? [menu(label, options, chosen, (value) => go({ view, name, search, machine, [key]: value }))]
      : [];
  return [
    ...offer("Implementation", "implementation", implementations, implementation),
    ...offer("Machine", "machine", machines, machine),
  ];
}

function draw() {
  const { view: name = "" } = choices();
  const view = views.find((one) => one.name === name);
  const summary = chosenSummary();
  const home = link({ implementation: "", machine: "" }, "Go to the overview.");
  const content = (summary && view?.draw(summary)) ?? [
    section(
      "Not in this history",
      paragraph("The address names a view, a run or a benchmark that is not here. ", home),
    ),
  ];
  const header = element(
    "header",
    {},
    element("h1", {}, "assay nightly"),
    tabs(name),
    ...(summary ? menus(summary) : []),
  );
  const focused = document.activeElement?.id ?? "";
  document.body.replaceChildren(header, element("main", {}, ...content));
  document.getElementById(focused)?.focus();
  document.title = `${view?.tab ?? choices().name ?? "Not found"} · assay nightly`;
  drawCharts();
}

addEventListener("hashchange", () => {
  scrollTo(0, 0);
  draw();
});
// A canvas does not follow the style sheet by itself.
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", draw);
draw();
