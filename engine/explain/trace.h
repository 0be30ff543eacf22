// What a walk has written down: a tree of the specification's output units.
//
// Subschemas and keywords take turns down the tree, and a unit comes after its parent and before the parent's
// next sibling. Units are made only on the way to something worth telling, and hold no location text.
#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "assay/report.h"
#include "explain/frame.h"
#include "explain/messages.h"

namespace assay::explain {

struct Unit {
  enum class Says : std::uint8_t { nothing, error, annotation };

  Unit(UnitId parent_unit, schema::NodeId subschema) : parent(parent_unit), node(subschema) {}

  UnitId parent;
  schema::NodeId node;
  bool is_keyword = false;
  bool is_referenced = false;  // a subschema that a reference led to
  bool valid = true;
  Says says = Says::nothing;
  // A keyword's name; for a subschema, that of the keyword that applied it.
  std::string_view keyword = {};
  Step step = {};                  // what the unit adds to the instance location, if not `root`
  std::size_t location_bytes = 0;  // about the length of its keyword and instance locations
  std::size_t text_start = 0;      // see Trace::text
  std::size_t text_size = 0;
  std::string_view code = {};
  const schema::Edge* within_property = nullptr;  // see Complaint
  // Set by Trace::locate_next: the lengths of the locations that its children's grow from.
  std::size_t instance_end = 0;
  std::size_t keyword_end = 0;
};

class Trace {
 public:
  explicit Trace(const schema::Graph& graph) : graph_(graph) {}

  void start(Mode mode, const Limits& limits);

  // Once a limit leaves something out, nothing more is added.
  bool truncated() const { return truncated_; }
  void truncate() { truncated_ = true; }

  void add_error(Frame& frame, const Complaint& complaint);
  void add_annotation(Frame& frame, std::string_view keyword, std::string_view json);
  // The annotations that are the values of the subschema's own keywords.
  void add_notes(Frame& frame);
  // For Mode::everything, in which a unit stands whether or not it has anything to say.
  void add_subschema(Frame& frame);
  void add_result(Frame& frame, bool valid);
  void set_valid(UnitId unit, bool valid);
  // Gives a trace to which nothing was added its root.
  void add_root(bool valid);

  const std::vector<Unit>& units() const { return units_; }
  std::size_t error_count() const { return errors_; }
  std::size_t bytes() const { return bytes_; }  // about those that a report of it takes

  // An error's message, or an annotation as JSON.
  std::string_view text(const Unit& unit) const { return {texts_.data() + unit.text_start, unit.text_size}; }

  // The locations of a unit. They grow from its parent's, so ask for every unit in turn, from the root.
  struct Locations {
    std::string_view instance;
    std::string_view keyword;
  };
  Locations locate_next(UnitId id);
  // For the unit that was located last.
  std::string absolute_location(const Unit& unit);

  // Appends the errors and the annotations.
  void report(Report& report);

 private:
  // A node's text, kept from one document to the next.
  struct Spelling {
    std::string location;
    std::vector<std::string> notes;  // as JSON
  };
  Spelling& spelling(schema::NodeId node);

  enum class Topic : std::uint8_t { type, values, other };
  struct Told {
    const void* instance;
    Topic topic;
    std::uint64_t message_hash;
    auto operator<=>(const Told&) const = default;
  };

  bool has_room();
  bool is_news(const Instance& instance, const Complaint& complaint);
  UnitId subschema_unit(Frame& frame);
  void add_applied(const Frame& frame);
  UnitId keyword_unit(Frame& frame, std::string_view keyword);
  Unit& say(Frame& frame, std::string_view keyword, Unit::Says says, std::string_view text);
  Unit& add(UnitId parent, schema::NodeId node, std::size_t location_bytes);
  void charge(const Unit& unit);

  const schema::Graph& graph_;
  Mode mode_ = Mode::verdict;
  const Limits* limits_ = nullptr;
  std::vector<Unit> units_;
  std::string texts_;
  std::size_t errors_ = 0;
  std::size_t bytes_ = 0;
  bool truncated_ = false;
  std::set<Told> told_;
  std::vector<Frame*> pending_;

  std::vector<std::unique_ptr<Spelling>> spellings_;  // by node
  std::size_t spelt_bytes_ = 0;
  std::string instance_location_;
  std::string keyword_location_;
};

}  // namespace assay::explain
