#include "json/write.h"

#include <algorithm>
#include <unordered_set>
#include <vector>

#include "json/number.h"
#include "support/hash.h"
#include "support/text.h"

namespace assay {
namespace json {
namespace {

// Values nest deeper than a stack allows, so the writer keeps its own.
class Writer {
 public:
  Writer(Keep keep, std::size_t max_bytes) : keep_(keep), max_bytes_(max_bytes) {}

  std::string write(Value root) {
    begin(root);
    while (!open_.empty() && out_.size() <= max_bytes_) {
      Container& container = open_.back();
      if (container.next == container.children.size()) {
        out_ += container.is_object ? '}' : ']';
        open_.pop_back();
        continue;
      }
      if (container.next > 0) out_ += ',';
      const Member child = container.children[container.next++];
      if (container.is_object) {
        write_string(child.name);
        out_ += ':';
      }
      begin(child.value);
    }
    return std::move(out_);
  }

 private:
  struct Container {
    bool is_object;
    std::vector<Member> children;
    std::size_t next = 0;
  };

  void write_string(std::string_view text) { append_quoted(out_, text.substr(0, max_bytes_)); }

  void begin(Value value) {
    switch (value.type()) {
      case Type::null: out_ += "null"; break;
      case Type::boolean: out_ += value.boolean() ? "true" : "false"; break;
      case Type::number: out_ += to_string(number_of(value)); break;
      case Type::string: write_string(value.string()); break;
      case Type::array:
        out_ += '[';
        open_.push_back({false, items_of(value)});
        break;
      case Type::object:
        out_ += '{';
        open_.push_back({true, members_of(value)});
        break;
    }
  }

  std::vector<Member> items_of(Value array) const {
    std::vector<Member> items;
    for (const Value& item : array.items()) {
      if (items.size() > max_bytes_) break;
      items.push_back({{}, item});
    }
    return items;
  }

  std::vector<Member> members_of(Value object) const {
    std::vector<Member> members;
    for (const Member& member : object.members()) {
      if (members.size() > max_bytes_) break;
      members.push_back(member);
    }
    if (keep_ == Keep::all) return members;
    if (keep_ == Keep::last) std::reverse(members.begin(), members.end());
    std::unordered_set<std::string_view, TextHash> seen;
    std::erase_if(members, [&](const Member& member) { return !seen.insert(member.name).second; });
    if (keep_ == Keep::last) std::reverse(members.begin(), members.end());
    return members;
  }

  Keep keep_;
  std::size_t max_bytes_;
  std::string out_;
  std::vector<Container> open_;
};

}  // namespace

std::string write(Value value, Keep keep, std::size_t max_bytes) {
  return Writer(keep, max_bytes).write(value);
}

}  // namespace json

std::string Value::to_json(std::size_t max_bytes) const {
  std::string text = json::write(*this, json::Keep::all, max_bytes);
  if (text.size() <= max_bytes) return text;
  while (max_bytes > 0 && !starts_code_point(text[max_bytes])) --max_bytes;
  text.resize(max_bytes);
  return text + "...";
}

}  // namespace assay
