#include "cases/runner.h"

#include <deque>
#include <map>

#include <fmt/format.h>

#include "assay/assay.h"
#include "assay/json.h"
#include "cases/fields.h"
#include "support/text.h"
#include "support/uri.h"

namespace assay::suite {
namespace {

// The pointer to each resource of a document, by the resource's URI.
using ResourcePointers = std::map<std::string, std::string, std::less<>>;

ResourcePointers find_resources(Value root, std::string_view id_keyword) {
  struct Place {
    Value value;
    std::string base;
    std::string pointer;
  };
  ResourcePointers resources;
  for (std::deque<Place> waiting{{root, "", ""}}; !waiting.empty(); waiting.pop_front()) {
    Place& place = waiting.front();
    if (const std::string id = string_or_empty(place.value, id_keyword); !id.empty() && id[0] != '#') {
      place.base = resolve_uri(place.base, id);
    }
    resources.emplace(place.base, place.pointer);
    const auto descend = [&](std::string_view token, Value child) {
      waiting.push_back({child, place.base, place.pointer});
      append_pointer_token(waiting.back().pointer, token);
    };
    if (place.value.type() == Type::object) {
      for (const Member& member : place.value.members()) descend(member.name, member.value);
    } else if (place.value.type() == Type::array) {
      std::size_t index = 0;
      for (const Value item : place.value.items()) descend(std::to_string(index++), item);
    }
  }
  return resources;
}

// The values that one keyword gave one instance location, as an object keyed by schema location.
std::string collect_annotations(Value annotations, const Assertion& assertion) {
  std::map<std::string, std::string> values;
  for (const Value annotation : annotations.items()) {
    if (string_member(annotation, "keyword") != assertion.keyword ||
        string_member(annotation, "instanceLocation") != assertion.location) {
      continue;
    }
    const std::string location = string_member(annotation, "keywordLocation");
    values[location.substr(0, location.rfind('/'))] = member(annotation, "annotation").to_json();
  }
  return json_object(Fields(values.begin(), values.end()));
}

std::optional<OutputFormat> find_output_format(std::string_view name) {
  constexpr std::string_view names[] = {"flag", "basic", "detailed", "verbose", "list", "hierarchical"};
  for (std::size_t i = 0; i < std::size(names); ++i) {
    if (names[i] == name) return static_cast<OutputFormat>(i);
  }
  return std::nullopt;
}

class CaseRunner {
 public:
  // Throws UnusableSchema.
  CaseRunner(const Case& test_case, Options options)
      : case_(test_case), options_(std::move(options)), validator_(compile(test_case.schema, options_)) {}

  Result run(const Test& test, EachForm for_each_form) {
    Result result;
    for_each_form(test.data, [&](const Form& form) {
      if (result.status == Status::failed) return;
      const std::string fault =
          form.input != nullptr ? find_fault(test, *form.input) : "the parser refused it";
      if (fault.empty()) return;
      result.excused = !form.faithful;
      if (form.faithful) result = {Status::failed, fmt::format("{}, from {}", fault, form.name)};
    });
    return result;
  }

 private:
  std::string find_fault(const Test& test, const Input& input) {
    for (const bool plain_walk : {false, true}) {
      const ExplainOptions walk{.plain_walk = plain_walk};
      std::string fault = find_verdict_fault(
          test, plain_walk ? validator_.explain(input, walk).outcome : validator_.check(input));
      if (fault.empty() && !test.assertions.empty()) fault = find_assertion_fault(test, input, walk);
      for (const OutputCheck& check : test.outputs) {
        if (fault.empty()) fault = find_output_fault(check, input, walk);
      }
      if (!fault.empty()) return fmt::format("{}, by {}", fault, plain_walk ? "the plain walk" : "the plan");
    }
    return "";
  }

  std::string find_assertion_fault(const Test& test, const Input& input, ExplainOptions walk) {
    walk.annotations = true;
    const Report report = validator_.explain(input, walk);
    if (report.outcome != Outcome::valid && report.outcome != Outcome::invalid) return report.message;
    const json::Document annotations(write_annotations(report.annotations, case_.schema, case_.dialect));
    return find_annotation_fault(annotations.root(), test.assertions);
  }

  std::string find_output_fault(const OutputCheck& check, const Input& input, ExplainOptions walk) {
    walk.output = find_output_format(check.format);
    if (!walk.output) return fmt::format("{} is not an output format", quote(check.format));
    const std::string output = validator_.explain(input, walk).output;
    const Report report = Validator(compile(check.schema, options_)).explain(output);
    if (report.outcome == Outcome::valid) return "";
    return fmt::format("the {} output {} does not satisfy the test: {}", check.format, output,
                       report.errors.empty() ? report.message : report.errors.front().message);
  }

  const Case& case_;
  Options options_;
  Validator validator_;
};

bool is_usable_on_auto(const Case& test_case, Options options) {
  options.regex = "auto";
  try {
    compile(test_case.schema, options);
    return true;
  } catch (const UnusableSchema&) {
    return false;
  }
}

}  // namespace

std::string write_annotations(const std::vector<Annotation>& annotations, std::string_view schema,
                              Dialect dialect) {
  const ResourcePointers resources =
      find_resources(json::Document(schema).root(), dialect <= Dialect::draft4 ? "id" : "$id");
  std::vector<std::string> items;
  for (const Annotation& annotation : annotations) {
    std::string location = annotation.absoluteKeywordLocation;
    const UriParts parts = split_fragment(annotation.absoluteKeywordLocation);
    if (const auto resource = resources.find(parts.document); resource != resources.end()) {
      location = '#';
      append_to_uri(location, resource->second);
      location += parts.fragment;
    }
    items.push_back(json_object({{"keyword", quote(annotation.keyword)},
                                 {"instanceLocation", quote(annotation.instanceLocation)},
                                 {"keywordLocation", quote(location)},
                                 {"annotation", annotation.value}}));
  }
  return json_array(items);
}

std::string find_annotation_fault(Value annotations, const std::vector<Assertion>& assertions) {
  for (const Assertion& assertion : assertions) {
    const std::string actual = collect_annotations(annotations, assertion);
    if (!json::equal(json::Document(actual).root(), json::Document(assertion.expected).root())) {
      return fmt::format("expected the {} annotations at {} to be {}, got {}", quote(assertion.keyword),
                         quote(assertion.location), assertion.expected, actual);
    }
  }
  return "";
}

std::string find_verdict_fault(const Test& test, Outcome outcome) {
  if (!test.valid) return "";
  const Outcome expected = *test.valid ? Outcome::valid : Outcome::invalid;
  if (outcome == expected) return "";
  return fmt::format("expected {}, got {}", to_string(expected), to_string(outcome));
}

Result no_answer(std::string why) { return {Status::failed, std::move(why), false, true}; }

void as_text(const std::string& text, const std::function<void(const Form&)>& visit) {
  const Input input(text);
  visit({"text", &input});
}

std::vector<Result> run_case(const Case& test_case, const Options& options, EachForm forms) {
  try {
    CaseRunner runner(test_case, options);
    std::vector<Result> results;
    results.reserve(test_case.tests.size());
    for (const Test& test : test_case.tests) results.push_back(runner.run(test, forms));
    return results;
  } catch (const UnusableSchema& error) {
    const bool declined = options.regex != "auto" && is_usable_on_auto(test_case, options);
    const Problem& problem = error.problems().front();
    const std::string message =
        fmt::format("unusable schema at {}: {}", quote(problem.pointer), problem.message);
    return std::vector(test_case.tests.size(),
                       declined ? Result{Status::skipped, message} : no_answer(message));
  }
}

}  // namespace assay::suite
