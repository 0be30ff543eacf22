// The key to the page's terms.
import { address } from "./address.js";
import { element, section } from "./elements.js";

/** @type {Record<string, string>} */
const terms = {
  "bare parse":
    "The time that simdjson takes just to parse the same text, measured in the same run. A figure of 1.5× means " +
    "that parsing and validating take half as long again as parsing alone.",
  "from text": "The time from a document's JSON text to its verdict, parsing included. These benchmarks end in /text.",
  parsed: "The time to validate a document that is already parsed. These benchmarks end in /simdjson or /nlohmann.",
  untracked:
    "A schema that accepts the same documents without unevaluatedProperties or unevaluatedItems. The ratio is the " +
    "cost of tracking what was evaluated, where that is the same for every document (static) and where it depends " +
    "on a branch.",
  judged:
    "A benchmark is judged if an earlier run on the same machine measured it too. The bare parses and the " +
    "benchmarks on two threads are never judged, since they measure the machine.",
  regression:
    "A benchmark that is slower than in its last seven runs by more than 15%, and by more than four times its " +
    "spread, after allowing for a slower machine. It stays in the verdict until the benchmark is measured again.",
  spread: "How much the rounds of one run disagree: their median distance from the median.",
  partial: "A run that left out something which an earlier run measured, as --filter and --benchmarks-only do.",
  fault: "A wrong answer in a benchmark, a failed test, or a step of the run that broke.",
  target: "A speed that assay aims for. A missed target is shown, but is not a regression.",
  "known divergences":
    "Cases on which assay and ajv disagree for a reason that has been looked into and written down. A disagreement " +
    "without such a reason is unexplained, and is a fault.",
  peers:
    "The validators that assay is timed against on the same work, such as ajv and Blaze. " +
    "Blaze is timed as its command, so its time from text includes reading the file.",
  declined:
    "A pattern that a regex backend cannot run with the meaning that ECMA-262 gives it. One such pattern makes a " +
    "whole schema unusable on that backend.",
};

/**
 * What the last part of a benchmark's name says is timed.
 * @type {Record<string, string>}
 */
export const modes = {
  parse: "simdjson alone parsing a valid document",
  text: "validating a document from its text",
  lines: "validating a document as one of many rows of JSON Lines",
  unpadded: "validating a document from text that lacks simdjson's padding",
  simdjson: "validating a document that is already parsed",
  nlohmann: "validating a document that nlohmann/json has parsed",
  "ordered-json": "validating a document that nlohmann/json has parsed as ordered_json",
  rapidjson: "validating a document that RapidJSON has parsed",
  "boost-json": "validating a document that Boost.JSON has parsed",
  schema: "validating a document from its text, with no Validator",
  "invalid-parse": "simdjson alone parsing an invalid document",
  invalid: "rejecting an invalid document from its text",
  explain: "finding and wording the errors of an invalid document",
  "explain-valid": "validating a valid document from its text with the call that would report errors",
  fill: "adding the defaults that a document lacks, and validating the result",
  "schema-parse": "simdjson alone parsing the schema",
  compile: "compiling the schema",
  lint: "linting the schema",
  compat: "comparing the schema with a looser version",
  generate: "generating a document",
  "threads-1": "validating a document, with all of them on one thread",
  "threads-2": "validating a document, with them split between two threads",
};

/**
 * A term in running text, which leads to the key.
 * @type {(name: string, text?: string) => HTMLElement}
 */
export const term = (name, text = name) =>
  element("a", { class: "term", href: address({ view: "terms" }), title: terms[name] }, text);

/** @param {Record<string, string>} meanings */
const list = (meanings) =>
  element(
    "dl",
    {},
    ...Object.entries(meanings).flatMap(([name, text]) => [element("dt", {}, name), element("dd", {}, text)]),
  );

export const termsView = () => [
  section("Terms", list(terms)),
  section("What the end of a benchmark's name means", list(modes)),
];
