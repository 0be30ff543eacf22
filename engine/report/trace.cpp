#include "report/trace.h"

#include <algorithm>
#include <utility>

#include "report/messages.h"
#include "support/text.h"

namespace assay::report {
namespace {

using walk::Step;

// A frame's bookmarks are its own unit, and that of the last keyword that has had one.
UnitId& unit_of(const Frame& frame) { return frame.bookmarks[0]; }
UnitId& keyword_unit_of(const Frame& frame) { return frame.bookmarks[1]; }

// The annotation of an applicator that has been applied to these children, as JSON.
std::string applicator_annotation(const Frame& frame, std::span<const Step> applied, const Secrets& secrets) {
  const Op op = frame.keyword->op;
  if (op == Op::items || op == Op::unevaluated_items) return "true";
  if (op == Op::prefix_items) {
    return applied.size() == frame.instance.value.size() ? "true" : std::to_string(applied.back().index);
  }
  json::Writer list;
  list.open('[');
  std::size_t last = SIZE_MAX;
  for (const Step& step : applied) {
    if (std::exchange(last, step.index) == step.index) continue;  // several patterns matched one name
    op == Op::contains ? list.number(step.index) : list.string(secrets.shown(step.name));
  }
  return list.close(']').take();
}

}  // namespace

Trace::Trace(walk::Walk& walk, Facts& facts, Holds holds)
    : Observer(walk, walk::Extent::everything), graph_(walk.graph()), facts_(facts), holds_(holds) {}

bool Trace::subschema(Frame& frame) {
  if (!has_room()) {
    extent = walk::Extent::first_failure;  // the open units still need their verdicts
    return walk_.evaluate(frame, nullptr);
  }
  // What fails has no annotations. Asking first means that nothing is ever taken back.
  if (holds_ != Holds::everything && frame.role == walk::Role::trial) {
    Frame unseen = frame;
    if (!walk_.evaluate(unseen, nullptr)) return false;
  }
  if (holds_ == Holds::everything) subschema_unit(frame);
  // An annotation of a name would be taken for one of the member's value.
  const bool is_name = frame.instance.step.to == Step::To::name;
  for (const schema::Note& note : graph_.nodes[frame.node].notes) {
    walk_.budget().spend();
    if (!is_name && (note.kinds & json::bit(frame.instance.kind)) != 0 && has_room())
      say(frame, note.name, Unit::Says::annotation, facts_.json_of(note.value));
  }
  const bool valid = walk_.evaluate(frame, this);
  if (unit_of(frame) != no_unit) units_[unit_of(frame)].valid = valid;

  const bool counts = frame.role == walk::Role::required || (valid && frame.parent->keyword->marks_items);
  if (counts && frame.on_child() && !is_name) applied_.push_back(frame.instance.step);
  return valid;
}

bool Trace::keyword(Frame& frame) {
  keyword_unit_of(frame) = no_unit;
  const std::size_t first_applied = applied_.size();
  const bool valid = walk_.evaluate_keyword(frame);
  if (valid && applied_.size() > first_applied && has_room()) {
    say(frame, frame.keyword->name, Unit::Says::annotation,
        applicator_annotation(frame, std::span(applied_).subspan(first_applied), facts_.secrets()));
  }
  applied_.resize(first_applied);
  if (holds_ != Holds::everything) return valid;
  if (keyword_unit_of(frame) == no_unit && valid && !truncated_) keyword_unit(frame, frame.keyword->name);
  if (keyword_unit_of(frame) != no_unit) units_[keyword_unit_of(frame)].valid = valid;
  return valid;
}

void Trace::failure(const Frame& frame, walk::Failure failure) {
  if (!has_room()) return;
  Error error;
  const Beyond beyond = facts_.of_failure(error, frame, failure, errors_++);
  write_message(error);
  add_error(frame, error, beyond);
}

// Annotations are listed for each path, but for those of a long evaluation, which could double at each
// level.
bool Trace::once_is_enough(const Frame& frame, std::uint64_t steps) {
  return unit_of(frame) == no_unit || (holds_ != Holds::everything && steps > 2048);
}

bool Trace::has_room() {
  if (bytes_ > walk_.budget().limits().report_size) truncated_ = true;
  return !truncated_;
}

UnitId Trace::add_error(const Frame& frame, const Error& error, const Beyond& beyond) {
  const UnitId id = say(frame, name_of(*frame.keyword, error.reason), Unit::Says::error, error.message);
  Unit& unit = units_[id];
  unit.valid = false;
  unit.within_property = beyond.within_property;
  if (beyond.member) unit.step = {Step::To::member, 0, *beyond.member};
  return id;
}

void Trace::add_root(bool valid) {
  if (units_.empty()) add(no_unit, graph_.entry, 0);
  units_[0].valid = valid;
}

// The schema `false` has no keyword, and speaks for itself.
UnitId Trace::say(const Frame& frame, std::string_view keyword, Unit::Says says, std::string_view text) {
  UnitId id = subschema_unit(frame);
  if (says == Unit::Says::annotation || frame.keyword->op != Op::never) {
    UnitId& last = keyword_unit_of(frame);
    if (last != no_unit && units_[last].says != Unit::Says::nothing) last = no_unit;
    id = keyword_unit(frame, keyword);
  }
  Unit& unit = units_[id];
  unit.says = says;
  unit.text_start = texts_.size();
  unit.text_size = text.size();
  texts_ += text;
  charge(unit);
  return id;
}

// Makes the frame's unit, and those above it, if it has none yet.
UnitId Trace::subschema_unit(const Frame& frame) {
  for (const Frame* open = &frame; open != nullptr && unit_of(*open) == no_unit; open = open->parent) {
    pending_.push_back(open);
  }
  for (; !pending_.empty(); pending_.pop_back()) {
    const Frame& open = *pending_.back();
    if (open.parent == nullptr) {
      add(no_unit, open.node, 0);
    } else {
      const Step step = open.on_child() ? open.instance.step : Step();
      const UnitId applicator = keyword_unit(*open.parent, applicator_of(graph_, open));
      Unit& unit = add(applicator, open.node, graph_.nodes[open.node].step.size() + step.name.size());
      unit.is_referenced = is_reference(*open.parent->keyword);
      unit.step = step;
    }
    unit_of(open) = static_cast<UnitId>(units_.size() - 1);
  }
  return unit_of(frame);
}

// The frame must have its own unit.
UnitId Trace::keyword_unit(const Frame& frame, std::string_view keyword) {
  UnitId& id = keyword_unit_of(frame);
  if (id == no_unit || units_[id].source != frame.keyword || units_[id].keyword != keyword) {
    id = static_cast<UnitId>(units_.size());
    Unit& unit = add(unit_of(frame), frame.node, keyword.size());
    unit.source = frame.keyword;
    unit.is_keyword = true;
    unit.keyword = keyword;
  }
  return id;
}

Unit& Trace::add(UnitId parent, NodeId node, std::size_t location_bytes) {
  units_.push_back({.parent = parent, .node = node, .valid = holds_ != Holds::errors});
  Unit& unit = units_.back();
  if (parent != no_unit) unit.location_bytes = units_[parent].location_bytes + 2 + location_bytes;
  bytes_ += sizeof(Unit);
  if (holds_ == Holds::everything) charge(unit);
  return unit;
}

// Counts the memory that a unit will take in a report.
void Trace::charge(const Unit& unit) {
  bytes_ +=
      sizeof(Annotation) + unit.location_bytes + facts_.absolute_location(unit.node).size() + unit.text_size;
}

Trace::Locations Trace::locate_next(UnitId id) {
  Unit& unit = units_[id];
  instance_location_.erase(id == 0 ? 0 : units_[unit.parent].instance_end);
  if (unit.step.to == Step::To::item) {
    (instance_location_ += '/') += std::to_string(unit.step.index);
  } else if (unit.step.to != Step::To::root) {
    append_pointer_token(instance_location_, facts_.secrets().shown(unit.step.name));
  }
  unit.instance_end = instance_location_.size();

  // A node's step begins with its applicator's name, so it takes that name's place.
  const bool takes_step = id != 0 && !unit.is_keyword && !unit.is_referenced;
  const UnitId base = takes_step ? units_[unit.parent].parent : unit.parent;
  keyword_location_.erase(id == 0 ? 0 : units_[base].keyword_end);
  if (takes_step) keyword_location_ += graph_.nodes[unit.node].step;
  if (unit.within_property) append_pointer_token(keyword_location_ += "/properties", *unit.within_property);
  if (unit.is_keyword) append_pointer_token(keyword_location_, unit.keyword);
  unit.keyword_end = keyword_location_.size();
  return {instance_location_, keyword_location_};
}

std::string Trace::absolute_location(const Unit& unit) {
  const std::size_t start = unit.is_keyword ? units_[unit.parent].keyword_end : keyword_location_.size();
  return facts_.absolute_location(unit.node, std::string_view(keyword_location_).substr(start));
}

std::vector<Annotation> Trace::annotations() {
  std::vector<Annotation> list;
  list.reserve(std::ranges::count(units_, Unit::Says::annotation, &Unit::says));
  for (UnitId id = 0; id < units_.size(); ++id) {
    const Locations locations = locate_next(id);
    const Unit& unit = units_[id];
    if (unit.says != Unit::Says::annotation) continue;
    list.push_back({std::string(locations.instance), std::string(locations.keyword), absolute_location(unit),
                    std::string(unit.keyword), std::string(text(unit))});
  }
  return list;
}

}  // namespace assay::report
