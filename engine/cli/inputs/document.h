// One document of a file, as the JSON text that is validated and the way back to what the user wrote.
#pragma once

#include <cstddef>
#include <functional>
#include <optional>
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
  std::string_view json;                              // followed by `text_padding` readable bytes
  std::size_t row = 0;                                // its line, if it is a row of JSON Lines
  const Conversion* conversion = nullptr;             // if it was written in another format
  std::size_t ordinal = 0;                            // tells the documents of one file apart
  Position start = {};                                // if it was cut from a stream of JSON values
  std::optional<std::size_t> item = {};               // its index, under --each
  std::string_view as_written = {};                   // if it is a row or such a value, without a final "\n"
  std::optional<Outcome> outcome = {};                // if that is known already
  std::string_view format_option = "--input-format";  // how the command is told a format, for advice

  std::size_t line() const;
  std::vector<Place> locate(std::span<const std::string> pointers) const;
  // Takes a position that `locate` gave.
  Location location(Position position) const;
  // Takes a position in `json`.
  Location location_of_json(Position position) const;

  // Gives the findings of a report about it their places.
  Result describe(Report report) const;
};

// The conversion's JSON gets its padding.
Document converted_document(std::string_view file, Conversion& conversion);

// Visits the documents of a file in any format but JSON Lines and concatenated JSON. Its text is padded, and
// is made UTF-8. Throws Refusal, whose position is in `without_byte_order_mark(text)`.
void for_each_document(std::string_view file, std::string& text, InputFormat format,
                       const ReadOptions& options, const std::function<void(const Document&)>& visit,
                       const Refuse& refuse);

}  // namespace assay::cli
