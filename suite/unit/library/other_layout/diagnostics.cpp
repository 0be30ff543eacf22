// With this macro each nlohmann::json holds a pointer to its parent, so it has another size and layout.
#define JSON_DIAGNOSTICS 1

#include "library/other_layout/diagnostics.h"

#include <nlohmann/json.hpp>

namespace assay::test {

Outcome check_with_diagnostics(Validator& validator, const std::string& text) {
  return validator.check(nlohmann::json::parse(text));
}

}  // namespace assay::test
