#include "json/pointer.h"

#include <algorithm>
#include <charconv>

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
    const bool escape =
        token[i] == '~' && i + 1 < token.size() && (token[i + 1] == '0' || token[i + 1] == '1');
    if (escape) {
      name += token[++i] == '0' ? '~' : '/';
    } else {
      name += token[i];
    }
  }
  return name;
}

namespace json {
namespace {

// Past any array's end if the token is no index.
std::size_t index_of(std::string_view token) {
  std::size_t index = 0;
  const char* end = token.data() + token.size();
  const auto parsed = std::from_chars(token.data(), end, index);
  const bool is_index =
      parsed.ec == std::errc{} && parsed.ptr == end && (token[0] != '0' || token.size() == 1);
  return is_index ? index : SIZE_MAX;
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

std::optional<Value> find_part(Value root, std::string_view pointer, Keep keep,
                               std::optional<std::string_view>& repeated_name) {
  std::optional<Value> value = root;
  while (value && pointer.starts_with('/')) {
    const std::size_t end = std::min(pointer.find('/', 1), pointer.size());
    value = find_child(*value, pointer.substr(1, end - 1), keep, repeated_name);
    pointer.remove_prefix(end);
  }
  return pointer.empty() ? value : std::nullopt;
}

Malformed no_such_part(std::string_view pointer) {
  return Malformed("the document has no value at " + quote(clip(pointer)));
}

std::span<const Stop> PointerWalker::follow(Value root, std::string_view pointer) {
  stops_.clear();
  Value value = root;
  for (std::size_t start = 0, end = 0; start < pointer.size(); start = end) {
    budget_.spend(8);
    end = std::min(pointer.find('/', start + 1), pointer.size());
    const std::optional<Value> next = child(value, pointer.substr(start + 1, end - start - 1));
    if (!next) return {};
    value = *next;
    stops_.push_back({value, end});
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
