// scripts/nightly
import { join, relative } from "node:path";
import { parseArgs } from "node:util";

import { compare, contested } from "../compare/compare.js";
import { writeDashboard } from "../dashboard/write.js";
import { plainText, tableText } from "../tools/figures.js";
import { main, onlyThese, root, selection, selectionOptions } from "../tools/programs.js";
import { bencherMetrics, githubActionBenchmark } from "./exports.js";
import { appendRun, readHistory, version, writeWhole } from "./history.js";
import { measureImplementation } from "./implementations.js";
import {
  addConformance,
  addDifferential,
  addRegexBackends,
  describeCommit,
  describeMachine,
  measureBenchmarks,
} from "./measure.js";
import { isYardstick, judge, judgeTwice, regressionRows } from "./regressions.js";

/** @typedef {import("./history.js").Run} Run */

const usage = `Usage: scripts/nightly [OPTION]... [CORPORA]...

Runs the benchmarks, the conformance tests, the comparison with ajv's verdicts, the regex backends and the peers.
Adds the run to the history, judges it against recent runs, and writes the dashboard and the exports.

  --results FOLDER    where all that goes (results/)
  --machine NAME      runs are compared only with those of the same name (the processor and system)
  --rounds N          how many times assay-bench runs (5)
  --benchmarks-only   leave out the tests, the regex backends and the peers
  --implementation 'COMMAND'
                      also test and time this validator, with a history and alarms of its own; may be repeated
  --redraw            measure nothing; write the dashboard and the exports from the history
  --filter REGEX, --exclude REGEX, --mcp FOLDER, --a2ui FOLDER, --regex-library FILE    as for assay-bench

Exit status: 0 all well; 1 a regression, a wrong answer or a failed test; 2 it could not run.`;

const options = /** @type {const} */ ({
  ...selectionOptions,
  results: { type: "string", default: join(root, "results") },
  machine: { type: "string", default: describeMachine() },
  rounds: { type: "string", default: "5" },
  "benchmarks-only": { type: "boolean" },
  implementation: { type: "string", multiple: true },
  redraw: { type: "boolean" },
  help: { type: "boolean", short: "h" },
});

/**
 * Stored with the run, so that the dashboard can tell a benchmark that was left out from one that is gone.
 * @param {{[name in keyof selectionOptions]?: string[]} & {"benchmarks-only"?: boolean}} values
 * @param {string[]} corpora
 * @returns {import("./history.js").Scope}
 */
const scopeOf = ({ filter, exclude, mcp = [], a2ui = [], "benchmarks-only": benchmarksOnly = false }, corpora) => ({
  filters: selection({ filter, exclude }, []),
  folders: [...corpora, ...mcp, ...a2ui].map((folder) => relative(root, folder)),
  benchmarksOnly,
});

/**
 * A step that cannot run is a fault of the night, and costs none of the other results.
 * @type {(night: Run, benchmarks: string[]) => Promise<void>}
 */
async function addTestsAndPeers(night, benchmarks) {
  const addPeers = async () => {
    if (!Object.keys(night.benchmarks).some((name) => new RegExp(contested).test(name))) return;
    const { versions, ratios, notes, targets } = await compare(benchmarks);
    night.peers = { versions, ratios, notes };
    night.targets.push(...targets);
  };
  const steps = {
    conformance: addConformance,
    "ajv's verdicts": addDifferential,
    "regex backends": () => addRegexBackends(night, benchmarks),
    peers: addPeers,
  };
  for (const [name, step] of Object.entries(steps)) {
    console.error(`nightly: ${name}`);
    try {
      await step(night);
    } catch (error) {
      night.faults.push(`${name}: ${/** @type {Error} */ (error).message}`);
    }
  }
}

/** @type {(night: Run, history: Run[], work: import("./implementations.js").Work) => Promise<void>} */
async function addRegressions(night, history, work) {
  const measureAgain = async (/** @type {string[]} */ suspects) => {
    console.error("nightly: measuring again what looks slower");
    const names = [...suspects, ...Object.keys(night.benchmarks).filter(isYardstick)];
    return (await measureBenchmarks([onlyThese(names), ...work.selection], work.rounds)).benchmarks;
  };
  Object.assign(night, await judgeTwice(night, history, measureAgain));
}

/**
 * A validator that cannot be run is a fault of the night, since it has given no name to file a run under.
 * @type {(commands: string[], night: Run, history: Run[], work: import("./implementations.js").Work) => Promise<Run[]>}
 */
async function measureOthers(commands, night, history, work) {
  /** @type {Run[]} */
  const others = [];
  for (const command of commands) {
    console.error(`nightly: ${command}`);
    try {
      const own = await measureImplementation(command, night, history, work);
      if (others.some(({ implementation }) => implementation === own.implementation)) {
        throw new Error(`another implementation is called ${own.implementation} too`);
      }
      others.push(own);
    } catch (error) {
      night.faults.push(`${command}: ${/** @type {Error} */ (error).message}`);
    }
  }
  return others;
}

/** @type {(history: Run[], results: string) => void} */
function publish(history, results) {
  const latest = history.findLast(({ implementation }) => !implementation);
  if (!latest) throw new Error(`there is no run in ${join(results, "history")}`);
  writeWhole(join(results, "github-action-benchmark.json"), JSON.stringify(githubActionBenchmark(latest)));
  writeWhole(join(results, "bencher.json"), JSON.stringify(bencherMetrics(latest)));
  console.log(`The dashboard is ${writeDashboard(history, join(results, "dashboard"))}`);
}

/** @type {(run: Run, history: Run[]) => void} */
function printVerdict(run, history) {
  const { implementation, regressions, faults } = run;
  const { judged } = judge(run, history);
  if (implementation) console.log(`\n${plainText(implementation)}:`);
  if (regressions.length > 0) console.log(tableText(regressionRows(regressions)));
  if (faults.length > 0) console.log(tableText([["Faults"], ...faults.map((fault) => [`  ${fault}`])]));
  if (judged === 0) console.log("There is no earlier run on this machine to judge these benchmarks against.");
  else console.log(`${regressions.length} of ${judged} benchmarks are slower than in recent runs.`);
}

await main("nightly", async () => {
  const { values, positionals } = parseArgs({ allowPositionals: true, options });
  if (values.help) {
    console.log(usage);
    return 0;
  }
  if (!/^[1-9]\d*$/.test(values.rounds)) throw new Error("--rounds takes a whole number above zero");
  const folder = join(values.results, "history");
  const history = readHistory(folder);
  if (values.redraw) {
    publish(history, values.results);
    return 0;
  }

  console.error("nightly: benchmarks");
  const benchmarks = selection(values, positionals);
  const setting = { version, time: new Date().toISOString(), commit: describeCommit(), machine: values.machine };
  const work = { selection: benchmarks, rounds: Number(values.rounds) };
  const measured = await measureBenchmarks(benchmarks, work.rounds);
  /** @type {Run} */
  const night = { ...setting, ...measured, regressions: [], scope: scopeOf(values, positionals) };
  if (!values["benchmarks-only"]) await addTestsAndPeers(night, benchmarks);
  // After the other steps, so that whatever disturbed the first rounds has had time to pass.
  await addRegressions(night, history, work);
  const runs = [night, ...(await measureOthers(values.implementation ?? [], night, history, work))];

  for (const run of runs) {
    appendRun(folder, run);
    printVerdict(run, history);
  }
  publish([...history, ...runs], values.results);
  return runs.some((run) => run.regressions.length + run.faults.length > 0) ? 1 : 0;
});
