#include "assay/value.h"

#include <array>
#include <bit>
#include <cassert>

#include "json/access.h"
#include "json/nlohmann_view.h"

namespace assay {

using json::Access;
using json::Kind;
using json::NlohmannView;
using json::TapeView;

namespace {

// A cursor has room for one pointer, which is what a map's iterator is; bit_cast checks that.
using MemberIterator = nlohmann::json::object_t::const_iterator;

}  // namespace

Kind json::kind_of(Value value) {
  if (Access::is_tape(value)) return Access::tape(value).kind();
  if (Access::is_nlohmann(value)) return NlohmannView::at(value.address()).kind();
  return Access::is_bare_string(value) ? Kind::string : Kind::null;
}

json::Number json::number_of(Value value) {
  assert(value.type() == Type::number);
  return Access::is_tape(value) ? Access::tape(value).number() : NlohmannView::at(value.address()).number();
}

std::string_view to_string(Type type) {
  constexpr std::array names = {"null", "boolean", "number", "string", "array", "object"};
  return names[static_cast<std::size_t>(type)];
}

Value Value::of_string(std::string_view text) {
  Value value;
  value.at_ = text.data();
  value.length_ = text.size();
  value.source_ = Source::string;
  return value;
}

Type Value::type() const {
  static constexpr std::array types = {Type::null,   Type::boolean, Type::boolean, Type::number,
                                       Type::number, Type::string,  Type::array,   Type::object};
  return types[static_cast<std::size_t>(json::kind_of(*this))];
}

bool Value::boolean() const { return json::kind_of(*this) == Kind::true_value; }

double Value::number() const { return json::number_of(*this).nearest; }

std::string_view Value::string() const {
  assert(type() == Type::string);
  if (source_ == Source::tape) return Access::tape(*this).string();
  if (source_ == Source::nlohmann) return NlohmannView::at(at_).string();
  return {static_cast<const char*>(at_), length_};
}

std::size_t Value::size() const {
  assert(type() >= Type::array);
  return source_ == Source::tape ? Access::tape(*this).size() : NlohmannView::at(at_).size();
}

Value::Range<Value> Value::items() const {
  assert(type() == Type::array);
  const auto range = [](auto array) {
    return Range<Value>(to_value(array.items().value()), array.items_end());
  };
  return source_ == Source::tape ? range(Access::tape(*this)) : range(NlohmannView::at(at_));
}

Value::Range<Member> Value::members() const {
  assert(type() == Type::object);
  if (source_ == Source::tape) {
    const json::TapeView object = Access::tape(*this);
    return {to_value(object.members().key()), object.items_end()};
  }
  const auto& object = NlohmannView::at(at_).as<nlohmann::json::object_t>();
  Value cursor = *this;
  cursor.at_ = std::bit_cast<const void*>(object.begin());
  return {cursor, std::bit_cast<const void*>(object.end())};
}

std::optional<Value> Value::find(std::string_view name) const {
  if (json::kind_of(*this) != Kind::object) return std::nullopt;
  if (source_ == Source::tape) {
    for (auto member = Access::tape(*this).members(); member.more(); member.next()) {
      if (member.name() == name) return to_value(member.value());
    }
    return std::nullopt;
  }
  const auto& object = NlohmannView::at(at_).as<nlohmann::json::object_t>();
  const auto member = object.find(name);
  if (member == object.end()) return std::nullopt;
  return Access::make(&member->second);
}

void Value::read(Value& item) const { item = *this; }

void Value::read(Member& member) const {
  if (source_ == Source::tape) {
    const TapeView key = Access::tape(*this);
    member = {key.string(), to_value(TapeView::Members::value_after(key))};
  } else {
    const auto at = std::bit_cast<MemberIterator>(at_);
    member = {at->first, Access::make(&at->second)};
  }
}

void Value::skip(const Value& item) {
  if (source_ == Source::tape) {
    at_ = Access::tape(item).past_end();
  } else {
    at_ = static_cast<const nlohmann::json*>(at_) + 1;
  }
}

void Value::skip(const Member& member) {
  if (source_ == Source::tape) {
    skip(member.value);
  } else {
    at_ = std::bit_cast<const void*>(std::next(std::bit_cast<MemberIterator>(at_)));
  }
}

}  // namespace assay
