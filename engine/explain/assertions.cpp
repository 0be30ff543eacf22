// The keywords that hold no subschema.
#include "explain/walk.h"
#include "json/number.h"
#include "support/text.h"

namespace assay::explain {

using schema::Op;

bool Walk::check_any(Frame& frame, const Keyword& keyword) {
  const Instance& instance = frame.instance;
  switch (keyword.op) {
    case Op::type:
      if ((keyword.kinds & json::bit(instance.kind)) == 0) return fail(frame);
      if (instance.kind != json::Kind::real || keyword.integers == json::Integers::not_required) return true;
      return json::is_integer(json::number_of(instance.value), keyword.integers, budget_) || fail(frame);
    case Op::constant: return same_value(keyword.value, instance.value, comparer_, *budget_) || fail(frame);
    case Op::enumeration: return lookup_.in_enum(frame.node, keyword, instance, *budget_) || fail(frame);
    default: return (*keyword.custom)(instance.value) || fail(frame);
  }
}

bool Walk::check_number(Frame& frame, const Keyword& keyword) {
  const json::Number number = json::number_of(frame.instance.value);
  const json::Number operand = json::number_of(keyword.value);
  switch (keyword.op) {
    case Op::minimum: return std::is_gteq(json::compare(number, operand, budget_)) || fail(frame);
    case Op::exclusive_minimum: return std::is_gt(json::compare(number, operand, budget_)) || fail(frame);
    case Op::maximum: return std::is_lteq(json::compare(number, operand, budget_)) || fail(frame);
    case Op::exclusive_maximum: return std::is_lt(json::compare(number, operand, budget_)) || fail(frame);
    default: return json::is_multiple_of(number, operand, *budget_) || fail(frame);
  }
}

bool Walk::check_string(Frame& frame, const Keyword& keyword) {
  const std::string_view text = read_string(frame.instance.value);
  budget_->spend(text.size() / 16);
  switch (keyword.op) {
    case Op::min_length: return count_code_points(text) >= keyword.count || fail(frame);
    case Op::max_length: return count_code_points(text) <= keyword.count || fail(frame);
    case Op::pattern: return keyword.edges[0].pattern->matches(text, *budget_) || fail(frame);
    default: return (*keyword.format)(text) || fail(frame);
  }
}

bool Walk::check_array(Frame& frame, const Keyword& keyword) {
  const Value array = frame.instance.value;
  switch (keyword.op) {
    case Op::min_items: return array.size() >= keyword.count || fail(frame);
    case Op::max_items: return array.size() <= keyword.count || fail(frame);
    default: {
      const auto equal = comparer_.find_equal_items(array, *budget_);
      return !equal || fail(frame, equal->first, equal->second);
    }
  }
}

bool Walk::check_object(Frame& frame, const Keyword& keyword) {
  const std::size_t size = frame.instance.value.size();
  return (keyword.op == Op::min_properties ? size >= keyword.count : size <= keyword.count) || fail(frame);
}

// `required` and `dependentRequired`.
bool Walk::required(Frame& frame, const Keyword& keyword) {
  Members& members = members_of(frame);
  const auto has = [&](std::string_view name) { return members.find(name, *budget_) != nullptr; };
  bool valid = true;
  for (std::size_t i = 0; i < keyword.edges.size(); ++i) {
    const schema::Edge& edge = keyword.edges[i];
    if (keyword.op == Op::required ? has(edge.name) : !has(edge.name) || has(edge.second_name)) continue;
    valid = fail(frame, i);
    if (frame.stops_early()) break;
  }
  return valid;
}

}  // namespace assay::explain
