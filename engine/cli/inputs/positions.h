// Lines and columns in long texts. They are counted as `position_at` does, but many bytes at a time.
#pragma once

#include <cstddef>
#include <string_view>

#include "assay/position.h"

namespace assay::cli {

std::size_t count_newlines(std::string_view text);

// Moves a position of the text to an offset. To move back, the text must start with a line.
Position advance_to(std::string_view text, Position from, std::size_t offset);

}  // namespace assay::cli
