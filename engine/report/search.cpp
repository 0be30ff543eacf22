#include "report/search.h"

#include <algorithm>

#include "report/messages.h"

namespace assay::report {
namespace {

using schema::Op;
using walk::Role;

// Ends a search whose list is full.
struct ListIsFull {
  std::string_view limit;
};

// A guide reads a faulty value once for each level at which it is asked, so it is not asked far down.
bool surely_passes(Guide* guide, const Frame& frame) {
  constexpr std::uint32_t guided_depth = 32;
  const walk::Instance& instance = frame.instance;
  return guide != nullptr && frame.on_child() && instance.step.to != walk::Step::To::name &&
         instance.depth <= guided_depth && guide->surely_passes(frame.node, instance.value);
}

}  // namespace

// Trials.

Trials::Trials(walk::Walk& walk) : Observer(walk, walk::Extent::first_failure) {
  watched = bit(Op::any_of) | bit(Op::one_of);
}

void Trials::start(Guide* guide) {
  guide_ = guide;
  remembered_.clear();
}

bool Trials::subschema(Frame& frame) {
  if (surely_passes(guide_, frame) || walk_.evaluate(frame, this)) return true;
  // A failure with no keyword has come from the walk's memo.
  if (frame.keyword == nullptr) fault_ = *remembered_.find(walk::Visit::of(frame));
  if (schema::is_union(frame.parent->keyword->op)) deepest_ = std::max(deepest_, fault_.depth);
  return false;
}

bool Trials::keyword(Frame& frame) {
  const std::uint32_t outer = std::exchange(deepest_, frame.instance.depth);
  const bool valid = walk_.evaluate_keyword(frame);
  deepest_ = outer;
  return valid;
}

// A union that nothing matches gets as far as its best branch.
void Trials::failure(const Frame& frame, walk::Failure failure) {
  fault_ = Fault(frame, failure);
  if (schema::is_union(frame.keyword->op) && failure.first == 0) fault_.depth = deepest_;
}

bool Trials::once_is_enough(const Frame& frame, std::uint64_t /*steps*/) {
  if (!frame.valid) remembered_[walk::Visit::of(frame)] = fault_;
  return true;
}

// Search.

Search::Search(walk::Walk& walk, Advisor& advisor, Facts& facts)
    : Observer(walk, walk::Extent::all_failures), advisor_(advisor), facts_(facts), trials_(walk) {
  watched = 0;
}

void Search::run(Value document, bool all_errors, Guide* guide, Trace* trace, Report& report) {
  all_errors_ = all_errors;
  guide_ = guide;
  trace_ = trace;
  trials_.start(guide);
  errors_.clear();
  count_ = bytes_ = 0;
  excuses_.clear();
  told_.clear();
  try {
    walk_.run(document, this);
  } catch (const ListIsFull& full) {
    report.truncated = true;
    report.limit = full.limit;
  } catch (const LimitReached& limit) {
    if (count_ == 0) throw;
    report.truncated = true;
    report.limit = limit.limit;
  }
  errors_.resize(count_);
  report.errors = std::move(errors_);
}

bool Search::subschema(Frame& frame) {
  if (frame.role == Role::trial) return trials_.subschema(frame);
  if (surely_passes(guide_, frame) || is_excused(frame)) return true;
  if (walk_.evaluate(frame, this)) return true;

  // By the specification a subschema that fails evaluates nothing, which would make an error of each
  // neighbour of the one value that is wrong.
  if (frame.parent != nullptr && frame.parent->tracked && !frame.on_child()) {
    const Excuses inner = excuses_of(frame);
    Excuses& outer = excuses_of(*frame.parent);
    outer.children.add(frame.evaluated, walk_.budget());
    outer.children.add(inner.children, walk_.budget());
    outer.all = outer.all || inner.all;
  }
  return false;
}

// An error is told once however many paths lead to it, unless all are asked for.
bool Search::once_is_enough(const Frame& frame, std::uint64_t /*steps*/) {
  return frame.valid || !all_errors_;
}

void Search::failure(const Frame& frame, walk::Failure failure) {
  const Keyword& keyword = *frame.keyword;
  const bool no_branch_matches = schema::is_union(keyword.op) && failure.first == 0;
  if (no_branch_matches && !all_errors_) return no_match(frame);

  Error& error = draft();
  const Beyond beyond = facts_.of_failure(error, frame, failure, hints_after(count_));
  if (frame.tracked) {
    // A misspelt name is one mistake, and so is an item that was meant to match `contains`.
    if (keyword.marks_items) excuses_of(frame).all = true;
    if (!error.misspelling.empty()) {
      walk::Members& members = walk_.members_of(frame.instance);
      excuses_of(frame).children.add(members.index_of(*members.find(error.misspelling, walk_.budget())));
    }
    // The walk has stopped at the second match.
    if (error.reason == Reason::several_alternatives) {
      for (const std::size_t match : error.indices) {
        Frame branch = frame.in_place(keyword.edges[match].node, Role::trial);
        trials_.subschema(branch);
        excuses_of(frame).children.add(branch.evaluated, walk_.budget());
      }
    }
  }
  tell(frame, beyond);
  if (!no_branch_matches) return;
  for (const schema::Edge& edge : keyword.edges) apply_branch(frame, edge.node);
}

void Search::no_match(const Frame& frame) {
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
  if (frame.tracked) excuses_of(frame).all = true;
  tell(frame, *beyond);
}

bool Search::apply_branch(const Frame& frame, NodeId branch) {
  Frame inner = frame.in_place(branch, Role::required);
  return subschema(inner);
}

Search::Excuses& Search::excuses_of(const Frame& frame) {
  return excuses_[{frame.instance.value.address(), nullptr, frame.node, frame.scope}];
}

// Only the child of a frame that has already failed is excused, so no verdict changes.
bool Search::is_excused(const Frame& child) {
  const Frame* container = child.parent;
  if (container == nullptr || container->valid || all_errors_) return false;
  const Op op = container->keyword->op;
  if (op != Op::unevaluated_items && op != Op::unevaluated_properties) return false;
  Excuses& excuses = excuses_of(*container);
  const std::size_t index = child.instance.step.index;
  if (excuses.all || excuses.children.has(index)) return true;
  // What is wrong already, a misspelt tag for one, may be why a condition left members unevaluated.
  if (op == Op::unevaluated_properties && !std::exchange(excuses.has_declared, true)) {
    excuses.children.add(advisor_.possibly_declared(*container), walk_.budget());
  }
  return excuses.children.has(index);
}

// A new error at the end of the list, which counts only once it is told.
Error& Search::draft() {
  errors_.resize(count_);
  return errors_.emplace_back();
}

void Search::tell(const Frame& frame, const Beyond& beyond) {
  Error& error = errors_.back();
  write_message(error);
  if (!all_errors_ && !is_news(frame, error)) return;
  // The first error is always kept.
  const Limits& limits = walk_.budget().limits();
  if (count_ != 0 && count_ >= limits.errors) throw ListIsFull{"errors"};
  if (count_ != 0 && bytes_ > limits.report_size) throw ListIsFull{"report_size"};
  facts_.locate(error, frame, beyond);
  if (trace_ != nullptr) trace_->add_error(frame, error, beyond);
  bytes_ += sizeof(Error) * (1 + error.alternatives.size()) + error.instanceLocation.size() +
            error.keywordLocation.size() + error.absoluteKeywordLocation.size() + error.message.size() +
            error.actual.size() + error.property.size();
  ++count_;
}

// Several keywords, or several paths to one, may have the same to say of a value. Once is enough. What is not
// news now never becomes news, so it makes no difference which evaluations the memo has spared.
bool Search::is_news(const Frame& frame, const Error& error) {
  const void* value = frame.instance.value.address();
  const bool is_type = error.keyword == "type";
  // A value of the wrong type is in no list of the right ones.
  if (is_type || schema::is_constant(frame.keyword->op)) {
    if (told_.find({value, is_type ? wrong_value : wrong_type}) != nullptr) return false;
    told_[{value, is_type ? wrong_type : wrong_value}] = true;
  }
  return !std::exchange(told_[{value, hash_text(error.message)}], true);
}

}  // namespace assay::report
