// A run in the formats of two services that track benchmarks.
import { rounded } from "../tools/figures.js";

/** @typedef {import("./history.js").Run} Run */

/**
 * For github-action-benchmark's tool "customSmallerIsBetter".
 * @param {Run} run
 */
export function githubActionBenchmark(run) {
  return Object.entries(run.benchmarks).map(([name, { median, spread }]) => ({
    name,
    unit: "ns",
    value: median,
    range: `± ${rounded(median * spread, 2)}`,
  }));
}

/**
 * For Bencher's adapter "json", whose measure "latency" is in nanoseconds.
 * @param {Run} run
 */
export function bencherMetrics(run) {
  return Object.fromEntries(
    Object.entries(run.benchmarks).map(([name, { median, spread }]) => {
      const [lower_value, upper_value] = [1 - spread, 1 + spread].map((factor) => rounded(median * factor));
      return [name, { latency: { value: median, lower_value, upper_value } }];
    }),
  );
}
