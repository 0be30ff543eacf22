// The search for the errors of an invalid document: an observer of the walk that picks what is worth telling.
#pragma once

#include <string_view>
#include <utility>
#include <vector>

#include "assay/report.h"
#include "report/advice.h"
#include "report/facts.h"
#include "report/trace.h"
#include "support/hash.h"
#include "walk/walk.h"
#include "report/messages.h"

namespace assay::report {

// Watches the subschemas that are tried for their verdict alone, and knows why the last of them failed.
class Trials final : public walk::Observer {
 public:
  Trials(walk::Walk& walk, Advisor& advisor);

  void start(walk::Guide* with);
  const Fault& last_fault() const { return fault_; }

  bool subschema(Frame& frame) override;
  bool keyword(Frame& frame) override;
  void failure(const Frame& frame, walk::Failure failure) override;
  bool once_is_enough(const Frame& frame, std::uint64_t steps) override;

 private:
  Advisor& advisor_;
  Fault fault_;
  std::uint32_t deepest_ = 0;  // the depth of the deepest fault in the branches of the innermost open union
  Table<walk::Visit, Fault, walk::Visit::Hash> remembered_;  // for the failures that the walk remembers
};

class Search final : public walk::Observer {
 public:
  Search(walk::Walk& walk, Advisor& advisor, Facts& facts);

  // Sets the report's errors, and adds them to the trace. That and the guide may be null.
  // Throws LimitReached only if it has found no error.
  void run(Value document, bool all_errors, walk::Guide* with, Trace* trace, Report& report);

  bool subschema(Frame& frame) override;
  bool keyword(Frame& frame) override;
  void failure(const Frame& frame, walk::Failure failure) override;
  bool once_is_enough(const Frame& frame, std::uint64_t steps) override;

 private:
  // Something that has been said of a value: a message, by its hash, or one of these topics.
  enum Topic : std::uint64_t { wrong_type, wrong_value, unexpected, misspelt };
  using Told = std::pair<const void*, std::uint64_t>;
  // What an error speaks of.
  struct Subject {
    const void* value = nullptr;
    const void* misspelt_member = nullptr;
    bool is_wrong_type = false;
    bool is_wrong_value = false;
  };

  void no_match(const Frame& frame);
  bool apply_branch(const Frame& frame, NodeId branch);
  bool on_union(Frame& frame);
  void excuse_declared(const Frame& frame);
  void excuse_all(const Frame& frame);
  Error& draft();
  void tell(const Frame& frame, const Beyond& beyond);
  Subject subject_of(const Frame& frame, const Error& error, const Beyond& beyond);
  bool is_news(const Subject& subject, std::size_t index);
  bool has_told(const void* value, Topic topic) const { return told_.find({value, topic}) != nullptr; }
  void take_back(const void* value, Topic topic);
  bool fails_a_list_too(const Frame& frame);
  void excuse_neighbours(const Frame& frame, const Error& error);

  Advisor& advisor_;
  Facts& facts_;
  Trials trials_;
  bool all_errors_ = false;
  Trace* trace_ = nullptr;
  std::vector<Error> errors_;   // the last may be a draft
  std::size_t count_ = 0;       // of those that are not
  std::size_t taken_back_ = 0;  // those have Reason::unknown
  std::vector<UnitId> units_;   // in the trace
  std::size_t bytes_ = 0;
  Subject first_subject_;  // most documents have one error, so it enters `told_` only when a second comes
  Table<Told, std::size_t> told_;  // with the index of the error
};

}  // namespace assay::report
