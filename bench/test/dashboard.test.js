import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";

import { dashboardData, writeDashboard } from "../dashboard/write.js";
import { readHistory } from "../nightly/history.js";
import { runOf, temporaryFolder } from "./runs.js";

const chromium = process.env.CHROMIUM ?? "chromium";
const skip = spawnSync(chromium, ["--version"]).status !== 0 && "needs chromium on the PATH, or CHROMIUM";

/** The page as it stands after its scripts have run. */
function render(context, history) {
  const folder = temporaryFolder(context);
  const quiet = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--no-first-run"];
  const sandbox = process.getuid?.() === 0 ? ["--no-sandbox"] : [];
  const page = pathToFileURL(writeDashboard(history, folder)).href;
  const args = ["--headless", "--disable-gpu", `--user-data-dir=${join(folder, "profile")}`, ...quiet, ...sandbox];
  const { stdout, stderr } = spawnSync(chromium, [...args, "--enable-logging=stderr", "--dump-dom", page], {
    encoding: "utf8",
    timeout: 120_000,
  });
  assert.doesNotMatch(stderr, /Uncaught/);
  return stdout;
}

const drawnCharts = (page) => page.match(/<canvas[^>]* width="[1-9]/g)?.length;

test("a new benchmark makes no step in a trend, and another machine is left out", () => {
  const old = { "dispatch/a/text": 20, "dispatch/a/parse": 10 };
  const history = [
    runOf(1, { ...old, "dispatch/a/text": 40 }),
    runOf(2, old, { machine: "b" }),
    runOf(3, old),
    runOf(4, { ...old, "dispatch/b/text": 80, "dispatch/b/parse": 10 }),
  ];
  assert.deepEqual(dashboardData(history).trends[0].series, [{ label: "from text", data: [8, 4, 4], alarms: [] }]);
});

test("a run stored in version 1 is drawn whole", { skip }, (context) => {
  const page = render(context, readHistory(join(import.meta.dirname, "history"), assert.fail));
  assert.equal(drawnCharts(page), 7);
  for (const text of ["First run on this machine", "draft2020-12", "Against ajv", "text / bare parse"]) {
    assert.ok(page.includes(text), text);
  }
});

test("a year of runs has the regressions first, and names stay text", { skip }, (context) => {
  const name = "dispatch/</script><img src=x>";
  const history = Array.from({ length: 365 }, (_, day) => runOf(day, { [`${name}/text`]: 20, [`${name}/parse`]: 10 }));
  history[364].regressions = [{ name: `${name}/text`, baseline: 16, median: 20, slowdown: 0.25, allowed: 0.15 }];
  const page = render(context, history);
  assert.match(page, /365 runs[^]*Regressions: 1[^]*&lt;img src=x&gt;[^]*25%[^]*Keyword dispatch/);
  assert.doesNotMatch(page, /<img/);
  assert.equal(drawnCharts(page), 2);
});
