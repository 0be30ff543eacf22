// Keeps the work of planning, and the size of the plan, in proportion to the schema.
//
// Fusing copies a subschema into everything that refers to it, so 1,000 users of a definition with 1,000
// properties would make a million entries. It therefore burns fuel, of which there is an allowance for each
// part of the schema. When that is spent, the remaining subschemas get a rule each, from a second allowance.
#pragma once

#include <algorithm>
#include <cstdint>

#include "schema/graph.h"
#include "support/budget.h"

namespace assay::plan {

// The schema gets no plan.
struct Unplannable {};

// Fusing has used its allowance. What was being built must be built again, unfused.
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
  Fuel(std::size_t fusing, std::size_t schema_size, Budget& budget)
      : fusing_(fusing > 0),
        unfused_allowance_(allowance(unfused_share, schema_size)),
        left_(fusing_ ? allowance(fusing, schema_size) : unfused_allowance_),
        budget_(budget) {}

  bool fusing() const { return fusing_; }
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
    left_ -= static_cast<std::int64_t>(amount);
    if (left_ >= 0) return;
    if (!fusing_) throw Unplannable{};
    fusing_ = false;
    left_ = unfused_allowance_;
    throw FusingStopped{};
  }

  bool fusing_;
  std::int64_t unfused_allowance_;
  std::int64_t left_;
  Budget& budget_;
};

}  // namespace assay::plan
