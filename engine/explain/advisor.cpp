// The tags of a union, and the property that a misspelt name stands for.
#include "explain/advisor.h"

#include <algorithm>
#include <map>
#include <tuple>
#include <utility>

namespace assay::explain {
namespace {

using schema::Op;

constexpr std::size_t in_place_depth = 24;  // how far a search for declared properties goes

// How the branches of a union fix the value of one property.
struct TagUse {
  std::string_view name;
  std::size_t branches = 0;
  std::size_t constants = 0;  // the branches that allow one value only
  std::uint64_t values = 0;   // a hash of the last branch's
  bool varies = false;
};

// A tag is a property whose fixed values differ between branches, or a constant that not all of them have.
std::vector<std::string_view> find_tags(const std::vector<Union::Branch>& branches, Budget& budget) {
  std::map<std::string_view, TagUse> uses;
  for (const Union::Branch& branch : branches) {
    budget.spend(branch.outline->properties.size());
    for (const auto& [name, property] : branch.outline->properties) {
      if (!property.values) continue;
      std::uint64_t hash = 0;
      for (const Value value : *property.values) hash += json::Comparer::hash(value, budget);
      TagUse& use = uses.try_emplace(name, TagUse{name}).first->second;
      use.varies = use.varies || (use.branches != 0 && use.values != hash);
      use.values = hash;
      use.branches += 1;
      use.constants += property.values->size() == 1 ? 1 : 0;
    }
  }
  std::vector<TagUse> ranked;
  for (const auto& [name, use] : uses) {
    if (use.varies || (use.constants != 0 && use.branches < branches.size())) ranked.push_back(use);
  }
  std::stable_sort(ranked.begin(), ranked.end(), [](const TagUse& a, const TagUse& b) {
    return std::tie(a.branches, a.constants) > std::tie(b.branches, b.constants);
  });
  ranked.resize(std::min<std::size_t>(ranked.size(), 4));
  std::vector<std::string_view> tags;
  tags.reserve(ranked.size());
  for (const TagUse& use : ranked) tags.push_back(use.name);
  return tags;
}

}  // namespace

void Advisor::trim() {
  if (!outlines_.full()) return;
  unions_.clear();
  outlines_.clear();
}

const Union& Advisor::union_of(const schema::Keyword& keyword, Budget& budget) {
  if (const auto known = unions_.find(&keyword); known != unions_.end()) return known->second;
  Union made;
  for (const schema::Edge& edge : keyword.edges)
    made.branches.push_back({edge.node, &outlines_.of(edge.node, budget)});
  made.tags = find_tags(made.branches, budget);
  return unions_[&keyword] = std::move(made);
}

bool Advisor::is_among(const Value& value, const std::vector<Value>& values, Budget& budget) {
  return std::any_of(values.begin(), values.end(),
                     [&](const Value& known) { return same_value(known, value, comparer_, budget); });
}

// Visits the names of the properties that an object could have.
class Advisor::Search {
 public:
  using Visit = std::function<void(std::string_view name)>;
  Search(Advisor& advisor, Members& members, Budget& budget, Visit visit)
      : advisor_(advisor), members_(members), budget_(budget), visit_(std::move(visit)) {}

  // Looks at a subschema's `properties`, and `depth` levels down at the subschemas that it applies in place.
  void search(schema::NodeId node, std::size_t depth) {
    if (node == schema::no_node || ++searched_ > 200) return;
    for (const schema::Keyword& keyword : advisor_.graph_.nodes[node].keywords) {
      budget_.spend();
      const Op op = keyword.op;
      if (op == Op::properties) {
        for (const schema::Edge& edge : keyword.edges) visit_(edge.name);
      }
      if (depth == 0) continue;
      if (op == Op::any_of || op == Op::one_of) {
        const Union& options = advisor_.union_of(keyword, budget_);
        for (const Union::Branch& branch : options.branches) {
          if (!has_other_tag(options, branch)) search(branch.node, depth - 1);
        }
      } else if (op == Op::ref || op == Op::all_of || op == Op::condition || op == Op::dependent_schemas) {
        for (const schema::Edge& edge : keyword.edges) search(edge.node, depth - 1);
      }
    }
  }

 private:
  bool has_other_tag(const Union& options, const Union::Branch& branch) {
    if (options.tags.empty()) return false;
    const Member* tag = members_.find(options.tags[0], budget_);
    const Outline::Property* property = branch.outline->find(options.tags[0]);
    if (tag == nullptr || property == nullptr || !property->values) return false;
    return !advisor_.is_among(tag->value, *property->values, budget_);
  }

  Advisor& advisor_;
  Members& members_;
  Budget& budget_;
  Visit visit_;
  std::size_t searched_ = 0;
};

std::string Advisor::suggest_property(const Frame& object, std::string_view name, Members& members,
                                      Budget& budget) {
  Speller speller{name, budget};
  Search offer{*this, members, budget, [&](std::string_view declared) {
                 if (members.find(declared, budget) == nullptr) speller.consider(declared);
               }};
  if (object.keyword->op == Op::additional_properties) offer.search(object.node, 0);
  if (object.keyword->op == Op::unevaluated_properties) offer.search(object.node, in_place_depth);
  return speller.suggestion();
}

void Advisor::excuse_declared(Frame& object, Members& members, Budget& budget) {
  Search excuse{*this, members, budget, [&](std::string_view declared) {
                  const Member* member = members.find(declared, budget);
                  if (member != nullptr) object.evaluated.add(member - members.all().data());
                }};
  excuse.search(object.node, in_place_depth);
}

const Member* Advisor::find_misspelling(const Frame& object, std::string_view missing, Members& members,
                                        Budget& budget) {
  if (members.all().size() > 1000) return nullptr;
  Speller speller{missing, budget};
  for (const Member& member : members.all()) speller.consider(member.name);
  if (!speller.nearest()) return nullptr;

  // The schemas around this one may know the name.
  const Frame* frame = &object;
  for (std::size_t level = 0; level < 16; ++level, frame = frame->parent) {
    if (outlines_.of(frame->node, budget).find(*speller.nearest()) != nullptr) return nullptr;
    if (frame->parent == nullptr || frame->on_child()) break;
  }
  return members.find(*speller.nearest(), budget);
}

}  // namespace assay::explain
