import assert from "node:assert/strict";
import { test } from "node:test";

import { judge } from "../nightly/regressions.js";
import { runOf } from "./runs.js";

const steady = [100, 102, 99, 101, 100];

// The earlier times of a benchmark, its time now, the bare parse's time now (it was 50), and the verdict.
const cases = [
  ["unchanged", steady, 103, 50, false],
  ["25% slower", steady, 125, 50, true],
  ["25% slower than the only earlier run", [100], 125, 50, true],
  ["faster", steady, 60, 50, false],
  ["no earlier run", [], 500, 50, false],
  ["the whole machine is slower", steady, 130, 65, false],
  ["slower even for a slower machine", steady, 165, 65, true],
  ["only the bare parse is faster", steady, 100, 30, false],
  ["one bad night hides nothing", [100, 100, 300, 101, 99], 125, 50, true],
  ["a benchmark that always swings", [100, 125, 80, 120, 85], 128, 50, false],
  ["a disturbed median with the usual best", steady, { median: 140, best: 101, spread: 0.01 }, 50, false],
  ["old runs are forgotten", [...Array(30).fill(200), ...steady], 125, 50, true],
];

for (const [name, before, now, parse, slower] of cases) {
  test(name, () => {
    const history = before.map((time, day) => runOf(day, { "w/text": time, "w/parse": 50 }));
    const { regressions } = judge(runOf(99, { "w/text": now, "w/parse": parse }), history);
    assert.deepEqual(
      regressions.map((regression) => regression.name),
      slower ? ["w/text"] : [],
    );
  });
}

test("a busy second core raises no alarm", () => {
  const history = [runOf(1, { "w/threads-1": 120, "w/threads-2": 60 })];
  const run = runOf(2, { "w/threads-1": 120, "w/threads-2": 100 });
  assert.deepEqual(judge(run, history), { judged: 1, regressions: [] });
});

test("runs on another machine do not count", () => {
  const history = [runOf(1, { "w/text": 10 }, { machine: "b" })];
  assert.deepEqual(judge(runOf(2, { "w/text": 100 }), history), { judged: 0, regressions: [] });
});
