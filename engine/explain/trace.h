// What a walk has written down: a tree of the specification's output units.
//
// Subschemas and keywords take turns down the tree, and a unit comes after its parent and before the parent's
// next sibling. Units are made only on the way to something worth telling, and hold no location text.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "assay/report.h"
#include "explain/frame.h"
#include "explain/messages.h"

namespace assay::explain {

struct Unit {
  enum class Says : std::uint8_t { nothing, error, annotation };

  UnitId parent = no_unit;
  schema::NodeId node = schema::no_node;
  bool is_keyword = false;
  bool valid = true;
  Says says = Says::nothing;
  // A keyword's name; for a subschema, that of the keyword that applied it.
  std::string_view keyword = {};
  // What a subschema adds to the keyword location of the subschema above it.
  std::string_view path = {};
  Step step = {};                  // what the unit adds to the instance location, if not `root`
  std::size_t location_bytes = 0;  // about the length of those two locations
  std::string text = {};           // the error's message, or the annotation as JSON
  std::string_view code = {};
};

class Trace {
 public:
  explicit Trace(const schema::Graph& graph) : graph_(graph) {}

  void start(Mode mode, const Limits& limits);

  // Once a limit leaves something out, nothing more is added.
  bool truncated() const { return truncated_; }
  void truncate() { truncated_ = true; }

  void add_error(Frame& frame, Complaint complaint);
  void add_annotation(Frame& frame, std::string_view keyword, std::string json);
  // For Mode::everything, in which a unit stands whether or not it has anything to say.
  void add_subschema(Frame& frame);
  void add_result(Frame& frame, bool valid);
  void set_valid(UnitId unit, bool valid);
  // Gives a trace to which nothing was added its root.
  void add_root(bool valid);

  const std::vector<Unit>& units() const { return units_; }
  std::size_t error_count() const { return errors_; }

  std::string instance_location(UnitId unit) const;
  std::string keyword_location(UnitId unit) const;
  std::string absolute_keyword_location(UnitId unit) const;

  // Appends the errors and the annotations.
  void report(Report& report) const;

 private:
  UnitId subschema_unit(Frame& frame);
  UnitId keyword_unit(Frame& frame, std::string_view keyword);
  Unit& say(Frame& frame, std::string_view keyword, Unit::Says says, std::string text);
  UnitId add(Unit unit);
  void charge(const Unit& unit);
  const std::vector<UnitId>& ancestry(UnitId unit) const;
  const std::string& node_location(schema::NodeId node) const;

  const schema::Graph& graph_;
  Mode mode_ = Mode::verdict;
  const Limits* limits_ = nullptr;
  std::vector<Unit> units_;
  std::size_t errors_ = 0;
  std::size_t bytes_ = 0;
  bool truncated_ = false;
  std::vector<Frame*> pending_;
  mutable std::vector<UnitId> ancestry_;
  mutable schema::NodeId located_ = schema::no_node;
  mutable std::string location_;
};

}  // namespace assay::explain
