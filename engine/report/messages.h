// The wording of errors. A sentence is made from the fields of an Error and from nothing else.
#pragma once

#include <string>
#include <string_view>

#include "assay/error.h"

namespace assay::report {

// Sets `message`. The error's alternatives must have theirs.
void write_message(Error& error);

// `Expected::summary`, from the types and the values.
std::string summarise(const Expected& expected);

// Adds that only a reader which keeps the first of the members with this name sees the error.
void note_repeated_name(Error& error, std::string_view name);

// For an invalid document whose errors were not found, because of `cause`.
Error unknown_error(std::string_view cause);

}  // namespace assay::report
