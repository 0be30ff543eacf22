// The yardsticks: the libraries that the command uses, doing nothing but parse. False if the text is refused.
#pragma once

#include <string_view>

namespace assay::bench {

// Takes each event, and looks at none.
bool parse_bare_yaml(std::string_view text);
// Builds the tables, and frees them.
bool parse_bare_toml(std::string_view text);

}  // namespace assay::bench
