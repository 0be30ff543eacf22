// The trend lines of the overview. Each point comes from one run alone, so a later run never moves it.
import { geometricMean, rounded } from "../tools/figures.js";

/**
 * @typedef {import("../nightly/history.js").Run} Run
 *
 * @typedef {object} Point
 * @property {number} value
 * @property {string} [alarm] the worst regression among the benchmarks behind it
 * @property {number} [count] how many benchmarks it is the mean of
 * @property {boolean} [changed] whether those differ from the benchmarks of the point before
 *
 * @typedef {{label: string, points: (Point | null)[]}} Line a point or a gap for each run
 * @typedef {{label: string, pattern: RegExp, yardstick: string}} Recipe the yardstick replaces the pattern's match
 */

/** @param {string} prefix */
const againstParse = (prefix) => ({
  prefix,
  unit: "bare parse",
  recipes: [
    { label: "from text", pattern: new RegExp(`^(${prefix}.*)/text$`), yardstick: "$1/parse" },
    { label: "parsed", pattern: new RegExp(`^(${prefix}.*)/simdjson$`), yardstick: "$1/parse" },
  ],
});

const charts = [
  { title: "Real corpora", ...againstParse("corpus/") },
  { title: "Generated samples", ...againstParse("sample/") },
  { title: "Keyword dispatch", ...againstParse("dispatch/") },
  { title: "Regex matching", ...againstParse("regex/auto/") },
  {
    title: "Unevaluated tracking",
    prefix: "unevaluated/",
    unit: "untracked",
    recipes: ["static", "branch"].map((kind) => ({
      label: kind,
      pattern: new RegExp(`^(unevaluated/${kind}.*)/tracked/simdjson$`),
      yardstick: "$1/untracked/simdjson",
    })),
  },
];

/**
 * The run's benchmarks that belong to the line, each with its ratio to its yardstick.
 * @type {(run: Run, recipe: Recipe) => Map<string, number>}
 */
function ratiosOf({ benchmarks }, { pattern, yardstick }) {
  const ratios = new Map();
  for (const name in benchmarks) {
    const against = pattern.test(name) && benchmarks[name.replace(pattern, yardstick)];
    if (against) ratios.set(name, benchmarks[name].median / against.median);
  }
  return ratios;
}

/** @type {(part: Map<string, number>, whole: Map<string, number>) => boolean} */
const isWithin = (part, whole) => [...part.keys()].every((name) => whole.has(name));

/**
 * A run that measured only some of the line's benchmarks gets no point, since its mean is of something else.
 * @type {(runs: Run[], standing: number[][], recipe: Recipe) => Line}
 */
function lineOf(runs, standing, recipe) {
  const ratios = runs.map((run) => ratiosOf(run, recipe));
  /** @type {Map<string, number> | undefined} */
  let previous;
  const points = ratios.map((own, index) => {
    const isPartial = standing[index].some((other) => own.size < ratios[other].size && isWithin(own, ratios[other]));
    if (own.size === 0 || isPartial) return null;
    const changed = previous && !(previous.size === own.size && isWithin(own, previous));
    previous = own;
    const alarm = runs[index].regressions.find(({ name }) => own.has(name))?.name;
    return { value: rounded(geometricMean([...own.values()]), 3), count: own.size, changed, alarm };
  });
  return { label: recipe.label, points };
}

/**
 * The charts that have something to show.
 * @param {Run[]} runs
 * @param {number[][]} standing what `standingRuns` gives for them
 */
export function trendsOf(runs, standing) {
  return charts
    .map(({ recipes, ...chart }) => ({
      ...chart,
      lines: recipes.map((recipe) => lineOf(runs, standing, recipe)).filter(({ points }) => points.some(Boolean)),
    }))
    .filter(({ lines }) => lines.length > 0);
}
