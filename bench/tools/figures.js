// Timing, statistics, and figures as text.

/** @param {number[]} values */
export function median(values) {
  const sorted = values.toSorted((left, right) => left - right);
  const middle = (sorted.length - 1) / 2;
  return (sorted[Math.floor(middle)] + sorted[Math.ceil(middle)]) / 2;
}

/**
 * The median distance from the median, as a fraction of the median. One outlier does not move it.
 * @param {number[]} values
 */
export function spread(values) {
  const middle = median(values);
  return median(values.map((value) => Math.abs(value - middle))) / middle;
}

/** @param {number[]} values */
export const geometricMean = (values) =>
  Math.exp(values.reduce((sum, value) => sum + Math.log(value), 0) / values.length);

/** @param {number} value */
export const rounded = (value, digits = 4) => Number(value.toPrecision(digits));

/**
 * The shortest time that `pass` takes, in nanoseconds.
 * @param {() => unknown} pass
 * @param {{passes: number, milliseconds?: number}} atLeast
 */
export function bestTime(pass, { passes, milliseconds = 0 }) {
  const end = performance.now() + milliseconds;
  let best = Infinity;
  for (let done = 0; done < passes || performance.now() < end; done++) {
    const start = performance.now();
    pass();
    best = Math.min(best, performance.now() - start);
  }
  return best * 1e6;
}

/** @param {number} value */
export const figure = (value) => value.toFixed(value < 10 ? 2 : value < 100 ? 1 : 0);

/**
 * A time in the unit that suits it: "88.2 ns", "1.46 µs", "12.0 ms".
 * @param {number} nanoseconds
 */
export function duration(nanoseconds) {
  const units = ["ns", "µs", "ms", "s"];
  const step = [1e3, 1e6, 1e9].filter((start) => rounded(nanoseconds, 3) >= start).length;
  return `${figure(rounded(nanoseconds / 1000 ** step, 3))} ${units[step]}`;
}

/**
 * A change, with its sign: 0.25 is "+25.0%".
 * @param {number} fraction
 */
export const signedPercent = (fraction) => `${fraction < 0 ? "−" : "+"}${Math.abs(100 * fraction).toFixed(1)}%`;

/**
 * "1 run", "1,200 runs".
 * @type {(count: number, noun: string) => string}
 */
export const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

/** @param {import("./programs.js").Target} target */
export const isMet = ({ measured, limit, atMost }) => (atMost ? measured <= limit : measured >= limit);

/** @param {import("./programs.js").Target} target */
export function targetRow(target) {
  const { name, measured, limit, atMost, unit = "x" } = target;
  const bound = `${atMost ? "at most" : "at least"} ${limit}${unit}`;
  return [name, figure(measured) + unit, bound, isMet(target) ? "met" : "MISSED"];
}

/**
 * Text that neither a terminal nor Markdown reads as anything else.
 * @type {(text: string, markdown?: boolean) => string}
 */
export function plainText(text, markdown = false) {
  const printable = text.replace(/\p{Cc}/gu, "?");
  return markdown ? printable.replace(/[\\`*_~|<>[\]&$]/g, "\\$&") : printable;
}

/**
 * The first row is the heading. The first column is set to the left, the others to the right.
 * @param {string[][]} rows
 */
export function tableText(rows, { markdown = false } = {}) {
  const cells = rows.map((row) => row.map((cell) => plainText(cell, markdown)));
  if (markdown) cells.splice(1, 0, ["---", ...cells[0].slice(1).fill("--:")]);
  const widths = cells[0].map((_, column) => Math.max(...cells.map((row) => row[column].length)));
  /** @type {(cell: string, column: number) => string} */
  const pad = (cell, column) => (column === 0 ? cell.padEnd(widths[0]) : cell.padStart(widths[column]));
  /** @type {(row: string[]) => string} */
  const line = (row) => (markdown ? `| ${row.join(" | ")} |` : row.join("  ").trimEnd());
  return cells.map((row) => `${line(row.map(pad))}\n`).join("");
}
