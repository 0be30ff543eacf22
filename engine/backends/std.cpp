// std::regex, over code points: backtracking, without lookbehind or backreferences.
//
// It has no limits of its own, and recurses on each character. So it reads the subject through an iterator
// that spends the budget, and the budget's checks on the deadline and the stack stop it in time.
#include <algorithm>
#include <regex>
#include <vector>

#include "backends/backends.h"
#include "regex/tree.h"

namespace assay::backends {
namespace {

using regex::Index;
using regex::Kind;
using regex::none;
using regex::unbounded;

// Compiling recurses on each term, and matching can recurse on each without reading the subject.
constexpr std::size_t max_std_nodes = 500;
constexpr std::uint64_t max_std_ranges = 1 << 20;

class StdMeter {
 public:
  explicit StdMeter(RegexBudget& budget) : budget_(budget) {}

  // Growth of the stack costs steps too, so that the budget looks at it every few kilobytes.
  void spend() {
    const auto depth = reinterpret_cast<std::uintptr_t>(__builtin_frame_address(0));
    const std::uintptr_t growth = depth < deepest_ ? deepest_ - depth : 0;
    deepest_ -= growth;
    budget_.spend(1 + growth / 128);
  }

 private:
  RegexBudget& budget_;
  std::uintptr_t deepest_ = reinterpret_cast<std::uintptr_t>(this);
};

// Every read of the subject is preceded by a comparison with its end.
struct MeteredIterator {
  using iterator_category = std::bidirectional_iterator_tag;
  using value_type = wchar_t;
  using difference_type = std::ptrdiff_t;
  using pointer = const wchar_t*;
  using reference = const wchar_t&;

  reference operator*() const { return *at; }
  MeteredIterator& operator++() { return ++at, *this; }
  MeteredIterator& operator--() { return --at, *this; }
  MeteredIterator operator++(int) { return {at++, meter}; }
  MeteredIterator operator--(int) { return {at--, meter}; }
  bool operator==(const MeteredIterator& other) const {
    if (meter != nullptr) meter->spend();
    return at == other.at;
  }

  pointer at = nullptr;
  StdMeter* meter = nullptr;
};

class StdMatcher : public RegexMatcher {
 public:
  explicit StdMatcher(std::string_view text) {
    regex_.imbue(std::locale::classic());
    regex_.assign(widen(text));
  }

  bool matches(std::string_view subject, RegexBudget& budget) const override {
    const std::wstring wide = widen(subject);
    StdMeter meter(budget);
    return std::regex_search(MeteredIterator{wide.data(), &meter},
                             MeteredIterator{wide.data() + wide.size(), &meter}, regex_);
  }

 private:
  std::wregex regex_;
};

// Counts are unrolled, and rounds that read nothing would recurse unmetered.
bool is_safe_for_std(const RegexTree& tree) {
  if (tree.nodes.size() > max_std_nodes || tree.source.size() > 8 * max_std_nodes) return false;
  std::vector<std::uint64_t> unread;  // for each node, how deep matching it can go between two reads
  for (const RegexNode& node : tree.nodes) {
    std::uint64_t depth = 1;
    for (Index i = node.first_child; i != none; i = tree.nodes[i].next) depth += unread[i];
    if (node.kind == Kind::repeat && tree.nodes[node.first_child].may_be_empty) {
      depth *= 2 + std::min<std::uint64_t>(node.max == unbounded ? node.min : node.max, max_std_nodes);
    }
    if (depth > max_std_nodes) return false;
    unread.push_back(depth);
  }
  return true;
}

// Each unrolled round has its own copy of every class: \p{L}{99999} would take half a gigabyte.
bool unrolls_too_far(const RegexTree& tree) {
  std::vector<std::uint64_t> ranges;  // for each node
  for (const RegexNode& node : tree.nodes) {
    std::uint64_t count = node.kind == Kind::character ? tree.code_points(node).size() : 0;
    for (Index i = node.first_child; i != none; i = tree.nodes[i].next) count += ranges[i];
    if (node.kind == Kind::repeat) {
      count *= 1 + std::min(node.max == unbounded ? node.min : node.max, max_std_ranges);
    }
    if (count > max_std_ranges) return true;
    ranges.push_back(count);
  }
  return false;
}

// Inside a lookahead, libstdc++ takes the present position for the start of the subject.
bool std_misreads(const RegexTree& tree, const RegexNode& node) {
  if (node.kind != Kind::start && node.kind != Kind::word_boundary) return false;
  return is_inside(tree, node, [](const RegexNode& outer) { return outer.kind == Kind::lookahead; });
}

}  // namespace

std::unique_ptr<RegexMatcher> std_matcher(const std::string& text, const RegexTree& tree) {
  if (!is_safe_for_std(tree) || unrolls_too_far(tree)) throw RegexDeclined("the pattern is too large for it");
  try {
    return std::make_unique<StdMatcher>(text);
  } catch (const std::regex_error& error) {
    throw RegexDeclined(error.what());
  }
}

std::unique_ptr<RegexMatcher> compile_std(const RegexTree& tree) {
  const std::string text =
      translate_regex(tree, {.start = "^", .end = "$", .braced_hex = false, .lookbehind = false});
  for (const RegexNode& node : tree.nodes) {
    if (std_misreads(tree, node)) throw RegexDeclined(R"(it misreads ^ and \b inside a lookahead)");
  }
  return std_matcher(text, tree);
}

}  // namespace assay::backends
