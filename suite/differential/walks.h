// assay against itself: the plan, at several degrees of fusing and on every input form, and the plain walk.
#pragma once

#include <string>
#include <vector>

#include "assay/assay.h"
#include "driver/cases.h"

namespace assay::suite {

class Walks {
 public:
  // Throws UnusableSchema.
  Walks(const Case& test_case, bool with_every_error);

  struct Judgement {
    Report report;             // the plain walk's
    std::string disagreement;  // empty if there is none
  };
  Judgement judge(const std::string& document);

  // Every step of the plain walk, in the specification's verbose output format.
  std::string trace(const std::string& document);

  // Without a plan, the plain walk is compared with itself.
  bool has_plan() const { return has_plan_; }

 private:
  struct Plan {
    std::size_t fusing;
    Validator validator;
  };

  std::string check_guided_errors(const std::string& document);
  std::string check_repeated_names(const std::string& document);

  std::vector<Plan> plans_;
  bool has_plan_ = true;
};

}  // namespace assay::suite
