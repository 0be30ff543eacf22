// Evaluation, as the specification describes it.
//
// Each function returns whether the instance passes, and writes to the trace what the frame's mode asks for.
// A subschema whose failure may be harmless (a branch, `if`, `not`, `contains`) is first asked for its
// verdict alone, and walked again only if it has something to say. So nothing in a trace is ever taken back.
#pragma once

#include <cstddef>
#include <vector>

#include "explain/advisor.h"
#include "explain/frame.h"
#include "explain/guide.h"
#include "explain/lookup.h"
#include "explain/memo.h"
#include "explain/scope.h"
#include "explain/trace.h"
#include "json/equality.h"

namespace assay::explain {

class Walk {
 public:
  explicit Walk(const schema::Graph& graph);

  // One pass over a document. It starts the trace afresh, unless the mode is `verdict`.
  // A guide is only for the modes that write nothing of what passes.
  bool run(Value document, Mode mode, Trace& trace, Budget& budget, Guide* guide = nullptr);

 private:
  using Keyword = schema::Keyword;
  using NodeId = schema::NodeId;

  // walk.cpp
  bool evaluate(Frame& frame);
  bool evaluate_keywords(Frame& frame);
  bool evaluate_keyword(Frame& frame, const Keyword& keyword);
  bool apply(Frame& frame, NodeId subschema, Mode mode);
  bool apply_if_valid(Frame& frame, NodeId subschema);

  // assertions.cpp
  bool check_any(Frame& frame, const Keyword& keyword);
  bool check_number(Frame& frame, const Keyword& keyword);
  bool check_string(Frame& frame, const Keyword& keyword);
  bool check_array(Frame& frame, const Keyword& keyword);
  bool check_object(Frame& frame, const Keyword& keyword);
  bool required(Frame& frame, const Keyword& keyword);

  // in_place.cpp
  bool reference(Frame& frame, const Keyword& keyword);
  bool all_of(Frame& frame, const Keyword& keyword);
  bool any_or_one_of(Frame& frame, const Keyword& keyword);
  bool negation(Frame& frame, const Keyword& keyword);
  bool condition(Frame& frame, const Keyword& keyword);
  bool dependent_schemas(Frame& frame, const Keyword& keyword);

  // children.cpp
  Instance child_of(const Frame& frame, const Value& value, Step::To to, std::size_t index,
                    std::string_view name = {});
  bool apply_to_child(Frame& frame, NodeId subschema, const Instance& child);
  bool items(Frame& frame, const Keyword& keyword);
  bool contains(Frame& frame, const Keyword& keyword);
  bool properties(Frame& frame, const Keyword& keyword);
  bool apply_to_member(Frame& frame, const Keyword& keyword, const Member& member, std::size_t index);
  bool is_additional(const Frame& frame, std::string_view name);

  // recording.cpp
  bool fail(Frame& frame, std::size_t first = 0, std::size_t second = 0) {
    fault_ = {frame.keyword, frame.instance.depth, first, second};
    if (!frame.stops_early()) record_fault(frame);
    return false;
  }
  bool refuse(Frame& frame);
  void record_fault(Frame& frame);
  std::string hint_at_property(Frame& frame);
  void record_no_match(Frame& frame, const Keyword& keyword);
  void record_several_matches(Frame& frame, const Keyword& keyword);
  void record_notes(Frame& frame);
  void record_result(Frame& frame, bool valid, std::size_t first_applied);

  // Applies a subschema and keeps nothing of what it evaluates.
  bool test(Frame& frame, NodeId subschema, const Instance& instance, Mode mode) {
    Frame inner{&frame, subschema, instance, frame.scope, mode, false};
    return evaluate(inner);
  }

  Members& members_of(const Frame& frame) { return lookup_.members(frame.instance, *budget_); }

  // Where a reference last led to a node, for as long as that node is being evaluated.
  struct Entry {
    const void* instance = nullptr;
    ScopeId scope = UINT32_MAX;
  };

  const schema::Graph& graph_;
  Budget* budget_ = nullptr;
  Trace* trace_ = nullptr;
  Guide* guide_ = nullptr;
  Lookup lookup_;
  Scopes scopes_;
  Memo memo_;
  Advisor advisor_;
  json::Comparer comparer_;
  std::vector<Entry> entered_;  // by node
  Fault fault_;                 // why the last subschema to fail did so
  std::vector<Step> applied_;   // the children that the open keywords have annotated
};

}  // namespace assay::explain
