#include "explain/trace.h"

#include <algorithm>

#include "explain/locations.h"
#include "support/hash.h"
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
  texts_.clear();
  told_.clear();
  pending_.clear();
  errors_ = bytes_ = 0;
  truncated_ = false;
  if (spelt_bytes_ > limits.report_size) {
    spellings_.clear();
    spelt_bytes_ = 0;
  }
}

bool Trace::has_room() {
  if (bytes_ > limits_->report_size) truncated_ = true;
  return !truncated_;
}

// Several keywords, or several paths to one, may have the same to say of a value. Once is enough. What is not
// news now never becomes news, so it makes no difference which evaluations the memo has spared.
bool Trace::is_news(const Instance& instance, const Complaint& complaint) {
  const void* address = instance.value.address();
  const auto has_told = [&](Topic topic) {
    const auto first = told_.lower_bound({address, topic, 0});
    return first != told_.end() && first->instance == address && first->topic == topic;
  };
  Topic topic = Topic::other;
  if (complaint.keyword == "type") topic = Topic::type;
  if (complaint.keyword == "enum" || complaint.keyword == "const") topic = Topic::values;
  // A value of the wrong type is in no list of the right ones.
  if (topic != Topic::other && has_told(topic == Topic::type ? Topic::values : Topic::type)) return false;
  return told_.insert({address, topic, hash_text(complaint.message)}).second;
}

void Trace::add_error(Frame& frame, const Complaint& complaint) {
  if (mode_ == Mode::errors && !is_news(frame.instance, complaint)) return;
  // The first error is always kept.
  if (errors_ != 0 && errors_ >= limits_->errors && mode_ != Mode::everything) truncated_ = true;
  if (truncated_ || (errors_ != 0 && !has_room())) return;
  ++errors_;
  Unit& unit = say(frame, complaint.keyword, Unit::Says::error, complaint.message);
  if (frame.instance.step.to == Step::To::name) {
    constexpr std::string_view lead = "in a property name, ";
    texts_.insert(unit.text_start, lead);
    unit.text_size += lead.size();
  }
  unit.valid = false;
  unit.code = complaint.code;
  unit.within_property = complaint.within_property;
  if (complaint.member) unit.step = {Step::To::member, 0, *complaint.member};
}

void Trace::add_annotation(Frame& frame, std::string_view keyword, std::string_view json) {
  if (has_room()) say(frame, keyword, Unit::Says::annotation, json);
}

void Trace::add_notes(Frame& frame) {
  const std::span<const schema::Note> notes = graph_.nodes[frame.node].notes;
  if (notes.empty()) return;
  std::vector<std::string>& values = spelling(frame.node).notes;
  for (std::size_t i = 0; i < notes.size(); ++i) {
    if (i == values.size()) values.push_back(notes[i].value.to_json());
    if ((notes[i].kinds & json::bit(frame.instance.kind)) != 0)
      add_annotation(frame, notes[i].name, values[i]);
  }
}

void Trace::add_subschema(Frame& frame) {
  if (has_room()) subschema_unit(frame);
}

void Trace::add_result(Frame& frame, bool valid) {
  if (frame.keyword_unit == no_unit && !truncated_ && valid) keyword_unit(frame, frame.keyword->name);
  set_valid(frame.keyword_unit, valid);
}

void Trace::set_valid(UnitId unit, bool valid) {
  if (unit != no_unit) units_[unit].valid = valid;
}

void Trace::add_root(bool valid) {
  if (units_.empty()) add(no_unit, graph_.entry, 0);
  units_[0].valid = valid;
}

// The schema `false` has no keyword, and speaks for itself.
Unit& Trace::say(Frame& frame, std::string_view keyword, Unit::Says says, std::string_view text) {
  UnitId id = subschema_unit(frame);
  if (says == Unit::Says::annotation || frame.keyword->op != schema::Op::never) {
    if (frame.keyword_unit != no_unit && units_[frame.keyword_unit].says != Unit::Says::nothing) {
      frame.keyword_unit = no_unit;
    }
    id = keyword_unit(frame, keyword);
  }
  Unit& unit = units_[id];
  unit.says = says;
  unit.text_start = texts_.size();
  unit.text_size = text.size();
  texts_ += text;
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
    if (open.parent == nullptr) {
      add(no_unit, open.node, 0).keyword = "false";
    } else {
      add_applied(open);
    }
    open.unit = static_cast<UnitId>(units_.size() - 1);
  }
  return frame.unit;
}

// The frame's parent must have its own unit.
void Trace::add_applied(const Frame& frame) {
  const schema::Keyword& applicator = *frame.parent->keyword;
  const std::string_view path = graph_.nodes[frame.node].step;
  // `if`, `then` and `else` are one keyword in the graph.
  const std::string_view keyword = applicator.op == schema::Op::condition ? path.substr(1) : applicator.name;
  const std::size_t name_size = frame.on_child() ? frame.instance.step.name.size() : 0;
  Unit& unit = add(keyword_unit(*frame.parent, keyword), frame.node, path.size() + name_size);
  unit.keyword = keyword;
  unit.is_referenced = is_reference(applicator);
  if (frame.on_child()) unit.step = frame.instance.step;
}

// The frame must have its own unit.
UnitId Trace::keyword_unit(Frame& frame, std::string_view keyword) {
  if (frame.keyword_unit == no_unit || units_[frame.keyword_unit].keyword != keyword) {
    frame.keyword_unit = static_cast<UnitId>(units_.size());
    Unit& unit = add(frame.unit, frame.node, keyword.size());
    unit.is_keyword = true;
    unit.keyword = keyword;
  }
  return frame.keyword_unit;
}

Unit& Trace::add(UnitId parent, schema::NodeId node, std::size_t location_bytes) {
  Unit& unit = units_.emplace_back(parent, node);
  // Only what fails is written in a search for errors.
  unit.valid = mode_ != Mode::errors && mode_ != Mode::all_errors;
  if (parent != no_unit) unit.location_bytes = units_[parent].location_bytes + 2 + location_bytes;
  bytes_ += sizeof(Unit);
  if (mode_ == Mode::everything) charge(unit);
  return unit;
}

// Counts the text that a unit will take in a report.
void Trace::charge(const Unit& unit) {
  bytes_ += sizeof(Error) + unit.location_bytes + spelling(unit.node).location.size() + unit.text_size;
}

Trace::Spelling& Trace::spelling(schema::NodeId node) {
  if (spellings_.empty()) spellings_.resize(graph_.nodes.size());
  std::unique_ptr<Spelling>& spelling = spellings_[node];
  if (spelling == nullptr) {
    spelling = std::make_unique<Spelling>(Spelling{explain::absolute_location(graph_, node), {}});
    spelt_bytes_ += spelling->location.size();
  }
  return *spelling;
}

Trace::Locations Trace::locate_next(UnitId id) {
  Unit& unit = units_[id];
  instance_location_.erase(id == 0 ? 0 : units_[unit.parent].instance_end);
  if (unit.step.to == Step::To::item) {
    append_pointer_token(instance_location_, std::to_string(unit.step.index));
  } else if (unit.step.to != Step::To::root) {
    append_pointer_token(instance_location_, unit.step.name);
  }
  unit.instance_end = instance_location_.size();

  // A node's step begins with its applicator's name, so it takes that name's place.
  const bool takes_step = id != 0 && !unit.is_keyword && !unit.is_referenced;
  const UnitId base = takes_step ? units_[unit.parent].parent : unit.parent;
  keyword_location_.erase(id == 0 ? 0 : units_[base].keyword_end);
  if (takes_step) keyword_location_ += graph_.nodes[unit.node].step;
  if (unit.within_property != nullptr) {
    append_pointer_token(keyword_location_ += "/properties", unit.within_property->name);
  }
  if (unit.is_keyword) append_pointer_token(keyword_location_, unit.keyword);
  unit.keyword_end = keyword_location_.size();
  return {instance_location_, keyword_location_};
}

std::string Trace::absolute_location(const Unit& unit) {
  const std::string& node = spelling(unit.node).location;
  std::string uri;
  uri.reserve(node.size() + 1 + unit.keyword.size());
  uri += node;
  if (unit.is_keyword) {
    const std::size_t start = units_[unit.parent].keyword_end;
    append_to_uri(uri, std::string_view{keyword_location_}.substr(start));
  }
  return uri;
}

void Trace::report(Report& report) {
  report.truncated = truncated_;
  report.errors.reserve(errors_);
  report.annotations.reserve(std::count_if(
      units_.begin(), units_.end(), [](const Unit& unit) { return unit.says == Unit::Says::annotation; }));
  for (UnitId id = 0; id < units_.size(); ++id) {
    const Locations locations = locate_next(id);
    const Unit& unit = units_[id];
    using Text = std::string;
    if (unit.says == Unit::Says::error) {
      report.errors.push_back({Text{locations.instance}, Text{locations.keyword}, absolute_location(unit),
                               Text{unit.keyword}, Text{text(unit)}, Text{unit.code}});
    } else if (unit.says == Unit::Says::annotation) {
      report.annotations.push_back({Text{locations.instance}, Text{locations.keyword},
                                    absolute_location(unit), Text{unit.keyword}, Text{text(unit)}});
    }
  }
}

}  // namespace assay::explain
