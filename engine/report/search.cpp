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

Trials::Trials(walk::Walk& walk, Advisor& advisor)
    : Observer(walk, walk::Extent::first_failure), advisor_(advisor) {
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

// A union. A branch that is struck out at first sight fails at the value, or at its tag.
bool Trials::keyword(Frame& frame) {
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
    : Observer(walk, walk::Extent::all_failures), advisor_(advisor), facts_(facts), trials_(walk, advisor) {}

void Search::run(Value document, bool all_errors, Guide* guide, Trace* trace, Report& report) {
  all_errors_ = all_errors;
  guide_ = guide;
  trace_ = trace;
  // Without a guide it takes no short cuts, so that tests can hold the one search against the other.
  watched = guide != nullptr && !all_errors ? bit(Op::any_of) | bit(Op::one_of) : 0;
  trials_.start(guide);
  errors_.clear();
  units_.clear();
  count_ = taken_back_ = bytes_ = 0;
  excuses_.clear();
  told_.clear();
  try {
    walk_.run(document, this);
  } catch (const ListIsFull& full) {
    report.truncated = true;
    report.limit = full.limit;
  } catch (const LimitReached& limit) {
    if (count_ == taken_back_) throw;
    report.truncated = true;
    report.limit = limit.limit;
  }
  errors_.resize(count_);
  if (taken_back_ != 0)
    std::erase_if(errors_, [](const Error& error) { return error.reason == Reason::unknown; });
  report.errors = std::move(errors_);
}

bool Search::subschema(Frame& frame) {
  if (frame.role == Role::trial)
    return guide_ != nullptr ? trials_.subschema(frame) : walk_.evaluate(frame, nullptr);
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

// A union. If only one branch can match, it need not be tried first: its errors, if any, are the ones to
// tell.
bool Search::keyword(Frame& frame) {
  const Narrowed narrowed = advisor_.narrow(frame);
  if (narrowed.sole != schema::no_node) return walk_.apply_in_place(frame, narrowed.sole, Role::required);
  if (!narrowed.none_left) return walk_.evaluate_keyword(frame);
  no_match(frame);
  return false;
}

// An error is told once however many paths lead to it, unless all are asked for.
bool Search::once_is_enough(const Frame& frame, std::uint64_t /*steps*/) {
  return (frame.valid || !all_errors_) && walk_.budget().laborious();
}

void Search::failure(const Frame& frame, walk::Failure failure) {
  const Keyword& keyword = *frame.keyword;
  const bool no_branch_matches = schema::is_union(keyword.op) && failure.first == 0;
  if (no_branch_matches && !all_errors_) return no_match(frame);
  if (keyword.op == Op::type && !all_errors_ && fails_a_list_too(frame)) return;

  Error& error = draft();
  const Beyond beyond = facts_.of_failure(error, frame, failure, hints_after(count_));
  if (frame.tracked) excuse_neighbours(frame, error);
  tell(frame, beyond);
  if (!no_branch_matches) return;
  for (const schema::Edge& edge : keyword.edges) apply_branch(frame, edge.node);
}

// `is_news` would take the error of the type back. This saves making it, where the list stands beside it.
bool Search::fails_a_list_too(const Frame& frame) {
  const std::span<const Keyword> siblings = walk_.graph().nodes[frame.node].keywords;
  return std::any_of(siblings.begin(), siblings.end(), [&](const Keyword& sibling) {
    return schema::is_constant(sibling.op) && !walk_.holds(sibling, frame.instance);
  });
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

// One mistake should not come back as an unevaluated item or member.
void Search::excuse_neighbours(const Frame& frame, const Error& error) {
  if (frame.keyword->marks_items) excuses_of(frame).all = true;
  if (!error.misspelling.empty()) {
    walk::Members& members = walk_.members_of(frame.instance);
    excuses_of(frame).children.add(members.index_of(*members.find(error.misspelling, walk_.budget())));
  }
  if (error.reason != Reason::several_alternatives) return;
  for (const std::size_t match : error.indices) {  // the walk has stopped at the second
    Frame branch = frame.in_place(frame.keyword->edges[match].node, Role::trial);
    walk_.evaluate(branch, nullptr);
    excuses_of(frame).children.add(branch.evaluated, walk_.budget());
  }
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
  if (!all_errors_) facts_.add_others(error, frame, beyond);
  write_message(error);
  if (!all_errors_ && !is_news(frame, error, beyond)) return;
  // The first error is always kept.
  const Limits& limits = walk_.budget().limits();
  const std::size_t kept = count_ - taken_back_;
  if (kept != 0 && kept >= limits.errors) throw ListIsFull{"errors"};
  if (kept != 0 && bytes_ > limits.report_size) throw ListIsFull{"report_size"};
  facts_.locate(error, frame, beyond);
  if (trace_ != nullptr) units_.push_back(trace_->add_error(frame, error, beyond));
  bytes_ += sizeof(Error) * (1 + error.alternatives.size()) + error.instanceLocation.size() +
            error.keywordLocation.size() + error.absoluteKeywordLocation.size() + error.message.size() +
            error.actual.size() + error.property.size();
  // The values are shared here, but whoever writes the errors out has them once for each.
  bytes_ += 16 * error.expected->values.size() + error.expected->schema.size();
  ++count_;
}

// Several keywords, or several paths to one, may have the same to say of a value. Once is enough. What is not
// news now never becomes news, so it makes no difference which evaluations the memo has spared.
bool Search::is_news(const Frame& frame, const Error& error, const Beyond& beyond) {
  const void* value = frame.instance.value.address();
  const auto note = [&](const void* about, std::uint64_t topic) {
    const std::size_t known = told_.size();
    std::size_t& index = told_[{about, topic}];
    if (told_.size() != known) index = count_;
    return told_.size() != known;
  };
  // A list of the right values says more than the right type does.
  const bool is_type = error.reason == Reason::type && frame.keyword->op != Op::never;
  if ((is_type && has_told(value, wrong_value)) ||
      (error.reason == Reason::unexpected_property && has_told(value, misspelt))) {
    return false;
  }
  if (!note(value, hash_text(error.message))) return false;

  if (is_type) note(value, wrong_type);
  if (error.reason == Reason::unexpected_property) note(value, unexpected);
  if (error.reason == Reason::value && !beyond.member && note(value, wrong_value))
    take_back(value, wrong_type);
  // A misspelt name is one mistake, though it leaves one property missing and another unexpected.
  if (!error.misspelling.empty()) {
    const void* slip =
        walk_.members_of(frame.instance).find(error.misspelling, walk_.budget())->value.address();
    if (note(slip, misspelt)) take_back(slip, unexpected);
  }
  return true;
}

void Search::take_back(const void* value, Topic topic) {
  const std::size_t* index = told_.find({value, topic});
  if (index == nullptr) return;
  errors_[*index].reason = Reason::unknown;
  if (trace_ != nullptr) trace_->take_back(units_[*index]);
  ++taken_back_;
}

}  // namespace assay::report
