// Says where and why text is not JSON, which simdjson does not.
#pragma once

#include <cstddef>
#include <string_view>

namespace assay::json {

// Throws Malformed for the first fault. Otherwise returns how deep the text nests; a scalar has depth 0.
std::size_t check_syntax(std::string_view text);

bool is_json(std::string_view text);

}  // namespace assay::json
