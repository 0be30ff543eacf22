#include "authoring/lint/linter.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "api/compiled.h"
#include "assay/json.h"
#include "authoring/allowance.h"
#include "extras/with_compilation.h"
#include "json/tape.h"
#include "schema/keywords.h"

namespace assay {

const std::vector<LintRule>& lint_rules() {
  static const std::vector<LintRule> rules = {
      {"keyword-typo", "A member is nearly a keyword, and is ignored."},
      {"format-typo", "A format is nearly a known one, and is not checked."},
      {"other-dialect", "A keyword belongs to another dialect, and is ignored."},
      {"beside-ref", "A constraint stands beside a $ref that hides it."},
      {"ruled-out-by-type", "A keyword applies only to a type that the schema rejects."},
      {"missing-companion", "A keyword has no effect without another one."},
      {"misplaced", "A keyword stands inside \"properties\", or a property outside it."},
      {"crossed-bounds", "A lower bound is above its upper bound."},
      {"conflicting-types", "The types that a value must have exclude each other."},
      {"rejected-enum-value", "A value of \"enum\" or \"const\" fails the keywords beside it."},
      {"forbidden-required", "A property is both required and forbidden."},
      {"duplicate-branch", "Two branches of \"oneOf\" are the same, so neither can pass."},
      {"unreachable-branch", "No value can pass by way of a branch."},
      {"reference-cycle", "References lead in a circle that no document can leave."},
      {"invalid-default", "A default fails its own schema."},
      {"invalid-example", "An example fails its own schema."},
      {"unused-definition", "Nothing uses a definition."},
  };
  return rules;
}

namespace linting {
namespace {

// False if no rule has the name.
bool add_rule(Rules& rules, std::string_view name) {
  const auto found = std::ranges::find(lint_rules(), name, &LintRule::name);
  if (found == lint_rules().end()) return false;
  rules.set(static_cast<std::size_t>(found - lint_rules().begin()));
  return true;
}

Rules rules_named(const std::vector<std::string>& names) {
  Rules rules;
  for (const std::string& name : names) {
    if (add_rule(rules, name)) continue;
    std::vector<std::string_view> known;
    for (const LintRule& rule : lint_rules()) known.push_back(rule.name);
    throw std::invalid_argument(
        fmt::format("{} is not a rule; they are {}", schema::excerpt(name), fmt::join(known, ", ")));
  }
  return rules;
}

// Takes "a, b c". The list ends with the first word that is no rule, so that a reason may follow it.
void add_listed_rules(Rules& rules, std::string_view list) {
  constexpr std::string_view separators = " \t\r\n,;.:";
  do {
    list.remove_prefix(std::min(list.find_first_not_of(separators), list.size()));
    const std::string_view word = list.substr(0, list.find_first_of(separators));
    if (!add_rule(rules, word)) return;
    list.remove_prefix(word.size());
  } while (!list.empty());
}

// By `"$comment": "assay-ignore: a, b"` or `"x-assay-ignore": ["a", "b"]`. Strict validators take only the
// first, and OpenAPI 3.0 only the second.
Rules rules_ignored_by(Value schema) {
  constexpr std::string_view marker = "assay-ignore";
  Rules rules;
  if (schema.type() != Type::object) return rules;
  for (const auto& [name, value] : schema.members()) {
    if (name == "$comment" && value.type() == Type::string) {
      const std::size_t at = value.string().find(marker);
      if (at != std::string_view::npos) add_listed_rules(rules, value.string().substr(at + marker.size()));
    }
    if (name != "x-assay-ignore") continue;
    if (value.type() == Type::string) add_listed_rules(rules, value.string());
    if (value.type() != Type::array) continue;
    for (const Value item : value.items()) {
      if (item.type() == Type::string) add_rule(rules, item.string());
    }
  }
  return rules;
}

void check_subjects(Linter& linter, LintReport& report) {
  const std::uint64_t bytes = authoring::budgeted_bytes(linter.graph.text_bytes, authoring::lint_discount);
  const std::uint64_t steps = authoring::allowance_for(linter.options.limits, bytes);
  const std::uint64_t start = linter.budget.spent();
  NodeId in_hand = linter.graph.entry;
  linter.budget.attempt(steps, [&] {
    try {
      for (const auto make_group : {ignored_constraints, impossible_constraints, unused_definitions,
                                    forbidden_names, rejected_values}) {
        const std::unique_ptr<RuleGroup> group = make_group(linter);
        for (const NodeId node : linter.subjects()) {
          in_hand = node;
          group->check(node);
        }
      }
    } catch (const LimitReached& limit) {
      const LimitReached own(fmt::format("the rules passed their limit of {} steps", steps), "work");
      const bool is_own = limit.limit == own.limit && linter.budget.spent() - start > steps;
      report.message = fmt::format("linting stopped at {}: {}",
                                   schema::excerpt_uri("#" + pointer_to(linter.graph, in_hand)),
                                   is_own ? own.what() : limit.what());
      report.limit = limit.limit;
    }
    return true;
  });
}

LintReport run_rules(schema::Compilation& compilation, Rules disabled, std::string_view text) {
  Linter linter(compilation, disabled);
  LintReport report;
  try {
    check_subjects(linter, report);
  } catch (const EnoughFindings&) {
    report.truncated = true;
  }
  report.findings = linter.take_findings(text);
  return report;
}

}  // namespace

Linter::Linter(schema::Compilation& compilation, Rules disabled)
    : graph(compilation.graph),
      options(compilation.options),
      budget(compilation.budget),
      comparer(compilation.comparer),
      analysis(graph.nodes, budget),
      compilation_(compilation),
      is_reached_(graph.nodes.size()) {
  for (const schema::Link& link : compilation.links) {
    const NodeId target = link.keyword->edges[0].node;
    if (target != no_node) targets_.insert(at(target).value.address());
  }
  // Any dynamic anchor may be where a dynamic reference leads.
  std::vector<NodeId> roots = {graph.entry};
  for (const schema::Resource& resource : graph.resources) {
    for (const schema::DynamicAnchor anchor : resource.dynamic_anchors) roots.push_back(anchor.node);
  }
  reach(roots, is_reached_);
  choose_subjects(disabled);
}

bool Linter::is_own(NodeId node) const {
  return compilation_.origin_of(node).source == &compilation_.registry.entry();
}

void Linter::choose_subjects(Rules disabled) {
  silenced_.assign(graph.nodes.size(), Rules().set());
  // What holds for a node and for all below it. A parent may have been read after its child.
  struct Inherited {
    Rules ignored;
    bool is_in_entry = false;
  };
  std::vector<std::optional<Inherited>> inherited(graph.nodes.size());
  const auto inherit = [&](const auto& self, NodeId node) -> Inherited {
    budget.spend();
    if (node == no_node) return {disabled};
    std::optional<Inherited>& known = inherited[node];
    if (known) return *known;
    const Inherited above = self(self, at(node).parent);
    known =
        Inherited{above.ignored | rules_ignored_by(at(node).value), above.is_in_entry || node == graph.entry};
    return *known;
  };
  for (NodeId node = 0; node < graph.nodes.size(); ++node) {
    if (!is_own(node)) continue;
    const Inherited own = inherit(inherit, node);
    if (!own.is_in_entry && !is_reached_[node]) continue;
    silenced_[node] = own.ignored;
    // The members of an OpenAPI description are not keywords.
    const Value value = at(node).value;
    const bool is_description = at(node).parent == no_node && schema::Head(value).is_description;
    if (value.type() == Type::object && !is_description) subjects_.push_back(node);
  }
}

void Linter::reach(const std::vector<NodeId>& roots, std::vector<bool>& reached) {
  for (const NodeId root : roots) reached[root] = true;
  analysis.search(roots, [&](const Keyword& keyword, const auto& follow) {
    for (const Edge& edge : keyword.edges) {
      if (edge.node != no_node) reached[edge.node] = true;
      follow(edge.node);
    }
  });
}

void Linter::report(Rule rule, const Spot& spot, std::string message) {
  budget.spend(100);  // for the message, which may have been made in vain
  if (!wants(rule, spot.node) || rules_ignored_by(spot.about)[static_cast<std::size_t>(rule)]) return;
  if (!reported_.emplace(rule, spot.node, spot.keyword, spot.within).second) return;
  if (findings_.size() >= std::max<std::size_t>(options.limits.errors, 1)) throw EnoughFindings{};
  findings_.push_back({.rule = std::string(lint_rules()[static_cast<std::size_t>(rule)].name),
                       .keyword = std::string(spot.keyword),
                       .pointer = pointer_to(graph, spot.node) + pointer_step(spot.keyword) + spot.within,
                       .message = std::move(message),
                       .position = {}});
  is_name_.push_back(spot.is_name);
}

std::vector<LintFinding> Linter::take_findings(std::string_view text) {
  if (findings_.empty()) return {};
  std::vector<std::string> pointers;
  for (const LintFinding& finding : findings_) pointers.push_back(finding.pointer);
  const std::vector<Place> places = locate(text, pointers);
  for (std::size_t i = 0; i < places.size(); ++i)
    findings_[i].position = is_name_[i] ? places[i].name : places[i].value;
  std::ranges::stable_sort(findings_, {}, [](const LintFinding& finding) { return finding.position.offset; });
  return std::move(findings_);
}

std::string Linter::show(NodeId node) const {
  const std::string pointer = pointer_to(graph, node);
  budget.spend(50 + pointer.size());
  std::string fragment = schema::excerpt_uri("#" + pointer);
  if (is_own(node)) return fragment;
  return fmt::format("{} of {}", fragment,
                     compilation_.registry.show(compilation_.origin_of(node).source->name));
}

std::optional<Value> Linter::find_member(NodeId node, std::string_view name) {
  constexpr std::size_t few = 32;
  budget.spend(8);
  const Value value = at(node).value;
  if (value.type() != Type::object || value.size() <= few) return value.find(name);
  auto& index = members_[node];
  if (index.empty()) {
    for (const Member& member : value.members()) index.emplace(member.name, member.value);
  }
  const auto found = index.find(name);
  return found == index.end() ? std::nullopt : std::optional(found->second);
}

json::Kinds Linter::declared_kinds(NodeId node) {
  if (const json::Kinds* known = declared_kinds_.find(node)) return *known;
  json::Kinds kinds = json::all_kinds;
  for (const Keyword& keyword : at(node).keywords) {
    if (keyword.op == Op::type) kinds &= keyword.kinds;
    if (!is_conjunction(keyword.op)) continue;
    budget.spend(keyword.edges.size());
    for (const Edge& edge : keyword.edges) kinds &= analysis.summary(edge.node).truth.may;
  }
  declared_kinds_.set(node, kinds);
  return kinds;
}

std::optional<Error> Linter::explain(NodeId node, Value value) {
  if (!reporter_) reporter_ = std::make_unique<report::Reporter>(graph, options.custom_messages, budget);
  // The walk starts at the graph's entry point.
  struct Restore {
    NodeId& entry;
    NodeId value;
    ~Restore() { entry = value; }
  } const restore{compilation_.graph.entry, std::exchange(compilation_.graph.entry, node)};
  try {
    Report report;
    reporter_->explain(value, false, {}, nullptr, report);
    return std::move(report.errors.front());
  } catch (const LimitReached& limit) {
    if (!limit.limit.empty()) throw;
    return std::nullopt;  // a reference cycle, which has a rule of its own
  }
}

// All that a value holds lies on the tape between its start and its end.
bool holds_any(Value value, const Addresses& addresses) {
  if (value.type() < Type::array) return addresses.contains(value.address());
  const auto first = addresses.lower_bound(value.address());
  return first != addresses.end() && std::less<const void*>()(*first, json::TapeView(value).past_end());
}

std::string name_kinds(json::Kinds kinds) {
  using json::bit, json::Kind;
  constexpr std::pair<json::Kinds, std::string_view> names[] = {
      {bit(Kind::object), "objects"},  {bit(Kind::array), "arrays"},      {bit(Kind::string), "strings"},
      {json::number_kinds, "numbers"}, {json::boolean_kinds, "booleans"}, {bit(Kind::null), "null"}};
  std::vector<std::string_view> words;
  for (const auto& [some, name] : names) {
    if ((kinds & some) != 0) words.push_back(name);
  }
  if (words.size() < 2) return std::string(words.empty() ? "nothing" : words[0]);
  return fmt::format("{} and {}", fmt::join(words.begin(), words.end() - 1, ", "), words.back());
}

std::string pointer_step(std::string_view token) {
  std::string step;
  append_pointer_token(step, token);
  return step;
}

}  // namespace linting

LintReport lint(const Input& schema, const Options& options, const LintOptions& lint_options) {
  const linting::Rules disabled = linting::rules_named(lint_options.disabled);
  const std::optional<std::string_view> text = schema.text();
  if (!text) {
    LintReport report = lint(text_of_value(schema, options), options, lint_options);
    for (LintFinding& finding : report.findings) finding.position = {};
    return report;
  }
  return schema::with_compilation(*text, options, false, [&](schema::Compilation& compilation) {
    return linting::run_rules(compilation, disabled, *text);
  });
}

}  // namespace assay
