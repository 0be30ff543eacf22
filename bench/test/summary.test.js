// What the dashboard makes of partial runs, and of benchmarks that come and go.
import assert from "node:assert/strict";
import { test } from "node:test";

import { summariesOf } from "../dashboard/summary.js";
import { fullRun, judged, nights, partialRun, scope, target, usualTimes } from "./histories.js";
import { runOf } from "./runs.js";

const summaryOf = (...runs) => summariesOf(judged(...runs))[0];
const corporaLine = ({ trends }) => trends[0].lines[0].points.map((point) => point?.value ?? null);
const extra = { "corpus/new/parse": 1000, "corpus/new/text": 16_000 };

// A run on one corpus, as it can be asked for now and as the first release stored it.
const subsets = {
  "a filter": partialRun(3, "corpus/large/", { targets: [target(4)] }),
  "another folder": partialRun(3, "corpus/large/", {
    targets: [target(4)],
    scope: scope({ folders: ["corpora/large"] }),
  }),
  "the first release": partialRun(3, "corpus/large/", { targets: [target(4)], scope: undefined }),
};

for (const [name, subset] of Object.entries(subsets)) {
  test(`a subset by ${name} moves no point and no target`, () => {
    const summary = summaryOf(...nights(2), subset);
    assert.deepEqual(corporaLine(summary), [2, 2, null]);
    assert.deepEqual(summary.targets, [{ ...target(2), run: 1 }]);
    assert.deepEqual(summary.standing, [1, 2]);
  });
}

test("all the benchmarks without the tests renew the targets, and keep those of the peers", () => {
  const ofPeers = { ...target(1), name: "against a peer" };
  const benchmarksOnly = runOf(2, usualTimes, { scope: scope({ benchmarksOnly: true }), targets: [target(3)] });
  const { targets } = summaryOf(fullRun(1, {}, { targets: [target(2), ofPeers] }), benchmarksOnly);
  assert.deepEqual(targets, [
    { ...target(3), run: 1 },
    { ...ofPeers, run: 0 },
  ]);
});

test("a benchmark that comes and goes marks the line, and takes its alarm with it", () => {
  const summary = summaryOf(
    fullRun(1),
    fullRun(2, extra),
    fullRun(3, { ...extra, "corpus/new/text": 128_000 }),
    fullRun(4),
  );
  assert.deepEqual(corporaLine(summary), [2, 4, 8, 2]);
  assert.deepEqual(
    summary.trends[0].lines[0].points.map(({ changed }) => Boolean(changed)),
    [false, true, false, true],
  );
  assert.deepEqual([summary.standing, summary.regressions], [[3], []]);
});

test("a fault stands until a run repeats what failed", () => {
  const faulty = runOf(
    2,
    {},
    { scope: scope({ filters: ["--filter=^corpus/"], benchmarksOnly: true }), faults: ["wrong"] },
  );
  const history = [fullRun(1), faulty, partialRun(3, "dispatch/")];
  assert.deepEqual(summaryOf(...history).faults, [{ message: "wrong", run: 1 }]);
  assert.deepEqual(summaryOf(...history, fullRun(4)).faults, []);
});

test("a run that nobody repeats lapses after two weeks of runs", () => {
  const once = fullRun(0, extra, { scope: scope({ folders: ["corpora", "mine"] }) });
  assert.deepEqual(summaryOf(once, ...nights(13)).standing, [0, 13]);
  assert.deepEqual(summaryOf(once, ...nights(14)).standing, [14]);
});
