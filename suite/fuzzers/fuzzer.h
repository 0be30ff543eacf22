// What the fuzzers share. Each includes this once and defines `fuzz`.
#pragma once

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include <fmt/format.h>
#include <simdjson.h>

#include "assay/assay.h"
#include "assay/json.h"
#include "fuzzers/separator.h"

namespace assay::fuzzers {

void fuzz(std::string_view input);

// A broken promise ends the run, and libFuzzer keeps the input.
inline void require(bool kept, std::string_view promise, std::string_view detail = {}) {
  if (kept) return;
  fmt::print(stderr, "broken: {} {}\n", promise, detail);
  std::abort();
}

inline bool is_utf8(std::string_view text) { return simdjson::validate_utf8(text); }

// Whether UTF-8 text is valid under the schema, as a string. Each schema is compiled once.
inline bool string_passes(const std::string& schema, std::string_view text,
                          Formats formats = Formats::assert) {
  static std::map<std::pair<std::string, Formats>, Validator> validators;
  auto found = validators.find({schema, formats});
  if (found == validators.end()) {
    Options options;
    options.formats = formats;
    found = validators.try_emplace({schema, formats}, compile(schema, options)).first;
  }
  return found->second.check(quote(text)) == Outcome::valid;
}

inline bool has_format(std::string_view format, std::string_view text,
                       Dialect dialect = Dialect::draft2020_12, Formats formats = Formats::assert) {
  return string_passes(fmt::format(R"({{"$schema":"{}","format":"{}"}})", meta_schema_uri(dialect), format),
                       text, formats);
}

// The parts of an input. Each has an allocation of its own, so that a read past its end is seen.
class Parts {
 public:
  explicit Parts(std::string_view input) {
    for (std::size_t start = 0, end = 0; start <= input.size(); start = end + 1) {
      end = std::min(input.find(separator, start), input.size());
      parts_.emplace_back(input.begin() + start, input.begin() + end);
    }
  }

  std::size_t size() const { return parts_.size(); }
  // Empty past the last part.
  std::string_view operator[](std::size_t i) const {
    return i < size() && !parts_[i].empty() ? std::string_view(parts_[i].data(), parts_[i].size()) : "";
  }

 private:
  std::vector<std::vector<char>> parts_;
};

}  // namespace assay::fuzzers

// Whole call stacks for every allocation would take most of the time and the memory.
extern "C" const char* __asan_default_options() { return "malloc_context_size=2"; }

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  assay::fuzzers::fuzz({reinterpret_cast<const char*>(data), size});
  return 0;
}
