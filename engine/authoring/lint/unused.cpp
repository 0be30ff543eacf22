// The rule for definitions that a schema no longer uses.
#include <fmt/format.h>

#include <algorithm>

#include "authoring/lint/linter.h"
#include "json/pointer.h"
#include "schema/keywords.h"
#include "support/uri.h"

namespace assay::linting {
namespace {

bool holds_definitions(const Member& member) {
  return (member.name == "$defs" || member.name == "definitions") && member.value.type() == Type::object;
}

// Other documents can name such a definition without knowing where it lies.
bool has_public_name(Value definition) {
  const auto names_it = [&](std::string_view keyword) {
    const Value name = definition.find(keyword).value_or(Value{});
    return name.type() == Type::string && !name.string().starts_with("#/");
  };
  return names_it("$id") || names_it("id") || names_it("$anchor") || names_it("$dynamicAnchor");
}

class UnusedDefinitions : public RuleGroup {
 public:
  explicit UnusedDefinitions(Linter& linter) : linter_(linter) {}

  void check(NodeId node) override {
    for (const Member& member : linter_.at(node).value.members()) {
      if (holds_definitions(member)) check_definitions(node, member);
    }
  }

 private:
  void check_definitions(NodeId node, const Member& definitions) {
    // An entry point uses only a part of its document. Within an unused definition, all is unused.
    if (linter_.graph.entry != 0 || !linter_.wants(Rule::unused_definition, node)) return;
    if (!is_library_) survey();
    if (is_library_ == true || !is_used(linter_.at(node).value)) return;
    for (const auto& [name, definition] : definitions.value.members()) {
      const bool is_comment = name.starts_with("//") || definition.type() == Type::string;
      if (is_comment || is_used(definition)) continue;
      linter_.report(Rule::unused_definition, {node, definitions.name, pointer_step(name), true, definition},
                     fmt::format("nothing uses the definition {}", schema::excerpt(name)));
    }
  }

  bool is_used(Value value) const { return holds_any(value, used_); }

  // Finds what is used, and whether the document is a library.
  void survey() {
    const Value root = linter_.at(0).value;
    std::vector<NodeId> roots;
    for (NodeId node = 0; node < linter_.graph.nodes.size(); ++node) {
      if (linter_.is_reached(node)) roots.push_back(node);
    }
    note_mentions(root, false, roots);
    std::vector<bool> reached(linter_.graph.nodes.size());
    linter_.reach(roots, reached);
    for (NodeId node = 0; node < reached.size(); ++node) {
      if (reached[node]) used_.insert(linter_.at(node).value.address());
    }

    std::size_t used = 0;
    std::size_t unused = 0;
    for (const Member& member : root.members()) {
      if (!holds_definitions(member)) continue;
      for (const Member& definition : member.value.members()) ++(is_used(definition.value) ? used : unused);
    }
    const auto says_more_than_type = [](const Keyword& keyword) { return keyword.op != Op::type; };
    constexpr std::size_t few = 3;
    is_library_ =
        std::ranges::none_of(linter_.at(0).keywords, says_more_than_type) || (unused > few && unused > used);
  }

  // Validation is not the only user of a definition. A pointer to it may stand where no keyword reads it:
  // beside a `$ref` that hides it, in a vendor's keyword or in a discriminator's mapping.
  void note_mentions(Value value, bool is_definition, std::vector<NodeId>& roots) {
    linter_.budget.spend(2);
    if (is_definition && has_public_name(value)) use(value, roots);
    if (value.type() == Type::array) {
      for (const Value item : value.items()) note_mentions(item, false, roots);
    } else if (value.type() == Type::object) {
      note_members(value, roots);
    } else if (value.type() == Type::string && value.string().starts_with("#/")) {
      const std::string pointer = percent_decode(value.string().substr(1));
      const std::span<const json::Stop> stops = walker_.follow(linter_.at(0).value, pointer);
      if (!stops.empty()) use(stops.back().value, roots);
    }
  }

  void note_members(Value object, std::vector<NodeId>& roots) {
    const bool is_read = linter_.node_of(object) != no_node;
    for (const Member& member : object.members()) {
      // The graph has the references that were read, and an identifier may merely repeat its own pointer.
      if ((is_read && member.name == "$ref") || member.name == "$id" || member.name == "id") {
        if (member.value.type() == Type::string) continue;
      }
      if (!is_read || !holds_definitions(member)) {
        note_mentions(member.value, false, roots);
        continue;
      }
      for (const Member& definition : member.value.members()) note_mentions(definition.value, true, roots);
    }
  }

  void use(Value value, std::vector<NodeId>& roots) {
    used_.insert(value.address());
    if (const NodeId node = linter_.node_of(value); node != no_node) roots.push_back(node);
  }

  Linter& linter_;
  json::PointerWalker walker_{*std::pmr::get_default_resource(), linter_.budget};
  std::optional<bool> is_library_;  // once it is surveyed
  Addresses used_;
};

}  // namespace

std::unique_ptr<RuleGroup> unused_definitions(Linter& linter) {
  return std::make_unique<UnusedDefinitions>(linter);
}

}  // namespace assay::linting
