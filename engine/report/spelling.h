// "Did you mean": the known word that is nearest to one that was written.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

#include "support/budget.h"
#include "support/text.h"

namespace assay::report {

class Speller {
 public:
  // One slip is allowed for every three characters, up to three.
  Speller(std::string_view written, Budget& budget)
      : written_(written), budget_(budget), to_beat_(std::min<std::size_t>(written.size() / 3, 3) + 1) {}

  [[gnu::noinline]] void consider(std::string_view known) {
    budget_.spend();
    const std::size_t longer = std::max(known.size(), written_.size());
    const std::size_t shorter = std::min(known.size(), written_.size());
    if (comparisons_ == 0 || longer > longest_word || longer - shorter >= to_beat_ || known == written_)
      return;
    --comparisons_;
    budget_.spend(longer);
    const std::size_t distance = edit_distance(written_, known, to_beat_);
    if (distance >= to_beat_) return;
    to_beat_ = distance;
    nearest_ = known;
  }

  std::optional<std::string_view> nearest() const { return nearest_; }

 private:
  static constexpr std::size_t longest_word = 64;

  // The insertions, deletions, replacements and swaps of neighbours that turn one word into the other,
  // ignoring case; or `limit`, if it takes that many.
  static std::size_t edit_distance(std::string_view a, std::string_view b, std::size_t limit) {
    std::array<std::array<std::uint8_t, longest_word + 1>, 3> rows{};
    for (std::size_t j = 0; j <= b.size(); ++j) rows[0][j] = j;
    const auto same = [&](std::size_t i, std::size_t j) { return to_lower(a[i - 1]) == to_lower(b[j - 1]); };
    for (std::size_t i = 1; i <= a.size(); ++i) {
      auto& row = rows[i % 3];
      const auto& above = rows[(i + 2) % 3];
      const auto& two_above = rows[(i + 1) % 3];
      row[0] = i;
      for (std::size_t j = 1; j <= b.size(); ++j) {
        int cost = std::min({above[j] + 1, row[j - 1] + 1, above[j - 1] + (same(i, j) ? 0 : 1)});
        if (i > 1 && j > 1 && same(i, j - 1) && same(i - 1, j)) cost = std::min(cost, two_above[j - 2] + 1);
        row[j] = cost;
      }
      if (*std::min_element(row.begin(), row.begin() + b.size() + 1) >= limit) return limit;
    }
    return rows[a.size() % 3][b.size()];
  }

  std::string_view written_;
  Budget& budget_;
  std::optional<std::string_view> nearest_;
  std::size_t to_beat_;             // a word must be nearer than this
  std::size_t comparisons_ = 2000;  // left; a hint is not worth a search through a huge enum
};

}  // namespace assay::report
