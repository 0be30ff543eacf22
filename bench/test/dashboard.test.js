// The dashboard, as a reader meets it in a browser.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { after, before, describe, test } from "node:test";
import { pathToFileURL } from "node:url";

import { chromium } from "playwright-core";

import { writeDashboard } from "../dashboard/write.js";
import { readHistory } from "../nightly/history.js";
import { conformance, fullRun, judged, nights, partialRun, scope, target, usualTimes } from "./histories.js";
import { runOf, temporaryFolder } from "./runs.js";

const executablePath =
  process.env.CHROMIUM ?? spawnSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).stdout.trim();
if (!executablePath) {
  console.log("Skipped: these tests need chromium on the PATH, or its path in CHROMIUM.");
  process.exit(77);
}

// One page serves all the tests, since opening one costs more than most of them.
let browser, page;
const problems = [];

/** Opens the history's page some days after its last run. An error in it, or a use of the network, fails the test. */
async function open(context, history, { address = "", daysLater = 0.5, width = 1280, colorScheme = "light" } = {}) {
  context.after(() => assert.deepEqual(problems.splice(0), []));
  await page.setViewportSize({ width, height: 900 });
  await page.emulateMedia({ colorScheme });
  await page.addInitScript((now) => (Date.now = () => now), Date.parse(history.at(-1).time) + daysLater * 86_400_000);
  await page.goto(pathToFileURL(writeDashboard(history, temporaryFolder(context))).href + address);
}

/** Does something that changes the address, and waits until the page has drawn the new view. */
async function follow(action) {
  const view = await page.locator("main").elementHandle();
  await action();
  await page.waitForFunction((old) => !old.isConnected, view);
}

const click = (text) => follow(() => page.getByRole("link", { name: text }).first().click());
const choose = (label, option) => follow(() => page.getByLabel(label, { exact: true }).selectOption(option));
const textOf = (selector) => page.locator(selector).first().innerText();
const sectionText = (title) => textOf(`section:has(h2:has-text("${title}"))`);
const column = (index) => page.locator(`tbody td:nth-child(${index})`).allInnerTexts();
const verdict = async () => [
  (await page.locator(".verdict").getAttribute("class")).split(" ")[1],
  await textOf(".verdict h2"),
];

/** Clicks the first pixel of a chart that has the colour of an alarm. */
async function clickRedPoint(title) {
  const canvas = page.getByRole("img", { name: title });
  const position = await canvas.evaluate((chart) => {
    const { data, width } = chart.getContext("2d").getImageData(0, 0, chart.width, chart.height);
    const pixel = new Uint32Array(data.buffer).indexOf(0xff2d27c0);
    return { x: pixel % width, y: Math.floor(pixel / width) + 3 };
  });
  await follow(() => canvas.click({ position }));
}

const slowNight = fullRun(5, { "corpus/large/text": 6000, "dispatch/enum/text": 2600, "dispatch/type/text": 1000 });
const regressed = judged(...nights(4), slowNight);

function ajvRun(day) {
  const times = Object.fromEntries(
    Object.entries(usualTimes).map(([name, time]) => [name, name.endsWith("/text") ? 10 * time : time]),
  );
  const untimed = [{ benchmark: "corpus/odd/text", kind: "wrong", message: "wrong answer for document 1" }];
  return runOf(day, times, {
    implementation: "ajv",
    commit: "8.0",
    scope: scope(),
    conformance: conformance(["a sibling id"]),
    untimed,
  });
}

describe("the dashboard", () => {
  before(async () => {
    browser = await chromium.launch({ executablePath });
    page = await browser.newPage({ permissions: ["clipboard-read", "clipboard-write"] });
    page.on("pageerror", (error) => problems.push(error.message));
    page.on("request", (request) => /^(file|data):/.test(request.url()) || problems.push(request.url()));
  });
  after(() => browser.close());

  const unexplained = { differential: { agreements: 1, known: 0, unexplained: 2 } };
  const verdicts = [
    ["all is well", nights(3), 0.5, "good", "No regressions in 4 benchmarks"],
    ["a first run", nights(1), 0.5, "warn", "No benchmark was judged"],
    [
      "only new benchmarks",
      [partialRun(1, "corpus/"), partialRun(2, "dispatch/")],
      0.5,
      "warn",
      "No benchmark was judged",
    ],
    ["a month-old run", nights(3), 30, "warn", "No regressions in 4 benchmarks; the last run is 30 days old"],
    [
      "a fresh part of an old run",
      [...nights(3), partialRun(33, "dispatch/")],
      0.5,
      "warn",
      "No regressions in 4 benchmarks; some figures are 30 days old",
    ],
    [
      "failed tests",
      [fullRun(1), fullRun(2, {}, { conformance: conformance(["a", "b"]) })],
      0.5,
      "bad",
      "2 failed tests",
    ],
    ["disagreements", [fullRun(1), fullRun(2, {}, unexplained)], 0.5, "bad", "2 unexplained disagreements"],
  ];
  for (const [name, history, daysLater, ...expected] of verdicts) {
    test(`the verdict on ${name}`, async (context) => {
      await open(context, history, { daysLater });
      assert.deepEqual(await verdict(), expected);
    });
  }

  test("a partial run hides nothing, and says that it was partial", async (context) => {
    await open(context, judged(...nights(4), slowNight, partialRun(6, "dispatch/", { targets: [target(4)] })));
    assert.deepEqual(await verdict(), ["bad", "1 regression"]);
    assert.match(
      await textOf(".verdict"),
      /4 of 8 benchmarks judged[^]*partial: it measured 4 of 8 benchmarks, and left out the conformance tests/,
    );
    assert.match(await textOf(".verdict"), /corpus\/large\/text\t4.00 µs\t6.00 µs\t\+50.0%\t\+15.0%\t2026-01-05/);
    assert.match(await sectionText("Targets"), /2.00x\tat most 2.5x\tmet\t2026-01-05/);
    assert.match(await sectionText("Conformance"), /draft7\s+100[^]*2026-01-05/);
    assert.match(await sectionText("peers"), /4.00× as fast[^]*2026-01-05/);
    await click("Benchmarks");
    assert.match(
      await textOf("tbody"),
      /corpus\/large\/text[^]*?6.00 µs 2026-01-05[^]*dispatch\/enum\/text[^]*2.00 µs 2026-01-06/,
    );
  });

  test("a run on another machine names the earlier nights, and leads to them", async (context) => {
    await open(context, [...regressed, fullRun(6, {}, { machine: "b" })]);
    assert.deepEqual(await verdict(), ["warn", "No benchmark was judged"]);
    assert.match(await textOf(".verdict"), /another machine: 5 runs on a\. 2 regressions/);
    await click("2 regressions");
    await page.reload();
    assert.deepEqual(await verdict(), ["bad", "2 regressions"]);
    await choose("Machine", "b");
    await click("Benchmarks");
    await choose("Before", slowNight.time);
    assert.match(await textOf("main"), /different machines[^]*1 became slower and 2 faster/);
  });

  test("the peers' figures say who is faster, and where assay is not", async (context) => {
    await open(context, nights(1));
    const folded = await sectionText("peers");
    assert.match(folded, /ajv, text\s+assay 4.00× as fast\s+slower in 1 of 2/);
    assert.doesNotMatch(folded, /SyntaxError/);
    await page.getByText("assay is slower in 1 of 2 results").click();
    assert.match(await sectionText("peers"), /corpus\/small\tajv, text\tassay 2.00× as slow/);
    await click("bare parse");
    assert.match(await textOf("main"), /bare parse\nThe time[^]*untracked\n[^]*known divergences\n/);
  });

  test("a regression and a red point lead to the trend, which survives a reload", async (context) => {
    await open(context, regressed);
    await click("dispatch/enum/text");
    await page.reload();
    assert.equal(await textOf("h2"), "dispatch/enum/text");
    assert.match(await textOf("tbody tr"), /2026-01-05 00:00\tcommit-5.*\t2.60 µs\t±1.0%\t\+30.0%\tregression/);
    await follow(() => page.goBack());
    await clickRedPoint("Real corpora");
    assert.match(await textOf("section"), /^corpus\/large\/text[^]*run of 2026-01-05[^]*one of its 2 regressions/);
  });

  test("any two runs compare, in a table that sorts and searches", async (context) => {
    await open(context, [...regressed, fullRun(6)], { address: "#view=benchmarks" });
    await choose("Before", regressed[1].time);
    await choose("After", slowNight.time);
    assert.match(await textOf(".changes"), /Of 8 benchmarks, 2 became slower and 1 faster/);
    await page.getByLabel("Search").pressSequentially("TEXT disp");
    assert.deepEqual(await column(4), ["+30.0%", "−50.0%"]);
    await click("Change");
    await page.reload();
    assert.deepEqual(await column(1), ["dispatch/type/text", "dispatch/enum/text"]);
    assert.equal(await page.locator(".spark circle").count(), 1);
    await choose("Show", "faster");
    assert.deepEqual(await column(1), ["dispatch/type/text"]);
    await page.getByRole("button", { name: "Copy commit-5" }).click();
    await page.getByText("Copied").waitFor();
    assert.equal(await page.evaluate(() => navigator.clipboard.readText()), "commit-5");
  });

  test("another validator and a regex backend have their failures a click away", async (context) => {
    await open(context, [fullRun(1), ajvRun(1), fullRun(2), ajvRun(2)], { address: "#view=validators" });
    assert.match(
      await textOf("tbody"),
      /assay[^]*100%[^]*ajv\s+8.0\s+99%\s+1 test, 1 benchmark\s+10.0×[^]*No regressions in 4/,
    );
    assert.equal(await page.locator("canvas").count(), 1);
    await click("1 test, 1 benchmark");
    assert.match(await textOf("main"), /refs\ta sibling id\texpected valid[^]*corpus\/odd\/text\twrong/);
    await click("Overview");
    assert.deepEqual(await verdict(), ["good", "ajv: No regressions in 4 benchmarks"]);
    await click("Regex backends");
    await click("1 declined, 0 wrong");
    assert.match(await sectionText("Patterns that re2"), /\(\?=a\)\tdeclined: lookahead/);
  });

  test("an address that names nothing in the history says so", async (context) => {
    await open(context, nights(2));
    for (const address of ["view=x", "view=benchmark&name=x", "view=benchmarks&from=x", "machine=x"]) {
      await follow(() => page.evaluate((hash) => (location.hash = hash), address));
      assert.equal(await textOf("h2"), "Not in this history");
    }
    await click("Go to the overview");
    assert.equal((await verdict())[0], "good");
  });

  test("a run stored by the first release opens whole", async (context) => {
    const history = readHistory(join(import.meta.dirname, "history"), assert.fail);
    const [{ benchmarks, targets }] = history;
    await open(context, history);
    assert.equal(await page.locator("canvas[width]").count(), 4);
    assert.equal(await page.locator('section:has(h2:text("Targets")) tbody tr').count(), targets.length);
    assert.match(
      await textOf("main"),
      /11,324 tests passed[^]*9f2facaf61d7[^]*GNU 12.2.0[^]*slower in 2 of 8[^]*57,131 verdicts agree/,
    );
    await click("Benchmarks");
    assert.deepEqual((await column(1)).sort(), Object.keys(benchmarks).sort());
    await click("Regex backends");
    assert.match(await textOf("tbody"), /re2\s+19.6 µs/);
  });

  test("a year of runs fits a phone in the dark, and names stay text", async (context) => {
    const name = "dispatch/</script><img src=x>&a=b#c/text";
    const year = Array.from({ length: 365 }, (_, day) => fullRun(day + 1, { [name]: day < 364 ? 20 : 30 }));
    await open(context, [...judged(...year), ajvRun(365)], { width: 390, colorScheme: "dark" });
    assert.match(await textOf(".verdict"), /1 regression[^]*<img src=x>[^]*365 runs on a/);
    assert.equal(await page.evaluate(() => getComputedStyle(document.body).backgroundColor), "rgb(18, 22, 28)");
    for (const next of [name, "Benchmarks", "Conformance", "Validators", "Regex backends", "Overview"]) {
      await click(next);
      const cutOff = await page
        .locator("body *")
        .evaluateAll((all) => all.filter((one) => one.getBoundingClientRect().right > 390).length);
      assert.deepEqual([next, cutOff, await page.locator("img").count()], [next, 0, 0]);
      if (next === name) assert.equal(await page.locator("tbody tr").count(), 365);
    }
  });
});
