#include "driver/annotations.h"

#include <map>

#include <fmt/format.h>

#include "assay/json.h"
#include "driver/fields.h"
#include "driver/forms.h"
#include "support/text.h"
#include "support/uri.h"

namespace assay::suite {
namespace {

// The pointer to each resource of a document, by the resource's URI.
using ResourcePointers = std::map<std::string, std::string, std::less<>>;

void find_resources(Value value, std::string_view id_keyword, std::string base, const std::string& pointer,
                    ResourcePointers& resources) {
  if (const std::string id = string_or_empty(value, id_keyword); !id.empty() && id[0] != '#') {
    base = resolve_uri(base, id);
  }
  resources.emplace(base, pointer);
  const auto descend = [&](std::string_view token, Value child) {
    std::string child_pointer = pointer;
    append_pointer_token(child_pointer, token);
    find_resources(child, id_keyword, base, child_pointer, resources);
  };
  if (value.type() == Type::object) {
    for (const Member& member : value.members()) descend(member.name, member.value);
  } else if (value.type() == Type::array) {
    std::size_t index = 0;
    for (const Value item : value.items()) descend(std::to_string(index++), item);
  }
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

}  // namespace

std::string write_annotations(const std::vector<Annotation>& annotations, std::string_view schema,
                              Dialect dialect) {
  ResourcePointers resources;
  find_resources(json::Document(schema).root(), dialect <= Dialect::draft4 ? "id" : "$id", "", "", resources);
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
    if (!are_equal(actual, assertion.expected)) {
      return fmt::format("expected the {} annotations at {} to be {}, got {}", quote(assertion.keyword),
                         quote(assertion.location), assertion.expected, actual);
    }
  }
  return "";
}

}  // namespace assay::suite
