// Cuts a document where an embedded resource has another meta-schema than the schema around it.
#include <unordered_map>

#include "assay/assay.h"
#include "extras/placing_writer.h"
#include "extras/with_compilation.h"
#include "schema/compilation.h"

namespace assay::schema {
namespace {

class Cutter {
 public:
  explicit Cutter(Compilation& compilation) : state_(compilation), graph_(compilation.graph) {}

  std::vector<SchemaPart> cut() {
    for (ResourceId resource = 1; resource < graph_.resources.size(); ++resource) {
      const NodeId root = graph_.resources[resource].root;
      const NodeId parent = graph_.nodes[root].parent;
      if (parent != no_node && meta_schema_at(root) != meta_schema_at(parent)) {
        roots_.emplace(graph_.nodes[root].value.address(), root);
      }
    }
    add_part(0, "");
    return std::move(parts_);
  }

 private:
  // A dialect that extends a draft, as OpenAPI's do, has no meta-schema here but that draft's.
  std::string_view meta_schema_at(NodeId node) const {
    const Grammar& grammar = state_.origin_of(node).grammar;
    return state_.registry.registered_meta_schema(grammar).source ? grammar.meta_schema
                                                                  : meta_schema_uri(grammar.draft);
  }

  void add_part(NodeId root, const std::string& pointer) {
    state_.budget.spend(pointer.size());
    const std::size_t index = parts_.size();
    parts_.push_back({pointer, std::string(meta_schema_at(root)), {}});
    PlacingWriter out(0);
    write_content(graph_.nodes[root].value, pointer, out);
    parts_[index].text = out.take();
  }

  void write_child(Value value, const std::string& start, PlacingWriter& out) {
    const auto root = roots_.find(value.address());
    if (root == roots_.end()) return write_content(value, start, out);
    add_part(root->second, start + out.next_pointer());
    out.literal("{}");
  }

  void write_content(Value value, const std::string& start, PlacingWriter& out) {
    state_.budget.spend(4);
    if (value.type() == Type::object) {
      out.open('{');
      for (const Member& member : value.members()) {
        out.name(member.name);
        write_child(member.value, start, out);
      }
      out.close('}');
    } else if (value.type() == Type::array) {
      out.open('[');
      for (const Value item : value.items()) write_child(item, start, out);
      out.close(']');
    } else {
      out.literal(value.to_json());
    }
  }

  Compilation& state_;
  const Graph& graph_;
  std::unordered_map<const void*, NodeId> roots_;  // of the parts, by the address of their values
  std::vector<SchemaPart> parts_;
};

}  // namespace
}  // namespace assay::schema

std::vector<assay::SchemaPart> assay::split_by_meta_schema(std::string_view schema_text,
                                                           const Options& options) {
  return schema::with_compilation(schema_text, options, false, [](schema::Compilation& compilation) {
    return schema::Cutter(compilation).cut();
  });
}
