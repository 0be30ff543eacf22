// Guesses what the author of an invalid document meant: which branch of a union, which property.
// It only reads the walk's frames, and has no part in an outcome.
#pragma once

#include <array>
#include <functional>
#include <memory>
#include <string_view>
#include <vector>

#include "assay/report.h"
#include "json/equality.h"
#include "report/outline.h"
#include "support/hash.h"
#include "walk/walk.h"

namespace assay::report {

using walk::Frame;

// A failed keyword, kept apart from its frame.
struct Fault {
  Fault() = default;
  Fault(const Frame& frame, walk::Failure found);

  const Keyword* keyword = nullptr;
  std::uint32_t depth = 0;  // of the instance at fault
  walk::Failure failure;
  walk::Step refused;  // for `false`, the child that it refuses; `depth` is then its container's
};

using ValueLists = std::vector<const std::vector<Value>*>;

// For a union of which no branch matches: the branch whose errors to show, or else one error for the whole.
struct Advice {
  NodeId branch = schema::no_node;
  Reason reason = Reason::unknown;             // that of the one error; the rest is what it needs
  json::Kinds kinds = 0;                       // for `type`
  ValueLists values = {};                      // for `value` and `missing_tag`
  const Member* member = nullptr;              // for `value`, the tag if it is that which is wrong
  std::vector<std::string_view> missing = {};  // for `missing_tag` and `missing_alternative`
  std::vector<Fault> faults = {};  // for `no_alternative`; if they all say the same, `branch` holds
};

// What is left of a union once the branches that fail at first sight are struck out.
struct Narrowed {
  bool none_left = false;
  NodeId sole = schema::no_node;  // the only branch that can match, if it is also the one that was meant
  bool by_tag = false;            // a tag struck some out
};

// The branches of an `anyOf` or `oneOf`, and the properties that tell them apart.
struct Union {
  std::vector<const Outline*> branches;
  std::vector<std::string_view> tags;  // the most telling first
  TagIndex by_first_tag;
  Positions all;
  std::vector<std::vector<std::string_view>> required;  // for each branch, a few of the names that it needs
  std::array<Narrowed, json::kind_count> by_kind;
};

class Advisor {
 public:
  using FirstFault = std::function<Fault(NodeId branch)>;

  explicit Advisor(walk::Walk& walk);

  // Whether what it has learnt of the schema has grown so large that it learns no more.
  bool is_full() const { return size_ > 500'000; }
  void forget();

  // For the frame's keyword, a union.
  Narrowed narrow(const Frame& frame);

  // What the other branches of the unions around an error allow in place of its value.
  void find_others(const Frame& frame, json::Kinds& kinds, ValueLists& values);

  // For the frame's keyword, a union of which no branch matches.
  Advice choose_branch(const Frame& frame, const FirstFault& first_fault);

  // The declared property that a member seems to stand for, which the object's keyword refuses; or "".
  std::string_view suggest_property(const Frame& object, std::string_view name);

  // The member that nothing declares and that seems to stand for a missing property, or null.
  const Member* find_misspelling(const Frame& object, std::string_view missing);

  // The members that the frame's subschema would declare if other conditions held.
  walk::Children possibly_declared(const Frame& object);

  // Whether the instance is null and the schema's author meant to allow that with OpenAPI's `nullable`.
  bool ignores_nullable(const Frame& frame);

 private:
  class Choice;

  Narrowed narrow_object(const Frame& frame, const Union& options);
  template <class Visit>
  void each_declared(NodeId node, walk::Members& members, std::size_t depth, std::size_t& searched,
                     Visit visit);
  bool has_other_tag(walk::Members& members, const Union& options, const Outline& branch);
  const Outline& outline_of(NodeId node);
  const Union& union_of(const Keyword& keyword);
  bool is_among(Value value, const std::vector<Value>& values);

  walk::Walk& walk_;
  const schema::Graph& graph_;
  Budget& budget_;
  schema::Analysis analysis_;
  Outliner outliner_{analysis_, budget_};
  json::Comparer comparer_;
  Table<NodeId, std::unique_ptr<Outline>> outlines_;
  Table<const Keyword*, std::unique_ptr<Union>> unions_;
  std::size_t size_ = 0;
};

}  // namespace assay::report
