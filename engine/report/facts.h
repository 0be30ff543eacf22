// From a failed keyword to the fields of an Error: all but its message.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include "assay/report.h"
#include "report/advice.h"
#include "report/secrets.h"
#include "support/hash.h"

namespace assay::report {

// What an error's locations have beyond those of its frame.
struct Beyond {
  std::optional<std::string_view> member = {};  // it is about this member of the instance
  // Draft 3's `required` stands in the subschema of the property that is missing.
  std::optional<std::string_view> within_property = {};
};

// The keyword's name, or that of the sibling which the graph has merged into it and which is at fault.
std::string_view name_of(const Keyword& keyword, Reason reason);
// The name of the keyword that applied the frame's subschema.
std::string_view applicator_of(const schema::Graph& graph, const Frame& frame);

inline bool is_reference(const Keyword& keyword) {
  return keyword.op == Op::ref || keyword.op == Op::dynamic_ref;
}

// Given secrets, it hides the names that hold one.
std::string instance_location(const Frame& last, const Secrets* secrets = nullptr);

// It keeps what it has spelt out of the schema from one document to the next.
class Facts {
 public:
  Facts(walk::Walk& walk, Advisor& advisor, const Secrets& secrets, const KeywordMessages& messages)
      : walk_(walk),
        graph_(walk.graph()),
        budget_(walk.budget()),
        advisor_(advisor),
        secrets_(secrets),
        custom_messages_(messages) {}

  const Secrets& secrets() const { return secrets_; }

  // Between documents, forgets the schema if that has come to take too much memory.
  void trim();

  // These fill in a new error of the frame's keyword. After many earlier errors it gets no "did you mean".
  Beyond of_failure(Error& error, const Frame& frame, walk::Failure failure, std::size_t earlier_errors);
  // Nothing, if the advice comes down to its branch after all.
  std::optional<Beyond> of_union(Error& error, const Frame& frame, const Advice& advice);

  // For an error in a branch that stands for its whole union.
  void add_others(Error& error, const Frame& frame, const Beyond& beyond);

  void locate(Error& error, const Frame& frame, const Beyond& beyond);
  const std::string& absolute_location(NodeId node);
  // `rest` is a JSON Pointer from the node.
  std::string absolute_location(NodeId node, std::string_view rest);
  // For a value in the schema.
  const std::string& json_of(Value value);

 private:
  using Shared = std::shared_ptr<const Expected>;
  using Key = std::pair<const void*, std::uint64_t>;  // what it is made from, and which of its variants it is
  // An error's two keyword locations.
  struct Place {
    std::string path;
    std::string uri;
  };

  Place place_of(const Frame& frame, const Error& error, const Beyond& beyond);
  void of_fault(Error& error, const Fault& fault, const walk::Instance& instance);
  bool of_alternatives(Error& error, std::span<const Fault> faults, const walk::Instance& instance);
  std::vector<std::size_t> matching_branches(const Frame& frame);
  void show_actual(Error& error, Value value, const walk::Instance& instance);
  void suggest_value(Error& error, Value actual, const ValueLists& lists);

  template <class Fill>
  const Shared& expected(Key key, Fill fill);
  const Shared& expected_by(const Keyword& keyword, Reason reason);
  const Shared& expected_any_of(json::Kinds kinds, const ValueLists& lists);

  walk::Walk& walk_;
  const schema::Graph& graph_;
  Budget& budget_;
  Advisor& advisor_;
  const Secrets& secrets_;
  const KeywordMessages& custom_messages_;
  Table<Key, Shared> expected_;
  Table<NodeId, std::string> locations_;
  Table<Key, Place> places_;
  Table<const void*, std::string> texts_;
  std::size_t bytes_ = 0;
};

}  // namespace assay::report
