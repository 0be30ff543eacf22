// Remembers what a subschema said of an instance, so that no schema makes the walk exponential.
//
// A result is kept only if finding it again would take many steps, not counting those that results kept
// below it already save. So a repeated evaluation is always cheap, and the entries are far fewer than the
// steps.
#pragma once

#include <cstdint>
#include <unordered_map>
#include <vector>

#include "explain/frame.h"
#include "support/budget.h"

namespace assay::explain {

class Memo {
 public:
  struct Result {
    bool valid = false;
    Fault fault;  // if not valid
    Evaluated evaluated;
  };

  explicit Memo(const schema::Graph& graph) : last_kept_(graph.nodes.size()) {}

  void clear();

  const Result* find(const Frame& frame) const {
    return last_kept_[frame.node] == generation_ ? look_up(frame) : nullptr;
  }

  // Advances with each step that no entry saves.
  std::uint64_t clock(const Budget& budget) const { return budget.spent() - saved_; }

  // A kept result is never walked again. An error is told once however many paths lead to it, and so are the
  // annotations of a long evaluation, which would otherwise double with each level. The rest is told for
  // each.
  static bool worth_keeping(const Frame& frame, std::uint64_t steps) {
    if (steps <= 128 + 8 * frame.evaluated.words()) return false;
    return frame.mode == Mode::errors || frame.unit == no_unit ||
           (frame.mode == Mode::annotations && steps > 2048);
  }
  void keep(const Frame& frame, std::uint64_t steps, Result result);

 private:
  struct Key {
    explicit Key(const Frame& frame);
    bool operator==(const Key&) const = default;
    const void* instance;
    schema::NodeId node;
    ScopeId scope;
    Mode mode;
    bool tracked;
  };
  struct Hash {
    std::size_t operator()(const Key& key) const;
  };
  const Result* look_up(const Frame& frame) const;

  std::unordered_map<Key, Result, Hash> results_;
  std::vector<std::uint64_t> last_kept_;  // by node: the generation, so that most nodes need no look-up
  std::uint64_t generation_ = 1;
  std::uint64_t saved_ = 0;
  std::size_t bytes_ = 0;
};

}  // namespace assay::explain
