// The public Value, over the tape.
#include "assay/value.h"

#include <array>
#include <cassert>

#include "json/tape.h"

namespace assay {

using json::TapeView;

std::string_view to_string(Type type) {
  constexpr std::array names = {"null", "boolean", "number", "string", "array", "object"};
  return names[static_cast<std::size_t>(type)];
}

Value Value::of_string(std::string_view text) {
  Value value;
  value.at_ = text.data();
  value.tape_ = 2 * text.size() + 1;
  return value;
}

Type Value::type() const {
  static constexpr std::array types = {Type::null,   Type::boolean, Type::boolean, Type::number,
                                       Type::number, Type::string,  Type::array,   Type::object};
  return is_bare_string() ? Type::string : types[static_cast<std::size_t>(json::kind_of(*this))];
}

bool Value::boolean() const { return json::kind_of(*this) == json::Kind::true_value; }

double Value::number() const { return json::number_of(*this).nearest; }

std::string_view Value::string() const {
  assert(type() == Type::string);
  if (is_bare_string()) return {static_cast<const char*>(at_), tape_ / 2};
  return TapeView(*this).string();
}

std::size_t Value::size() const {
  assert(type() >= Type::array);
  return TapeView(*this).size();
}

Value::Range<Value> Value::items() const {
  assert(type() == Type::array);
  const TapeView array(*this);
  return {array.items().value(), array.items_end()};
}

Value::Range<Member> Value::members() const {
  assert(type() == Type::object);
  const TapeView object(*this);
  return {object.members().key(), object.items_end()};
}

std::optional<Value> Value::find(std::string_view name) const {
  if (type() != Type::object) return std::nullopt;
  for (auto member = TapeView(*this).members(); member.more(); member.next()) {
    if (member.name() == name) return member.value();
  }
  return std::nullopt;
}

void Value::read(Member& member) const {
  const TapeView key(*this);
  member = {key.string(), TapeView::Members::value_after(key)};
}

void Value::skip(const Value& item) { at_ = TapeView(item).past_end(); }

void Value::skip(const Member& member) { skip(member.value); }

}  // namespace assay
