// Checks and times the backends on one case, or on whole documents, through the same calls that the validator
// makes.
#pragma once

#include <optional>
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
  std::optional<std::string> declined;  // the reason, if the pattern is usable and the backend declines it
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

// One measurement for each of the options, whose timings take turns so that they meet the same noise.
std::vector<Measurement> measure(const Case& test, const std::vector<Options>& backends, bool timed);

struct DocumentMeasurement {
  bool usable = false;
  std::size_t changed = 0;  // documents whose outcome is not the one under "auto"
  double nanoseconds = 0;   // for a document, from text; zero if not timed
};

std::vector<DocumentMeasurement> measure(const Corpus& corpus, const std::vector<Options>& backends,
                                         bool timed);

}  // namespace assay::regex_bench
