// One function for each further regex library, and what they share. Each throws RegexDeclined.
#pragma once

#include <atomic>
#include <memory>

#include "backends/backends.h"

namespace assay::backends {

std::unique_ptr<RegexMatcher> compile_hyperscan(const RegexTree& tree);
std::unique_ptr<RegexMatcher> compile_oniguruma(const RegexTree& tree);
std::unique_ptr<RegexMatcher> compile_boost(const RegexTree& tree);
std::unique_ptr<RegexMatcher> compile_icu(const RegexTree& tree);

// Some libraries end a repeat at an empty round even below its minimum. That matters only if an assertion
// decides where a round can be empty, as in (?:a|\b){3}.
inline void decline_counted_assertions(const RegexTree& tree) {
  const auto counts_empty_rounds = [](const RegexNode& node) { return node.min > 1 && node.may_be_empty; };
  for (const RegexNode& node : tree.nodes) {
    using enum RegexNode::Kind;
    const bool is_assertion =
        node.kind == start || node.kind == word_boundary || node.kind == lookahead || node.kind == lookbehind;
    if (is_assertion && is_inside(tree, node, counts_empty_rounds)) {
      throw RegexDeclined("it miscounts the rounds of a repeat that an assertion can leave empty");
    }
  }
}

// Memory that one match at a time may use. A thread that finds it taken makes its own.
template <class T, class Free = std::default_delete<T>>
class Spare {
 public:
  using Owned = std::unique_ptr<T, Free>;
  Spare() = default;
  Spare(const Spare&) = delete;
  ~Spare() { take(); }

  Owned take() { return Owned(spare_.exchange(nullptr)); }
  void give_back(Owned used) { const Owned surplus(spare_.exchange(used.release())); }

 private:
  std::atomic<T*> spare_ = nullptr;
};

}  // namespace assay::backends
