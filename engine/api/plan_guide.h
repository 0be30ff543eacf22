// Lets the search for errors pass over the parts of a document that the plan accepts.
#pragma once

#include <optional>

#include "plan/run.h"
#include "walk/walk.h"

namespace assay {

// For one document.
//
// The plan may do work that the walk would not: it checks in another order, a stand-in may ask more than its
// subschema, and a faulty value is read again from each level above it. So that this costs the report
// nothing, the guide has a small allowance of steps, and says no more once that or any limit stops it.
class PlanGuide final : public walk::Guide {
 public:
  PlanGuide(const plan::Plan& plan, plan::Runner& runner, Budget& budget)
      : plan_(plan), runner_(runner), budget_(budget) {}

  bool surely_passes(schema::NodeId subschema, json::TapeView value) override {
    const plan::Child& stand_in = plan_.stand_ins[subschema];
    if ((stand_in.settled & value.kind_bit()) != 0) return true;
    return stand_in.may_accept(value.kind_bit()) && accepts(stand_in, value);
  }

 private:
  [[gnu::noinline]] bool accepts(const plan::Child& child, json::TapeView value) {
    if (stopped_ || steps_ >= budget_.ordinary_steps()) return false;
    const std::uint64_t before = budget_.spent();
    const std::optional<bool> passed = budget_.attempt(budget_.ordinary_steps() - steps_,
                                                       [&] { return runner_.accepts_value(child, value); });
    steps_ += budget_.spent() - before;
    stopped_ = !passed.has_value();
    return passed.value_or(false);
  }

  const plan::Plan& plan_;
  plan::Runner& runner_;
  Budget& budget_;
  std::uint64_t steps_ = 0;
  bool stopped_ = false;
};

}  // namespace assay
