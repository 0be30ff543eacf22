// From a YAML scalar as it was written to its text, and from the text of one without quotes to its value.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "assay/value.h"

namespace assay::cli {

// These take a scalar that libfyaml has accepted. The result lies in `written` or in `buffer`.

// What stands between the quotes, or a scalar without any, for which `quote_mark` is zero.
std::string_view unfold_flow_scalar(std::string_view written, char quote_mark, std::string& buffer);
// From its `|` or `>` on. `ends_text` says that nothing follows it.
std::string_view unfold_block_scalar(std::string_view written, std::size_t parent_indent, bool ends_text,
                                     std::string& buffer);

// Appends the value of a scalar without quotes as JSON and gives the type. Throws std::invalid_argument if
// JSON has no such value.
Type append_plain_scalar(std::string& json, std::string_view text, bool yaml_1_1);

// False for nearly all the scalars that YAML 1.1 and 1.2 read alike, and quick.
bool may_differ_in_yaml_1_1(std::string_view text);

}  // namespace assay::cli
