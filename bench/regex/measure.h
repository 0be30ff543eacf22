// Checks and times one backend on one case, through the same calls that the validator makes.
#pragma once

#include <string>
#include <vector>

#include "cases.h"

namespace assay::regex_bench {

struct WrongAnswer {
  std::string subject;
  std::string answer;
};

struct Measurement {
  bool supported = false;
  std::size_t answers = 0;
  std::size_t limits_hit = 0;
  std::vector<WrongAnswer> wrong;
  // In nanoseconds; zero if not timed.
  double compile = 0;
  double first_use = 0;  // compiling and the first match, which is when "auto" builds its matcher
  double match = 0;      // the mean over the case's subjects, once warm
};

// Whether it is a library that is given the pattern untranslated.
bool is_raw(const std::string& backend);

// Has `ecma` answer for the subjects that came without an answer, or "auto" where `ecma` hits a limit.
void label(Case& unlabelled);

// One measurement for each of the options, whose timings take turns so that they meet the same noise.
std::vector<Measurement> measure(const Case& test, const std::vector<Options>& backends, bool timed);

}  // namespace assay::regex_bench
