// Any bytes: the syntax check and simdjson agree on what is JSON, and `locate` lands on every value.
#include <map>
#include <optional>

#include "assay/json.h"
#include "assay/position.h"
#include "fuzzers/fuzzer.h"
#include "kit/display.h"

namespace assay::fuzzers {
namespace {

constexpr std::size_t deepest = 100;

struct Target {
  std::optional<std::string_view> name;
  Value value;
};

// Of repeated names, the last counts.
void collect(const Target& target, const std::string& pointer, std::map<std::string, Target>& targets) {
  targets[pointer] = target;
  std::map<std::string, Target> children;
  if (target.value.type() == Type::array) {
    for (const Value item : target.value.items())
      children.emplace(std::to_string(children.size()), Target{{}, item});
  } else if (target.value.type() == Type::object) {
    for (const Member& member : target.value.members()) {
      children[std::string(member.name)] = {member.name, member.value};
    }
  }
  for (const auto& [token, child] : children) {
    std::string below = pointer;
    append_pointer_token(below, token);
    collect(child, below, targets);
  }
}

// The bracket, string or other scalar that well-formed JSON has at the start of the text.
std::string first_token(std::string_view text) {
  if (text[0] == '[' || text[0] == '{') return {text[0]};
  if (text[0] != '"') return std::string(text.substr(0, text.find_first_of(",]} \t\r\n")));
  std::size_t end = 1;
  while (text.at(end) != '"') end += text[end] == '\\' ? 2 : 1;
  return std::string(text.substr(0, end + 1));
}

void require_at(std::string_view text, Position position, Value value) {
  const Position counted = position_at(text, position.offset);
  require(counted.line == position.line && counted.column == position.column,
          "a place has its offset's line");
  const std::string token = first_token(text.substr(position.offset));
  if (value.type() == Type::array || value.type() == Type::object) {
    require(token == (value.type() == Type::array ? "[" : "{"), "a container is at its bracket:", token);
    return;
  }
  require(json::equal(json::Document(token).root(), value), "a value is at its place:", token);
  if (value.type() == Type::number) {
    require(value.number() == std::strtod(token.c_str(), nullptr), "a double is the nearest:", token);
  }
}

void check_places(std::string_view text, Value root) {
  std::map<std::string, Target> targets;
  collect({{}, root}, "", targets);
  std::vector<std::string> pointers;
  pointers.reserve(targets.size());
  for (const auto& target : targets) pointers.push_back(target.first);
  const std::vector<Place> places = locate(text, pointers);
  for (std::size_t i = 0; i < pointers.size(); ++i) {
    const Target& target = targets[pointers[i]];
    require_at(text, places[i].value, target.value);
    const json::Document name(quote(target.name.value_or("")));
    require_at(text, places[i].name, target.name ? name.root() : target.value);
  }
}

}  // namespace

void fuzz(std::string_view text) {
  const std::string_view unmarked = without_byte_order_mark(text);
  simdjson::dom::parser parser;
  const simdjson::error_code error = parser.parse(simdjson::padded_string(unmarked)).error();
  std::optional<json::Document> document;
  try {
    document.emplace(text, deepest);
  } catch (const json::Malformed& malformed) {
    require(error != simdjson::SUCCESS, "simdjson refuses what is malformed:", malformed.what());
    require(malformed.position.line > 0 && is_utf8(malformed.what()), "a fault has a place and a message");
    return;
  } catch (const std::runtime_error&) {
    return;  // it is too deep
  }
  require(error == simdjson::SUCCESS || error == simdjson::NUMBER_ERROR, "simdjson takes what is JSON");
  check_places(text, document->root());
  check_places(document->root().to_json(), document->root());
}

}  // namespace assay::fuzzers
