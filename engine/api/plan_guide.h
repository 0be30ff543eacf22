// Lets the search for errors pass over the parts of a document that the plan accepts.
#pragma once

#include "explain/guide.h"
#include "plan/run.h"

namespace assay {

// For one document, in which no object repeats a name.
class PlanGuide final : public explain::Guide {
 public:
  PlanGuide(const plan::Plan& plan, plan::Scratch& scratch, Budget& budget)
      : plan_(plan), scratch_(scratch), budget_(budget) {}

  // The plan reads a faulty value again at each level above it, so it helps only while its own work is
  // ordinary.
  bool surely_passes(schema::NodeId subschema, const Value& value) override {
    if (!budget_.is_ordinary(steps_)) return false;
    const plan::Child& child = plan_.stand_ins[subschema];
    const std::uint64_t before = budget_.spent();
    const bool passed =
        json::Access::is_tape(value)
            ? plan::TapeEvaluator(scratch_, budget_).accepts_value(child, json::Access::tape(value))
            : plan::accepts_value(child, *static_cast<const nlohmann::json*>(value.address()), scratch_,
                                  budget_);
    steps_ += budget_.spent() - before;
    return passed;
  }

 private:
  const plan::Plan& plan_;
  plan::Scratch& scratch_;
  Budget& budget_;
  std::uint64_t steps_ = 0;
};

}  // namespace assay
