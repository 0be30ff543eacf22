// What the tests of this folder share.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "assay/assay.h"
#include "assay/json.h"
#include "paths.h"

namespace assay::test {

// None if the schema is usable.
inline std::vector<Problem> problems_of(std::string_view schema, const Options& options = {}) {
  try {
    compile(schema, options);
    return {};
  } catch (const UnusableSchema& unusable) {
    return unusable.problems();
  }
}

// Empty if the schema is usable.
inline std::string refusal_of(std::string_view schema, const Options& options = {}) {
  const std::vector<Problem> problems = problems_of(schema, options);
  return problems.empty() ? "" : problems[0].pointer + ": " + problems[0].message;
}

inline Outcome outcome_of(std::string_view schema, const Options& options, std::string_view document) {
  return Validator(compile(schema, options)).check(document);
}

// A bundle is compiled with no registry, name, root, entry point or default dialect.
inline Schema compile_bundle(std::string_view schema, const Options& options, const BundleOptions& how = {}) {
  Options alone;
  alone.formats = options.formats;
  alone.assert_formats_up_to_draft7 = options.assert_formats_up_to_draft7;
  alone.direction = options.direction;
  alone.assert_means_ajv = options.assert_means_ajv;
  alone.property_dependencies = options.property_dependencies;
  return compile(bundle(schema, options, how), alone);
}

inline Value member_of(Value object, std::string_view name) { return object.find(name).value_or(Value{}); }

inline std::string text_of(Value object, std::string_view name) {
  const Value value = member_of(object, name);
  return value.type() == Type::string ? std::string(value.string()) : "";
}

inline bool flag_of(Value object, std::string_view name) {
  const Value value = member_of(object, name);
  return value.type() == Type::boolean && value.boolean();
}

}  // namespace assay::test
