// One document of a file, as the JSON text that is validated and the way back to what the user wrote.
#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "assay/assay.h"
#include "cli/inputs/conversion.h"
#include "cli/inputs/formats.h"
#include "cli/result.h"

namespace assay::cli {

// It borrows all that it refers to.
struct Document {
  std::string_view file;
  std::string_view json;                   // followed by `text_padding` readable bytes
  std::size_t row = 0;                     // its line, if it is a row of JSON Lines
  const Conversion* conversion = nullptr;  // if it was written in another format
  // If aliases have made it or its schema much larger: the bytes that were written for both.
  std::size_t written_bytes = SIZE_MAX;

  std::size_t line() const;
  std::vector<Place> locate(std::span<const std::string> pointers) const;
  // Takes a position that `locate` gave.
  Location location(Position position) const;
  // Takes a position in `json`.
  Location location_of_json(Position position) const;

  // Validates it. With no `explain` options, the result has no reasons. A deadline holds for one call of the
  // library, so with one the verdict is not asked for on its own first.
  Result validate(Validator& validator, const ExplainOptions* explain, bool has_deadline) const;
  // Gives the findings of a report about it their places.
  Result describe(Report report) const;
};

// Visits the documents of a file in any format but JSON Lines. Its text is padded, and is made UTF-8. Throws
// Refusal, whose position is in `without_byte_order_mark(text)`.
void for_each_document(std::string_view file, std::string& text, InputFormat format,
                       const ReadOptions& options, const std::function<void(const Document&)>& visit,
                       const Refuse& refuse);

}  // namespace assay::cli
