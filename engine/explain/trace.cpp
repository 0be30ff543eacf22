#include "explain/trace.h"

#include <algorithm>
#include <utility>

#include "explain/locations.h"
#include "support/text.h"

namespace assay::explain {
namespace {

bool is_reference(const schema::Keyword& keyword) {
  return keyword.op == schema::Op::ref || keyword.op == schema::Op::dynamic_ref;
}

}  // namespace

void Trace::start(Mode mode, const Limits& limits) {
  mode_ = mode;
  limits_ = &limits;
  units_.clear();
  errors_ = bytes_ = 0;
  truncated_ = false;
}

void Trace::add_error(Frame& frame, Complaint complaint) {
  if (mode_ != Mode::everything && errors_ >= std::max<std::size_t>(limits_->errors, 1)) truncated_ = true;
  if (errors_ != 0 && bytes_ > limits_->report_size) truncated_ = true;
  if (truncated_) return;
  ++errors_;
  if (frame.instance.step.to == Step::To::name) complaint.message.insert(0, "in a property name, ");
  Unit& unit = say(frame, complaint.keyword, Unit::Says::error, std::move(complaint.message));
  unit.valid = false;
  unit.code = complaint.code;
  if (complaint.member) {
    unit.step = {Step::To::member, 0, *complaint.member};
    frame.keyword_unit = no_unit;
  }
}

void Trace::add_annotation(Frame& frame, std::string_view keyword, std::string json) {
  if (bytes_ > limits_->report_size) truncated_ = true;
  if (!truncated_) say(frame, keyword, Unit::Says::annotation, std::move(json));
}

void Trace::add_subschema(Frame& frame) {
  if (bytes_ > limits_->report_size) truncated_ = true;
  if (!truncated_) subschema_unit(frame);
}

void Trace::add_result(Frame& frame, bool valid) {
  if (frame.keyword_unit == no_unit && !truncated_ && valid) keyword_unit(frame, frame.keyword->name);
  set_valid(frame.keyword_unit, valid);
}

void Trace::set_valid(UnitId unit, bool valid) {
  if (unit != no_unit) units_[unit].valid = valid;
}

void Trace::add_root(bool valid) {
  if (units_.empty()) add({.node = graph_.entry});
  units_[0].valid = valid;
}

// The schema `false` has no keyword, and speaks for itself.
Unit& Trace::say(Frame& frame, std::string_view keyword, Unit::Says says, std::string text) {
  UnitId id = subschema_unit(frame);
  if (says == Unit::Says::annotation || frame.keyword->op != schema::Op::never) {
    if (frame.keyword_unit != no_unit && units_[frame.keyword_unit].says != Unit::Says::nothing) {
      frame.keyword_unit = no_unit;
    }
    id = keyword_unit(frame, keyword);
  }
  Unit& unit = units_[id];
  unit.says = says;
  unit.text = std::move(text);
  charge(unit);
  return unit;
}

// Makes the frame's unit, and those above it, if it has none yet.
UnitId Trace::subschema_unit(Frame& frame) {
  for (Frame* open = &frame; open != nullptr && open->unit == no_unit; open = open->parent) {
    pending_.push_back(open);
  }
  for (; !pending_.empty(); pending_.pop_back()) {
    Frame& open = *pending_.back();
    Unit unit{.node = open.node, .keyword = "false"};
    if (open.parent != nullptr) {
      const schema::Keyword& applicator = *open.parent->keyword;
      const std::string_view step = graph_.nodes[open.node].step;
      // `if`, `then` and `else` are one keyword in the graph.
      unit.keyword = applicator.op == schema::Op::condition ? step.substr(1) : applicator.name;
      unit.parent = keyword_unit(*open.parent, unit.keyword);
      if (!is_reference(applicator)) unit.path = step;
      if (open.on_child()) unit.step = open.instance.step;
    }
    open.unit = add(std::move(unit));
  }
  return frame.unit;
}

// The frame must have its own unit.
UnitId Trace::keyword_unit(Frame& frame, std::string_view keyword) {
  if (frame.keyword_unit == no_unit || units_[frame.keyword_unit].keyword != keyword) {
    frame.keyword_unit =
        add({.parent = frame.unit, .node = frame.node, .is_keyword = true, .keyword = keyword});
  }
  return frame.keyword_unit;
}

UnitId Trace::add(Unit unit) {
  // Only what fails is written in a search for errors.
  unit.valid = mode_ != Mode::errors && mode_ != Mode::all_errors;
  unit.location_bytes =
      4 + (unit.is_keyword ? unit.keyword.size() : unit.path.size() + unit.step.name.size());
  if (unit.parent != no_unit) unit.location_bytes += units_[unit.parent].location_bytes;
  bytes_ += sizeof(Unit);
  if (mode_ == Mode::everything) charge(unit);
  units_.push_back(std::move(unit));
  return static_cast<UnitId>(units_.size() - 1);
}

// Counts the text that a unit will take in a report.
void Trace::charge(const Unit& unit) {
  bytes_ += sizeof(Error) + unit.location_bytes + node_location(unit.node).size() + unit.text.size();
}

// The units from the root down to this one.
const std::vector<UnitId>& Trace::ancestry(UnitId unit) const {
  ancestry_.clear();
  for (; unit != no_unit; unit = units_[unit].parent) ancestry_.push_back(unit);
  std::reverse(ancestry_.begin(), ancestry_.end());
  return ancestry_;
}

// Neighbouring units mostly share their node.
const std::string& Trace::node_location(schema::NodeId node) const {
  if (node != located_) location_ = absolute_location(graph_, node);
  located_ = node;
  return location_;
}

std::string Trace::instance_location(UnitId unit) const {
  std::string pointer;
  for (const UnitId id : ancestry(unit)) {
    const Step& step = units_[id].step;
    if (step.to == Step::To::item) {
      append_pointer_token(pointer, std::to_string(step.index));
    } else if (step.to != Step::To::root) {
      append_pointer_token(pointer, step.name);
    }
  }
  return pointer;
}

std::string Trace::keyword_location(UnitId unit) const {
  std::string pointer;
  pointer.reserve(units_[unit].location_bytes);
  for (const UnitId id : ancestry(unit)) {
    const Unit& above = units_[id];
    // A subschema's path begins with its applicator's name, and a reference's target has no path.
    const bool names_keyword = above.is_keyword ? id == unit : above.path.empty() && id != 0;
    if (names_keyword) append_pointer_token(pointer, above.keyword);
    pointer += above.path;
  }
  return pointer;
}

std::string Trace::absolute_keyword_location(UnitId unit) const {
  std::string uri = node_location(units_[unit].node);
  if (units_[unit].is_keyword) {
    std::string token;
    append_pointer_token(token, units_[unit].keyword);
    append_to_uri(uri, token);
  }
  return uri;
}

void Trace::report(Report& report) const {
  report.truncated = report.truncated || truncated_;
  for (UnitId id = 0; id < units_.size(); ++id) {
    const Unit& unit = units_[id];
    if (unit.says == Unit::Says::error) {
      report.errors.push_back({instance_location(id), keyword_location(id), absolute_keyword_location(id),
                               std::string{unit.keyword}, unit.text, std::string{unit.code}});
    } else if (unit.says == Unit::Says::annotation) {
      report.annotations.push_back({instance_location(id), keyword_location(id),
                                    absolute_keyword_location(id), std::string{unit.keyword}, unit.text});
    }
  }
}

}  // namespace assay::explain
