// What the command has to say about one document or one schema.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "assay/report.h"

namespace assay::cli {

// From best to worst. A usable schema is `valid`.
enum class Status : std::uint8_t { valid, invalid, malformed, unreadable, unusable, undecided };
inline constexpr std::size_t status_count = 6;

std::string_view to_string(Status status);
int exit_status(Status status);

// The option for a member of `Limits`: "--max-document-size" for "document_size".
std::string limit_flag(std::string_view limit);
// That in brackets, to follow the library's advice to raise the limit; nothing if there is no limit.
std::string limit_advice(std::string_view limit);

// Where a finding is. The text is borrowed, and `position.offset` counts from its start.
struct Location {
  std::string_view file;
  std::string_view text = {};
  Position position = {};  // its line is 0 if there is no place to point at
};

struct Finding {
  Location location;
  // A schema's problem fills `instanceLocation`, `keyword` and `message`; a refusal only `message`.
  Error error;
  // If no keyword has failed: the name of the rule that speaks, and its summary.
  std::string_view rule = {}, rule_summary = {};
};

struct Result {
  std::string_view file;
  std::size_t line = 1;     // where the document starts
  std::size_t ordinal = 0;  // tells the documents of one file apart
  Status status = Status::valid;
  std::vector<Finding> findings = {};  // empty only if it is valid or no reasons were asked for
  bool truncated = false;
  std::string standard_output = {};      // in the specification's format, if one was asked for
  bool hides_source = false;             // the text may hold a secret, so no excerpt of it is shown
  std::size_t column = 0;                // where it starts, if it may share its line
  std::optional<std::size_t> item = {};  // its index, under --each
  std::string_view row = {};             // as it was written, if --valid-to can copy it
  bool is_about_file = false;            // or the rest of one, rather than one document
  std::string title = {};                // of a test that has one
};

// For a document that may hold a secret. A cause of `malformed` also loses what it quotes.
Result without_source(Result result);

// Input that cannot be given a verdict: it is unreadable, malformed or past a limit.
class Refusal : public std::runtime_error {
 public:
  Refusal(Status status, const std::string& cause, Position position = {})
      : std::runtime_error(cause), status(status), position(position) {}
  // Undecided, with a message that names the option "--max-<limit>".
  static Refusal past_limit(const std::string& what, std::string_view limit, Position position = {});
  static Refusal too_large(std::uint64_t limit, Position position = {});

  Result result(std::string_view file, std::string_view text = {}) const;

  Status status;
  Position position;
};

// Is told of one document that gets no verdict, where others may follow.
using Refuse = std::function<void(const Refusal&)>;

class Totals {
 public:
  void add(Status status) { ++counts_[static_cast<std::size_t>(status)]; }
  void add(const Totals& other);
  void forget(Status status) { counts_[static_cast<std::size_t>(status)] = 0; }
  std::uint64_t count(Status status) const { return counts_[static_cast<std::size_t>(status)]; }
  std::uint64_t all() const;
  Status worst() const;

 private:
  std::array<std::uint64_t, status_count> counts_{};
};

}  // namespace assay::cli
