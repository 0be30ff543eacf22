// Subschemas are sorted into groups as one minimises an automaton. At first the groups are by their own
// keywords. Each round then parts those whose edges lead to subschemas that the round before has parted.
//
// The largest part of a group keeps its number, and only edges to the others are looked at again. So a long
// chain, which takes a round for each link, takes little work in each.
#include "authoring/twins.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <string>
#include <unordered_map>

#include "support/hash.h"

namespace assay::authoring {
namespace {

class Twins {
 public:
  explicit Twins(Model& model)
      : model_(model), users_(model.graph().nodes.size()), seats_(users_.size()), groups_(1) {}

  std::vector<NodeId> find() {
    Signatures signatures;
    for (NodeId node = 0; node < seats_.size(); ++node) {
      if (model_.shape(node) != node) continue;
      seat(node, 0);
      describe(node, signatures.emplace_back(node, Signature()).second);
    }
    while (!signatures.empty()) signatures = sign_users(split(signatures));

    std::vector<NodeId> first_of_group(groups_.size(), no_node);
    for (NodeId node = 0; node < seats_.size(); ++node) {
      NodeId& first = first_of_group[seats_[node].group];
      if (model_.shape(node) == node && first == no_node) first = node;
    }
    std::vector<NodeId> twins(seats_.size());
    for (NodeId node = 0; node < twins.size(); ++node)
      twins[node] = first_of_group[seats_[model_.shape(node)].group];
    return twins;
  }

 private:
  // What may set a subschema apart from the rest of its group, in any order.
  using Signature = std::vector<std::uint64_t>;
  using Signatures = std::vector<std::pair<NodeId, Signature>>;
  using Nodes = std::vector<NodeId>;
  // An edge, as its subschema sees it. The label is a number for all else that the edge says.
  struct User {
    NodeId node;
    std::uint64_t label;
  };
  struct Seat {
    std::size_t group = 0;
    std::size_t position = 0;
  };

  std::uint32_t label(std::string text) {
    model_.budget().spend(16 + text.size() / 8);
    return labels_.try_emplace(std::move(text), labels_.size()).first->second;
  }

  std::string argument_of(const Keyword& keyword) {
    if (keyword.op == Op::format) {
      auto known = std::ranges::find_if(formats_, [&](const Keyword* f) { return same_format(*f, keyword); });
      if (known == formats_.end()) known = formats_.insert(known, &keyword);
      return std::to_string(known - formats_.begin());
    }
    // The rest are told apart by their edges and fields, however they were written.
    if (!is_simple_assertion(keyword.op) || keyword.op == Op::never || keyword.op == Op::type) return {};
    if (keyword.op != Op::enumeration) return keyword.value.to_json();
    std::vector<std::string> values;
    for (const Value value : keyword.value.items()) values.push_back(value.to_json());
    std::ranges::sort(values);
    std::string all;
    for (const std::string& value : values) all.append(value).append(",");
    return all;
  }

  void describe(NodeId node, Signature& signature) {
    const std::span<const Keyword> keywords = model_.keywords(node);
    for (const Keyword& keyword : keywords) {
      // Two unions in one subschema must not be taken for one.
      const auto repeat = std::count_if(keywords.data(), &keyword,
                                        [&](const Keyword& earlier) { return earlier.op == keyword.op; });
      const std::uint32_t own =
          label(fmt::format("{} {} {} {} {} {} {} {}", static_cast<int>(keyword.op), repeat, keyword.kinds,
                            static_cast<int>(keyword.integers), keyword.marks_items, keyword.count,
                            keyword.max_count, argument_of(keyword)));
      signature.push_back(own);
      const bool is_ordered = keyword.op == Op::prefix_items || keyword.op == Op::condition;
      for (const Edge& edge : keyword.edges) {
        const std::string_view name = edge.pattern != nullptr ? edge.pattern->source() : edge.name;
        const auto position = is_ordered ? &edge - keyword.edges.data() : 0;
        const bool has_node = edge.node != no_node;
        signature.push_back(label(fmt::format("edge {} {} {} {} {}{}", own, position, has_node, name.size(),
                                              name, edge.second_name)));
        if (has_node) users_[model_.shape(edge.node)].push_back({node, signature.back()});
      }
    }
  }

  void seat(NodeId node, std::size_t group) {
    seats_[node] = {group, groups_[group].size()};
    groups_[group].push_back(node);
  }

  void unseat(NodeId node) {
    const Seat left = seats_[node];
    Nodes& group = groups_[left.group];
    seats_[group.back()] = left;
    group[left.position] = group.back();
    group.pop_back();
  }

  // Gives the subschemas whose group has a new number. It uses the signatures up.
  Nodes split(Signatures& signatures) {
    for (auto& [node, signature] : signatures) {
      model_.budget().spend(24 + 2 * signature.size());
      std::ranges::sort(signature);
    }
    std::map<std::pair<std::size_t, Signature>, Nodes> parts;
    for (auto& [node, signature] : signatures) {
      parts[{seats_[node].group, std::move(signature)}].push_back(node);
      unseat(node);
    }
    Nodes moved;
    for (auto& [key, part] : parts) {
      const std::size_t group = key.first;
      if (part.size() > groups_[group].size()) {
        const Nodes larger = std::exchange(part, std::exchange(groups_[group], {}));
        for (const NodeId node : larger) seat(node, group);
      }
      if (part.empty()) continue;
      groups_.emplace_back();
      for (const NodeId node : part) seat(node, groups_.size() - 1);
      moved.insert(moved.end(), part.begin(), part.end());
    }
    return moved;
  }

  Signatures sign_users(const Nodes& moved) {
    std::vector<std::pair<NodeId, std::uint64_t>> edges;
    for (const NodeId node : moved) {
      model_.budget().spend(4 + 4 * users_[node].size());
      for (const User& user : users_[node])
        edges.emplace_back(user.node, user.label << 32 | seats_[node].group);
    }
    std::ranges::sort(edges);
    Signatures signatures;
    for (const auto& [user, edge] : edges) {
      if (signatures.empty() || signatures.back().first != user) signatures.emplace_back(user, Signature());
      signatures.back().second.push_back(edge);
    }
    return signatures;
  }

  Model& model_;
  std::vector<std::vector<User>> users_;  // by node
  std::vector<Seat> seats_;               // by node
  std::vector<Nodes> groups_;
  std::unordered_map<std::string, std::uint32_t, KeyHash> labels_;
  std::vector<const Keyword*> formats_;  // one for each check
};

}  // namespace

std::vector<NodeId> first_twins(Model& model) { return Twins(model).find(); }

}  // namespace assay::authoring
