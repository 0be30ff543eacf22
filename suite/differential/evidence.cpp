#include "differential/evidence.h"

#include <algorithm>
#include <cstdlib>

#include "support/text.h"
#include "support/uri.h"

namespace assay::suite {
namespace {

using generate::Tree;

const std::vector<Tree>& units_within(const Tree& unit) {
  return unit.at(unit.has("errors") ? "errors" : "annotations").children;
}

// An empty object stands in for what is not there.
const Tree& follow(const Tree& value, std::string_view pointer) {
  if (pointer.empty()) return value;
  const std::size_t end = std::min(pointer.find('/', 1), pointer.size());
  const std::string token = unescape_pointer_token(pointer.substr(1, end - 1));
  const std::size_t index = std::strtoul(token.c_str(), nullptr, 10);
  const bool is_item = value.type == Type::array && index < value.children.size();
  return follow(is_item ? value.children[index] : value.at(token), pointer.substr(end));
}

}  // namespace

Evidence::Evidence(const Case& of_case, std::string_view data, std::string_view verbose_output,
                   Testimony::Verdict theirs)
    : test_case(of_case), schema(Tree::parse(of_case.schema)), document(Tree::parse(data)), verdict(theirs) {
  read_subschema(Tree::parse(verbose_output));
}

// A resource is recognised by the end of its URI, which spares resolving identifiers a second time.
const Tree& Evidence::subschema_at(std::string_view uri) const {
  const std::size_t hash = uri.find('#');
  const Tree* resource = &schema;
  schema.any([&](const Tree& node) {
    const std::string& id = node.at(node.has("$id") ? "$id" : "id").text;
    const bool found = !id.empty() && uri.substr(0, hash).ends_with(id);
    if (found) resource = &node;
    return found;
  });
  return follow(*resource, assay::percent_decode(uri.substr(hash + 1)));
}

// The units of subschemas and of their keywords take turns down the tree.
void Evidence::read_subschema(const Tree& unit) {
  const Tree& subschema = subschema_at(unit.at("absoluteKeywordLocation").text);
  const Tree& instance = follow(document, unit.at("instanceLocation").text);
  for (const Tree& keyword : units_within(unit)) {
    const std::string& path = keyword.at("keywordLocation").text;
    steps_.push_back({path.substr(path.rfind('/') + 1), &subschema, unit.at("keywordLocation").text,
                      &instance, !keyword.at("valid").is_false()});
    for (const Tree& inner : units_within(keyword)) read_subschema(inner);
  }
}

bool Evidence::applied(Keywords keywords, const StepTest& test) const {
  return std::any_of(steps_.begin(), steps_.end(), [&](const Step& step) {
    return std::find(keywords.begin(), keywords.end(), step.keyword) != keywords.end() &&
           (!test || test(step));
  });
}

bool Evidence::applied_beside(const Step& step, Keywords keywords, const StepTest& test) const {
  return applied(keywords, [&](const Step& other) {
    return other.instance == step.instance && (other.schema_path + '/').starts_with(step.schema_path + '/') &&
           (!test || test(other));
  });
}

}  // namespace assay::suite
