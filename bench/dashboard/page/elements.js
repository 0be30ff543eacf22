// The pieces that the views are made of. Text from the history only ever becomes text nodes and attribute values.

/**
 * @typedef {Node | string} Child
 * @typedef {import("../summary.js").Summary} Summary
 */

/**
 * @template {Element} Made
 * @param {Made} made
 * @param {Record<string, string | number>} attributes
 * @param {Child[]} children
 */
function fill(made, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, String(value));
  made.append(...children);
  return made;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string | number>} attributes
 * @param {Child[]} children
 */
export const element = (tag, attributes, ...children) => fill(document.createElement(tag), attributes, children);

/** @type {(tag: string, attributes: Record<string, string | number>, ...children: Child[]) => Element} */
export const svgElement = (tag, attributes, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/** @type {(className: string, ...children: Child[]) => HTMLElement} */
export const span = (className, ...children) => element("span", { class: className }, ...children);

/** @type {(className: string, ...children: Child[]) => HTMLElement} */
export const block = (className, ...children) => element("div", { class: className }, ...children);

/** @param {Child[]} children */
export const paragraph = (...children) => element("p", {}, ...children);

/** @param {Child[]} children */
export const note = (...children) => element("p", { class: "note" }, ...children);

/** @type {(title: Child, ...children: Child[]) => HTMLElement} */
export const section = (title, ...children) => element("section", {}, element("h2", {}, title), ...children);

/** @type {(title: string, ...children: Child[]) => HTMLElement} */
export const folded = (title, ...children) => element("details", {}, element("summary", {}, title), ...children);

/**
 * Each cell knows its heading, which the style sheet shows beside it on a phone.
 * @type {(headings: Child[], rows: Child[][]) => HTMLElement}
 */
export function table(headings, rows) {
  const names = headings.map((heading) => (typeof heading === "string" ? heading : (heading.textContent ?? "")));
  /** @type {(cell: Child, column: number) => HTMLElement} */
  const cellOf = (cell, column) => element("td", { "data-heading": names[column] }, cell);
  const head = element("thead", {}, element("tr", {}, ...headings.map((heading) => element("th", {}, heading))));
  const body = element("tbody", {}, ...rows.map((row) => element("tr", {}, ...row.map(cellOf))));
  return element("table", {}, head, body);
}

/**
 * @param {string} label
 * @param {string[][]} options the value and the text of each
 * @param {string} chosen
 * @param {(value: string) => void} choose
 */
export function menu(label, options, chosen, choose) {
  const entries = options.map(([value, text]) => element("option", { value }, text));
  const select = element("select", { id: label, "aria-label": label }, ...entries);
  select.value = chosen;
  select.addEventListener("change", () => choose(select.value));
  return element("label", {}, label, select);
}

/** @param {string} time */
export const minuteOf = (time) => time.slice(0, 16).replace("T", " ");

/**
 * The day of one of the summary's runs.
 * @type {(summary: Summary, run: number) => HTMLElement}
 */
export const dateOf = ({ runs }, run) =>
  element("time", { class: "whole", datetime: runs[run].time, title: runs[run].time }, runs[run].time.slice(0, 10));

/**
 * A commit, with a button that copies it as git takes it.
 * @param {string} name
 */
export function commit(name) {
  const code = element("code", {}, name);
  const button = element("button", { type: "button", "aria-label": `Copy ${name}` }, "Copy");
  button.addEventListener("click", async () => {
    try {
      await navigator.clipboard.writeText(name.replace(/-dirty$/, ""));
      button.textContent = "Copied";
    } catch {
      // A page that is served over plain HTTP has no clipboard.
      getSelection()?.selectAllChildren(code);
    }
  });
  return span("commit", code, button);
}
