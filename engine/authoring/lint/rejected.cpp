// Rules for the values that a schema holds and itself rejects: defaults, examples, and those of `enum` and
// `const`.
#include <fmt/format.h>

#include "authoring/lint/linter.h"
#include "authoring/lint/verdicts.h"
#include "schema/keywords.h"

namespace assay::linting {
namespace {

class RejectedValues : public RuleGroup {
 public:
  explicit RejectedValues(Linter& linter) : linter_(linter) {}

  void check(NodeId node) override {
    for (const Keyword& keyword : linter_.at(node).keywords) {
      if (schema::is_constant(keyword.op)) check_constants(node, keyword);
    }
    // They are read from the text, since editors use them even beside a `$ref` that hides them.
    for (const Member& member : linter_.at(node).value.members()) {
      if (member.name == "default") check_value(Rule::invalid_default, {node, member.name}, member.value);
      if (member.name == "example" && linter_.grammar_of(node).is_openapi())
        check_value(Rule::invalid_example, {node, member.name}, member.value);
      if (member.name == "examples" && member.value.type() == Type::array) check_examples(node, member);
    }
  }

 private:
  void check_constants(NodeId node, const Keyword& keyword) {
    if (linter_.at(node).keywords.size() == 1 || !linter_.wants(Rule::rejected_enum_value, node)) return;
    std::size_t index = 0;
    schema::each_constant(keyword, [&](Value value) {
      const std::size_t own_index = index++;
      if (!verdicts_.rejects(node, value)) return;
      const std::optional<Error> error = linter_.explain(node, value);
      if (!error) return;
      const std::string within = keyword.op == Op::constant ? "" : fmt::format("/{}", own_index);
      linter_.report(
          Rule::rejected_enum_value, {node, keyword.name, within, false},
          fmt::format("{} is listed but can never pass: {}", schema::excerpt(value), error->message));
    });
  }

  void check_examples(NodeId node, const Member& examples) {
    std::size_t index = 0;
    for (const Value example : examples.value.items())
      check_value(Rule::invalid_example, {node, examples.name, fmt::format("/{}", index++)}, example);
  }

  void check_value(Rule rule, Spot spot, Value value) {
    if (!linter_.wants(rule, spot.node) || !verdicts_.rejects(spot.node, value)) return;
    const std::optional<Error> error = linter_.explain(spot.node, value);
    if (!error) return;
    spot.within += error->instanceLocation;
    spot.is_name = error->aboutName;
    linter_.report(rule, spot,
                   fmt::format("the {} fails its own schema: {}",
                               rule == Rule::invalid_default ? "default" : "example", error->message));
  }

  Linter& linter_;
  walk::Walk walk_{linter_.graph, linter_.budget};
  Verdicts verdicts_{linter_, walk_};
};

}  // namespace

std::unique_ptr<RuleGroup> rejected_values(Linter& linter) {
  return std::make_unique<RejectedValues>(linter);
}

}  // namespace assay::linting
