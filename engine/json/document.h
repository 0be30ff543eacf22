// JSON text that is parsed once and kept, as a schema is.
#pragma once

#include <cstddef>
#include <memory>
#include <stdexcept>
#include <string>
#include <string_view>

#include "assay/position.h"
#include "assay/value.h"

namespace assay::json {

// The input is not a JSON document. `what()` is "line 1, column 5: <cause>".
class Malformed : public std::runtime_error {
 public:
  explicit Malformed(const std::string& cause, Position where = {});
  std::string cause;
  Position position;
};

// Its values are exact, stay valid when it is moved, and may be read by several threads at once.
class Document {
 public:
  // Copies the text. Throws Malformed, and LimitReached if it nests deeper than `max_depth`.
  // Repeated member names are kept; `Comparer` finds them.
  explicit Document(std::string_view text, std::size_t max_depth = 1024);
  Document(Document&&) noexcept;
  Document& operator=(Document&&) noexcept;
  ~Document();

  Value root() const;
  std::string_view text() const;

 private:
  struct Storage;
  std::unique_ptr<Storage> storage_;
};

}  // namespace assay::json
