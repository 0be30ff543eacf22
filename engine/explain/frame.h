// The state of one step of the walk: a subschema that is being applied to an instance.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include "assay/value.h"
#include "json/kind.h"
#include "schema/graph.h"

namespace assay::explain {

using ScopeId = std::uint32_t;
using UnitId = std::uint32_t;
inline constexpr UnitId no_unit = UINT32_MAX;

// What the walk writes down.
enum class Mode : std::uint8_t {
  verdict,      // nothing, so it stops at the first failure
  errors,       // the failures that the author should mend
  all_errors,   // every failure that counts toward the verdict
  annotations,  // those of a document that is known to be valid
  everything,   // each subschema and keyword, whether it passes or fails
};

// How an instance is reached from the array or object that holds it.
struct Step {
  enum class To : std::uint8_t { root, item, member, name };  // `name` is for `propertyNames`
  To to = To::root;
  std::size_t index = 0;
  std::string_view name = {};
};

struct Instance {
  const Value& value;
  json::Kind kind = json::Kind::null;
  std::uint32_t depth = 0;  // the containers around it
  Step step;
};

// The positions of the items or members that have been evaluated, as `unevaluated*` needs them.
class Evaluated {
 public:
  bool has(std::size_t index) const {
    if (all_) return true;
    if (index < 64) return (first_ & bit(index)) != 0;
    return index / 64 <= rest_.size() && (rest_[index / 64 - 1] & bit(index)) != 0;
  }
  void add(std::size_t index) {
    if (index / 64 > rest_.size()) rest_.resize(index / 64);
    (index < 64 ? first_ : rest_[index / 64 - 1]) |= bit(index);
  }
  void add_all() { all_ = true; }
  void add(const Evaluated& other) {
    all_ = all_ || other.all_;
    first_ |= other.first_;
    rest_.resize(std::max(rest_.size(), other.rest_.size()));
    for (std::size_t i = 0; i < other.rest_.size(); ++i) rest_[i] |= other.rest_[i];
  }
  std::size_t words() const { return rest_.size(); }

 private:
  static std::uint64_t bit(std::size_t index) { return std::uint64_t{1} << (index % 64); }
  bool all_ = false;
  std::uint64_t first_ = 0;  // apart from the rest, so that a small object allocates nothing
  std::vector<std::uint64_t> rest_;
};

// A failed keyword, with what its message needs beside the instance.
struct Fault {
  const schema::Keyword* keyword = nullptr;
  std::uint32_t depth = 0;  // of the instance at fault
  std::size_t first = 0;    // the edge at fault, a count of matches, or the earlier of two equal items
  std::size_t second = 0;   // the later of two equal items
  Step refused = {};        // for `false`, the child that it refuses; `depth` is then its container's
};

// Frames live on the call stack and lead back to the root, so a location costs nothing until it is needed.
struct Frame {
  Frame* parent;
  schema::NodeId node;
  const Instance& instance;
  ScopeId scope;
  Mode mode;
  bool tracked;                              // some `unevaluated*` will read `evaluated`
  const schema::Keyword* keyword = nullptr;  // the one being evaluated
  UnitId unit = no_unit;                     // in the trace, once something is written below this frame
  UnitId keyword_unit = no_unit;
  Evaluated evaluated = {};

  bool on_child() const { return parent != nullptr && &parent->instance != &instance; }
  bool stops_early() const { return mode == Mode::verdict; }
  bool annotates() const { return mode == Mode::annotations || mode == Mode::everything; }
};

}  // namespace assay::explain
