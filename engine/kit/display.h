// Makes users' text safe to show in a terminal or a report.
#pragma once

#include <cstddef>
#include <initializer_list>
#include <string>
#include <string_view>
#include <utility>

#include "support/text.h"  // programs get `clip` and `count_code_points` from here

namespace assay {

// Appends well-formed UTF-8 that stays on its line and cannot steer a terminal: control characters and
// changes of writing direction become "\uXXXX", and stray bytes become U+FFFD.
void append_printable(std::string& out, std::string_view text);
std::string printable(std::string_view text);

// The terminal cells that printable text takes.
std::size_t display_width(std::string_view text);

// Appends a JSON string literal, also for text that is not UTF-8, as a file's name may be.
void append_json_string(std::string& out, std::string_view text);

// Replaces each listed character by its escape.
using Escapes = std::initializer_list<std::pair<char, std::string_view>>;
std::string escaped(std::string_view text, Escapes escapes);

std::string escape_xml(std::string_view printable_text);

}  // namespace assay
