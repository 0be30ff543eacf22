// Asks for an outcome in every way that text can be given, and through both walks.
#pragma once

#include <string>

#include <assay/assay.h>
#include <gtest/gtest.h>

#include "texts.h"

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

}  // namespace test
}  // namespace assay
