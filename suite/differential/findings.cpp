#include "differential/findings.h"

#include <algorithm>
#include <map>
#include <regex>
#include <utility>

#include <fmt/format.h>

#include "assay/assay.h"
#include "assay/json.h"
#include "authoring/shrink.h"
#include "cases/fields.h"
#include "generate/generate.h"
#include "kit/display.h"

namespace assay::suite {
namespace {

using authoring::Pair;
using ShowsFault = std::function<bool(const Pair&)>;

// Where any schema that rejects will do, the plainest takes its place, so that its keywords get no blame.
bool simplify_a_subschema(Pair& pair, Dialect dialect, const ShowsFault& shows_fault) {
  const Tree rejecting = Tree::parse(dialect <= Dialect::draft4 ? R"({"not":{}})" : "false");
  for (Tree* subschema : subschemas_of(pair.schema)) {
    if (subschema == &pair.schema || subschema->children.empty() || alike(*subschema, rejecting)) continue;
    Tree original = std::exchange(*subschema, rejecting);
    if (shows_fault(pair)) return true;
    *subschema = std::move(original);
  }
  return false;
}

std::set<std::string> keywords_of(Tree schema) {
  if (schema.type == Type::boolean) return {schema.text};
  std::set<std::string> keywords;
  for (const Tree* subschema : subschemas_of(schema)) {
    for (std::size_t i = 0; i < subschema->names.size(); ++i) {
      const std::string& name = subschema->names[i];
      const Tree& value = subschema->children[i];
      if (name == "$schema" || (name == "not" && subschema != &schema && value.to_json() == "{}")) continue;
      // Each type and each format is a feature of its own.
      const bool names_a_feature = (name == "type" || name == "format") && value.type == Type::string;
      keywords.insert(names_a_feature ? fmt::format("{}={}", name, value.text) : name);
    }
  }
  if (keywords.empty()) keywords.insert("{}");
  return keywords;
}

// An error's text names the values and places of one case, which others of its kind do not share. They
// are what is quoted, paths, numbers, and a last word after a colon.
std::string without_particulars(std::string_view message) {
  static const std::regex particular(R"((: )\S+$|"[^"]*"|'[^']*'|\S*[/#]\S*|\d+)");
  // Clipped before as well, since std::regex takes stack for each character.
  const std::string line = clip(message.substr(0, message.find('\n')), 1'000);
  return clip(std::regex_replace(line, particular, "$1_"), 120);
}

Cause cause_of(const Comparison& comparison, const Tree& schema) {
  using Kind = Comparison::Kind;
  if (!comparison.their_error.empty()) return {"error", {without_particulars(comparison.their_error)}};
  static const std::map<Kind, std::string> symptoms = {{Kind::walks_differ, "assay disagrees with itself"},
                                                       {Kind::no_verdict, "assay gives no verdict"},
                                                       {Kind::verdicts_differ, "wrong verdict"},
                                                       {Kind::no_answer, "no answer"},
                                                       {Kind::errors_differ, "different errors"}};
  return {symptoms.at(comparison.kind), keywords_of(schema)};
}

bool is_same_fault(const Comparison& a, const Comparison& b) {
  return a.kind == b.kind && a.outcome.has_value() == b.outcome.has_value() &&
         without_particulars(a.their_error) == without_particulars(b.their_error) &&
         (a.kind != Comparison::Kind::no_verdict || a.detail == b.detail);
}

}  // namespace

Cause Cause::parse(std::string_view text) {
  const std::size_t colon = std::min(text.find(": "), text.size());
  Cause cause{std::string(text.substr(0, colon)), {}};
  for (std::size_t start = colon + 2; start < text.size();) {
    const std::size_t end =
        cause.symptom == "error" ? text.size() : std::min(text.find(", ", start), text.size());
    cause.keywords.emplace(text.substr(start, end - start));
    start = end + 2;
  }
  return cause;
}

std::string Cause::to_text() const {
  std::string text = symptom;
  for (const std::string& keyword : keywords) text.append(text == symptom ? ": " : ", ").append(keyword);
  return printable(text.substr(0, text.find_last_not_of(' ') + 1));
}

bool Cause::explains(const Cause& other) const {
  std::set<std::string> needed = keywords;
  // A fault that needs an identifier lies in finding a reference's target, whatever that target holds.
  const auto is_identifier = [](const std::string& name) {
    return name == "id" || name == "$id" || name == "$anchor" || name.ends_with("Anchor");
  };
  if (symptom != "error" && std::ranges::any_of(needed, is_identifier)) {
    std::erase_if(needed, [](const std::string& name) { return name != "id" && !name.starts_with('$'); });
  }
  return symptom == other.symptom && !needed.empty() && std::ranges::includes(other.keywords, needed);
}

std::string Finding::to_json() const {
  const std::string test = json_object({{"description", quote(comparison.detail)},
                                        {"data", minimal.tests[0].data},
                                        {"valid", comparison.outcome == Outcome::valid ? "true" : "false"}});
  return json_object({{"description", quote(fmt::format("{}: {}", minimal.file, minimal.description))},
                      {"comment", quote(cause.to_text())},
                      {"schema", minimal.schema},
                      {"tests", json_array({test})}});
}

bool satisfies_meta_schema(const Case& test_case) {
  static std::map<Dialect, Validator> validators;
  if (!validators.contains(test_case.dialect)) {
    Options options;
    options.formats = Formats::annotate;
    const std::string reference = json_object({{"$ref", quote(meta_schema_uri(test_case.dialect))}});
    validators.emplace(test_case.dialect, Validator(compile(reference, options)));
  }
  return validators.at(test_case.dialect).check(test_case.schema) == Outcome::valid;
}

Finding make_finding(Case test_case, Comparison found, const CompareCase& compare_case, bool for_others) {
  Finding finding{test_case, std::move(found), {}};
  const ShowsFault shows_fault = [&](const Pair& pair) {
    test_case.schema = pair.schema.to_json();
    test_case.tests = {{"", pair.document.to_json()}};
    if (for_others && !satisfies_meta_schema(test_case)) return false;
    // Asking assay first saves the other validator the many schemas that shrinking breaks.
    Comparison again = compare(test_case)[0];
    if (!again.unexplained()) again = compare_case(test_case)[0];
    if (!is_same_fault(again, finding.comparison)) return false;
    finding.minimal = test_case;
    finding.comparison = std::move(again);
    return true;
  };
  Pair pair{Tree::parse(test_case.schema), Tree::parse(test_case.tests[0].data)};
  do {
    pair = authoring::shrink(std::move(pair), shows_fault);
  } while (simplify_a_subschema(pair, test_case.dialect, shows_fault));
  // Through its text, so that it equals what a file of known failures gives back.
  finding.cause = Cause::parse(cause_of(finding.comparison, pair.schema).to_text());
  if (pair.schema.type == Type::object) {
    pair.schema["$schema"] = Tree::string(std::string(meta_schema_uri(test_case.dialect)));
    finding.minimal.schema = pair.schema.to_json();
  }
  return finding;
}

}  // namespace assay::suite
