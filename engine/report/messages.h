// The wording of errors. A sentence is made from the fields of an Error and from nothing else.
#pragma once

#include <string>
#include <string_view>

#include "assay/error.h"

namespace assay::report {

// Sets `message`, around what a custom keyword has put there. The error's alternatives must have theirs.
void write_message(Error& error);

// `Expected::summary`, from the types and the values.
std::string summarise(const Expected& expected);

// Adds that only a reader which keeps the first of the members with this name sees the error.
void note_repeated_name(Error& error, std::string_view name);

// Adds that the error lies in a default that was filled in.
void note_default(Error& error);

// Cuts the cause of a malformed document off where it starts to quote words of the document.
void hide_quotations(std::string& cause);

// For an invalid document whose errors were not found, because of `cause`.
Error unknown_error(std::string_view cause);

}  // namespace assay::report
