#include "json/pointer.h"

#include "support/text.h"

namespace assay {

void append_pointer_token(std::string& pointer, std::string_view token) {
  pointer += '/';
  std::size_t copied = 0;
  for (std::size_t i = 0; i < token.size(); ++i) {
    if (token[i] != '~' && token[i] != '/') continue;
    pointer.append(token, copied, i - copied) += token[i] == '~' ? "~0" : "~1";
    copied = i + 1;
  }
  pointer += token.substr(copied);
}

std::string unescape_pointer_token(std::string_view token) {
  std::string name;
  for (std::size_t i = 0; i < token.size(); ++i) {
    const std::string_view pair = token.substr(i, 2);
    name += pair == "~1" ? '/' : token[i];
    if (pair == "~0" || pair == "~1") ++i;
  }
  return name;
}

namespace json {
namespace {

// Past any array's end if the token is no index.
std::size_t index_of(std::string_view token) {
  const bool has_leading_zero = token.size() > 1 && token[0] == '0';
  return has_leading_zero ? SIZE_MAX : read_integer<std::size_t>(token).value_or(SIZE_MAX);
}

std::optional<Value> find_child(Value parent, std::string_view token, Keep keep,
                                std::optional<std::string_view>& repeated_name) {
  std::optional<Value> found;
  if (parent.type() == Type::array) {
    std::size_t before = index_of(token);
    for (const Value item : parent.items()) {
      if (before-- == 0) return item;
    }
  } else if (parent.type() == Type::object) {
    const std::string name = unescape_pointer_token(token);
    for (const Member& member : parent.members()) {
      if (member.name != name) continue;
      if (found && !repeated_name) repeated_name = member.name;
      if (!found || keep == Keep::last) found = member.value;
    }
  }
  return found;
}

}  // namespace

std::string_view take_token(std::string_view& pointer) {
  const std::string_view token = pointer.substr(1, pointer.find('/', 1) - 1);
  pointer.remove_prefix(1 + token.size());
  return token;
}

std::optional<Value> find_part(Value root, std::string_view pointer, Keep keep,
                               std::optional<std::string_view>& repeated_name) {
  std::optional<Value> value = root;
  while (value && pointer.starts_with('/'))
    value = find_child(*value, take_token(pointer), keep, repeated_name);
  return pointer.empty() ? value : std::nullopt;
}

bool append_path(std::string& pointer, Value value, Value target, Budget& budget) {
  budget.spend();
  if (value.address() == target.address()) return true;
  const std::size_t length = pointer.size();
  const auto leads_there = [&](std::string_view token, Value child) {
    pointer.resize(length);
    append_pointer_token(pointer, token);
    return append_path(pointer, child, target, budget);
  };
  if (value.type() == Type::object) {
    for (const Member& member : value.members()) {
      if (leads_there(member.name, member.value)) return true;
    }
  } else if (value.type() == Type::array) {
    std::size_t index = 0;
    for (const Value item : value.items()) {
      if (leads_there(std::to_string(index++), item)) return true;
    }
  }
  return false;
}

Malformed no_such_part(std::string_view pointer) {
  return Malformed("the document has no value at " + quote(clip(pointer)));
}

std::span<const Stop> PointerWalker::follow(Value root, std::string_view pointer) {
  stops_.clear();
  for (std::string_view rest = pointer; !rest.empty();) {
    budget_.spend(8);
    const std::optional<Value> next = child(stops_.empty() ? root : stops_.back().value, take_token(rest));
    if (!next) return {};
    stops_.push_back({*next, pointer.size() - rest.size()});
  }
  return stops_;
}

std::optional<Value> PointerWalker::child(Value value, std::string_view token) {
  if (value.type() == Type::array) return item(value, token);
  if (value.type() != Type::object) return std::nullopt;
  const bool is_escaped = token.find('~') != std::string_view::npos;
  return is_escaped ? member(value, unescape_pointer_token(token)) : member(value, token);
}

std::optional<Value> PointerWalker::member(Value object, std::string_view name) {
  constexpr std::size_t most_scanned = 8;
  if (object.size() <= most_scanned) return object.find(name);
  auto& members = objects_[object.address()];
  if (members.empty()) {
    members.reserve(object.size());
    for (const Member& member : object.members()) {
      budget_.spend(4);
      members.emplace(member.name, member.value);
    }
  }
  const auto found = members.find(name);
  return found == members.end() ? std::nullopt : std::optional(found->second);
}

std::optional<Value> PointerWalker::item(Value array, std::string_view token) {
  const std::size_t index = index_of(token);
  auto& items = arrays_[array.address()];
  if (items.empty()) {
    for (const Value item : array.items()) items.push_back(item);
  }
  return index < items.size() ? std::optional(items[index]) : std::nullopt;
}

}  // namespace json
}  // namespace assay
