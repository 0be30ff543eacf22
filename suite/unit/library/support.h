// Asks for an outcome in every way that text can be given, and through both walks.
#pragma once

#include <string>

#include <assay/assay.h>
#include <gtest/gtest.h>

namespace assay {

inline void PrintTo(Outcome outcome, std::ostream* out) { *out << to_string(outcome); }

namespace test {

inline void expect_outcome(const Schema& schema, const std::string& document, Outcome expected) {
  Validator validator{schema};
  const std::string shown = document.substr(0, 200);
  EXPECT_EQ(validator.check(document), expected) << "check: " << shown;
  for (const bool plain_walk : {false, true}) {
    const Report report = validator.explain(document, {.plain_walk = plain_walk});
    EXPECT_EQ(report.outcome, expected) << (plain_walk ? "plain walk: " : "explain: ") << shown << "\n"
                                        << report.message;
    EXPECT_EQ(report.errors.empty(), report.outcome != Outcome::invalid) << shown;
  }
}

inline std::string repeat(const std::string& text, std::size_t count) {
  std::string result;
  for (std::size_t i = 0; i < count; ++i) result += text;
  return result;
}

// The parts that `part` makes of 0 to count - 1, with commas between.
template <class Part>
std::string join(std::size_t count, Part part) {
  std::string result;
  for (std::size_t i = 0; i < count; ++i) result += (i == 0 ? "" : ",") + part(i);
  return result;
}

inline std::string nested_arrays(std::size_t depth, const std::string& innermost = "") {
  return repeat("[", depth) + innermost + repeat("]", depth);
}

}  // namespace test
}  // namespace assay
