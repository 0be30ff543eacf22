// One document in each of the forms that the library takes.
#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "assay/input.h"

namespace assay::suite {

struct Form {
  std::string_view name;
  const Input* input;  // null if the form's parser refuses the text
  // False if the parser has changed the document: rounded a number, or dropped a repeated name.
  bool faithful = true;
};

// Calls `visit` with JSON text as plain text, padded text, a simdjson element and an nlohmann value.
void for_each_form(const std::string& text, const std::function<void(const Form&)>& visit);

bool has_repeated_name(std::string_view text);
// As JSON Schema compares values.
bool are_equal(std::string_view a_text, std::string_view b_text);

}  // namespace assay::suite
