// The plain walk: evaluation as the specification describes it, one keyword after another.
//
// It is slow and plainly right, and is the reference that every test holds the plan against. It decides and
// says nothing. Whoever wants to know more (errors, annotations, defaults, coverage) watches it through an
// Observer:
//
//   {"properties": {"a": {"minimum": 1}}}   on   {"a": 0}
//
//   subschema(root) > keyword(properties) > subschema(at "a") > keyword(minimum) > failure
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "assay/value.h"
#include "json/equality.h"
#include "json/tape.h"
#include "schema/graph.h"
#include "support/budget.h"
#include "support/hash.h"

namespace assay::walk {

// How an instance is reached from the array or object that holds it.
struct Step {
  enum class To : std::uint8_t { root, item, member, name };  // `name` is for `propertyNames`
  To to = To::root;
  std::size_t index = 0;
  std::string_view name = {};
};

struct Instance {
  Value value;
  json::Kind kind = json::Kind::null;
  std::uint32_t depth = 0;  // the containers around it
  Step step;
};

// A set of an array's items or an object's members, by their index.
class Children {
 public:
  bool has(std::size_t index) const {
    if (index < 64) return (first_ & bit(index)) != 0;
    return index / 64 <= rest_.size() && (rest_[index / 64 - 1] & bit(index)) != 0;
  }
  void add(std::size_t index) {
    if (index / 64 > rest_.size()) rest_.resize(index / 64);
    (index < 64 ? first_ : rest_[index / 64 - 1]) |= bit(index);
  }
  void add(const Children& other, Budget& budget) {
    budget.spend(other.words());
    first_ |= other.first_;
    rest_.resize(std::max(rest_.size(), other.rest_.size()));
    for (std::size_t i = 0; i < other.rest_.size(); ++i) rest_[i] |= other.rest_[i];
  }
  void add_all(std::size_t count) {
    first_ = UINT64_MAX;
    rest_.assign(count / 64, UINT64_MAX);
  }
  std::size_t words() const { return rest_.size(); }

 private:
  static std::uint64_t bit(std::size_t index) { return std::uint64_t{1} << (index % 64); }
  std::uint64_t first_ = 0;  // apart from the rest, so that a small container allocates nothing
  std::vector<std::uint64_t> rest_;
};

// Where each name is in a list of members or of edges.
using NameIndex = Table<std::string_view, std::size_t>;

// The members of an object, read once for all the subschemas that apply to it.
class Members {
 public:
  std::span<const Member> all() const { return members_; }
  const Member* find(std::string_view name, Budget& budget);
  std::size_t index_of(const Member& member) const { return &member - members_.data(); }

 private:
  friend class Walk;
  const void* object_ = nullptr;
  std::uint64_t run_ = 0;
  std::size_t searches_ = 0;
  std::vector<Member> members_;
  NameIndex index_;
};

// A dynamic scope. Zero is the empty one.
using ScopeId = std::uint32_t;

// What it means to a keyword if its subschema fails. A trial is a branch, or the subschema of `if`, `not` or
// `contains`: its failure need not be an error.
enum class Role : bool { required, trial };

class Observer;

// A subschema that is being applied to an instance. Frames live on the call stack and lead back to the root.
struct Frame {
  const Frame* parent;
  schema::NodeId node;
  const Instance& instance;
  ScopeId scope;
  Role role;
  bool tracked;       // some `unevaluated*` will read `evaluated`
  bool valid = true;  // no keyword has failed so far
  Observer* observer = nullptr;
  const schema::Keyword* keyword = nullptr;  // the one being evaluated
  std::size_t declared = 0;                  // the members that `properties` has named
  mutable Children evaluated = {};           // once it has failed, an observer may add to it
  mutable std::array<std::uint32_t, 2> bookmarks = {UINT32_MAX, UINT32_MAX};  // for the observer's own use

  bool on_child() const { return parent != nullptr && &parent->instance != &instance; }
  Frame in_place(schema::NodeId subschema, Role as) const {
    return {this, subschema, instance, scope, as, tracked};
  }
};

// A key that tells the same evaluation when it comes up again. Its parts are in pairs, which a Table hashes.
using Visit =
    std::pair<std::pair<const void*, const Observer*>, std::pair<std::pair<schema::NodeId, ScopeId>, bool>>;
inline Visit visit_of(const Frame& frame) {
  return {{frame.instance.value.address(), frame.observer}, {{frame.node, frame.scope}, frame.tracked}};
}

// What a failed keyword found: the index of the edge that is missing, a count of matches, or two equal items.
struct Failure {
  std::size_t first = 0;
  std::size_t second = 0;
};

// The URI of the node's resource, with the node's JSON Pointer there as its fragment.
std::string absolute_location(const schema::Graph& graph, schema::NodeId node);

// A quicker way than the walk's own to learn that an item or a member passes, for every reader.
class Guide {
 public:
  // False says nothing.
  virtual bool surely_passes(schema::NodeId subschema, json::TapeView child) = 0;

 protected:
  ~Guide() = default;
};

// It holds scratch memory, so each thread needs its own. Its calls run under `Budget::run`, throw
// LimitReached, and take documents in which no object repeats a name. Only a run whose observer has a guide
// takes any: it reads little of the document, and throws json::RepeatedName if it meets one.
class Walk {
 public:
  Walk(const schema::Graph& graph, Budget& budget);

  // Whether the document is valid.
  bool run(Value document, Observer* observer = nullptr);

  // The rest is for observers, during a run. `observer` watches all below the frame, and may be null.
  bool evaluate(Frame& frame, Observer* observer);
  bool evaluate_keyword(Frame& frame);
  bool apply_in_place(Frame& frame, schema::NodeId subschema, Role role);
  // For a keyword that asks something of the value as a whole.
  bool holds(const schema::Keyword& assertion, const Instance& instance);

  // Valid until another object of the same depth is asked for.
  Members& members_of(const Instance& object);
  // The edge of a node's `properties` that has this name, or null.
  const schema::Edge* find_property(schema::NodeId node, const schema::Keyword& properties,
                                    std::string_view name);
  // Gives the value back, for a use that reads all of it. It may throw json::RepeatedName.
  Value without_repeats(Value value);
  // Whether neither the node's `properties` nor its `patternProperties` has the name.
  bool is_additional(schema::NodeId node, std::string_view name);

  const schema::Graph& graph() const { return graph_; }
  Budget& budget() const { return budget_; }

 private:
  struct Remembered {
    bool valid = false;
    Children evaluated;
  };
  // The instance and the scope with which a reference led to a node.
  using Entry = std::pair<const void*, ScopeId>;
  // What is noted of each node.
  struct Marks {
    bool was_remembered = false;  // if not, the memo need not be asked
    Entry entered;                // by the innermost reference that is still open
    std::unique_ptr<NameIndex> properties;
  };
  struct EnumValues {
    Table<std::uint64_t, std::vector<Value>> by_hash;
    bool has_containers = false;
  };

  bool visit(Frame& frame, Observer* observer);
  bool dispatch(Frame& frame);
  bool apply_to_child(Frame& frame, schema::NodeId subschema, json::TapeView child, Step step,
                      Role role = Role::required);
  bool visit_child(Frame& frame, schema::NodeId subschema, json::TapeView child, const Step& step, Role role);
  bool reference(Frame& frame);
  bool all_of(Frame& frame);
  bool any_or_one_of(Frame& frame);
  bool negation(Frame& frame);
  bool condition(Frame& frame);
  bool dependent_schemas(Frame& frame);
  bool items(Frame& frame);
  bool contains(Frame& frame);
  bool properties(Frame& frame);
  bool other_properties(Frame& frame);
  bool unique_items(Frame& frame);
  bool required(Frame& frame);
  bool in_enum(const schema::Keyword& enumeration, const Instance& instance);
  Members& read_members(const Instance& object);
  ScopeId enter_resource(const Frame& frame);
  schema::NodeId resolve_anchor(ScopeId scope, schema::AnchorId anchor);
  bool recall(Frame& frame);
  void remember(const Frame& frame, std::uint64_t steps);
  void forget();

  const schema::Graph& graph_;
  Budget& budget_;
  json::Comparer comparer_;
  std::vector<Marks> marks_;
  std::uint64_t run_ = 0;
  bool may_repeat_names_ = false;
  const void* free_of_repeats_ = nullptr;          // the last value searched for one
  std::vector<std::unique_ptr<Members>> members_;  // by depth
  Table<const schema::Keyword*, EnumValues> enums_;

  using ScopeLink = std::pair<ScopeId, std::uint32_t>;  // an outer scope, and the resource entered from it
  std::vector<ScopeLink> scopes_;                       // by ScopeId, from 1
  Table<ScopeLink, ScopeId> scope_ids_;

  Table<Visit, Remembered> memo_;
  std::uint64_t saved_steps_ = 0;
  std::size_t memo_bytes_ = 0;
};

// How much of a document the walk evaluates.
enum class Extent : std::uint8_t {
  first_failure,  // what the verdict needs, as with no observer
  all_failures,   // it carries on after a failure
  everything,     // and also tries the branches, items and conditions that cannot change the verdict
};

// The walk hands each subschema, and each watched keyword, to its observer. That passes it back, and so sees
// what comes before and the result. It may also answer by itself, so an outcome never comes from such a run.
class Observer {
 public:
  Observer(Walk& walk, Extent how_much) : extent(how_much), walk_(walk) {}
  virtual ~Observer() = default;

  virtual bool subschema(Frame& frame) { return walk_.evaluate(frame, this); }
  virtual bool keyword(Frame& frame) { return walk_.evaluate_keyword(frame); }
  // `frame.keyword` fails of its own accord, and not merely with a required subschema.
  virtual void failure(const Frame& /*frame*/, Failure /*failure*/) {}
  // Whether this costly evaluation may go unseen if another path leads to it. Refusing can be exponential.
  virtual bool once_is_enough(const Frame& /*frame*/, std::uint64_t /*steps*/) { return true; }

  static constexpr std::uint64_t bit(schema::Op op) { return std::uint64_t{1} << static_cast<unsigned>(op); }
  std::uint64_t watched = UINT64_MAX;  // a `bit` for each kind of keyword
  Extent extent;
  Guide* guide = nullptr;  // the children that it vouches for go unseen

 protected:
  Walk& walk_;
};

}  // namespace assay::walk
