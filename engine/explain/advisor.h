// Guesses what the author of an invalid document meant: which branch of a union, which property.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "explain/frame.h"
#include "explain/lookup.h"
#include "explain/messages.h"
#include "explain/outline.h"
#include "explain/spelling.h"
#include "json/equality.h"

namespace assay::explain {

// The branch whose errors to show or, if none stands out, one error for the whole union.
struct Advice {
  schema::NodeId branch = schema::no_node;
  Complaint complaint = {};
};

// The branches of an `anyOf` or `oneOf`, and the properties that tell them apart.
struct Union {
  struct Branch {
    schema::NodeId node;
    const Outline* outline;
  };
  std::vector<Branch> branches;
  std::vector<std::string_view> tags;  // the most telling first
};

class Advisor {
 public:
  using FirstFault = std::function<Fault(schema::NodeId branch)>;

  explicit Advisor(const schema::Graph& graph) : graph_(graph), outlines_(graph) {}

  // Between documents, forgets what it has learnt of the schema if that has grown too large.
  void trim();

  // For the frame's keyword, a union of which no branch matches. `members` is null except for an object.
  Advice choose_branch(const Frame& frame, Members* members, const FirstFault& first_fault, Budget& budget);

  // A "did you mean" for a member that the frame's keyword refuses, or nothing.
  std::string suggest_property(const Frame& object, std::string_view name, Members& members, Budget& budget);

  // Marks as evaluated the members that the frame's subschema would declare if other conditions held.
  void excuse_declared(Frame& object, Members& members, Budget& budget);

  // The member that nothing declares and that seems to stand for a missing property, or null.
  const Member* find_misspelling(const Frame& object, std::string_view missing, Members& members,
                                 Budget& budget);

 private:
  class Choice;
  class Search;

  const Union& union_of(const schema::Keyword& keyword, Budget& budget);
  bool is_among(const Value& value, const std::vector<Value>& values, Budget& budget);

  const schema::Graph& graph_;
  Outlines outlines_;
  std::unordered_map<const schema::Keyword*, Union> unions_;
  json::Comparer comparer_;
};

}  // namespace assay::explain
