// Each rule names the circumstances in which ajv's fault can show. Most ask what the plain walk applied to
// which value, so a keyword that the document never reaches excuses nothing.
#include "differential/divergences.h"

#include <algorithm>
#include <cmath>
#include <set>

#include "assay/assay.h"
#include "assay/json.h"
#include "cases/fields.h"
#include "kit/display.h"

namespace assay::suite {
namespace {

using authoring::Tree;

const std::vector<Tree>& units_within(const Tree& unit) {
  return unit.at(unit.has("errors") ? "errors" : "annotations").children;
}

using Verdict = Testimony::Verdict;

bool answered(const Evidence& e) { return e.verdict == Verdict::valid || e.verdict == Verdict::invalid; }

bool refused_for(const Evidence& e, bool (*subschema_test)(const Tree&)) {
  return e.verdict == Verdict::refused && e.schema.any(subschema_test);
}

bool has_annotations(const Evidence& e) { return e.test_case.dialect >= Dialect::draft2019_09; }

// Within these, ajv generates other code, which stops at the first failure.
bool is_in_a_test(const Step& step) {
  const std::string path = step.schema_path + '/';
  return path.find("/not/") != std::string::npos || path.find("/if/") != std::string::npos;
}

bool is_beyond_a_double(const Tree& value) {
  if (value.type != Type::number) return false;
  const std::string digits = value.text.substr(0, value.text.find_first_of("eE"));
  const bool underflows =
      std::abs(value.nearest()) < 1e-307 && digits.find_first_of("123456789") != std::string::npos;
  return digits.size() > 15 || underflows || std::abs(value.nearest()) >= 1e21;
}

bool numbers_as_doubles(const Evidence& e) {
  return answered(e) && e.applied({"type", "const", "enum", "uniqueItems", "multipleOf", "minimum", "maximum",
                                   "exclusiveMinimum", "exclusiveMaximum"},
                                  [](const Step& step) {
                                    return step.instance->any(is_beyond_a_double) ||
                                           step.argument().any(is_beyond_a_double);
                                  });
}

bool binary_division(const Evidence& e) {
  return answered(e) && e.applied({"multipleOf"}, [](const Step& step) {
    const double quotient = step.instance->nearest() / step.argument().nearest();
    return step.on(Type::number) && step.valid != (quotient == std::floor(quotient));
  });
}

bool integer_spelling(const Evidence& e) {
  return answered(e) && e.test_case.dialect == Dialect::draft4 && e.applied({"type"}, [](const Step& step) {
    return !step.valid && step.on(Type::number) &&
           step.instance->nearest() == std::floor(step.instance->nearest()) &&
           step.argument().any([](const Tree& name) { return name.text == "integer"; });
  });
}

bool javascript_names(const Evidence& e) {
  const auto shadows_a_method = [](const Tree& value) {
    return value.has("constructor") || value.has("valueOf") || value.has("toString");
  };
  return e.applied({"const", "enum", "uniqueItems"}, [&](const Step& step) {
    return step.instance->any(shadows_a_method);
  }) || e.applied({"properties", "dependencies"}, [](const Step& step) {
    return step.argument().has("__proto__") && step.instance->has("__proto__");
  });
}

bool empty_name(const Evidence& e) {
  return answered(e) && e.applied({"required", "dependentRequired", "dependencies"}, [](const Step& step) {
    return is_in_a_test(step) && !step.valid && !step.instance->has("") &&
           step.argument().any(
               [](const Tree& name) { return name.type == Type::string && name.text.empty(); });
  });
}

bool nullable(const Evidence& e) {
  return answered(e) && e.applied({"type"}, [](const Step& step) {
    return step.on(Type::null) && step.schema->has("nullable");
  });
}

bool empty_enum(const Evidence& e) {
  return refused_for(e, [](const Tree& schema) {
    return schema.at("enum").type == Type::array && schema.at("enum").children.empty();
  });
}

bool unique_typed_items(const Evidence& e) {
  return answered(e) && e.applied({"uniqueItems"}, [&](const Step& step) {
    const bool some_item_is_of_another_type =
        step.schema->has("prefixItems") || e.applied({"type"}, [&](const Step& item) {
          return !item.valid && item.schema_path == step.schema_path + "/items";
        });
    return !step.valid && step.schema->at("items").has("type") && some_item_is_of_another_type;
  });
}

bool contains_on_empty_array(const Evidence& e) {
  return answered(e) && e.applied({"contains"}, [&](const Step& step) {
    return !step.valid && step.instance->children.empty() && e.applied({"contains"}, [&](const Step& other) {
      return other.schema == step.schema && other.on(Type::array) && other.valid;
    });
  });
}

bool short_tuple(const Evidence& e) {
  return answered(e) && e.applied({"prefixItems", "items"}, [](const Step& step) {
    return is_in_a_test(step) && step.on(Type::array) && step.argument().type == Type::array &&
           step.instance->children.size() < step.argument().children.size();
  });
}

bool siblings_of_ref(const Evidence& e) {
  return answered(e) && !has_annotations(e) && e.applied({"$ref"}, [](const Step& step) {
    return step.schema->has("type") || step.schema->has("$id") || step.schema->has("id");
  });
}

bool ref_beside_id(const Evidence& e) {
  return refused_for(e, [](const Tree& schema) {
    return schema.has("$id") && schema.at("$ref").text.find("#/") != std::string::npos && schema.has("$defs");
  });
}

// A usable schema repeats an identifier only where it is data.
bool id_in_unknown_keyword(const Evidence& e) {
  std::set<std::string> seen;
  return e.verdict == Verdict::refused && e.schema.any([&](const Tree& node) {
    return node.has("$id") && !seen.insert(node.at("$id").text).second;
  });
}

// ajv binds an anchor for good to the first subschema with it that it evaluates, and without one falls back
// on whatever it is compiling. So it is right where the target encloses the reference and all other such
// anchors.
bool ajv_may_miss_target(const Evidence& e, const Step& reference) {
  const auto has_anchor = [&](const Step& step) {
    if (reference.keyword == "$recursiveRef") return step.schema->at("$recursiveAnchor").text == "true";
    return '#' + step.schema->at("$dynamicAnchor").text == reference.argument().text;
  };
  const Step* first = e.first_step(has_anchor);
  if (first == nullptr || first->schema != reference.target) return true;
  const auto is_outside = [&](const Step& step) {
    return !(step.schema_path + '/').starts_with(first->schema_path + '/');
  };
  return is_outside(reference) || e.first_step([&](const Step& step) {
    return has_anchor(step) && step.schema != first->schema && is_outside(step);
  }) != nullptr;
}

bool dynamic_scope(const Evidence& e) {
  if (!has_annotations(e)) return false;
  if (e.verdict != Verdict::refused) {
    return e.applied({"$dynamicRef", "$recursiveRef"},
                     [&](const Step& step) { return ajv_may_miss_target(e, step); });
  }
  return refused_for(e, [](const Tree& schema) {
    return schema.has("$dynamicRef") && !schema.at("$dynamicRef").text.starts_with('#');
  });
}

bool one_dialect(const Evidence& e) {
  const auto names_another = [&](const Tree& schema) {
    return schema.has("$schema") && find_dialect(schema.at("$schema").text) != e.test_case.dialect;
  };
  const auto refers_to_another = [&](const Tree& schema) {
    const std::string& target = schema.at("$ref").text;
    const Registry* registry = e.test_case.registry.get();
    return registry != nullptr && registry->contains(target) &&
           names_another(Tree::parse(registry->at(target)));
  };
  return answered(e) && (e.schema.any(names_another) || e.schema.any(refers_to_another));
}

bool is_beside_branches(const Evidence& e, const Step& step) {
  return e.applied_beside(step, {"if", "anyOf", "oneOf", "dependentSchemas", "dependencies"});
}

// Whether `unevaluated*` met a value of its type in a step that passes the test.
bool unevaluated(const Evidence& e, const Evidence::StepTest& test) {
  return answered(e) && has_annotations(e) &&
         e.applied({"unevaluatedItems", "unevaluatedProperties"}, [&](const Step& step) {
           return step.on(step.keyword == "unevaluatedItems" ? Type::array : Type::object) &&
                  !step.instance->children.empty() && test(step);
         });
}

bool unevaluated_contains(const Evidence& e) {
  return unevaluated(
      e, [&](const Step& step) { return step.on(Type::array) && e.applied_beside(step, {"contains"}); });
}

bool unevaluated_branches(const Evidence& e) {
  return unevaluated(e, [&](const Step& step) { return is_beside_branches(e, step); });
}

bool pattern_properties_crash(const Evidence& e) {
  return e.verdict == Verdict::crashed && has_annotations(e) &&
         e.applied({"patternProperties"}, [&](const Step& step) {
           const bool is_beside_others = is_beside_branches(e, step) ||
                                         e.applied_beside(step, {"$ref", "$dynamicRef", "$recursiveRef"});
           return step.on(Type::object) && !step.instance->children.empty() && is_beside_others;
         });
}

// A needless escape, or a brace that is no part of a count or of an escape.
bool has_lenient_pattern(const Tree& schema) {
  const std::string& pattern = schema.at("pattern").text;
  for (std::size_t i = 0; i + 1 < pattern.size(); ++i) {
    if (pattern[i] == '{' && !is_digit(pattern[i + 1]) && (i < 2 || pattern[i - 2] != '\\')) return true;
    if (pattern[i] == '\\' && std::string_view("_-:@#%&=!,;~<>'\" ").find(pattern[++i]) != std::string::npos)
      return true;
  }
  return false;
}

bool lenient_patterns(const Evidence& e) { return refused_for(e, has_lenient_pattern); }

// The strings that ajv-formats wrongly accepts or wrongly rejects have a match of these patterns.
struct FormatFault {
  std::vector<std::string_view> formats;
  bool accepts;
  std::string_view pattern;
};

const FormatFault format_faults[] = {
    {{"idn-email", "idn-hostname", "iri", "iri-reference"}, true, ""},
    // An offset without its colon, a space for the "T", or an hour or minute too many before an offset.
    {{"time", "date-time"}, true, R"([+-]\d\d(\d\d)?$|^.{10}\s|(^|[Tt])(24:|\d\d:60:))"},
    {{"time", "date-time"}, false, R"(59\.9{15})"},
    {{"duration"}, true, R"(Y\d+D|H\d+S)"},
    {{"duration"}, false, "[a-z]"},
    {{"email"}, false, R"(^"|@\[|@[^.]*$)"},
    {{"hostname"}, true, R"(\.$|(^|\.)..--)"},
    // An authority with two "@" or a port that is no number, or any bracket.
    {{"uri", "uri-reference"},
     true,
     R"(^[^/]*//([^/?#]*@[^/?#]*@|([^/?#]*@)?[^/?#@]*:\d*[^\d/?#@][^/?#@]*([/?#]|$))|\[)"},
    {{"uri"}, false, "^[^:]*:([?#]|$)"},
    {{"uri-reference"}, true, R"("|^(?![A-Za-z][A-Za-z\d+.-]*:)[^/?#]*:)"},
    {{"uri-template"}, true, R"([\x7f-\x9f])"},
    {{"uri-template"}, false, R"('|\{[^}]*\w\.\w)"},
    {{"uuid"}, true, "^urn:uuid:"},
    {{"regex"}, true, R"(\\[A-Za-z]|[{}\]])"},
};

bool approximate_formats(const Evidence& e) {
  return answered(e) && e.test_case.formats == Formats::assert&& e.applied({"format"}, [](const Step& step) {
    return step.on(Type::string) && std::ranges::any_of(format_faults, [&](const FormatFault& fault) {
             if (fault.accepts == step.valid || std::ranges::count(fault.formats, step.argument().text) == 0)
               return false;
             const Schema pattern = compile(json_object({{"pattern", quote(fault.pattern)}}));
             return Validator(pattern).check(step.instance->to_json()) == Outcome::valid;
           });
  });
}

bool unchecked_content(const Evidence& e) {
  return e.verdict == Verdict::valid &&
         e.applied({"contentEncoding", "contentMediaType"}, [](const Step& step) { return !step.valid; });
}

bool old_dependencies(const Evidence& e) {
  if (!has_annotations(e)) return false;
  return e.applied({"dependencies"}, [](const Step& step) {
    return std::ranges::any_of(step.argument().names,
                               [&](const std::string& name) { return step.instance->has(name); });
  });
}

bool early_formats(const Evidence& e) {
  return answered(e) && !has_annotations(e) &&
         e.applied({"format", "contentEncoding", "contentMediaType"},
                   [](const Step& step) { return step.on(Type::string); });
}

// Regex libraries differ on what a line end or a character is, and need not have lookaround.
bool regex_dialect(const Evidence& e) {
  const auto is_odd = [](const std::string& text) {
    return std::ranges::any_of(
        text, [](unsigned char byte) { return byte == '\n' || byte == '\r' || byte > 0x7F; });
  };
  const auto looks_around = [](const std::string& text) { return text.find("(?") != std::string::npos; };
  if (!answered(e) && e.schema.any([&](const Tree& schema) {
        return looks_around(schema.at("pattern").text) ||
               std::ranges::any_of(schema.at("patternProperties").names, looks_around);
      })) {
    return true;
  }
  return e.applied({"pattern"},
                   [&](const Step& step) { return step.on(Type::string) && is_odd(step.instance->text); }) ||
         e.applied({"patternProperties"},
                   [&](const Step& step) { return std::ranges::any_of(step.instance->names, is_odd); });
}

// The meta-schemas of drafts 6 and 7 have been published both with and without these demands.
bool loose_enum(const Evidence& e) {
  return !has_annotations(e) && refused_for(e, [](const Tree& schema) {
    if (!schema.has("enum")) return false;
    const Schema strict = compile(R"({"minItems":1,"uniqueItems":true})");
    return strict.check(schema.at("enum").to_json()) == Outcome::invalid;
  });
}

bool proposed_keyword(const Evidence& e) {
  return e.schema.any([](const Tree& schema) { return schema.has("propertyDependencies"); });
}

// A case from the official suite's optional folder, or one that switches formats on.
bool optional_test(const Evidence& e) {
  return e.test_case.formats.has_value() || e.test_case.file.find("optional/") != std::string::npos;
}

constexpr Dialect latest = Dialect::draft2020_12;

const Divergence divergences[] = {
    {"numbers-as-doubles", "core 4.2.1", latest, R"({"maximum":9007199254740992})", "9007199254740993", false,
     numbers_as_doubles},
    {"binary-division", "validation 6.2.1", latest, R"({"multipleOf":0.01})", "19.99", true, binary_division},
    {"integer-spelling", "draft 4 core 3.5", Dialect::draft4, R"({"type":"integer"})", "1.0", false,
     integer_spelling},
    {"javascript-names", "core 10.3.2.1", latest, R"({"properties":{"__proto__":false}})",
     R"({"__proto__":1})", false, javascript_names},
    {"empty-name", "validation 6.5.3", latest, R"({"not":{"required":[""]}})", "{}", true, empty_name},
    {"nullable", "core 6.5", latest, R"({"type":"string","nullable":true})", "null", false, nullable},
    {"empty-enum", "validation 6.1.2", latest, R"({"enum":[]})", "1", false, empty_enum},
    {"unique-typed-items", "validation 6.4.3", latest,
     R"({"prefixItems":[{},{}],"items":{"type":"null"},"uniqueItems":true})", "[1,1]", false,
     unique_typed_items},
    {"contains-on-empty-array", "core 10.3.1.3", latest, R"({"items":{"contains":{"const":1}}})", "[[1],[]]",
     false, contains_on_empty_array},
    {"short-tuple", "core 10.3.1.1", latest, R"({"not":{"prefixItems":[false],"contains":{}}})", "[]", true,
     short_tuple},
    {"siblings-of-ref", "draft 7 core 8.3", Dialect::draft7,
     R"({"$ref":"#/definitions/a","type":"null","definitions":{"a":{}}})", "1", true, siblings_of_ref},
    {"ref-beside-id", "core 8.2.1", latest,
     R"({"$ref":"urn:a:b","$defs":{"a":{"$id":"urn:a:b","$ref":"#/$defs/b","$defs":{"b":{}}}}})", "1", true,
     ref_beside_id},
    {"id-in-unknown-keyword", "core 9.4.2", latest,
     R"({"$defs":{"a":{"$id":"urn:a:b"}},"x":{"$id":"urn:a:b","type":"null"}})", "1", true,
     id_in_unknown_keyword},
    {"dynamic-scope", "core 8.2.3.2", latest,
     R"({"items":{"$dynamicRef":"#a"},"$defs":{"a":{"$dynamicAnchor":"a","type":"null"}}})", "[1]", false,
     dynamic_scope},
    {"one-dialect", "core 9.3.2", latest,
     R"({"$ref":"urn:a:b","$defs":{"a":{"$id":"urn:a:b",)"
     R"("$schema":"http://json-schema.org/draft-07/schema#","prefixItems":[false]}}})",
     "[1]", true, one_dialect},
    {"unevaluated-contains", "core 11.2", latest, R"({"contains":{"type":"null"},"unevaluatedItems":false})",
     "[null,1]", false, unevaluated_contains},
    {"unevaluated-branches", "core 11.3", latest,
     R"({"if":{"properties":{"a":true}},"unevaluatedProperties":false})", R"({"a":1})", true,
     unevaluated_branches},
    {"pattern-properties-crash", "core 10.3.2.2", latest,
     R"({"anyOf":[{"additionalProperties":false}],"patternProperties":{"a":{}}})", R"({"a":1})", false,
     pattern_properties_crash},
    {"lenient-patterns", "core 6.4", latest, R"({"pattern":"\\_"})", R"("_")", true, lenient_patterns},
    {"approximate-formats", "validation 7.3", latest, R"({"format":"uri"})", R"("a:")", true,
     approximate_formats, Formats::assert},
    {"unchecked-content", "draft 7 validation 8.2", Dialect::draft7, R"({"contentEncoding":"base64"})",
     R"("%")", false, unchecked_content, Formats::assert},
};

std::vector<Divergence> list_optional_behaviours() {
  std::vector<Divergence> list = {
      {"old-dependencies", "validation appendix A", latest, R"({"dependencies":{"a":["b"]}})", R"({"a":1})",
       false, old_dependencies},
      {"early-formats", "draft 7 validation 7.2", Dialect::draft7, R"({"format":"date"})", R"("a")", true,
       early_formats},
      {"regex-dialect", "core 6.4", latest, R"({"pattern":"a$"})", R"("a\n")", false, regex_dialect},
      {"loose-enum", "draft 7 validation 6.1.2", Dialect::draft7, R"({"enum":[2,2.0]})", "2", true,
       loose_enum},
      {"proposed-keyword", "core 6.5", Dialect::v1, R"({"propertyDependencies":{"a":{"b":true}}})", "{}",
       true, proposed_keyword},
      {"optional-test", "validation 7.2", latest, R"({"format":"date"})", R"("a")", false, optional_test,
       Formats::assert},
  };
  for (const Divergence& shared : divergences) {
    const std::set<std::string_view> optional = {"numbers-as-doubles", "integer-spelling",
                                                 "id-in-unknown-keyword", "one-dialect", "lenient-patterns"};
    if (optional.contains(shared.name)) list.push_back(shared);
  }
  return list;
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
  return resource->follow_fragment(uri.substr(hash + 1));
}

// The units of subschemas and of their keywords take turns down the tree.
void Evidence::read_subschema(const Tree& unit) {
  const Tree& subschema = subschema_at(unit.at("absoluteKeywordLocation").text);
  const Tree& instance = document.follow(unit.at("instanceLocation").text);
  for (const Tree& keyword : units_within(unit)) {
    const std::string& path = keyword.at("keywordLocation").text;
    steps_.push_back({path.substr(path.rfind('/') + 1), &subschema, unit.at("keywordLocation").text,
                      &instance, !keyword.at("valid").is_false()});
    const std::size_t step = steps_.size() - 1;
    for (const Tree& inner : units_within(keyword)) {
      steps_[step].target = &subschema_at(inner.at("absoluteKeywordLocation").text);
      read_subschema(inner);
    }
  }
}

const Step* Evidence::first_step(const StepTest& test) const {
  const auto found = std::ranges::find_if(steps_, test);
  return found == steps_.end() ? nullptr : &*found;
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

std::span<const Divergence> ajv_divergences() { return divergences; }

bool is_ajv(std::string_view implementation) { return implementation.starts_with("ajv "); }

std::span<const Divergence> divergences_of(std::string_view implementation) {
  static const std::vector<Divergence> optional_behaviours = list_optional_behaviours();
  return is_ajv(implementation) ? ajv_divergences() : optional_behaviours;
}

Case example_of(const Divergence& divergence) {
  Case example;
  example.file = "divergences";
  example.description = divergence.name;
  example.schema = divergence.schema;
  example.dialect = divergence.dialect;
  example.formats = divergence.formats;
  if (example.dialect == Dialect::v1) example.group = Group::proposals;
  example.tests = {{std::string(divergence.section), std::string(divergence.data), divergence.valid}};
  return example;
}

}  // namespace assay::suite
