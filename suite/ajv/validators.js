// ajv for each dialect, set up to follow the specification as closely as its options allow.
import { createRequire } from "node:module";

import { Ajv } from "ajv";
import { Ajv2019 } from "ajv/dist/2019.js";
import { Ajv2020 } from "ajv/dist/2020.js";
import draft4 from "ajv-draft-04";
import formats from "ajv-formats";

/** @typedef {import("ajv").AnySchema} Schema */
/** @typedef {{schema: Schema, registry?: Record<string, Schema>}} Case */
/**
 * @typedef {object} Dialect
 * @property {new (options: import("ajv").Options) => import("ajv/dist/core.js").default} Validator
 * @property {import("ajv").Options} [options]
 * @property {string[]} foreign keywords that ajv applies although the dialect does not define them
 */

/** @type {import("ajv").Options} */
export const options = {
  strict: false,
  allErrors: true,
  ownProperties: true,
  logger: false,
  // These only save time: checking the schema would compile a meta-schema for every case.
  validateSchema: false,
  messages: false,
  code: { optimize: false },
};

const conditionals = ["if", "then", "else"];
const beforeRefHadSiblings = { ignoreKeywordsWithRef: true };
const draft6MetaSchema = createRequire(import.meta.url)("ajv/dist/refs/json-schema-draft-06.json");

/** @type {Record<string, Dialect>} */
export const dialects = {
  "http://json-schema.org/draft-04/schema": {
    Validator: draft4.default,
    options: beforeRefHadSiblings,
    foreign: ["const", "contains", "propertyNames", ...conditionals],
  },
  "http://json-schema.org/draft-06/schema": {
    Validator: Ajv,
    options: { ...beforeRefHadSiblings, meta: draft6MetaSchema },
    foreign: ["id", ...conditionals],
  },
  "http://json-schema.org/draft-07/schema": { Validator: Ajv, options: beforeRefHadSiblings, foreign: ["id"] },
  "https://json-schema.org/draft/2019-09/schema": {
    Validator: Ajv2019,
    foreign: ["id", "$dynamicRef", "$dynamicAnchor"],
  },
  "https://json-schema.org/draft/2020-12/schema": {
    Validator: Ajv2020,
    foreign: ["id", "$recursiveRef", "$recursiveAnchor"],
  },
};

/**
 * Each case gets an ajv of its own, so that no answer depends on the cases before it.
 * @param {string} uri the dialect's meta-schema, without "#"
 * @param {Case} testCase
 * @param {boolean} assertFormats
 */
export function compile(uri, { schema, registry = {} }, assertFormats) {
  const dialect = dialects[uri];
  if (!dialect) throw new Error(`ajv does not support the dialect "${uri}"`);
  const ajv = new dialect.Validator({ ...options, ...dialect.options, validateFormats: assertFormats });
  for (const keyword of dialect.foreign) ajv.removeKeyword(keyword);
  if (assertFormats) formats.default(ajv, { keywords: false });
  for (const [key, document] of Object.entries(registry)) ajv.addSchema(document, key);
  return ajv.compile(schema);
}

/**
 * ajv as people run it, with its code optimised and none of the corrections above.
 * @param {string} uri the dialect's meta-schema, without "#"
 * @param {object} schema
 * @param {import("ajv").Options} chosen
 * @returns {(instance: unknown) => boolean}
 */
export function compileForSpeed(uri, schema, chosen) {
  const ajv = new dialects[uri].Validator({ strict: false, validateSchema: false, logger: false, ...chosen });
  return formats.default(ajv).compile(schema);
}
