// One document in each of the forms that the library takes.
#pragma once

#include <functional>
#include <string>

#include "cases/runner.h"

namespace assay::suite {

// Calls `visit` with JSON text as plain text, padded text, a simdjson element and each library's value.
void for_each_form(const std::string& text, const std::function<void(const Form&)>& visit);

}  // namespace assay::suite
