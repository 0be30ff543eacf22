// The specification's output formats. A trace may be as deep as a chain of references is long, so nothing
// here recurses.
#include <algorithm>
#include <map>
#include <utility>
#include <vector>

#include "assay/json.h"
#include "format/formats.h"
#include "report/trace.h"
#include "support/uri.h"

namespace assay::report {
namespace {

using Says = Unit::Says;

// The formats ask for absolute URIs, which a schema without `$id` does not have.
std::string as_absolute_uri(const std::string& location) {
  if (format::is_uri(location)) return location;
  const std::size_t hash = location.rfind('#');
  std::string uri = location.starts_with('/') ? "assay://" : "assay:///";
  append_to_uri(uri, std::string_view{location}.substr(0, hash));
  return uri + location.substr(hash);
}

// Adds a member, unless its object is empty. The values are JSON already.
void write_object(std::string& out, std::string_view name,
                  const std::map<std::string_view, std::string>& members) {
  if (members.empty()) return;
  out.append(",\"").append(name).append("\":{");
  for (const auto& [keyword, value] : members) {
    append_quoted(out, keyword);
    out.append(":").append(value).append(",");
  }
  out.back() = '}';
}

class Renderer {
 public:
  Renderer(OutputFormat format, Trace& trace, std::string& out)
      : format_(format), trace_(trace), units_(trace.units()), standings_(units_.size()), out_(out) {
    for (UnitId id = 0; id < units_.size(); ++id) {
      const Unit& unit = units_[id];
      standings_[id].holds = unit.valid && (id == 0 || standings_[unit.parent].holds);
      if (by_subschema() && speaks(id)) standings_[unit.is_keyword ? unit.parent : id].speakers.push_back(id);
    }
    for (UnitId id = units_.size() - 1; id > 0; --id) {
      if (speaks(id) || standings_[id].telling_children != 0)
        ++standings_[units_[id].parent].telling_children;
    }
  }

  bool render(std::size_t max_bytes) {
    // Growing by steps would hold a large output twice.
    out_.reserve(std::min(max_bytes, trace_.bytes()));
    if (format_ == OutputFormat::list) {
      out_ = units_[0].valid ? R"({"valid":true,"details":[)" : R"({"valid":false,"details":[)";
    }
    bool is_whole = true;
    for (UnitId id = 0; id < units_.size() && is_whole; ++id) {
      const Trace::Locations locations = trace_.locate_next(id);
      while (!open_.empty() && !goes_within(id, open_.back())) close();
      if (!is_shown(id)) continue;
      if (!open_.empty()) open_list(open_.back());
      const std::size_t start = out_.size();
      write_unit(id, locations);
      is_whole = id == 0 || out_.size() + closing_bytes * (open_.size() + 1) <= max_bytes;
      is_whole ? open_.push_back(id) : out_.resize(start);
    }
    while (!open_.empty()) close();
    if (format_ == OutputFormat::list) out_ += "]}";
    return is_whole;
  }

 private:
  static constexpr std::size_t closing_bytes = 16;  // the most that an open unit can still add

  // A unit's place in the output.
  struct Standing {
    bool holds = false;                  // it and all above it are valid, so its annotation is not dropped
    bool has_list = false;               // the list of the units within it has begun
    std::uint32_t telling_children = 0;  // those that speak, or have a descendant that does
    std::vector<UnitId> speakers;        // of a subschema: itself and its keywords, as far as they speak
  };

  // v1's formats have a unit for each subschema, and the earlier ones for each keyword too.
  bool by_subschema() const { return format_ == OutputFormat::list || format_ == OutputFormat::hierarchical; }
  bool speaks(UnitId id) const { return units_[id].says != Says::nothing; }

  bool is_shown(UnitId id) const {
    switch (format_) {
      case OutputFormat::basic: return id == 0 || speaks(id);
      case OutputFormat::detailed: return id == 0 || speaks(id) || standings_[id].telling_children > 1;
      case OutputFormat::list: return !standings_[id].speakers.empty();
      case OutputFormat::hierarchical: return !units_[id].is_keyword;
      default: return true;
    }
  }

  // Units come in the order of the tree, so an open one is an ancestor unless it came after the parent.
  bool goes_within(UnitId id, UnitId open) const {
    if (format_ == OutputFormat::list) return false;
    return format_ == OutputFormat::basic ? open == 0 : open <= units_[id].parent;
  }

  void open_list(UnitId id) {
    if (std::exchange(standings_[id].has_list, true)) return;
    const char* of_keywords = units_[id].valid ? R"(,"annotations":[)" : R"(,"errors":[)";
    out_ += by_subschema() ? R"(,"details":[)" : of_keywords;
  }

  void close() {
    const UnitId id = open_.back();
    open_.pop_back();
    // A failed unit must have one or the other, even where a limit left its errors out.
    if (!by_subschema() && !units_[id].valid && !speaks(id)) open_list(id);
    out_ += standings_[id].has_list ? "]}" : "}";
  }

  // All but the units within it and its closing brace.
  void write_unit(UnitId id, Trace::Locations locations) {
    const Unit& unit = units_[id];
    if (!out_.empty() && out_.back() != '[') out_ += ',';
    out_ += unit.valid ? R"({"valid":true)" : R"({"valid":false)";
    out_ += by_subschema() ? R"(,"evaluationPath":)" : R"(,"keywordLocation":)";
    append_quoted(out_, locations.keyword);
    out_ += by_subschema() ? R"(,"schemaLocation":)" : R"(,"absoluteKeywordLocation":)";
    append_quoted(out_, as_absolute_uri(trace_.absolute_location(unit)));
    append_quoted(out_ += R"(,"instanceLocation":)", locations.instance);
    if (by_subschema()) return write_keywords(id);
    if (unit.says == Says::error) append_quoted(out_ += R"(,"error":)", trace_.text(unit));
    if (unit.says == Says::annotation && standings_[id].holds)
      (out_ += R"(,"annotation":)") += trace_.text(unit);
    // The flat list holds every error, that of a root which is `false` too.
    if (id == 0 && format_ == OutputFormat::basic && speaks(id)) out_ += R"(,"errors":[)" + out_ + "}]";
  }

  void write_keywords(UnitId id) {
    std::map<std::string_view, std::string> errors;
    std::map<std::string_view, std::string> annotations;
    for (const UnitId speaker : standings_[id].speakers) {
      const Unit& unit = units_[speaker];
      if (unit.says == Says::annotation) {
        annotations[unit.keyword] = trace_.text(unit);
      } else {
        std::string& message = errors[unit.keyword];
        message.append(message.empty() ? "" : "; ").append(trace_.text(unit));
      }
    }
    for (auto& entry : errors) entry.second = quote(entry.second);
    write_object(out_, "errors", errors);
    if (standings_[id].holds) write_object(out_, "annotations", annotations);
    if (!units_[id].valid) write_object(out_, "droppedAnnotations", annotations);
  }

  OutputFormat format_;
  Trace& trace_;
  const std::vector<Unit>& units_;
  std::vector<Standing> standings_;
  std::vector<UnitId> open_;  // the units whose closing brace is still to come
  std::string& out_;
};

}  // namespace

bool render(OutputFormat format, Trace& trace, std::size_t max_bytes, std::string& text) {
  if (format != OutputFormat::flag) return Renderer(format, trace, text).render(max_bytes);
  text = trace.units()[0].valid ? R"({"valid":true})" : R"({"valid":false})";
  return true;
}

}  // namespace assay::report
