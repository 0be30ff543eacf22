// The search for the errors of an invalid document: an observer of the walk that picks what is worth telling.
#pragma once

#include <string_view>
#include <utility>
#include <vector>

#include "assay/report.h"
#include "report/advice.h"
#include "report/facts.h"
#include "report/guide.h"
#include "report/trace.h"
#include "support/table.h"
#include "walk/walk.h"

namespace assay::report {

// Watches the subschemas that are tried for their verdict alone, and knows why the last of them failed.
class Trials final : public walk::Observer {
 public:
  Trials(walk::Walk& walk, Advisor& advisor);

  void start(Guide* guide);
  const Fault& last_fault() const { return fault_; }

  bool subschema(Frame& frame) override;
  bool keyword(Frame& frame) override;
  void failure(const Frame& frame, walk::Failure failure) override;
  bool once_is_enough(const Frame& frame, std::uint64_t steps) override;

 private:
  Advisor& advisor_;
  Guide* guide_ = nullptr;
  Fault fault_;
  std::uint32_t deepest_ = 0;  // the depth of the deepest fault in the branches of the innermost open union
  Table<walk::Visit, Fault, walk::Visit::Hash> remembered_;  // for the failures that the walk remembers
};

class Search final : public walk::Observer {
 public:
  Search(walk::Walk& walk, Advisor& advisor, Facts& facts);

  // Sets the report's errors, and adds them to the trace. That and the guide may be null.
  // Throws LimitReached only if it has found no error.
  void run(Value document, bool all_errors, Guide* guide, Trace* trace, Report& report);

  bool subschema(Frame& frame) override;
  bool keyword(Frame& frame) override;
  void failure(const Frame& frame, walk::Failure failure) override;
  bool once_is_enough(const Frame& frame, std::uint64_t steps) override;

 private:
  // The children of an instance that a failed subschema does not also call unevaluated.
  struct Excuses {
    walk::Children children;
    bool all = false;
    bool has_declared = false;  // `children` has those that the subschema could declare
  };
  // Something that has been said of a value: a message, by its hash, or one of these topics.
  enum Topic : std::uint64_t { wrong_type, wrong_value, unexpected, misspelt };
  using Told = std::pair<const void*, std::uint64_t>;

  void no_match(const Frame& frame);
  bool apply_branch(const Frame& frame, NodeId branch);
  Excuses& excuses_of(const Frame& frame);
  bool is_excused(const Frame& child);
  Error& draft();
  void tell(const Frame& frame, const Beyond& beyond);
  bool is_news(const Frame& frame, const Error& error, const Beyond& beyond);
  bool has_told(const void* value, Topic topic) const { return told_.find({value, topic}) != nullptr; }
  void take_back(const void* value, Topic topic);
  bool fails_a_list_too(const Frame& frame);
  void excuse_neighbours(const Frame& frame, const Error& error);

  Advisor& advisor_;
  Facts& facts_;
  Trials trials_;
  bool all_errors_ = false;
  Guide* guide_ = nullptr;
  Trace* trace_ = nullptr;
  std::vector<Error> errors_;   // the last may be a draft
  std::size_t count_ = 0;       // of those that are not
  std::size_t taken_back_ = 0;  // those have Reason::unknown
  std::vector<UnitId> units_;   // in the trace
  std::size_t bytes_ = 0;
  Table<walk::Visit, Excuses, walk::Visit::Hash> excuses_;
  Table<Told, std::size_t, AddressHash> told_;  // with the index of the error
};

}  // namespace assay::report
