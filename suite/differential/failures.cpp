#include "differential/failures.h"

#include <algorithm>

#include <fmt/format.h>

#include "support/text.h"

namespace assay::suite {
namespace {

struct Located {
  std::string_view location;
  std::string_view keyword;
};

std::string_view parent_of(std::string_view pointer) { return pointer.substr(0, pointer.rfind('/')); }

bool is_below(std::string_view pointer, std::string_view ancestor) {
  return pointer.size() > ancestor.size() && pointer.starts_with(ancestor) && pointer[ancestor.size()] == '/';
}

bool passes_through(const Error& error, std::string_view keyword) {
  return error.keywordLocation.find(keyword) != std::string::npos;
}

// Keywords that work together fail under either name.
std::string_view family_of(std::string_view keyword) {
  if (keyword == "exclusiveMinimum") return "minimum";
  if (keyword == "exclusiveMaximum") return "maximum";
  return keyword == "minContains" || keyword == "maxContains" ? "contains" : keyword;
}

bool is_closing(std::string_view keyword) {
  return keyword == "additionalProperties" || keyword == "additionalItems" || keyword == "items";
}

// assay names a `false` schema after the keyword that applies it, and places it at the value that is refused.
bool is_false_schema(std::string_view keyword) {
  static const std::set<std::string_view> applicators = {"",
                                                         "false",
                                                         "$ref",
                                                         "$dynamicRef",
                                                         "$recursiveRef",
                                                         "allOf",
                                                         "anyOf",
                                                         "oneOf",
                                                         "then",
                                                         "else",
                                                         "properties",
                                                         "patternProperties",
                                                         "prefixItems",
                                                         "items",
                                                         "dependentSchemas",
                                                         "dependencies"};
  return applicators.contains(keyword);
}

bool corresponds(const Error& ours, const Located& theirs) {
  if (is_closing(theirs.keyword)) {
    return ours.keyword == theirs.keyword && parent_of(ours.instanceLocation) == theirs.location;
  }
  if (ours.instanceLocation != theirs.location) return false;
  return theirs.keyword == "false schema" ? is_false_schema(ours.keyword)
                                          : family_of(ours.keyword) == family_of(theirs.keyword);
}

// ajv also says why items missed `contains`, and why branches failed in a `oneOf` that has too many matches.
bool is_detail_of(const Error& error, const std::vector<Error>& ours, const Located& theirs) {
  const bool below = is_below(theirs.location, error.instanceLocation);
  if (family_of(error.keyword) == "contains") return below;
  // It places the errors of a name at the object.
  if (passes_through(error, "/propertyNames")) return theirs.location == parent_of(error.instanceLocation);
  if (error.keyword != "oneOf" || (!below && theirs.location != error.instanceLocation)) return false;
  return std::none_of(ours.begin(), ours.end(), [&](const Error& other) {
    return is_below(other.keywordLocation, error.keywordLocation) &&
           (other.instanceLocation == error.instanceLocation ||
            is_below(other.instanceLocation, error.instanceLocation));
  });
}

}  // namespace

std::string find_unmatched_failure(const std::vector<Error>& ours, const std::set<Failure>& theirs,
                                   std::string_view document) {
  const std::vector<std::string> locations = locations_in(document);
  std::vector<Located> located;
  for (const auto& [index, keyword] : theirs) {
    if (index >= locations.size())
      return fmt::format("its {} fails at no place in the document", quote(keyword));
    located.push_back({locations[index], keyword});
  }
  // What is unevaluated once another keyword has failed is each validator's own choice.
  for (const Error& error : ours) {
    if (passes_through(error, "/unevaluated") || passes_through(error, "/propertyNames")) continue;
    if (std::none_of(located.begin(), located.end(),
                     [&](const Located& one) { return corresponds(error, one); })) {
      return fmt::format("only assay fails {} at {}", quote(error.keyword), quote(error.instanceLocation));
    }
  }
  for (const Located& one : located) {
    if (one.keyword == "if" || one.keyword.starts_with("unevaluated")) continue;
    const auto accounts_for = [&](const Error& error) {
      return corresponds(error, one) || is_detail_of(error, ours, one);
    };
    if (std::none_of(ours.begin(), ours.end(), accounts_for)) {
      return fmt::format("only the other fails {} at {}", quote(one.keyword), quote(one.location));
    }
  }
  return {};
}

}  // namespace assay::suite
