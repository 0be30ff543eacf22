// Checks a column of JSON texts that arrives through Arrow's C interface, and hands columns back the same
// way. https://arrow.apache.org/docs/format/CDataInterface/PyCapsuleInterface.html
#pragma once

#include <nanobind/nanobind.h>

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "assay/assay.h"

namespace assay::python {

// A column of Arrow's type `string`.
class Column {
 public:
  void add(std::string_view text) { add_row(text, true); }
  void add_null() { add_row("", false); }
  std::size_t size() const { return buffers_->offsets.size() - 1; }

  // The pair that `__arrow_c_array__` returns. It shares the column's memory, and may outlive the column.
  nanobind::tuple to_capsules() const;

 private:
  struct Buffers {
    std::vector<std::uint8_t> present;  // a bit for each row
    std::vector<std::int32_t> offsets = {0};
    std::string bytes;
    std::int64_t nulls = 0;
  };
  void add_row(std::string_view text, bool present);

  std::shared_ptr<Buffers> buffers_ = std::make_shared<Buffers>();
};

struct CheckedColumn {
  Column outcomes;
  Column errors;  // empty unless they were asked for
};

CheckedColumn check_column(const Schema& schema, nanobind::handle texts, bool with_errors,
                           const ExplainOptions& options);

}  // namespace assay::python
