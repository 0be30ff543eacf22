// The JSON libraries whose values assay takes through a View, for the harness and the benchmarks, which run
// every one of them. RapidJSON and Boost.JSON are among them where the build finds their headers.
#pragma once

#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "assay/input.h"

namespace assay {

// An Input that owns its value.
struct ParsedValue {
  template <class Json>
  explicit ParsedValue(std::shared_ptr<Json> parsed) : input(*parsed), owner(std::move(parsed)) {}

  Input input;
  std::shared_ptr<const void> owner;
};

struct ValueLibrary {
  std::string_view name;
  bool keeps_repeated_names;
  // Nothing if the library refuses the text.
  std::optional<ParsedValue> (*parse)(std::string_view text);
};

const std::vector<ValueLibrary>& value_libraries();

}  // namespace assay
