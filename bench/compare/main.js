// scripts/compare
import { parseArgs } from "node:util";

import { main, selection, selectionOptions } from "../tools/programs.js";
import { compare, comparisonText } from "./compare.js";

const usage = `Usage: scripts/compare [--implementation COMMAND]... [--filter REGEX] [--exclude REGEX] [--json] [CORPORA]...

Times assay, ajv and the Blaze command line on the workloads of assay-bench, and prints ratios and targets.
With --implementation, times assay and each COMMAND, an adapter that speaks the protocol of docs/protocol.md.
To compare the work tree with another revision instead, see scripts/compare --against REVISION --help.
Exit status: 0 done; 1 assay gave a wrong answer; 2 it could not run.`;

await main("compare", async () => {
  const { filter, exclude } = selectionOptions;
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: {
      filter,
      exclude,
      implementation: { type: "string", multiple: true },
      json: { type: "boolean" },
      help: { type: "boolean", short: "h" },
    },
  });
  if (values.help) {
    console.log(usage);
    return 0;
  }
  const { complaints, ...comparison } = await compare(selection(values, positionals), values.implementation);
  console.log(values.json ? JSON.stringify(comparison) : comparisonText(comparison).trimEnd());
  for (const complaint of complaints) console.error(complaint);
  return complaints.length > 0 ? 1 : 0;
});
