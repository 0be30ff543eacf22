// Why a schema cannot be used.
#pragma once

#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "assay/options.h"
#include "assay/position.h"

#pragma GCC visibility push(default)
namespace assay {

struct Problem {
  std::string keyword = {};   // empty where no keyword is at fault, as in text that is not JSON
  std::string pointer = {};   // JSON Pointer to the keyword in its document
  std::string document = {};  // that document's registry key or resolver's name, or `Options::name`
  std::string message = {};   // what the value must be
  Position position = {};     // in the text of that document

  // At most one of these is set, to say what would help. The message says it too, at its end.
  std::string limit = {};                         // raising this member of `Limits`, such as "subschemas"
  std::string missing_document = {};              // supplying the document with this URI
  std::optional<Dialect> suggested_dialect = {};  // this dialect, for a schema that names none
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
#pragma GCC visibility pop
