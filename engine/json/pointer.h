// Follows JSON Pointers: `find_part` one into a document, and a PointerWalker many into a schema.
#pragma once

#include <memory_resource>
#include <optional>
#include <span>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "assay/value.h"
#include "json/equality.h"
#include "support/budget.h"
#include "support/hash.h"

namespace assay::json {

// Takes the first "/" and the token after it, which is still escaped, from a pointer that is not empty.
std::string_view take_token(std::string_view& pointer);

// The value at one pointer, for a reader that keeps the first or the last of the members with one name. Any
// such name on the way is noted. A pointer that is not empty and lacks its "/" leads nowhere.
std::optional<Value> find_part(Value root, std::string_view pointer, Keep keep,
                               std::optional<std::string_view>& repeated_name);
Malformed no_such_part(std::string_view pointer);

// Appends the JSON Pointer from `value` to `target`, if it lies within.
bool append_path(std::string& pointer, Value value, Value target, Budget& budget);

// A value on a pointer's way.
struct Stop {
  Value value;
  std::size_t end;  // the length of the part of the pointer that leads to it
};

// Large containers are indexed, so that many pointers into one take linear time.
class PointerWalker {
 public:
  PointerWalker(std::pmr::memory_resource& memory, Budget& budget)
      : budget_(budget), objects_(&memory), arrays_(&memory) {}

  // One stop for each token, valid until the next call; none if the pointer leads nowhere.
  // The pointer must start with "/".
  std::span<const Stop> follow(Value root, std::string_view pointer);

  std::optional<Value> child(Value value, std::string_view token);

 private:
  std::optional<Value> member(Value object, std::string_view name);
  std::optional<Value> item(Value array, std::string_view token);

  Budget& budget_;
  std::vector<Stop> stops_;
  std::pmr::unordered_map<const void*, std::pmr::unordered_map<std::string_view, Value, KeyHash>> objects_;
  std::pmr::unordered_map<const void*, std::pmr::vector<Value>> arrays_;
};

}  // namespace assay::json
