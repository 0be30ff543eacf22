// Makes a value that passes some subschemas and fails others.
//
// It takes a branch of each union, gathers the constraints that then hold, builds a value to suit them and
// asks the walk about it. Conditions, dependencies and what must fail are left to luck at first. Where luck
// goes against the value, they become constraints too, and it is built again from the parts that still fit.
//
// A route steers it to one place in the schema: to reach a rare branch, or to break a keyword there.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "authoring/constraints.h"
#include "authoring/random.h"
#include "authoring/scalars.h"
#include "authoring/tree.h"
#include "authoring/words.h"

namespace assay::authoring {

// Which child of a value is meant.
struct Child {
  enum class Is : std::uint8_t { none, member, other_member, item, name };

  // One that a keyword applies the subschema of an edge to. `Is::none` if the keyword has no children.
  static Child under(Rule rule, std::size_t edge);

  Is is = Is::none;
  std::string_view name = {};               // of a member; for another member, one that may do
  std::size_t index = 0;                    // of an item
  const regex::Pattern* pattern = nullptr;  // that another member's name matches, if any
  NodeId unnamed_by = no_node;              // a subschema whose `properties` and patterns leave it out
};

// What a route asks of one value on its way from the root.
struct Aim {
  std::vector<NodeId> passing = {};
  std::vector<NodeId> failing = {};
  std::vector<std::string_view> present = {};
  Kinds kinds = json::all_kinds;
  Rule broken = {};             // a keyword that the value fails, if any
  std::size_t broken_edge = 0;  // which name of a `required`, for example
  Child next = {};              // the value that the next aim is for
};

struct Request {
  NodeId schema = no_node;
  std::span<const Aim> route = {};
  const Keyword* waived = nullptr;  // the schema need not pass this keyword
  std::size_t room = 0;             // for about so many values that the schema does not ask for
  bool is_plain = false;            // scalars are to be simple, and not varied
};

// Where no value could be made.
struct Stuck {
  NodeId node = no_node;
  std::string pointer = {};  // in the document
};

class Sampler {
 public:
  // With `words`, names and scalars are drawn from those where they fit.
  explicit Sampler(Model& model, const Words* words = nullptr);

  // Must be called under `Model::run`, and may throw LimitReached.
  std::optional<Tree> sample(Random& random, const Request& request);
  // After `sample` has given nothing.
  const Stuck& stuck() const { return stuck_; }

 private:
  struct Task;
  struct Wish;
  struct Draft;

  std::optional<Tree> make(const Task& task, const Tree* earlier);
  bool meets(const Task& task, Value value);
  std::optional<Tree> attempt(const Task& task, Draft& draft);
  Draft start(const Task& task);
  void choose_branches(Draft& draft);
  void choose_branch(Draft& draft, std::size_t choice);
  bool mend(Draft& draft, Value value, std::size_t most);
  void refute(Draft& draft, NodeId node);
  bool can_break(const Draft& draft, const Keyword& keyword, std::size_t edge);
  void break_keyword(Draft& draft, Rule rule, std::size_t edge);
  void break_logic(Draft& draft, const Keyword& keyword, std::size_t edge);

  std::optional<Tree> build(const Task& task, Draft& draft, const Tree* earlier);
  std::optional<Tree> pick_listed(const Task& task, const Draft& draft, const Keyword& list);
  Kind choose_kind(const Task& task, const Draft& draft);

  // In sampler_containers.cpp.
  std::optional<Tree> make_child(const Task& task, Draft& draft, const std::string& token,
                                 const Tree* earlier);
  std::optional<Tree> build_array(const Task& task, Draft& draft, const Tree* earlier);
  std::vector<Task> needed_items(const Draft& draft, Range length);
  std::size_t index_for(const Wish& wish, const Draft& draft);
  std::optional<Tree> build_object(const Task& task, Draft& draft, const Tree* earlier);
  std::optional<std::string> name_for(const Wish& wish, const Draft& draft);
  std::optional<std::string> other_name(const Draft& draft, const Child& child);
  bool allows_name(const Draft& draft, const std::string& name, bool with_any_value);
  std::vector<std::string> optional_names(const Task& task, const Draft& draft);
  bool add_member(Tree& object, const std::string& name, const Task& task, Draft& draft);
  void add_optional_member(Tree& object, const std::string& name, const Task& task, Draft& draft);

  void measure_heights();
  bool has_room() const { return room_ > 0; }

  Model& model_;
  const Words* words_;
  Scalars scalars_;
  std::vector<std::uint8_t> heights_;  // by node: about how deep its smallest value is
  Random* random_ = nullptr;
  const Keyword* waived_ = nullptr;
  std::ptrdiff_t room_ = 0;
  bool is_plain_ = false;
  std::size_t links_ = 0;  // how deep this document follows `link_name`
  Stuck stuck_;
};

}  // namespace assay::authoring
