// Draws the dashboard. Text from the history only ever becomes text nodes.
/* global document */

/**
 * @typedef {import("./write.js").Series} Series
 * @typedef {{Chart: typeof import("chart.js").Chart, dashboard: import("./write.js").Dashboard}} Globals
 */
const { Chart, dashboard } = /** @type {Globals} */ (/** @type {unknown} */ (globalThis));

// Okabe and Ito's colours, which colour-blind readers can tell apart.
const colours = ["#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9"];
const alarm = "#c0272d";

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} className
 * @param {(Node | string)[]} children
 */
function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

/** @param {string} text */
const note = (text) => element("p", "note", text);

/** @type {(row: string, title: string, ...children: Node[]) => HTMLElement} */
function addSection(row, title, ...children) {
  const section = element("section", "", element("h2", "", title), ...children);
  document.getElementById(row)?.append(section);
  return section;
}

/** @param {string[][]} rows */
function table([heading, ...rows]) {
  const cell = (/** @type {string} */ text) => element("td", /MISSED|failed$|failed,/.test(text) ? "alarm" : "", text);
  const head = element("tr", "", ...heading.map((text) => element("th", "", text)));
  return element("div", "table", element("table", "", head, ...rows.map((row) => element("tr", "", ...row.map(cell)))));
}

/** @type {(section: HTMLElement, configuration: import("chart.js").ChartConfiguration) => import("chart.js").Chart} */
function addChart(section, configuration) {
  const canvas = element("canvas", "");
  canvas.setAttribute("role", "img");
  canvas.setAttribute("aria-label", `Chart: ${section.firstChild?.textContent}`);
  section.append(element("div", "chart", canvas));
  return new Chart(canvas, configuration);
}

const fewRuns = dashboard.runs.length <= 30;

/** @type {(series: Series, index: number) => import("chart.js").ChartDataset<"line">} */
const lineOf = ({ label, data, alarms = [] }, index) => ({
  label,
  data,
  borderColor: colours[index],
  backgroundColor: colours[index],
  borderWidth: 1.5,
  spanGaps: true,
  pointBackgroundColor: data.map((_, run) => (alarms.includes(run) ? alarm : colours[index])),
  pointBorderWidth: 0,
  pointRadius: data.map((_, run) => (fewRuns || alarms.includes(run) || run === data.length - 1 ? 3.5 : 0)),
});

/** @param {string} time */
const minuteOf = (time) => time.slice(0, 16).replace("T", " ");

/** @type {(section: HTMLElement, unit: string, series: Series[]) => import("chart.js").Chart} */
function addLines(section, unit, series) {
  const { runs } = dashboard;
  const sameDay = runs[0].time.slice(0, 10) === dashboard.time.slice(0, 10);
  const datasets = series.map(lineOf);
  const title = (/** @type {{dataIndex: number}[]} */ [{ dataIndex }]) =>
    `${minuteOf(runs[dataIndex].time)}  ${runs[dataIndex].commit}`;
  return addChart(section, {
    type: "line",
    data: { labels: runs.map(({ time }) => (sameDay ? minuteOf(time).slice(11) : time.slice(0, 10))), datasets },
    options: {
      interaction: { mode: "index", intersect: false },
      plugins: { legend: { display: unit !== "ns" }, tooltip: { callbacks: { title } } },
      scales: {
        x: { offset: fewRuns, grid: { display: false }, ticks: { maxRotation: 0, autoSkipPadding: 20 } },
        y: { beginAtZero: true, grace: "10%", title: { display: true, text: unit }, ticks: { maxTicksLimit: 6 } },
      },
    },
  });
}

/** @type {import("chart.js").Plugin} */
const barFigures = {
  id: "barFigures",
  afterDatasetsDraw(chart) {
    Object.assign(chart.ctx, {
      font: "11px sans-serif",
      fillStyle: "#1c2430",
      textAlign: "center",
      textBaseline: "bottom",
    });
    for (const { data: bars, index } of chart.getSortedVisibleDatasetMetas()) {
      chart.data.datasets[index].data.forEach((value, at) => {
        if (typeof value === "number")
          chart.ctx.fillText(value.toFixed(value < 10 ? 1 : 0), bars[at].x, bars[at].y - 2);
      });
    }
  },
};

/** @type {(title: string, unit: string, bars: import("./write.js").Bars, notes: string[]) => void} */
function addBars(title, unit, { labels, series }, notes) {
  const section = addSection("comparisons", title);
  if (series.length > 0) {
    const datasets = series.map((one, index) => ({ ...one, backgroundColor: colours[index], skipNull: true }));
    const y = { grace: "10%", title: { display: true, text: unit }, ticks: { maxTicksLimit: 6 } };
    const options = { scales: { x: { grid: { display: false } }, y } };
    addChart(section, { type: "bar", data: { labels, datasets }, options, plugins: [barFigures] });
  }
  section.append(...(series.length > 0 ? notes : ["Not measured in this run."]).map(note));
}

function showVerdict() {
  const { regressions, faults, runs } = dashboard;
  const slower = regressions.length - 1;
  if (slower > 0) addSection("verdict", `Regressions: ${slower}`, table(regressions)).className = "bad";
  if (faults.length > 0) {
    addSection("verdict", `Faults: ${faults.length}`, ...faults.map((fault) => element("p", "", fault))).className =
      "bad";
  }
  if (slower + faults.length === 0) {
    const title = runs.length > 1 ? "No regressions" : "First run on this machine: nothing to compare with yet";
    addSection("verdict", title).className = "good";
  }
}

function showConformance() {
  const { conformance, differential } = dashboard;
  const section = addSection("tables", "Conformance: tests passed");
  if (conformance) section.append(table(conformance.rows), note(`Ran ${conformance.suite}.`));
  else section.append(note("Not measured in this run."));
  if (!differential) return;
  const [agreements, known, unexplained] = [differential.agreements, differential.known, differential.unexplained].map(
    (count) => count.toLocaleString("en"),
  );
  section.append(
    element("p", "", `Against ajv: ${agreements} agree, ${known} known divergences, ${unexplained} unexplained.`),
  );
}

function showExplorer() {
  const { benchmarks, regressions } = dashboard;
  if (benchmarks.length === 0) return;
  const choice = element("select", "", ...benchmarks.map(({ label }) => element("option", "", label)));
  choice.setAttribute("aria-label", "Benchmark");
  const first = regressions[1]?.[0] ?? benchmarks.find(({ label }) => label.endsWith("/text"))?.label;
  choice.selectedIndex = Math.max(
    0,
    benchmarks.findIndex(({ label }) => label === first),
  );
  const section = addSection("explorer", "Any benchmark: median time for a document or schema", choice);
  const chart = addLines(section, "ns", [benchmarks[choice.selectedIndex]]);
  section.append(note("In every chart, a red point marks a regression in the benchmarks behind that line."));
  choice.addEventListener("change", () => {
    chart.data.datasets = [lineOf(benchmarks[choice.selectedIndex], 0)];
    chart.update();
  });
}

Chart.defaults.animation = false;
Chart.defaults.maintainAspectRatio = false;
Chart.defaults.plugins.legend.labels.boxWidth = 12;

const { time, commit, machine, compiler, libraries, runs } = dashboard;
const count = runs.length === 1 ? "1 run" : `${runs.length} runs`;
document
  .getElementById("setting")
  ?.append([`${minuteOf(time)} UTC`, commit, `${count} on ${machine}`, compiler, libraries].join(" · "));
showVerdict();
for (const { title, unit, series } of dashboard.trends) {
  if (series.length > 0) addLines(addSection("trends", title), unit, series);
  else addSection("trends", title, note("Not measured in this run."));
}
addBars("Regex backends", "ns for an object, parsed", dashboard.regex, ["Lower is better. auto is the default."]);
addBars("Speed against the peers", "times as fast", dashboard.peers, dashboard.peers.notes);
showConformance();
addSection("tables", "Targets", table(dashboard.targets));
showExplorer();
