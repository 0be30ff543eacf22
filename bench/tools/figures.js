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

/** @param {import("./programs.js").Target} target */
export function targetRow({ name, measured, limit, atMost, unit = "x" }) {
  const met = atMost ? measured <= limit : measured >= limit;
  return [name, figure(measured) + unit, `${atMost ? "at most" : "at least"} ${limit}${unit}`, met ? "met" : "MISSED"];
}

/**
 * The first column is set to the left, the others to the right.
 * @param {string[][]} rows
 */
export function tableText(rows) {
  const cells = rows.map((row) => row.map((cell) => cell.replace(/\p{Cc}/gu, "?")));
  const widths = cells[0].map((_, column) => Math.max(...cells.map((row) => row[column].length)));
  /** @type {(cell: string, column: number) => string} */
  const pad = (cell, column) => (column === 0 ? cell.padEnd(widths[0]) : cell.padStart(widths[column] + 2));
  return cells.map((row) => `${row.map(pad).join("").trimEnd()}\n`).join("");
}
