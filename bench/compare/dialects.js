// Most workloads use nothing that is new in their dialect, so a validator that has only older ones can run them too.

/** Newest first, each with the keywords that the next one lacks or reads in another way. */
const dialects = [
  { uri: "https://json-schema.org/draft/2020-12/schema", brought: ["prefixItems", "$dynamicRef"] },
  {
    uri: "https://json-schema.org/draft/2019-09/schema",
    brought: [
      ...["dependentRequired", "dependentSchemas", "minContains", "maxContains"],
      ...["unevaluatedItems", "unevaluatedProperties", "$anchor", "$recursiveRef", "siblings of $ref"],
    ],
  },
  { uri: "http://json-schema.org/draft-07/schema#", brought: ["if"] },
  {
    uri: "http://json-schema.org/draft-06/schema#",
    brought: ["const", "contains", "propertyNames", "exclusiveMinimum", "exclusiveMaximum", "$id", "boolean schemas"],
  },
  { uri: "http://json-schema.org/draft-04/schema#", brought: [] },
];

const bare = (/** @type {string} */ uri) => String(uri).replace(/^https?:|#$/g, "");

/**
 * Any member's name counts as a keyword, which can only keep a schema in its own dialect.
 * @param {string} schema JSON text
 */
function featuresOf(schema) {
  const asserts = (/** @type {string} */ name) => !/^(\$.*|definitions|title|description)$/.test(name);
  const features = new Set();
  JSON.parse(schema, (name, value) => {
    features.add(name);
    if (value?.$ref && Object.keys(value).some(asserts)) features.add("siblings of $ref");
    if (typeof value === "boolean" && !["additionalProperties", "uniqueItems", "default"].includes(name)) {
      features.add("boolean schemas");
    }
    return value;
  });
  return features;
}

/**
 * The schema's own dialect if it is offered, or else the newest offered one in which it means the same.
 * @param {string} schema JSON text
 * @param {string[]} offered
 * @returns {{wanted: string, dialect?: string, schema: string}} `schema` declares `dialect`
 */
export function fitDialect(schema, offered) {
  const wanted = JSON.parse(schema).$schema ?? dialects[0].uri;
  const offer = (/** @type {string} */ uri) => offered.find((one) => bare(one) === bare(uri));
  const own = dialects.findIndex(({ uri }) => bare(uri) === bare(wanted));
  if (offer(wanted) || own < 0) return { wanted, dialect: offer(wanted), schema };

  const features = featuresOf(schema);
  for (const { uri, brought } of dialects.slice(own)) {
    const dialect = offer(uri);
    if (dialect) return { wanted, dialect, schema: schema.replaceAll(JSON.stringify(wanted), JSON.stringify(uri)) };
    if (brought.some((feature) => features.has(feature))) break;
  }
  return { wanted, schema };
}
