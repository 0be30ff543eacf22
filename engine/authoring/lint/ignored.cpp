// Rules for constraints that the author wrote and that validation passes over.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <unordered_map>

#include "authoring/lint/linter.h"
#include "format/formats.h"
#include "report/spelling.h"
#include "schema/keywords.h"
#include "support/text.h"

namespace assay::linting {
namespace {

using schema::excerpt;
using schema::Grammar;
using schema::KeywordSpec;

constexpr std::array drafts = {Dialect::draft3,       Dialect::draft4,       Dialect::draft6, Dialect::draft7,
                               Dialect::draft2019_09, Dialect::draft2020_12, Dialect::v1};

std::string name_dialect(Dialect dialect) {
  if (dialect == Dialect::openapi_3_0) return "OpenAPI 3.0";
  if (dialect == Dialect::openapi_3_1) return "OpenAPI 3.1";
  return fmt::format("{}{}", dialect == Dialect::v1 ? "" : "draft ", to_string(dialect));
}

// Whether the keyword can change an outcome under default options.
bool constrains(const KeywordSpec& spec) {
  if (spec.vocabulary == schema::vocabulary::content) return false;
  return spec.op || spec.name == "minContains" || spec.name == "maxContains" || spec.name == "nullable";
}

bool is_keyword_anywhere(std::string_view name) {
  return std::ranges::count(schema::keyword_table(), name, &KeywordSpec::name) > 0;
}

// Vendors mark their keywords with a prefix, as in "x-order" and "ui:widget", and authors switch a keyword
// off with one, as in "_required".
bool is_marked_as_foreign(std::string_view name) {
  if (name.empty() || name.starts_with("x-") || name.starts_with("X-")) return true;
  const char first = to_lower(name[0]);
  const bool starts_plainly = (first >= 'a' && first <= 'z') || first == '$' || first == ' ';
  return !starts_plainly || name.substr(0, name.size() - 1).find(':') != std::string_view::npos;
}

// What to write in place of a keyword that the dialect lacks.
std::string_view advice_on(std::string_view keyword, Dialect draft) {
  if (keyword == "const") return R"(use "enum" with one value)";
  if (keyword == "nullable") return R"(add "null" to the type)";
  if (keyword == "additionalItems" && draft >= Dialect::draft2020_12) return R"(use "items")";
  if (keyword == "prefixItems" && draft >= Dialect::draft4) return R"(use "items" with a list)";
  if (keyword == "divisibleBy") return R"(use "multipleOf")";
  if (keyword == "extends") return R"(use "allOf")";
  if (keyword == "dependentRequired" || keyword == "dependentSchemas") return R"(use "dependencies")";
  return R"(name a dialect that has it in "$schema")";
}

// "tsType" and "formatter" are other words, and not slips for "type" and "format".
bool is_close_in_length(std::string_view written, std::string_view known) {
  const std::size_t most_added = known.size() < 8 ? 1 : 2;
  return written.size() <= known.size() + most_added && known.size() <= written.size() + 2;
}

// These are near a keyword or a format by chance, and have a meaning of their own.
bool is_word_of_its_own(std::string_view name) {
  constexpr std::array<std::string_view, 10> words = {"container", "cost", "deprecation", "net", "note",
                                                      "scheme",    "uid",  "ulid",        "urn", "when"};
  return std::ranges::count(words, name) > 0;
}

class IgnoredConstraints : public RuleGroup {
 public:
  explicit IgnoredConstraints(Linter& linter) : linter_(linter) {
    for (const schema::Node& node : linter.graph.nodes) {
      // `unevaluated*` come last.
      has_unevaluated_ |= !node.keywords.empty() && schema::is_unevaluated(node.keywords.back().op);
    }
  }

  void check(NodeId node) override {
    if (is_hidden_by_ref(node)) return check_beside_ref(node);
    for (const schema::Note& note : linter_.at(node).notes) {
      if (note.role == schema::Note::Role::unknown_keyword) {
        check_unknown(node, note.name, note.value);
      } else if (note.name == "format") {
        check_format(node, note.value.string());
      }
    }
    check_types(node);
    check_companions(node);
    check_property_names(node);
  }

 private:
  bool has(NodeId node, std::string_view member) const {
    return linter_.find_member(node, member).has_value();
  }

  bool is_hidden_by_ref(NodeId node) const {
    return schema::ref_hides_siblings(linter_.grammar_of(node).draft) &&
           linter_.analysis.find_keyword(node, Op::ref) != nullptr;
  }

  // Whether some draft would take the value for that keyword.
  bool suits(std::string_view keyword, Value value) const {
    return std::ranges::any_of(drafts, [&](Dialect draft) {
      return schema::Preflight{draft, linter_.comparer, linter_.budget}.allows(keyword, value);
    });
  }

  // Unknown members

  void check_unknown(NodeId node, std::string_view name, Value value) {
    if (is_marked_as_foreign(name)) return;
    linter_.budget.spend(100);
    if (is_keyword_anywhere(name)) return check_other_dialect(node, name, value);
    // A member that references lead into is a place for definitions, whatever its name.
    if (linter_.holds_target(value)) return;
    const std::string_view meant = nearest_keyword(name, linter_.grammar_of(node));
    if (!meant.empty() && !has(node, meant) && suits(meant, value)) {
      linter_.report(Rule::keyword_typo, {node, name},
                     fmt::format("{} is not a keyword; did you mean {}?", excerpt(name), excerpt(meant)));
    } else if (is_stray_property(node, value)) {
      linter_.report(
          Rule::misplaced, {node, name, "", true, value},
          fmt::format(R"({} is not a keyword; did you mean to put it inside "properties"?)", excerpt(name)));
    }
  }

  std::string_view nearest_keyword(std::string_view name, const Grammar& grammar) {
    // A schema that has a vendor's keyword at all has it many times.
    const auto [known, is_new] = nearest_keywords_.try_emplace(name);
    if (is_new && !is_word_of_its_own(name)) {
      report::Speller speller(name, linter_.budget);
      for (const KeywordSpec& spec : schema::keyword_table()) {
        if (is_close_in_length(name, spec.name)) speller.consider(spec.name);
      }
      known->second = speller.nearest().value_or("");
    }
    // A comment does its job under any name.
    const std::string_view meant = known->second;
    const KeywordSpec* spec = schema::find_keyword(meant, grammar);
    return spec != nullptr && meant != "$comment" ? meant : std::string_view{};
  }

  // As "name" in {"type": "object", "name": {"type": "string"}}.
  bool is_stray_property(NodeId node, Value value) {
    const Value type = value.find("type").value_or(Value{});
    const bool has_type = type.type() == Type::string && schema::kinds_named(type.string(), Dialect::v1) != 0;
    const bool has_ref = value.find("$ref").value_or(Value{}).type() == Type::string;
    if (!has_type && !has_ref) return false;
    return linter_.declared_kinds(node) == json::bit(json::Kind::object) ||
           linter_.analysis.find_keyword(node, Op::properties) != nullptr;
  }

  void check_other_dialect(NodeId node, std::string_view name, Value value) {
    const Grammar& grammar = linter_.grammar_of(node);
    // A meta-schema that leaves out a vocabulary does so on purpose.
    if (schema::find_keyword(name, schema::official_grammar(grammar.dialect())) != nullptr) return;
    const KeywordSpec& spec = *std::ranges::find(schema::keyword_table(), name, &KeywordSpec::name);
    if (!constrains(spec) || ((name == "then" || name == "else") && has(node, "if"))) return;
    if (name == "nullable" ? !is_nullable_in_vain(node) : !suits(name, value)) return;
    if (linter_.holds_target(value) && spec.takes == schema::Takes::schema_map) return;
    linter_.report(Rule::other_dialect, {node, name},
                   fmt::format("{} is ignored in {}; {}", excerpt(name), name_dialect(grammar.dialect()),
                               advice_on(name, grammar.draft)));
  }

  bool is_nullable_in_vain(NodeId node) {
    return json::has_true(linter_.at(node).value, "nullable") &&
           linter_.analysis.summary(node).truth.fails(json::bit(json::Kind::null));
  }

  // Formats

  bool is_known_format(NodeId node, std::string_view name) const {
    return format::find(name, linter_.grammar_of(node).draft, Formats::assert) != nullptr ||
           linter_.options.custom_formats.contains(name);
  }

  void check_format(NodeId node, std::string_view name) {
    if (is_known_format(node, name) || is_marked_as_foreign(name) || is_word_of_its_own(name)) return;
    report::Speller speller(name, linter_.budget);
    const auto consider = [&](std::string_view known) {
      // Short names are near each other by chance, as "mime" and "time" are, and "uuid4" means more than
      // "uuid".
      const bool differs_at_once = name.size() <= 4 && to_lower(name[0]) != known[0];
      const bool adds_version = name.starts_with(known) && is_digit(name.back());
      if (!differs_at_once && !adds_version && is_close_in_length(name, known) &&
          is_known_format(node, known))
        speller.consider(known);
    };
    for (const std::string_view known : format::standard_names()) consider(known);
    for (const auto& custom : linter_.options.custom_formats) {
      if (!custom.first.empty()) consider(custom.first);
    }
    // A format for numbers is a vendor's.
    if (!speller.nearest() || (linter_.declared_kinds(node) & json::bit(json::Kind::string)) == 0) return;
    linter_.report(Rule::format_typo, {node, "format", "", false},
                   fmt::format("{} is not a known format, so nothing checks it; did you mean {}?",
                               excerpt(name), excerpt(*speller.nearest())));
  }

  // Beside `$ref`

  void check_beside_ref(NodeId node) {
    const Grammar& grammar = linter_.grammar_of(node);
    const Value value = linter_.at(node).value;
    const schema::Head head(value);
    std::string_view first;
    std::vector<std::string> lost;
    for (const Member& member : value.members()) {
      if (!head.hides(member.name, grammar, true)) continue;
      const KeywordSpec* spec = schema::find_keyword(member.name, grammar);
      if (spec == nullptr) check_unknown(node, member.name, member.value);
      if (spec == nullptr || !constrains(*spec) || would_add_nothing(node, member)) continue;
      if (lost.empty()) first = member.name;
      lost.push_back(excerpt(member.name));
    }
    if (lost.empty()) return;
    std::string_view advice = grammar.draft == Dialect::draft3 ? R"(put the reference in "extends")"
                                                               : R"(put the reference in "allOf")";
    // Within `allOf` the target would still reject null.
    if (lost.size() == 1 && first == "nullable") advice = R"(put it beside the target's "type")";
    linter_.report(Rule::beside_ref, {node, first},
                   fmt::format(R"({} ignores {} beside "$ref"; {})", name_dialect(grammar.dialect()),
                               fmt::join(lost, ", "), advice));
  }

  // Authors often repeat what the target says, for the reader's sake.
  bool would_add_nothing(NodeId node, const Member& member) {
    const auto [name, value] = member;
    const schema::Summary summary = linter_.analysis.summary(node);
    const std::optional<Value> own = linter_.find_member(summary.target, name);
    if (summary.target != node && own && linter_.comparer.equal(*own, value, linter_.budget)) return true;
    if (name == "nullable") return !is_nullable_in_vain(node);
    if (name == "format") return value.type() != Type::string || !is_known_format(node, value.string());
    if (name == "type") return (summary.truth.may & ~kinds_in_type(node, value)) == 0;
    if (name == "const" || name == "enum") return false;
    if (value.type() == Type::boolean) return value.boolean() == (name != "uniqueItems");
    return value.type() >= Type::array && value.size() == 0 && name != "not";
  }

  json::Kinds kinds_in_type(NodeId node, Value type) const {
    if (type.type() == Type::array) {
      json::Kinds kinds = 0;
      for (const Value name : type.items()) {
        if (name.type() == Type::string) kinds |= kinds_in_type(node, name);
      }
      return kinds;
    }
    if (type.type() != Type::string) return json::all_kinds;
    const json::Kinds kinds = schema::kinds_named(type.string(), linter_.grammar_of(node).draft);
    // A summary does not tell 1.0 from 1.5.
    return kinds == json::bit(json::Kind::integer) ? json::number_kinds : kinds;
  }

  // Types

  void check_types(NodeId node) {
    const json::Kinds allowed = linter_.declared_kinds(node);
    if (allowed == json::all_kinds || allowed == 0) return;
    const auto check_applies = [&](std::string_view keyword, json::Kinds applies_to) {
      if (applies_to == 0 || (applies_to & allowed) != 0 || !has(node, keyword)) return;
      linter_.report(Rule::ruled_out_by_type, {node, keyword},
                     fmt::format("{} applies to {}, but this schema allows only {}", excerpt(keyword),
                                 name_kinds(applies_to), name_kinds(allowed)));
    };
    for (const Keyword& keyword : linter_.at(node).keywords) {
      if (schema::is_dependency(keyword.op)) check_applies(keyword.name, json::bit(json::Kind::object));
      if (keyword.op == Op::type || keyword.name == "format" || schema::is_in_place(keyword.op)) continue;
      check_applies(keyword.name, static_cast<json::Kinds>(~linter_.analysis.truth_of(keyword).sure));
    }
    // Also where formats only annotate. One such as "int64" may well describe a string.
    const Value format = linter_.at(node).value.find("format").value_or(Value{});
    if (format.type() == Type::string && is_known_format(node, format.string()))
      check_applies("format", json::bit(json::Kind::string));
  }

  // Companions

  void check_companions(NodeId node) {
    const Grammar& grammar = linter_.grammar_of(node);
    const Value value = linter_.at(node).value;
    const auto needs = [&](std::string_view keyword, std::string_view companion) {
      if (schema::find_keyword(keyword, grammar) == nullptr) return;
      linter_.report(Rule::missing_companion, {node, keyword},
                     fmt::format("{} has no effect without {} beside it", excerpt(keyword), companion));
    };
    for (const auto& [name, member] : value.members()) {
      if ((name == "then" || name == "else") && !has(node, "if")) needs(name, R"("if")");
      // Alone, it can still mark what is evaluated.
      if (name == "if" && !has(node, "then") && !has(node, "else") && !has_unevaluated_)
        needs(name, R"("then" or "else")");
      if ((name == "minContains" || name == "maxContains") && !has(node, "contains"))
        needs(name, R"("contains")");
      if (name == "additionalItems" && asks_in_vain(value.find("items"), member))
        needs(name, R"(a list of "items")");
    }
  }

  // Beside one schema for all items, `false` asks for what is so already.
  static bool asks_in_vain(std::optional<Value> items, Value additional_items) {
    if (items && items->type() == Type::array) return false;
    if (additional_items.type() == Type::boolean) return !additional_items.boolean() && !items;
    return additional_items.type() == Type::object && additional_items.size() > 0;
  }

  // Keywords inside `properties`

  // One whose value is no schema, such as a list of `required` names, has made the schema unusable.
  void check_property_names(NodeId node) {
    const Keyword* properties = linter_.analysis.find_keyword(node, Op::properties);
    if (properties == nullptr) return;
    for (const Edge& edge : properties->edges) {
      if (!is_keyword_in_disguise(edge) || is_required(node, edge.name)) continue;
      if (describes_schemas(*properties)) return;
      linter_.report(
          Rule::misplaced, {node, "properties", pointer_step(edge.name), true, linter_.at(edge.node).value},
          fmt::format(R"({} here is the name of a property; did you mean to put it beside "properties"?)",
                      excerpt(edge.name)));
    }
  }

  bool is_keyword_in_disguise(const Edge& property) const {
    const std::string_view name = property.name;
    const schema::Node& node = linter_.at(property.node);
    if (name == "additionalProperties" || name == "unevaluatedProperties" || name == "propertyNames")
      return !node.value.find("description") && !node.value.find("title");
    // These hold schemas by name, which as a schema are nothing but unknown members.
    const bool holds_names = name == "properties" || name == "patternProperties" || name == "definitions" ||
                             name == "$defs" || name == "dependencies" || name == "dependentSchemas" ||
                             name == "dependentRequired";
    const auto is_entry = [](const schema::Note& note) {
      return note.role == schema::Note::Role::unknown_keyword && note.value.type() >= Type::array &&
             !note.name.starts_with("x-");
    };
    return holds_names && node.keywords.empty() && !node.notes.empty() &&
           std::ranges::all_of(node.notes, is_entry) && !linter_.holds_target(node.value);
  }

  bool is_required(NodeId node, std::string_view name) const {
    const Keyword* required = linter_.analysis.find_keyword(node, Op::required);
    return required != nullptr && std::ranges::count(required->edges, name, &Edge::name) > 0;
  }

  // The properties of a meta-schema, or of a format like OpenAPI, are keywords on purpose.
  bool describes_schemas(const Keyword& properties) const {
    const auto is_a_described_keyword = [&](const Edge& edge) {
      constexpr std::string_view telling[] = {"$ref",        "allOf",     "anyOf",      "oneOf",
                                              "not",         "minLength", "properties", "patternProperties",
                                              "uniqueItems", "multipleOf"};
      return std::ranges::count(telling, edge.name) > 0 && !is_keyword_in_disguise(edge);
    };
    return std::ranges::any_of(properties.edges, is_a_described_keyword);
  }

  Linter& linter_;
  bool has_unevaluated_ = false;
  std::unordered_map<std::string_view, std::string_view> nearest_keywords_;
};

}  // namespace

std::unique_ptr<RuleGroup> ignored_constraints(Linter& linter) {
  return std::make_unique<IgnoredConstraints>(linter);
}

}  // namespace assay::linting
