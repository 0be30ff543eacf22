// All that the reader has chosen is in the address, after the "#", so every view can be reloaded and shared.
import { element } from "./elements.js";

/**
 * @typedef {import("../summary.js").Summary} Summary
 * @typedef {Record<string, string | undefined>} Choices
 */

/** The latest first. data.js defines them. */
export const { summaries } = /** @type {{summaries: Summary[]}} */ (/** @type {unknown} */ (globalThis));

/** @returns {Choices} */
export const choices = () => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));

/**
 * The address of a view. It keeps the chosen implementation and machine unless `wanted` names others.
 * @param {Choices} wanted
 */
export function address(wanted) {
  const { implementation, machine } = choices();
  const entries = Object.entries({ implementation, machine, ...wanted });
  return `#${new URLSearchParams(entries.flatMap(([name, value]) => (value ? [[name, value]] : [])))}`;
}

/** @type {(wanted: Choices, ...children: (Node | string)[]) => HTMLElement} */
export const link = (wanted, ...children) => element("a", { href: address(wanted) }, ...children);

/** @type {(name: string, time?: string) => Choices} */
export const benchmarkView = (name, time) => ({ view: "benchmark", name, run: time });

/** @param {Choices} wanted */
export function go(wanted) {
  location.hash = address(wanted);
}

/**
 * The summary that the address asks for. By default that is assay's, on the machine of its latest run.
 * @returns {Summary | undefined}
 */
export function chosenSummary() {
  const { implementation = "", machine } = choices();
  return summaries.find((one) => one.implementation === implementation && (!machine || one.machine === machine));
}

/** @param {Summary} summary */
export const nameOf = ({ implementation }) => implementation || "assay";
