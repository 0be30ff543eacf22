// Histories like those that a maintainer gathers, for the dashboard's tests.
import { judge } from "../nightly/regressions.js";
import { runOf } from "./runs.js";

const workloads = { "corpus/small": 1, "corpus/large": 4, "dispatch/enum": 2, "dispatch/type": 2 };

/** Each workload's bare parse takes 1 µs, so "Real corpora" is 2: the geometric mean of 1 and 4. */
export const usualTimes = Object.fromEntries(
  Object.entries(workloads).flatMap(([name, ratio]) => [
    [`${name}/parse`, 1000],
    [`${name}/text`, 1000 * ratio],
  ]),
);

export const scope = (more = {}) => ({ filters: [], folders: ["corpora"], benchmarksOnly: false, ...more });
export const target = (measured) => ({ name: "corpora: text / bare parse", measured, limit: 2.5, atMost: true });

export function conformance(failures = []) {
  const tally = {
    dialect: "draft7",
    group: "required",
    passed: 100 - failures.length,
    failed: failures.length,
    skipped: 0,
  };
  const failureOf = (test) => ({
    dialect: "draft7",
    group: "required",
    file: "ref.json",
    case: "refs",
    test,
    message: "expected valid",
  });
  return { suite: "the suite", results: [tally], failures: failures.map(failureOf) };
}

const peers = {
  versions: "ajv 8",
  ratios: [
    { workload: "corpus/small", contest: "ajv, text", speed: 0.5 },
    { workload: "corpus/large", contest: "ajv, text", speed: 32 },
  ],
  notes: ["corpus/odd (ajv, text): SyntaxError: Invalid regular expression"],
};

const regex = [
  { backend: "auto", patterns: 10, supported: 10, wrongPatterns: 0, match: 10, failures: [] },
  {
    backend: "re2",
    patterns: 10,
    supported: 9,
    wrongPatterns: 0,
    match: 50,
    failures: [{ pattern: "(?=a)", message: "declined: lookahead" }],
  },
];

export function fullRun(day, times = {}, more = {}) {
  const differential = { agreements: 90, known: 10, unexplained: 0 };
  const rest = { scope: scope(), targets: [target(2)], conformance: conformance(), differential, peers, regex };
  return runOf(day, { ...usualTimes, ...times }, { ...rest, ...more });
}

/** A run of `--benchmarks-only --filter ^PREFIX`. */
export function partialRun(day, prefix, more = {}) {
  const times = Object.entries(usualTimes).filter(([name]) => name.startsWith(prefix));
  const own = scope({ filters: [`--filter=^${prefix}`], benchmarksOnly: true });
  return runOf(day, Object.fromEntries(times), { scope: own, ...more });
}

export const nights = (count) => Array.from({ length: count }, (_, index) => fullRun(index + 1));

/** The runs, each with the regressions that scripts/nightly would have found. */
export const judged = (...runs) =>
  runs.map((run, index) => ({ ...run, regressions: judge(run, runs.slice(0, index)).regressions }));
