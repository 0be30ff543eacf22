// A tree of the specification's output units, for annotations and for the output formats.
//
// Subschemas and keywords take turns down the tree, and a unit comes after its parent and before the parent's
// next sibling. Units are made only on the way to something worth telling, and hold no location text.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "assay/report.h"
#include "report/facts.h"

namespace assay::report {

using UnitId = std::uint32_t;
inline constexpr UnitId no_unit = UINT32_MAX;

struct Unit {
  enum class Says : std::uint8_t { nothing, error, annotation };

  UnitId parent = no_unit;
  NodeId node = 0;
  const Keyword* source = nullptr;  // of a keyword's unit, unless it is a mere annotation
  bool is_keyword = false;
  bool is_referenced = false;  // a subschema that a reference led to
  bool valid = true;
  Says says = Says::nothing;
  std::string_view keyword = {};
  walk::Step step = {};  // what the unit adds to the instance location, if not `root`
  std::optional<std::string_view> within_property = {};  // see Beyond
  std::size_t location_bytes = 0;  // about the length of its keyword and instance locations
  std::size_t text_start = 0;      // see Trace::text
  std::size_t text_size = 0;
  // Set by Trace::locate_next: the lengths of the locations that its children's grow from.
  std::size_t instance_end = 0;
  std::size_t keyword_end = 0;
};

// It watches a walk to write down its annotations, or everything. Errors alone are added by the search for
// them.
class Trace final : private walk::Observer {
 public:
  // `everything` has a unit for each subschema and keyword, whether or not it has anything to say.
  enum class Holds : std::uint8_t { errors, annotations, everything };

  Trace(walk::Walk& walk, Facts& facts, Holds holds);

  void record(Value document) { walk_.run(document, this); }

  // For a trace of errors.
  UnitId add_error(const Frame& frame, const Error& error, const Beyond& beyond);
  void take_back(UnitId error) { units_[error].says = Unit::Says::nothing; }

  // Gives a trace to which nothing was added its root.
  void add_root(bool valid);

  // Once the limit on its size leaves something out, nothing more is added.
  bool truncated() const { return truncated_; }
  std::size_t bytes() const { return bytes_; }  // about those that a report of it takes

  const std::vector<Unit>& units() const { return units_; }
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

  std::vector<Annotation> annotations();

 private:
  bool subschema(Frame& frame) override;
  bool keyword(Frame& frame) override;
  void failure(const Frame& frame, walk::Failure failure) override;
  bool once_is_enough(const Frame& frame, std::uint64_t steps) override;

  bool has_room();
  UnitId subschema_unit(const Frame& frame);
  UnitId keyword_unit(const Frame& frame, std::string_view keyword);
  UnitId say(const Frame& frame, std::string_view keyword, Unit::Says says, std::string_view text);
  Unit& add(UnitId parent, NodeId node, std::size_t location_bytes);
  void charge(const Unit& unit);

  const schema::Graph& graph_;
  Facts& facts_;
  Holds holds_;
  std::vector<Unit> units_;
  std::string texts_;
  std::size_t errors_ = 0;
  std::vector<walk::Step> applied_;  // the children that the open keywords have annotated
  std::size_t bytes_ = 0;
  bool truncated_ = false;
  std::vector<const Frame*> pending_;
  std::string instance_location_;
  std::string keyword_location_;
};

// The specification's output formats, in output.cpp. `verbose` and `hierarchical` want a trace of everything,
// and the others one of errors or annotations. The trace must have its root. Returns false if units were left
// out to keep the text within `max_bytes`.
bool render(OutputFormat format, Trace& trace, std::size_t max_bytes, std::string& text);

}  // namespace assay::report
