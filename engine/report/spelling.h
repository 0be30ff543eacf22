// "Did you mean": the known word that is nearest to one that was written.
#pragma once

#include <cstddef>
#include <optional>
#include <string_view>

#include "support/budget.h"

namespace assay::report {

class Speller {
 public:
  Speller(std::string_view written, Budget& budget);

  void consider(std::string_view known);

  std::optional<std::string_view> nearest() const { return nearest_; }

 private:
  std::string_view written_;
  Budget& budget_;
  std::optional<std::string_view> nearest_;
  std::size_t to_beat_;             // a word must be nearer than this
  std::size_t comparisons_ = 2000;  // left; a hint is not worth a search through a huge enum
};

}  // namespace assay::report
