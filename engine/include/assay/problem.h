// Why a schema cannot be used.
#pragma once

#include <stdexcept>
#include <string>
#include <vector>

#include "assay/position.h"

namespace assay {

struct Problem {
  std::string keyword;  // empty where no keyword is at fault, as in text that is not JSON
  std::string pointer;  // JSON Pointer to the keyword in its document
  std::string
      document;  // the registry key or resolver's name of that document; `Options::name` for the schema
  std::string message;  // what the value must be
  Position position;    // in the text of that document
  std::string limit =
      {};  // the member of `Limits`, such as "subschemas", if the problem is that it was passed
};

class UnusableSchema : public std::runtime_error {
 public:
  explicit UnusableSchema(std::vector<Problem> problems);
  // Never empty, and at most `Limits::errors` long.
  const std::vector<Problem>& problems() const noexcept { return problems_; }

 private:
  std::vector<Problem> problems_;
};

}  // namespace assay
