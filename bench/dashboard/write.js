// Writes the dashboard: the page, which is the same every night, and the history's summaries beside it.
import { readFileSync } from "node:fs";
import { join } from "node:path";

import { buildSync } from "esbuild";

import { writeWhole } from "../nightly/history.js";
import { summariesOf } from "./summary.js";

/**
 * Returns the path of the page. A page that is opened from a file may load neither JSON nor modules, so the data
 * is a script and the modules are bundled into another.
 * @param {import("../nightly/history.js").Run[]} history oldest first
 * @param {string} folder
 */
export function writeDashboard(history, folder) {
  const source = (/** @type {string} */ name) => join(import.meta.dirname, "page", name);
  const { outputFiles } = buildSync({ entryPoints: [source("main.js")], bundle: true, minify: true, write: false });
  writeWhole(join(folder, "data.js"), `globalThis.summaries = ${JSON.stringify(summariesOf(history))};\n`);
  writeWhole(join(folder, "page.js"), outputFiles[0].text);
  for (const name of ["style.css", "index.html"]) writeWhole(join(folder, name), readFileSync(source(name)));
  return join(folder, "index.html");
}
