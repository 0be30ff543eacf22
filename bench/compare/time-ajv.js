// node time-ajv.js FOLDER MODE [formats]: prints ajv's nanoseconds for a document of that workload.
// Each measurement has a process of its own, so that V8 optimises for this schema alone.
import { join } from "node:path";

import { Ajv } from "ajv";
import draft04 from "ajv-draft-04";
import formats from "ajv-formats";
import { Ajv2019 } from "ajv/dist/2019.js";
import { Ajv2020 } from "ajv/dist/2020.js";

import { bestTime } from "../tools/figures.js";
import { main, readJson } from "../tools/programs.js";
import { readLines } from "./corpus.js";

/** @param {string} metaSchema */
function ajvClass(metaSchema = "") {
  if (metaSchema.includes("draft-04")) return draft04.default;
  if (metaSchema.includes("draft-0")) return Ajv;
  return metaSchema.includes("2019-09") ? Ajv2019 : Ajv2020;
}

await main("ajv", async () => {
  const [folder, mode, withFormats] = process.argv.slice(2);
  const schema = readJson(join(folder, "schema.json"));
  const valid = mode !== "explain";
  const options = { strict: false, validateSchema: false, validateFormats: Boolean(withFormats), allErrors: !valid };
  const validate = formats.default(new (ajvClass(schema.$schema))(options)).compile(schema);

  const texts = readLines(join(folder, valid ? "instances.jsonl" : "invalid.jsonl"));
  const values = mode === "simdjson" ? texts.map((text) => JSON.parse(text)) : undefined;
  const pass = () => {
    for (let index = 0; index < texts.length; index++) {
      if (validate(values ? values[index] : JSON.parse(texts[index])) !== valid) {
        throw new Error(`wrong answer for document ${index + 1}`);
      }
    }
  };
  console.log(bestTime(pass, { passes: 20, milliseconds: 200 }) / texts.length);
  return 0;
});
