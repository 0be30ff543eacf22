// The loop that runs a plan, written once over a view of values. The evaluator_*.h files hold the parts for
// one child, for arrays, for objects, and for tests and marks.
//
// Repeated names cost nothing until they matter. A rule is applied to every member with a name, so if it
// passes, it passes whichever one a reader keeps. Only where a member makes it fail, picks a case, or is
// counted or compared, is the object searched for a repeat.
#pragma once

#include "json/tape.h"
#include "plan/leaves.h"
#include "plan/plan.h"
#include "plan/scratch.h"

namespace assay::plan {

// Thrown where the verdict could depend on which of two members with one name a reader keeps. A verdict that
// is returned holds for every reader.
struct RepeatedName {};

template <class View>
class Evaluator {
  using Kind = json::Kind;
  using Op = schema::Op;
  using Marks = BitSets::Set;
  static constexpr bool padded = View::strings_are_padded;

 public:
  Evaluator(Scratch& scratch, Budget& budget) : scratch_(scratch), budget_(budget) {}

  // These run under `Budget::run`, and throw LimitReached and RepeatedName.
  [[gnu::always_inline]] bool accepts_document(const Plan& plan, View document) {
    return tidily([&] {
      const bool is_object = document.kind_bit() == bit(Kind::object);
      return is_object ? run(plan.entry.object, document) : accepts(plan.entry, document);
    });
  }
  bool accepts_value(const Child& child, View value) {
    return tidily([&] { return accepts(child, value); });
  }

 private:
  // An ordinary run leaves nothing behind, so the next needs no setting up.
  template <class Work>
  [[gnu::always_inline]] bool tidily(Work work) {
    try {
      const bool passed = work();
      if (budget_.laborious()) scratch_.memo.clear();
      return passed;
    } catch (...) {
      scratch_.memo.clear();
      scratch_.sets.clear();
      name_ = nullptr;
      throw;
    }
  }

  [[gnu::always_inline]] bool accepts(const Child& child, View value) {
    if ((child.settled & value.kind_bit()) != 0) [[likely]] {
      return true;
    }
    return accepts_unsettled(child, value);
  }

  // The flags of the names that a pass has seen.
  struct Seen {
    std::uint64_t bits = 0;
    BitSets::Set all = {};  // only if the word is too small
  };

  [[gnu::always_inline]] bool accepts_unsettled(const Child& child, View value) {
    return run(child.rule(value.kind()), value, {});
  }

  // Each shape has a function of its own, which saves only the registers that it needs.
  template <class Struct, bool (Evaluator::*function)(const Struct&, View, Marks)>
  [[gnu::noinline]] static bool handle(Evaluator& evaluator, const Rule& rule, View value, Marks marks) {
    return (evaluator.*function)(static_cast<const Struct&>(rule), value, marks);
  }

  using Handler = bool (*)(Evaluator&, const Rule&, View, Marks);

  static constexpr Handler handler_for(Shape shape) {
    using E = Evaluator;
    switch (shape) {
      case Shape::accept:
      case Shape::reject: return handle<Rule, &E::run_constant>;
      case Shape::tests: return handle<Rule, &E::run_compound<Rule, &E::run_tests>>;
      case Shape::scalar: return handle<Rule, &E::run_compound<Rule, &E::run_scalar>>;
      case Shape::number: return handle<NumberRule, &E::run_number>;
      case Shape::number_range: return handle<NumberRule, &E::run_number_range>;
      case Shape::string: return handle<StringRule, &E::run_string>;
      case Shape::string_set: return handle<StringRule, &E::run_string_set>;
      case Shape::string_length: return handle<StringRule, &E::run_string_length>;
      case Shape::string_pattern: return handle<StringRule, &E::run_string_pattern>;
      case Shape::string_format: return handle<StringRule, &E::run_string_format>;
      case Shape::array:
        return handle<ArrayRule, &E::run_compound<ArrayRule, &E::run_marking<ArrayRule, &E::run_array>>>;
      case Shape::plain_array: return handle<ArrayRule, &E::run_plain_array>;
      case Shape::uniform_array: return handle<ArrayRule, &E::run_uniform_array>;
      case Shape::typed_array: return handle<ArrayRule, &E::run_typed_array<false>>;
      case Shape::typed_tuple: return handle<ArrayRule, &E::run_typed_array<true>>;
      case Shape::object:
        return handle<ObjectRule, &E::run_compound<ObjectRule, &E::run_marking<ObjectRule, &E::run_object>>>;
      case Shape::checked_object:
        return handle<ObjectRule, &E::run_compound<ObjectRule, &E::run_checked_object>>;
      case Shape::plain_object: return handle<ObjectRule, &E::run_plain_object>;
      case Shape::sparse_object: return handle<ObjectRule, &E::run_sparse_object>;
      case Shape::typed_object: return handle<ObjectRule, &E::run_typed_object>;
      case Shape::uniform_object: return handle<ObjectRule, &E::run_uniform_object>;
      case Shape::presence: return handle<Dispatch, &E::run_presence>;
      case Shape::dispatch: return handle<Dispatch, &E::run_dispatch>;
    }
    return nullptr;
  }

  [[gnu::always_inline]] bool run(const Rule& rule, View value, Marks marks) {
    return run(rule.shape, rule, value, marks);
  }
  [[gnu::always_inline]] bool run(Link link, View value, Marks marks = {}) {
    return run(link.shape(), link.as<Rule>(), value, marks);
  }
  [[gnu::always_inline]] bool run(Shape which, const Rule& rule, View value, Marks marks) {
    static constexpr auto handlers = [] {
      std::array<Handler, shape_count> table{};
      for (std::size_t shape = 0; shape < shape_count; ++shape)
        table[shape] = handler_for(static_cast<Shape>(shape));
      return table;
    }();
    return handlers[static_cast<std::size_t>(which)](*this, rule, value, marks);
  }

  // A container of millions has to be counted.
  [[gnu::always_inline]] std::size_t size_of(View container) {
    const std::size_t size = container.size();
    if (size != container.rough_size()) budget_.spend(size / 4);
    return size;
  }

  bool run_constant(const Rule& rule, View, Marks) { return rule.shape == Shape::accept; }

  [[gnu::noinline]] bool run_number(const NumberRule& rule, View value, Marks) {
    return passes(rule, value.number(), budget_);
  }

  [[gnu::always_inline]] bool run_number_range(const NumberRule& rule, View value, Marks) {
    return is_well_within(rule, value.number()) || run_number(rule, value, {});
  }

  [[gnu::noinline]] bool run_string(const StringRule& rule, View value, Marks) {
    return passes<padded>(rule, value.string(), budget_);
  }

  [[gnu::always_inline]] bool run_string_set(const StringRule& rule, View value, Marks) {
    return rule.strings.template contains<padded>(value.string());
  }

  [[gnu::always_inline]] bool run_string_length(const StringRule& rule, View value, Marks) {
    return has_length<padded>(rule, value.string(), budget_);
  }

  bool run_string_pattern(const StringRule& rule, View value, Marks) {
    return rule.first_pattern->matches(value.string(), budget_);
  }

  // The container has paid for a short string.
  [[gnu::always_inline]] bool run_string_format(const StringRule& rule, View value, Marks) {
    const std::string_view text = value.string();
    return text.size() <= 4 * text_bytes_per_step ? rule.built_in_format(text) : run_string(rule, value, {});
  }

  // evaluator_children.h
  template <class Cursor>
  bool takes(const LinkedChild& child, Cursor& cursor);
  bool passes_number(Link link, View value);
  bool passes_string(Link link, View value);
  bool passes_array(Link link, View value);
  bool passes_object(Link link, View value);

  // evaluator_arrays.h
  bool run_plain_array(const ArrayRule& rule, View array, Marks);
  bool run_uniform_array(const ArrayRule& rule, View array, Marks);
  template <bool has_prefix>
  bool run_typed_array(const ArrayRule& rule, View array, Marks);
  bool run_array(const ArrayRule& rule, View array, Marks marks);
  bool has_unique_items(View array);
  bool passes_contains(const ArrayRule::Contains& contains, View array, Marks marks);
  bool passes_unevaluated(const ArrayRule& rule, View array, Marks marks);

  // evaluator_objects.h
  bool run_uniform_object(const ObjectRule& rule, View object, Marks);
  bool run_plain_object(const ObjectRule& rule, View object, Marks);
  bool run_sparse_object(const ObjectRule& rule, View object, Marks);
  bool run_typed_object(const ObjectRule& rule, View object, Marks);
  bool run_checked_object(const ObjectRule& rule, View object, Marks);
  bool run_object(const ObjectRule& rule, View object, Marks marks);
  bool run_presence(const Dispatch& dispatch, View object, Marks marks);
  bool run_dispatch(const Dispatch& dispatch, View object, Marks marks);
  bool call_plain_object(const ObjectRule& rule, View object);
  bool passes_whole(const ObjectRule& rule, View object);
  bool passes_seen(const ObjectRule& rule, View object, std::uint64_t seen);
  template <class Note>
  bool takes_member(const ObjectRule& rule, typename View::Members& member, Marks marks, Note note);
  bool passes_noting(const ObjectRule& rule, View object, Marks marks);
  bool passes_undeclared(const ObjectRule& rule, typename View::Members member, Marks marks,
                         std::size_t index);
  bool passes_names(const Child& child, View object);
  bool passes_unevaluated(const ObjectRule& rule, View object, Marks marks);
  bool has_allowed_size(const ObjectRule& rule, View object);
  bool has_string_member(const schema::Edge& edge, View object);
  static const void* find_member(const Name& name, View object);
  static bool fail_at(std::string_view name, View object);

  // evaluator_tests.h
  template <class Struct, bool (Evaluator::*function)(const Struct&, View, Marks)>
  bool run_compound(const Struct& rule, View value, Marks marks);
  template <class Struct, bool (Evaluator::*function)(const Struct&, View, Marks)>
  bool run_memoised(const Struct& rule, View value, Marks marks);
  template <class Struct, bool (Evaluator::*function)(const Struct&, View, Marks)>
  bool run_marking(const Struct& rule, View value, Marks callers_marks);
  bool run_tests(const Rule& rule, View value, Marks);
  bool run_scalar(const Rule& rule, View value, Marks);
  template <class Passes>
  bool passes_test(const Test& test, View value, Passes passes);
  bool passes_keyword_test(const Test& test, View value);
  bool passes_tests(const Rule& rule, View value, std::uint64_t seen);
  bool passes_noted_tests(const Rule& rule, View value, Marks marks, Seen seen);
  bool passes_noted_operand(const Operand& operand, View value, Marks marks, Seen seen);
  std::uint32_t find_value(const ValueSet& values, View value);
  void refuse_repeats_within(View value);

  Scratch& scratch_;
  Budget& budget_;
  const void* name_ = nullptr;  // while a name is checked, its identity: the value may be a passing copy
};

}  // namespace assay::plan
