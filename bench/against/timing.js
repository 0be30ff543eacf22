// Times two programs in turn and says which benchmarks changed.
//
// Among hundreds of benchmarks some always look changed by chance. So a few rounds over all of them only pick the
// suspects, and the verdict comes from fresh rounds over those alone, where the same luck is unlikely to return.
import { median, spread } from "../tools/figures.js";
import { onlyThese, runBench } from "../tools/programs.js";

/**
 * @typedef {import("./main.js").Programs} Programs
 * @typedef {import("./main.js").Change} Change
 * @typedef {{before: number[], after: number[]}} Times one for each round
 */

const screeningRounds = 4;
const confirmingRounds = 16;
/** A change must be this many times the spread of the rounds' own ratios. */
const spreadsAllowed = 2;

/**
 * The program that goes first alternates, so that a machine which warms up or slows down favours neither.
 * @type {(programs: Programs, names: string[], folders: string[], rounds: number) => Promise<Map<string, Times>>}
 */
async function alternate(programs, names, folders, rounds) {
  const times = new Map(names.map((name) => [name, /** @type {Times} */ ({ before: [], after: [] })]));
  /** @type {(keyof Programs)[]} */
  const order = ["before", "after"];
  for (let round = 0; round < rounds; round++, order.reverse()) {
    for (const side of order) {
      const { nanoseconds, complaints } = await runBench([onlyThese(names), ...folders], programs[side]);
      if (complaints.length > 0) throw new Error(complaints.join("\n"));
      for (const [name, both] of times) both[side].push(nanoseconds[name]);
    }
  }
  return times;
}

/**
 * A real change moves both the typical round and the best one; noise moves one of them.
 * @type {(name: string, times: Times, threshold: number) => Change}
 */
export function judgeTimes(name, { before, after }, threshold) {
  const ratios = after.map((time, round) => time / before[round]);
  const change = median(ratios) - 1;
  const changeOfBest = Math.min(...after) / Math.min(...before) - 1;
  const noise = spreadsAllowed * spread(ratios);
  const least = Math.max(threshold, noise);
  /** @type {Change["verdict"]} */
  let verdict = noise > threshold || Math.abs(change) > threshold ? "unsure" : "same";
  if (change > least && changeOfBest > threshold) verdict = "slower";
  if (change < -least && changeOfBest < -threshold) verdict = "faster";
  return { name, before: median(before), after: median(after), change, noise, verdict };
}

/** @type {(programs: Programs, names: string[], folders: string[], threshold: number) => Promise<Change[]>} */
export async function timeChanges(programs, names, folders, threshold) {
  /** @type {(some: string[], rounds: number) => Promise<Change[]>} */
  const measure = async (some, rounds) => {
    console.error(`compare: timing ${some.length} of ${names.length} benchmarks, ${rounds} rounds on each side`);
    const times = await alternate(programs, some, folders, rounds);
    return [...times].map(([name, both]) => judgeTimes(name, both, threshold));
  };
  const screened = await measure(names, screeningRounds);
  // Four rounds can understate a change, so one of over half the threshold is a suspect too.
  const isCleared = (/** @type {Change} */ one) => one.verdict === "same" && Math.abs(one.change) <= threshold / 2;
  const suspects = screened.filter((one) => !isCleared(one)).map(({ name }) => name);
  return [...screened.filter(isCleared), ...(suspects.length > 0 ? await measure(suspects, confirmingRounds) : [])];
}
