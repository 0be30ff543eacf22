#include "authoring/shrink.h"

#include <bit>
#include <utility>

namespace assay::authoring {
namespace {

// Edits the pair in place, and takes back each edit that loses the fault.
class Shrinker {
 public:
  Shrinker(Pair& pair, const std::function<bool(const Pair&)>& shows_fault)
      : pair_(pair), shows_fault_(shows_fault) {}

  void run() {
    do {
      changed_ = false;
      reduce(pair_.document);
      reduce(pair_.schema);
      if (!changed_) descend_in_both();
    } while (changed_);
  }

 private:
  bool try_replacing(Tree& node, Tree replacement) {
    std::swap(node, replacement);
    const bool kept = shows_fault_(pair_);
    if (!kept) node = std::move(replacement);
    changed_ = changed_ || kept;
    return kept;
  }

  void reduce(Tree& node) {
    // Children go in ever smaller runs, so that a large container takes few tries.
    for (std::size_t run = std::bit_floor(node.children.size()); run > 0; run /= 2) {
      for (std::size_t end = node.children.size(); end >= run; end -= run) {
        Tree without = node;
        without.erase(end - run, end);
        try_replacing(node, std::move(without));
      }
    }
    while (hoist(node)) {
    }
    for (Tree& child : node.children) reduce(child);
  }

  // Subschemas lie one or two levels below their parent.
  static std::vector<Tree> parts_of(const Tree& node) {
    std::vector<Tree> parts = node.children;
    for (const Tree& child : node.children)
      parts.insert(parts.end(), child.children.begin(), child.children.end());
    return parts;
  }

  bool hoist(Tree& node) {
    for (Tree& part : parts_of(node)) {
      if (try_replacing(node, std::move(part))) return true;
    }
    return false;
  }

  // A member's schema shows the fault only on the member.
  void descend_in_both() {
    for (const Tree& schema : parts_of(pair_.schema)) {
      for (const Tree& document : pair_.document.children) {
        Pair inner{schema, document};
        if (!shows_fault_(inner)) continue;
        pair_ = std::move(inner);
        changed_ = true;
        return;
      }
    }
  }

  Pair& pair_;
  const std::function<bool(const Pair&)>& shows_fault_;
  bool changed_ = false;
};

}  // namespace

Pair shrink(Pair pair, const std::function<bool(const Pair&)>& shows_fault) {
  Shrinker(pair, shows_fault).run();
  return pair;
}

Tree shrink_document(Tree document, const std::function<bool(const Tree&)>& shows_fault) {
  return shrink({{}, std::move(document)}, [&](const Pair& pair) { return shows_fault(pair.document); })
      .document;
}

}  // namespace assay::authoring
