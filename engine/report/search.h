// The search for the errors of an invalid document: an observer of the walk that picks what is worth telling.
#pragma once

#include <algorithm>
#include <string_view>
#include <utility>
#include <vector>

#include "assay/report.h"
#include "report/advice.h"
#include "report/facts.h"
#include "report/messages.h"
#include "report/trace.h"
#include "support/hash.h"
#include "walk/walk.h"

namespace assay::report {

using walk::Role;

// Watches the subschemas that are tried for their verdict alone, and knows why the last of them failed.
class Trials final : public walk::Observer {
 public:
  Trials(walk::Walk& walk, Advisor& advisor)
      : Observer(walk, walk::Extent::first_failure), advisor_(advisor) {
    watched = bit(Op::any_of) | bit(Op::one_of);
  }

  void start(walk::Guide* with) {
    guide = with;
    remembered_.clear();
  }

  const Fault& last_fault() const { return fault_; }

  bool subschema(Frame& frame) override {
    if (walk_.evaluate(frame, this)) return true;
    // A failure with no keyword has come from the walk's memo.
    if (frame.keyword == nullptr) fault_ = *remembered_.find(walk::visit_of(frame));
    if (schema::is_union(frame.parent->keyword->op)) deepest_ = std::max(deepest_, fault_.depth);
    return false;
  }

  // A union. A branch that is struck out at first sight fails at the value, or at its tag.
  bool keyword(Frame& frame) override {
    const Narrowed narrowed = advisor_.narrow(frame);
    const bool is_narrow = narrowed.none_left || narrowed.sole != schema::no_node;
    const std::uint32_t outer =
        std::exchange(deepest_, frame.instance.depth + (is_narrow && narrowed.by_tag ? 1 : 0));
    bool valid = false;
    if (is_narrow) {
      valid = !narrowed.none_left && walk_.apply_in_place(frame, narrowed.sole, Role::trial);
      if (!valid) failure(frame, {});
    } else {
      valid = walk_.evaluate_keyword(frame);
    }
    deepest_ = outer;
    return valid;
  }

  // A union that nothing matches gets as far as its best branch.
  void failure(const Frame& frame, walk::Failure failure) override {
    fault_ = Fault(frame, failure);
    if (schema::is_union(frame.keyword->op) && failure.first == 0) fault_.depth = deepest_;
  }

  bool once_is_enough(const Frame& frame, std::uint64_t /*steps*/) override {
    if (!frame.valid) remembered_[walk::visit_of(frame)] = fault_;
    return true;
  }

 private:
  Advisor& advisor_;
  Fault fault_;
  std::uint32_t deepest_ = 0;  // the depth of the deepest fault in the branches of the innermost open union
  Table<walk::Visit, Fault> remembered_;  // for the failures that the walk remembers
};

class Search final : public walk::Observer {
 public:
  Search(walk::Walk& walk, Advisor& advisor, Facts& facts)
      : Observer(walk, walk::Extent::all_failures),
        advisor_(advisor),
        facts_(facts),
        trials_(walk, advisor) {}

  // Sets the report's errors, and adds them to the trace. That and the guide may be null.
  // Throws LimitReached only if it has found no error.
  void run(Value document, bool all_errors, walk::Guide* with, Trace* trace, Report& report) {
    all_errors_ = all_errors;
    guide = with;
    trace_ = trace;
    // Without a guide it takes no short cuts, so that tests can hold the one search against the other.
    watched = guide != nullptr && !all_errors ? bit(Op::any_of) | bit(Op::one_of) : 0;
    if (!all_errors) watched |= bit(Op::unevaluated_properties);
    trials_.start(guide);
    errors_.clear();
    units_.clear();
    count_ = taken_back_ = bytes_ = 0;
    told_.clear();
    try {
      walk_.run(document, this);
    } catch (const LimitReached& limit) {
      if (count_ == taken_back_) throw;
      report.truncated = true;
      report.limit = limit.limit;
    }
    errors_.resize(count_);
    if (taken_back_ != 0)
      std::erase_if(errors_, [](const Error& error) { return error.reason == Reason::unknown; });
    if (errors_.empty()) errors_.push_back(unknown_error("the plain walk found none"));
    report.errors = std::move(errors_);
  }

  bool subschema(Frame& frame) override {
    if (frame.role == Role::trial)
      return guide != nullptr ? trials_.subschema(frame) : walk_.evaluate(frame, nullptr);
    if (walk_.evaluate(frame, this)) return true;
    // By the specification a subschema that fails evaluates nothing, which would make an error of each
    // neighbour of the one value that is wrong. Its parent fails with it, so no verdict changes.
    if (frame.tracked && !all_errors_ && frame.parent != nullptr && !frame.on_child())
      frame.parent->evaluated.add(frame.evaluated, walk_.budget());
    return false;
  }

  bool keyword(Frame& frame) override {
    if (schema::is_union(frame.keyword->op)) return on_union(frame);
    if (!frame.valid && frame.instance.kind == json::Kind::object) excuse_declared(frame);
    return walk_.evaluate_keyword(frame);
  }

  void failure(const Frame& frame, walk::Failure failure) override {
    const Keyword& keyword = *frame.keyword;
    const bool no_branch_matches = schema::is_union(keyword.op) && failure.first == 0;
    if (no_branch_matches && !all_errors_) return no_match(frame);
    if (keyword.op == Op::type && !all_errors_ && fails_a_list_too(frame)) return;

    Error& error = draft();
    const Beyond beyond = facts_.of_failure(error, frame, failure, count_);
    if (frame.tracked && !all_errors_) excuse_neighbours(frame, error);
    tell(frame, beyond);
    if (!no_branch_matches) return;
    for (const schema::Edge& edge : keyword.edges) apply_branch(frame, edge.node);
  }

  // An error is told once however many paths lead to it, unless all are asked for.
  bool once_is_enough(const Frame& frame, std::uint64_t /*steps*/) override {
    return (frame.valid || !all_errors_) && walk_.budget().laborious();
  }

 private:
  // Something that has been said of a value: a message, by its hash, or one of these topics.
  enum Topic : std::uint64_t { wrong_type, wrong_value, unexpected, misspelt };
  using Told = std::pair<const void*, std::uint64_t>;
  // What an error speaks of.
  struct Subject {
    const void* value = nullptr;
    const void* misspelt_member = nullptr;
    bool is_wrong_type = false;
    bool is_wrong_value = false;
  };
  bool has_told(const void* value, Topic topic) const { return told_.find({value, topic}) != nullptr; }

  // If only one branch can match, it need not be tried first: its errors, if any, are the ones to tell.
  bool on_union(Frame& frame) {
    const Narrowed narrowed = advisor_.narrow(frame);
    if (narrowed.sole != schema::no_node) return walk_.apply_in_place(frame, narrowed.sole, Role::required);
    if (!narrowed.none_left) return walk_.evaluate_keyword(frame);
    no_match(frame);
    return false;
  }

  // `is_news` would take the error of the type back. This saves making it, where the list stands beside it.
  bool fails_a_list_too(const Frame& frame) {
    const std::span<const Keyword> siblings = walk_.graph().nodes[frame.node].keywords;
    return std::ranges::any_of(siblings, [&](const Keyword& sibling) {
      return schema::is_constant(sibling.op) && !walk_.holds(sibling, frame.instance);
    });
  }

  void no_match(const Frame& frame) {
    const Advice advice = advisor_.choose_branch(frame, [&](NodeId branch) {
      Frame trial = frame.in_place(branch, Role::trial);
      trials_.subschema(trial);
      return trials_.last_fault();
    });
    const std::optional<Beyond> beyond =
        advice.reason == Reason::unknown ? std::nullopt : facts_.of_union(draft(), frame, advice);
    if (!beyond) {
      apply_branch(frame, advice.branch);
      return;
    }
    // With no branch to go by, there is no telling which members are out of place.
    if (frame.tracked) excuse_all(frame);
    tell(frame, *beyond);
  }

  bool apply_branch(const Frame& frame, NodeId branch) {
    Frame inner = frame.in_place(branch, Role::required);
    return subschema(inner);
  }

  // One mistake should not come back as an unevaluated item or member. So a frame that fails is made to count
  // some children as evaluated.

  void excuse_all(const Frame& frame) {
    const std::size_t children = frame.instance.value.size();
    walk_.budget().spend(children / 64);
    frame.evaluated.add_all(children);
  }

  void excuse_neighbours(const Frame& frame, const Error& error) {
    if (frame.keyword->marks_items) excuse_all(frame);
    if (!error.misspelling.empty()) {
      walk::Members& members = walk_.members_of(frame.instance);
      frame.evaluated.add(members.index_of(*members.find(error.misspelling, walk_.budget())));
    }
    if (error.reason != Reason::several_alternatives) return;
    for (const std::size_t match : error.indices) {  // the walk has stopped at the second
      Frame branch = frame.in_place(frame.keyword->edges[match].node, Role::trial);
      walk_.evaluate(branch, nullptr);
      frame.evaluated.add(branch.evaluated, walk_.budget());
    }
  }

  // What is wrong already, a misspelt tag for one, may be why a condition left members unevaluated.
  void excuse_declared(const Frame& frame) {
    const std::size_t members = frame.instance.value.size();
    std::size_t index = 0;
    while (index < members && frame.evaluated.has(index)) ++index;
    if (index < members) frame.evaluated.add(advisor_.possibly_declared(frame), walk_.budget());
  }

  // A new error at the end of the list, which counts only once it is told.
  Error& draft() {
    if (errors_.size() > count_) errors_.pop_back();
    return errors_.emplace_back();
  }

  void tell(const Frame& frame, const Beyond& beyond) {
    Error& error = errors_.back();
    if (!all_errors_) facts_.add_others(error, frame, beyond);
    write_message(error);
    if (!all_errors_ && count_ == 0) {
      first_subject_ = subject_of(frame, error, beyond);
    } else if (!all_errors_) {
      if (told_.empty()) is_news(first_subject_, 0);
      if (!is_news(subject_of(frame, error, beyond), count_)) return;
    }
    // The first error is always kept.
    const Limits& limits = walk_.budget().limits();
    const std::size_t kept = count_ - taken_back_;
    if (kept != 0 && kept >= limits.errors) throw LimitReached("the list is full", "errors");
    if (kept != 0 && bytes_ > limits.report_size) throw LimitReached("the list is full", "report_size");
    facts_.locate(error, frame, beyond);
    if (trace_ != nullptr) units_.push_back(trace_->add_error(frame, error, beyond));
    bytes_ += sizeof(Error) * (1 + error.alternatives.size()) + error.instanceLocation.size() +
              error.keywordLocation.size() + error.absoluteKeywordLocation.size() + error.message.size() +
              error.actual.size() + error.property.size();
    // The values are shared here, but whoever writes the errors out has them once for each.
    bytes_ += 16 * error.expected->values.size() + error.expected->schema.size();
    ++count_;
  }

  Subject subject_of(const Frame& frame, const Error& error, const Beyond& beyond) {
    Subject subject{.value = frame.instance.value.address(),
                    .is_wrong_type = error.reason == Reason::type && frame.keyword->op != Op::never,
                    .is_wrong_value = error.reason == Reason::value && !beyond.member};
    if (!error.misspelling.empty()) {
      subject.misspelt_member =
          walk_.members_of(frame.instance).find(error.misspelling, walk_.budget())->value.address();
    }
    return subject;
  }

  // Several keywords, or several paths to one, may have the same to say of a value. Once is enough. What is
  // not news now never becomes news, so it makes no difference which evaluations the memo has spared.
  bool is_news(const Subject& subject, std::size_t index) {
    const auto note = [&](const void* about, std::uint64_t topic) {
      const bool is_new = told_.find({about, topic}) == nullptr;
      if (is_new) told_[{about, topic}] = index;
      return is_new;
    };
    const void* value = subject.value;
    const bool is_unexpected = errors_[index].reason == Reason::unexpected_property;
    if (subject.is_wrong_type && has_told(value, wrong_value)) return false;
    if (is_unexpected && has_told(value, misspelt)) return false;
    if (!note(value, hash_text(errors_[index].message))) return false;

    // A list of the right values says more than the right type does.
    if (subject.is_wrong_type) note(value, wrong_type);
    if (subject.is_wrong_value && note(value, wrong_value)) take_back(value, wrong_type);
    // A misspelt name is one mistake, though it leaves one property missing and another unexpected.
    if (is_unexpected) note(value, unexpected);
    const void* slip = subject.misspelt_member;
    if (slip != nullptr && note(slip, misspelt)) take_back(slip, unexpected);
    return true;
  }

  void take_back(const void* value, Topic topic) {
    const std::size_t* index = told_.find({value, topic});
    if (index == nullptr) return;
    errors_[*index].reason = Reason::unknown;
    if (trace_ != nullptr) trace_->take_back(units_[*index]);
    ++taken_back_;
  }

  Advisor& advisor_;
  Facts& facts_;
  Trials trials_;
  bool all_errors_ = false;
  Trace* trace_ = nullptr;
  std::vector<Error> errors_;   // the last may be a draft
  std::size_t count_ = 0;       // of those that are not
  std::size_t taken_back_ = 0;  // those have Reason::unknown
  std::vector<UnitId> units_;   // in the trace
  std::size_t bytes_ = 0;
  Subject first_subject_;  // most documents have one error, so it enters `told_` only when a second comes
  Table<Told, std::size_t> told_;  // with the index of the error
};

}  // namespace assay::report
