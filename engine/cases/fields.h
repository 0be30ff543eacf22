// Reading and writing the JSON objects of test files and of Bowtie's protocol.
#pragma once

#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "assay/value.h"

namespace assay::suite {

// `what()` also quotes the start of the object, which `cause` does not.
class BadMember : public std::runtime_error {
 public:
  BadMember(const std::string& cause, Value object);
  std::string cause;
};

// These throw BadMember if it is missing or of another type.
Value member(Value object, std::string_view name);
Value member(Value object, std::string_view name, Type type);
std::string string_member(Value object, std::string_view name);

// Empty, or false, if the member is missing or of another type.
std::string string_or_empty(Value object, std::string_view name);
bool is_true(Value object, std::string_view name);

// Each value is JSON text. A member whose value is empty is left out.
using Fields = std::vector<std::pair<std::string_view, std::string>>;
std::string json_object(const Fields& fields);
std::string json_array(const std::vector<std::string>& items);

}  // namespace assay::suite
