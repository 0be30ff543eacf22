// The public Value, which reads a tape, and then the way from values back to text: quoting and the Writer.
#include <fmt/format.h>

#include "assay/value.h"

#include <array>
#include <cassert>
#include <unordered_map>
#include <unordered_set>
#include <utility>
#include <vector>

#include "json/equality.h"
#include "json/tape.h"
#include "support/text.h"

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

void append_quoted(std::string& out, std::string_view text) {
  out += '"';
  std::size_t copied = 0;
  for (std::size_t i = 0; (i += find_below<' ', '"', '\\', 0x7F, 0xC2>(text.substr(i))) < text.size(); ++i) {
    unsigned code = static_cast<unsigned char>(text[i]);
    const bool c1_control =
        code == 0xC2 && i + 1 < text.size() && (static_cast<unsigned char>(text[i + 1]) & 0xE0) == 0x80;
    if (code == 0xC2 && !c1_control) continue;
    out += text.substr(copied, i - copied);
    if (c1_control) code = static_cast<unsigned char>(text[++i]);
    copied = i + 1;
    switch (code) {
      case '"': out += "\\\""; break;
      case '\\': out += "\\\\"; break;
      case '\n': out += "\\n"; break;
      case '\r': out += "\\r"; break;
      case '\t': out += "\\t"; break;
      default: out += fmt::format("\\u{:04x}", code);
    }
  }
  out += text.substr(copied);
  out += '"';
}

std::string quote(std::string_view text) {
  std::string out;
  append_quoted(out, text);
  return out;
}

namespace json {
namespace {

// Adds the addresses of the object's names that a reader does not keep.
void drop_repeats(TapeView object, Keep keep, std::unordered_set<const void*>& dropped) {
  std::unordered_map<std::string_view, const void*, KeyHash> kept;
  for (auto member = object.members(); member.more(); member.next()) {
    const void* const key = member.key().address();
    const auto [earlier, is_new] = kept.try_emplace(member.name(), key);
    if (!is_new) dropped.insert(keep == Keep::first ? key : std::exchange(earlier->second, key));
  }
}

// Writes a scalar, or the bracket that opens a container.
void begin_value(Writer& out, Value value, std::size_t max_bytes) {
  switch (value.type()) {
    case Type::null: out.literal("null"); break;
    case Type::boolean: out.boolean(value.boolean()); break;
    case Type::number: out.literal(to_string(number_of(value))); break;
    case Type::string: out.string(value.string().substr(0, max_bytes)); break;
    case Type::array: out.open('['); break;
    case Type::object: out.open('{'); break;
  }
}

// Stops soon after `max_bytes`. Values nest deeper than a stack allows, so it keeps its own.
Writer& copy(Writer& out, Value root, Keep keep, std::size_t max_bytes = SIZE_MAX) {
  struct Container {
    TapeView::Items children;  // of an object, names and values in turn
    bool is_object;
  };
  std::vector<Container> open;
  std::unordered_set<const void*> dropped;
  const auto begin = [&](Value value) {
    begin_value(out, value, max_bytes);
    const Type type = value.type();
    if (type >= Type::array) open.push_back({TapeView(value).items(), type == Type::object});
    if (type == Type::object && keep != Keep::all) drop_repeats(TapeView(value), keep, dropped);
  };
  for (begin(root); !open.empty() && out.size() <= max_bytes;) {
    auto& [children, is_object] = open.back();
    if (!children.more()) {
      out.close(is_object ? '}' : ']');
      open.pop_back();
    } else if (is_object) {
      const TapeView key = children.take();
      const TapeView value = children.take();
      if (dropped.contains(key.address())) continue;
      out.name(key.string().substr(0, max_bytes));
      begin(value);
    } else {
      begin(children.take());
    }
  }
  return out;
}

}  // namespace

Writer& Writer::open(char bracket) {
  separate();
  text_ += bracket;
  ++depth_;
  last_ = Last::opening;
  return *this;
}

Writer& Writer::close(char bracket) {
  --depth_;
  if (last_ != Last::opening) new_line();
  text_ += bracket;
  last_ = Last::value;
  return *this;
}

Writer& Writer::name(std::string_view name) {
  string(name);
  text_ += ':';
  if (indent_ > 0) text_ += ' ';
  last_ = Last::name;
  return *this;
}

Writer& Writer::string(std::string_view text) {
  separate();
  append_quoted(text_, text);
  return *this;
}

Writer& Writer::literal(std::string_view json) {
  separate();
  text_ += json;
  return *this;
}

Writer& Writer::value(Value value) { return copy(*this, value, Keep::all); }

void Writer::separate() {
  if (last_ == Last::value) text_ += ',';
  if (last_ != Last::name) new_line();
  last_ = Last::value;
}

void Writer::new_line() {
  if (indent_ > 0) text_.append(1, '\n').append(indent_ * depth_, ' ');
}

std::string write(Value value, Keep keep) {
  Writer out;
  return copy(out, value, keep).take();
}

}  // namespace json

std::string Value::to_json(std::size_t max_bytes) const {
  const auto copy = [&] {
    json::Writer out;
    return json::copy(out, *this, json::Keep::all, max_bytes).take();
  };
  // Errors quote single values, which need no Writer.
  const Type own = type();
  std::string text = own == Type::number   ? to_string(json::number_of(*this))
                     : own == Type::string ? quote(string().substr(0, max_bytes))
                                           : copy();
  if (text.size() <= max_bytes) return text;
  while (max_bytes > 0 && !starts_code_point(text[max_bytes])) --max_bytes;
  text.resize(max_bytes);
  return text + "...";
}

}  // namespace assay
