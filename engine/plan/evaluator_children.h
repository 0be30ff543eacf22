// The step that every loop over members or items takes: check one child, and move on.
//
// The commonest shapes are picked by a branch, and not through the table of functions. The processor predicts
// the branch, and so need not wait for the name's lookup to know what comes next.
#pragma once

#include "plan/evaluator.h"

namespace assay::plan {

// The cursor stays on a child that fails. The first branch is on the kind, which is known long before the
// rule is, so a wrong prediction of it costs less.
template <class View>
template <class Cursor>
[[gnu::always_inline]] inline bool Evaluator<View>::takes(const LinkedChild& child, Cursor& cursor) {
  const View value = cursor.value();
  const json::Kinds kind = value.kind_bit();
  const bool settled = (child.bits & kind) != 0;
  if ((kind & (json::number_kinds | json::container_kinds)) == 0) [[likely]] {
    if (!settled) {
      if (kind != bit(Kind::string)) [[unlikely]] {
        if (!accepts_unsettled(child, value)) return false;
      } else if (!passes_string(child.string, value)) {
        return false;
      }
    }
    cursor.next(bit(Kind::string));
  } else if ((kind & json::container_kinds) != 0) {
    if (!settled) {
      if (kind == bit(Kind::object)) {
        if (!passes_object(child.object, value)) return false;
      } else if (!passes_array(child.array, value)) {
        return false;
      }
    }
    cursor.next(json::container_kinds);
  } else {
    if (!settled &&
        !passes_number(kind == bit(Kind::integer) ? child.integer : Link(child.rule(Kind::real)), value))
      return false;
    cursor.next(json::number_kinds);
  }
  return true;
}

template <class View>
[[gnu::always_inline]] inline bool Evaluator<View>::passes_number(Link link, View value) {
  if (link.shape() == Shape::number_range) return run_number_range(link.as<NumberRule>(), value, {});
  return run(link, value);
}

template <class View>
[[gnu::always_inline]] inline bool Evaluator<View>::passes_string(Link link, View value) {
  if (link.shape() == Shape::string_set) [[likely]] {
    return run_string_set(link.as<StringRule>(), value, {});
  }
  if (link.shape() == Shape::string_length) return run_string_length(link.as<StringRule>(), value, {});
  if (link.shape() == Shape::string_pattern) return run_string_pattern(link.as<StringRule>(), value, {});
  if (link.shape() == Shape::string_format) return run_string_format(link.as<StringRule>(), value, {});
  return run(link, value);
}

template <class View>
[[gnu::always_inline]] inline bool Evaluator<View>::passes_array(Link link, View value) {
  if (link.shape() == Shape::typed_array) return run_typed_array<false>(link.as<ArrayRule>(), value, {});
  return run(link, value);
}

template <class View>
[[gnu::always_inline]] inline bool Evaluator<View>::passes_object(Link link, View value) {
  if (link.shape() == Shape::plain_object) return call_plain_object(link.as<ObjectRule>(), value);
  return run(link, value);
}

}  // namespace assay::plan
