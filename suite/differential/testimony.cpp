#include "differential/testimony.h"

#include <algorithm>

#include <fmt/format.h>

#include "assay/json.h"
#include "cases/fields.h"

namespace assay::suite {
namespace {

void append_locations(std::vector<std::string>& locations, Value value, const std::string& pointer) {
  locations.push_back(pointer);
  const auto descend = [&](std::string_view token, Value child) {
    std::string child_pointer = pointer;
    append_pointer_token(child_pointer, token);
    append_locations(locations, child, child_pointer);
  };
  if (value.type() == Type::array) {
    std::size_t index = 0;
    for (const Value& item : value.items()) descend(std::to_string(index++), item);
  } else if (value.type() == Type::object) {
    for (const Member& entry : value.members()) descend(entry.name, entry.value);
  }
}

// A location that the document does not have counts as one past its last.
std::set<Failure> read_failures(Value result, std::string_view document) {
  std::set<Failure> failures;
  const std::optional<Value> errors = result.find("errors");
  if (!errors || errors->type() != Type::array) return failures;
  const std::vector<std::string> locations = locations_in(document);
  for (const Value& error : errors->items()) {
    const auto found =
        std::find(locations.begin(), locations.end(), string_or_empty(error, "instanceLocation"));
    failures.emplace(found - locations.begin(), string_or_empty(error, "keyword"));
  }
  return failures;
}

Testimony testimony_of(const Reply& reply, std::string_view document) {
  using Verdict = Testimony::Verdict;
  switch (reply.kind) {
    case Reply::Kind::valid: return {Verdict::valid};
    case Reply::Kind::invalid:
      return {Verdict::invalid, read_failures(json::Document(reply.raw).root(), document)};
    case Reply::Kind::skipped: return {Verdict::skipped};
    case Reply::Kind::errored:
      // Only an error for the whole case carries the case's number.
      return {json::Document(reply.raw).root().find("seq") ? Verdict::refused : Verdict::crashed,
              {},
              reply.message};
    case Reply::Kind::broken: break;
  }
  return {Verdict::crashed, {}, "", reply.message};
}

// A crash or a hang takes the whole case with it. Asking test by test puts the blame on one document; the
// tests after it are skipped, since each might cost another timeout.
void find_breaking_test(BowtieClient& client, const Case& test_case, std::vector<Reply>& replies) {
  Case single = test_case;
  bool found = false;
  for (std::size_t i = 0; i < replies.size(); ++i) {
    single.tests = {test_case.tests[i]};
    replies[i] = found ? Reply{Reply::Kind::skipped, "", ""} : client.run(single)[0];
    found = found || replies[i].kind == Reply::Kind::broken;
  }
}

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

std::vector<std::string> locations_in(std::string_view document) {
  std::vector<std::string> locations;
  append_locations(locations, json::Document(document).root(), "");
  return locations;
}

std::string_view to_string(Testimony::Verdict verdict) {
  constexpr std::string_view names[] = {"valid", "invalid", "refused", "crashed", "skipped"};
  return names[static_cast<int>(verdict)];
}

std::vector<Testimony> hear(BowtieClient& client, const Case& test_case) {
  std::vector<Reply> replies = client.run(test_case);
  if (replies.size() > 1 && replies[0].kind == Reply::Kind::broken)
    find_breaking_test(client, test_case, replies);
  std::vector<Testimony> testimonies;
  testimonies.reserve(replies.size());
  for (const Reply& reply : replies) {
    testimonies.push_back(testimony_of(reply, test_case.tests[testimonies.size()].data));
  }
  return testimonies;
}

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
