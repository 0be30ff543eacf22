// Keeps the work of planning, and the size of the plan, in proportion to the schema.
//
// Fusing copies a subschema into everything that refers to it, so 1,000 users of a definition with 1,000
// properties would make a million entries. It therefore burns fuel, of which there is an allowance for each
// part of the schema. No child may burn more than half of what is left, so a greedy one costs the others
// little. It is built again, with a rule for each of its subschemas, from a second allowance.
#pragma once

#include <algorithm>
#include <cstdint>

#include "schema/graph.h"
#include "support/budget.h"

namespace assay::plan {

// The schema gets no plan.
struct Unplannable {};

// The child that was being built must be built again, unfused.
struct FusingStopped {};

// About the number of things that a plan makes of a subschema.
inline std::size_t size_of(const schema::Node& node) {
  std::size_t size = 1;
  for (const schema::Keyword& keyword : node.keywords)
    size += keyword.op == schema::Op::enumeration ? keyword.value.size() : keyword.edges.size();
  return size;
}

class Fuel {
 public:
  Fuel(std::size_t share, std::size_t schema_size, Budget& budget)
      : share_(share),
        fused_left_(allowance(share, schema_size)),
        reserve_(allowance(unfused_share, schema_size)),
        budget_(budget) {}

  void start_child() {
    fusing_ = fused_left_ > 0;
    fused_floor_ = fused_left_ / 2;
  }

  bool fusing() const { return fusing_; }
  // Whether there is fuel for work that the plan can do without. Half of the second allowance is for that.
  bool can_spare() const { return fusing_ || unfused_left_ > reserve_; }
  // The work that fusing may do for each part of the schema.
  std::size_t share() const { return share_; }
  Budget& budget() const { return budget_; }

  // For looking at `count` things.
  void look(std::size_t count = 1) { burn(count, count); }
  // For making `count` things that take memory.
  void make(std::size_t count = 1) { burn(count * looks_per_thing, count); }

 private:
  static constexpr std::size_t looks_per_thing = 20;
  static constexpr std::size_t unfused_share = 400;

  // Small schemas get more than their share, since it costs so little.
  static std::int64_t allowance(std::size_t share, std::size_t schema_size) {
    share = std::min<std::size_t>(share, 1'000'000);
    return static_cast<std::int64_t>(share * (schema_size + 100 * share));
  }

  void burn(std::size_t amount, std::size_t steps) {
    budget_.spend(steps);
    (fusing_ ? fused_left_ : unfused_left_) -= static_cast<std::int64_t>(amount);
    if (unfused_left_ < 0) throw Unplannable{};
    if (!fusing_ || fused_left_ >= fused_floor_) return;
    fusing_ = false;
    throw FusingStopped{};
  }

  std::size_t share_;
  bool fusing_ = false;
  std::int64_t fused_left_;
  std::int64_t fused_floor_ = 0;
  std::int64_t reserve_;
  std::int64_t unfused_left_ = 2 * reserve_;
  Budget& budget_;
};

}  // namespace assay::plan
