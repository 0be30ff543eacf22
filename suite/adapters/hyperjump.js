// Hyperjump's validator behind the protocol of docs/protocol.md.
import { removeUriSchemePlugin } from "@hyperjump/browser";
import "@hyperjump/json-schema/draft-04";
import "@hyperjump/json-schema/draft-06";
import "@hyperjump/json-schema/draft-07";
import "@hyperjump/json-schema/draft-2019-09";
import * as hyperjump from "@hyperjump/json-schema/draft-2020-12";
import "@hyperjump/json-schema/formats";

import { assertFormats, serve, timeInProcess, versionOf } from "./protocol.js";

// A reference must lead to the case's registry, never to a file or the network.
for (const scheme of ["http", "https", "file"]) removeUriSchemePlugin(scheme);
hyperjump.setShouldValidateFormat(assertFormats);

/** @type {(dialect: string, testCase: import("./protocol.js").Case) => Promise<hyperjump.Validator>} */
async function compile(dialect, { schema, registry = {} }) {
  const entry = "https://example.com/entry";
  const documents = Object.entries({ ...registry, [entry]: schema });
  try {
    for (const [uri, document] of documents) hyperjump.registerSchema(document, uri, dialect);
    return await hyperjump.validate(entry);
  } finally {
    // Its registry is global.
    for (const [uri] of documents) hyperjump.unregisterSchema(uri);
  }
}

await serve({
  greeting: {
    implementation: {
      language: "javascript",
      name: "hyperjump",
      version: versionOf("@hyperjump/json-schema"),
      dialects: [
        ...["04", "06", "07"].map((draft) => `http://json-schema.org/draft-${draft}/schema#`),
        ...["2019-09", "2020-12"].map((draft) => `https://json-schema.org/draft/${draft}/schema`),
      ],
      homepage: "https://github.com/hyperjump-io/json-schema",
      issues: "https://github.com/hyperjump-io/json-schema/issues",
      source: "https://github.com/hyperjump-io/json-schema",
    },
    timing: ["compile", "text", "parsed"],
  },
  async compile(dialect, testCase) {
    const validate = await compile(dialect, testCase);
    return (instance) => ({ valid: validate(instance).valid });
  },
  time: (dialect, request) =>
    timeInProcess(request, async (schema) => {
      const validate = await compile(dialect, { schema });
      return (instance) => validate(instance).valid;
    }),
});
