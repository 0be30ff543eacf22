#include "cases/fields.h"

#include <fmt/format.h>

#include "support/text.h"

namespace assay::suite {

BadMember::BadMember(const std::string& cause, Value object)
    : std::runtime_error(fmt::format("{} in {}", cause, object.to_json(100))), cause(cause) {}

Value member(Value object, std::string_view name) {
  const std::optional<Value> value = object.find(name);
  if (!value) throw BadMember(quote(name) + " is missing", object);
  return *value;
}

Value member(Value object, std::string_view name, Type type) {
  const Value value = member(object, name);
  if (value.type() == type) return value;
  throw BadMember(fmt::format("{} must be of type {}", quote(name), to_string(type)), object);
}

std::string string_member(Value object, std::string_view name) {
  return std::string(member(object, name, Type::string).string());
}

std::string string_or_empty(Value object, std::string_view name) {
  const Value value = object.find(name).value_or(Value());
  return std::string(value.type() == Type::string ? value.string() : "");
}

bool is_true(Value object, std::string_view name) {
  const Value value = object.find(name).value_or(Value());
  return value.type() == Type::boolean && value.boolean();
}

std::string json_object(const Fields& fields) {
  std::string text = "{";
  for (const auto& [name, value] : fields) {
    if (value.empty()) continue;
    if (text.size() > 1) text += ',';
    append_quoted(text, name);
    text.append(":").append(value);
  }
  return text + '}';
}

std::string json_array(const std::vector<std::string>& items) {
  std::string text = "[";
  for (const std::string& item : items) {
    if (text.size() > 1) text += ',';
    text += item;
  }
  return text + ']';
}

}  // namespace assay::suite
