import assert from "node:assert/strict";
import { test } from "node:test";

import { judge, judgeTwice, newFailures } from "../nightly/regressions.js";
import { conformance } from "./histories.js";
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

// A benchmark that took 100 now takes 130. Its second measurement, the time that is kept, and the verdict.
const secondLooks = [
  ["a passing disturbance", { "w/text": 101, "w/parse": 50 }, 101, false],
  ["slower both times", { "w/text": 128, "w/parse": 50 }, 130, true],
  ["no second figure", { "w/parse": 50 }, 130, true],
];

for (const [name, again, kept, slower] of secondLooks) {
  test(`a second look: ${name}`, async () => {
    const history = [runOf(1, { "w/text": 100, "w/compile": 9, "w/parse": 50 })];
    const run = runOf(2, { "w/text": 130, "w/compile": 9, "w/parse": 50 });
    const { benchmarks, regressions } = await judgeTwice(run, history, async (suspects) => {
      assert.deepEqual(suspects, ["w/text"]);
      return runOf(2, again).benchmarks;
    });
    assert.deepEqual([benchmarks["w/text"].median, regressions.length > 0], [kept, slower]);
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

test("another implementation's runs do not count", () => {
  const history = [runOf(1, { "w/text": 10 })];
  assert.equal(judge(runOf(2, { "w/text": 100 }, { implementation: "x" }), history).judged, 0);
});

// The tests that another validator failed on earlier nights, those that it fails now, and those that raise an alarm.
const failures = [
  ["a first night", [], ["a"], []],
  ["a usual failure and a new one", [["a"], ["a"]], ["a", "b"], ["b"]],
  ["one failure in place of another", [["a"]], ["b"], ["b"]],
  ["a new failure on its second night", [[], [], ["a"]], ["a"], ["a"]],
  ["a failure that has stayed", [[], ["a"], ["a"]], ["a"], []],
];

for (const [name, before, now, alarms] of failures) {
  test(name, () => {
    const runWith = (tests, day) => runOf(day, {}, { implementation: "x", conformance: conformance(tests) });
    const expected = alarms.map((one) => `newly fails draft7, ref.json: refs: ${one}`);
    assert.deepEqual(newFailures(runWith(now, 9), before.map(runWith)), expected);
  });
}

test("a workload raises an alarm if the validator used to run it", () => {
  const untimed = (...names) => names.map((benchmark) => ({ benchmark, kind: "wrong", message: "why" }));
  const history = [runOf(1, { "a/text": 1 }, { implementation: "x", untimed: untimed("b/text") })];
  const run = runOf(2, {}, { implementation: "x", untimed: untimed("a/text", "b/text", "new/text") });
  assert.deepEqual(newFailures(run, history), ["newly fails a/text: why"]);
});
