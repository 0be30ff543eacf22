#include "differential/testimony.h"

#include <algorithm>

#include "assay/json.h"
#include "driver/fields.h"
#include "support/text.h"

namespace assay::suite {
namespace {

void append_locations(std::vector<std::string>& locations, Value value, const std::string& pointer) {
  locations.push_back(pointer);
  const auto descend = [&](std::string_view token, Value child) {
    std::string child_pointer = pointer;
    append_pointer_token(child_pointer, token);
    append_locations(locations, child, child_pointer);
  };
  if (value.type() == Type::array) {
    std::size_t index = 0;
    for (const Value& item : value.items()) descend(std::to_string(index++), item);
  } else if (value.type() == Type::object) {
    for (const Member& entry : value.members()) descend(entry.name, entry.value);
  }
}

// A location that the document does not have counts as one past its last.
std::set<Failure> read_failures(Value result, std::string_view document) {
  std::set<Failure> failures;
  const std::optional<Value> errors = result.find("errors");
  if (!errors || errors->type() != Type::array) return failures;
  const std::vector<std::string> locations = locations_in(document);
  for (const Value& error : errors->items()) {
    const auto found =
        std::find(locations.begin(), locations.end(), string_or_empty(error, "instanceLocation"));
    failures.emplace(found - locations.begin(), string_or_empty(error, "keyword"));
  }
  return failures;
}

Testimony testimony_of(const Reply& reply, std::string_view document) {
  using Verdict = Testimony::Verdict;
  switch (reply.kind) {
    case Reply::Kind::valid: return {Verdict::valid};
    case Reply::Kind::invalid:
      return {Verdict::invalid, read_failures(json::Document(reply.raw).root(), document)};
    case Reply::Kind::skipped: return {Verdict::skipped};
    case Reply::Kind::errored:
      // Only an error for the whole case carries the case's number.
      return {json::Document(reply.raw).root().find("seq") ? Verdict::refused : Verdict::crashed};
    case Reply::Kind::broken: break;
  }
  return {Verdict::crashed};
}

// A crash or a hang takes the whole case with it. Asking test by test puts the blame on one document; the
// tests after it are skipped, since each might cost another timeout.
void find_breaking_test(BowtieClient& client, const Case& test_case, std::vector<Reply>& replies) {
  Case single = test_case;
  bool found = false;
  for (std::size_t i = 0; i < replies.size(); ++i) {
    single.tests = {test_case.tests[i]};
    replies[i] = found ? Reply{Reply::Kind::skipped, "", ""} : client.run(single)[0];
    found = found || replies[i].kind == Reply::Kind::broken;
  }
}

}  // namespace

std::vector<std::string> locations_in(std::string_view document) {
  std::vector<std::string> locations;
  append_locations(locations, json::Document(document).root(), "");
  return locations;
}

std::string_view to_string(Testimony::Verdict verdict) {
  constexpr std::string_view names[] = {"valid", "invalid", "refused", "crashed", "skipped"};
  return names[static_cast<int>(verdict)];
}

std::vector<Testimony> hear(BowtieClient& client, const Case& test_case) {
  std::vector<Reply> replies = client.run(test_case);
  if (replies.size() > 1 && replies[0].kind == Reply::Kind::broken)
    find_breaking_test(client, test_case, replies);
  std::vector<Testimony> testimonies;
  testimonies.reserve(replies.size());
  for (const Reply& reply : replies) {
    testimonies.push_back(testimony_of(reply, test_case.tests[testimonies.size()].data));
  }
  return testimonies;
}

}  // namespace assay::suite
