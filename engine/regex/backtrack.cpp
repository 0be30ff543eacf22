// The matcher of ECMA-262 section 22.2.2, which backtracks, run on the parsed pattern. It takes every
// pattern, so it matches those that no automaton can, and the tests hold the faster matchers against it.
//
// The specification passes continuations. Here the continuation of a node is found from its parent and
// siblings, and each choice not yet taken waits on a trail, with the register writes to undo on the way back.

#include <algorithm>
#include <span>
#include <utility>
#include <vector>

#include "regex/tree.h"
#include "support/budget.h"

namespace assay::regex {
namespace {

constexpr std::size_t unset = SIZE_MAX;

// What a run needs to know about a node beyond the tree.
struct NodeFacts {
  bool backward = false;     // it is inside a lookbehind
  Index first_group = none;  // the groups at or below it
  Index last_group = 0;
};

struct EcmaMatcher : RegexMatcher {
  explicit EcmaMatcher(const RegexTree& pattern) : tree(pattern), sets(pattern), facts(pattern.nodes.size()) {
    for (Index i = 0; i <= tree.root(); ++i) {
      const RegexNode& node = tree.nodes[i];
      if (node.kind == Kind::capture) take_in_groups(i, node.group, node.group);
      if (node.parent != none) take_in_groups(node.parent, facts[i].first_group, facts[i].last_group);
    }
    for (Index i = tree.root(); i-- > 0;) {
      const Index parent = tree.nodes[i].parent;
      const Kind kind = tree.nodes[parent].kind;
      facts[i].backward = kind == Kind::lookbehind || (kind != Kind::lookahead && facts[parent].backward);
    }
  }

  void take_in_groups(Index node, Index first, Index last) {
    facts[node].first_group = std::min(facts[node].first_group, first);
    facts[node].last_group = std::max(facts[node].last_group, last);
  }

  bool matches(std::string_view subject, RegexBudget& budget) const override;

  const RegexTree& tree;
  CharacterSets sets;
  std::vector<NodeFacts> facts;
};

// The search of one subject.
class EcmaRun {
 public:
  EcmaRun(const EcmaMatcher& matcher, std::string_view subject, RegexBudget& budget)
      : matcher_(matcher), nodes_(matcher.tree.nodes), subject_(subject), budget_(budget) {
    trail_.clear();
    registers_.assign(2 * (nodes_.size() + matcher.tree.groups + 1), unset);
    steps_ = registers_.size() / 8;
  }
  EcmaRun(const EcmaRun&) = delete;
  ~EcmaRun() {
    if (trail_.capacity() > kept_trail) trail_ = std::vector<Entry>();
  }

  bool search() {
    const RegexNode& root = nodes_.back();
    const bool anchored = root.kind == Kind::sequence && root.first_child != none &&
                          nodes_[root.first_child].kind == Kind::start;
    bool found = matches_at(0);
    for (std::size_t start = 0; !found && !anchored && start < subject_.size();) {
      read_forward(subject_, start);
      found = matches_at(start);
    }
    budget_.spend(steps_);
    return found;
  }

 private:
  enum class Action : std::uint8_t {
    enter,        // match the node
    leave,        // it has matched: go on with what follows
    iterate,      // match a repeat's child once more
    give_back,    // a greedy run of single characters takes one fewer
    body_failed,  // of a lookaround
    undo,         // restore a register
    fail,
  };
  struct Step {
    Action action;
    Index node;
  };
  struct Entry {
    Step step;
    std::size_t value;  // the position, or the register's old value
  };
  static constexpr Step fail{Action::fail, none};
  static constexpr std::size_t kept_trail = 1 << 16;

  bool matches_at(std::size_t start) {
    at_ = start;
    for (Step step{Action::enter, matcher_.tree.root()};;) {
      count_steps(1);
      switch (step.action) {
        case Action::enter: step = enter(step.node); break;
        case Action::leave:
          if (nodes_[step.node].parent == none) return true;
          step = leave(step.node);
          break;
        case Action::iterate: step = iterate(step.node); break;
        case Action::give_back: step = give_back(step.node); break;
        case Action::body_failed: step = leave_if(nodes_[step.node].negated, step.node); break;
        case Action::undo:
        case Action::fail:
          if (trail_.empty()) return false;
          step = pop();
      }
    }
  }

  Step enter(Index index) {
    const RegexNode& node = nodes_[index];
    if (node.next != none && nodes_[node.parent].kind == Kind::alternation)
      push({Action::enter, node.next}, at_);
    switch (node.kind) {
      case Kind::character: return leave_if(consume(index), index);
      case Kind::start: return leave_if(at_ == 0, index);
      case Kind::end: return leave_if(at_ == subject_.size(), index);
      case Kind::word_boundary:
        return leave_if((is_word_at(at_ - 1) != is_word_at(at_)) != node.negated, index);
      case Kind::backreference: return leave_if(consume_group(node.group, backward(index)), index);
      case Kind::sequence:
        if (node.first_child == none) return {Action::leave, index};
        return {Action::enter, backward(index) ? node.last_child : node.first_child};
      case Kind::alternation: break;
      case Kind::repeat:
        if (!node.lazy && nodes_[node.first_child].kind == Kind::character) return consume_run(index);
        return repeat(index, 0);
      case Kind::capture:
        if (matcher_.tree.has_backreference) set(start_of(index), at_);
        break;
      case Kind::lookahead:
      case Kind::lookbehind:
        registers_[start_of(index)] = trail_.size();
        push({Action::body_failed, index}, at_);
    }
    return {Action::enter, node.first_child};
  }

  Step leave(Index child) {
    const Index index = nodes_[child].parent;
    const RegexNode& node = nodes_[index];
    if (node.kind == Kind::sequence) {
      const Index sibling = backward(index) ? nodes_[child].previous : nodes_[child].next;
      if (sibling != none) return {Action::enter, sibling};
    } else if (node.kind == Kind::repeat) {
      const std::size_t count = registers_[count_of(index)];
      if (count >= node.min && at_ == registers_[start_of(index)]) return fail;  // an optional, empty round
      return repeat(index, count + 1);
    } else if (node.kind == Kind::capture && matcher_.tree.has_backreference) {
      const std::size_t start = registers_[start_of(index)];
      set(capture_of(node.group), std::min(start, at_));
      set(capture_of(node.group) + 1, std::max(start, at_));
    } else if (node.kind == Kind::lookahead || node.kind == Kind::lookbehind) {
      drop_choices(registers_[start_of(index)]);
      return leave_if(!node.negated, index);
    }
    return {Action::leave, index};
  }

  // RepeatMatcher, after `count` rounds. With no upper bound, counts past the minimum are all alike.
  Step repeat(Index index, std::size_t count) {
    const RegexNode& node = nodes_[index];
    if (count == node.max) return {Action::leave, index};
    set(count_of(index), node.max == unbounded ? std::min<std::uint64_t>(count, node.min) : count);
    if (count < node.min) return {Action::iterate, index};
    push({node.lazy ? Action::iterate : Action::leave, index}, at_);
    return {node.lazy ? Action::leave : Action::iterate, index};
  }

  Step iterate(Index index) {
    const Index child = nodes_[index].first_child;
    const NodeFacts& facts = matcher_.facts[child];
    if (nodes_[child].may_be_empty) set(start_of(index), at_);
    for (Index group = facts.first_group; matcher_.tree.has_backreference && group <= facts.last_group;
         ++group) {
      count_steps(1);
      set(capture_of(group), unset);
    }
    return {Action::enter, child};
  }

  // A greedy repeat of one character needs a single entry on the trail, however long the run.
  Step consume_run(Index index) {
    const RegexNode& node = nodes_[index];
    std::size_t shortest = at_;
    std::uint64_t count = 0;
    while (count < node.max && consume(node.first_child)) {
      count_steps(1);
      if (++count == node.min) shortest = at_;
    }
    if (count > node.min) {
      set(start_of(index), shortest);
      push({Action::give_back, index}, at_);
    }
    return leave_if(count >= node.min, index);
  }

  Step give_back(Index index) {
    backward(index) ? read_forward(subject_, at_) : read_backward(subject_, at_);
    if (at_ != registers_[start_of(index)]) push({Action::give_back, index}, at_);
    return {Action::leave, index};
  }

  bool consume(Index character) {
    if (at_ == (backward(character) ? 0 : subject_.size())) return false;
    std::size_t next = at_;
    const char32_t c = backward(character) ? read_backward(subject_, next) : read_forward(subject_, next);
    if (!contains(matcher_.sets.of(character), c)) return false;
    at_ = next;
    return true;
  }

  bool consume_group(Index group, bool backward) {
    const std::size_t start = registers_[capture_of(group)];
    if (start == unset) return true;
    const std::string_view text = subject_.substr(start, registers_[capture_of(group) + 1] - start);
    count_steps(text.size() / 64);
    if (backward ? !subject_.substr(0, at_).ends_with(text) : !subject_.substr(at_).starts_with(text))
      return false;
    at_ = backward ? at_ - text.size() : at_ + text.size();
    return true;
  }

  // Nothing backtracks into a lookaround that has matched, but its captures must still be undone.
  void drop_choices(std::size_t mark) {
    at_ = trail_[mark].value;
    count_steps(trail_.size() - mark);
    const auto is_choice = [](const Entry& entry) { return entry.step.action != Action::undo; };
    trail_.erase(std::remove_if(trail_.begin() + mark, trail_.end(), is_choice), trail_.end());
  }

  void push(Step step, std::size_t value) {
    if (trail_.size() == trail_.capacity() && 2 * trail_.size() * sizeof(Entry) > budget_.limits().stack) {
      throw LimitReached("matching a pattern needs too much stack", "stack");
    }
    trail_.push_back({step, value});
  }

  Step pop() {
    const Entry entry = trail_.back();
    trail_.pop_back();
    (entry.step.action == Action::undo ? registers_[entry.step.node] : at_) = entry.value;
    return entry.step;
  }

  void set(Index reg, std::size_t value) {
    if (registers_[reg] == value) return;
    push({Action::undo, reg}, registers_[reg]);
    registers_[reg] = value;
  }

  void count_steps(std::uint64_t steps) {
    if ((steps_ += steps) > 1024) budget_.spend(std::exchange(steps_, 0));
  }

  static Step leave_if(bool matched, Index index) { return matched ? Step{Action::leave, index} : fail; }
  bool backward(Index index) const { return matcher_.facts[index].backward; }
  bool is_word_at(std::size_t at) const { return at < subject_.size() && is_word_character(subject_[at]); }

  // Each node has two registers, and each group two more: where its capture starts and ends.
  static Index start_of(Index node) { return 2 * node; }
  static Index count_of(Index node) { return 2 * node + 1; }
  Index capture_of(Index group) const { return 2 * (static_cast<Index>(nodes_.size()) + group); }

  // The thread keeps this memory from one run to the next.
  static inline thread_local std::vector<Entry> thread_trail;
  static inline thread_local std::vector<std::size_t> thread_registers;

  const EcmaMatcher& matcher_;
  std::span<const RegexNode> nodes_;
  std::string_view subject_;
  RegexBudget& budget_;
  std::vector<Entry>& trail_ = thread_trail;
  std::vector<std::size_t>& registers_ = thread_registers;
  std::size_t at_ = 0;
  std::uint64_t steps_ = 0;
};

bool EcmaMatcher::matches(std::string_view subject, RegexBudget& budget) const {
  return EcmaRun(*this, subject, budget).search();
}

}  // namespace

std::unique_ptr<RegexMatcher> compile_ecma(const RegexTree& tree) {
  return std::make_unique<EcmaMatcher>(tree);
}

}  // namespace assay::regex
