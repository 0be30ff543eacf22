// The specification's output formats. A trace may be as deep as a chain of references is long, so nothing
// here recurses.
#include "report/trace.h"

#include <algorithm>
#include <map>
#include <vector>

#include "format/formats.h"
#include "support/text.h"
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

class Renderer {
 public:
  Renderer(OutputFormat format, Trace& trace, std::string& out)
      : format_(format), trace_(trace), units_(trace.units()), standings_(units_.size()), out_(out) {
    for (UnitId id = 0; id < units_.size(); ++id) {
      const Unit& unit = units_[id];
      standings_[id].holds = unit.valid && (id == 0 || standings_[unit.parent].holds);
      standings_[id].speaks = unit.says != Says::nothing;
    }
    for (UnitId id = units_.size() - 1; id > 0; --id) {
      Standing& parent = standings_[units_[id].parent];
      standings_[id].next_sibling = parent.first_child;
      parent.first_child = id;
      if (standings_[id].speaks || standings_[id].telling_children != 0) ++parent.telling_children;
    }
  }

  bool render(std::size_t max_bytes) {
    // Growing by steps would hold a large output twice.
    out_.reserve(std::min(max_bytes, trace_.bytes()));
    if (format_ == OutputFormat::list) {
      out_ = units_[0].valid ? R"({"valid":true,"details":[)" : R"({"valid":false,"details":[)";
    }
    // The units whose closing brace is still to come.
    std::vector<Open> open;
    bool is_whole = true;
    for (UnitId id = 0; id < units_.size(); ++id) {
      const Trace::Locations locations = trace_.locate_next(id);
      standings_[id].shown_above = id == 0 ? no_unit : shown_parent(id);
      standings_[id].shown = is_shown(id);
      if (!standings_[id].shown) continue;
      for (; !open.empty() && open.back().unit != standings_[id].shown_above; open.pop_back())
        close(open.back());
      if (!open.empty()) open_list(open.back());
      const std::size_t start = out_.size();
      if (!out_.empty() && out_.back() != '[') out_ += ',';
      write_locations(id, locations);
      by_subschema() ? write_keywords(id) : write_finding(id);
      if (id != 0 && out_.size() + closing_bytes * (open.size() + 1) > max_bytes) {
        out_.resize(start);
        is_whole = false;
        break;
      }
      open.push_back({id});
    }
    for (; !open.empty(); open.pop_back()) close(open.back());
    if (format_ == OutputFormat::list) out_ += "]}";
    return is_whole;
  }

 private:
  static constexpr std::size_t closing_bytes = 16;  // the most that an open unit can still add

  // A unit's place in the output.
  struct Standing {
    bool holds = false;   // it and all above it are valid, so its annotation is not dropped
    bool speaks = false;  // it has an error or an annotation
    bool shown = false;
    std::uint32_t telling_children = 0;  // those that speak, or have a descendant that does
    UnitId first_child = no_unit;
    UnitId next_sibling = no_unit;
    UnitId shown_above = no_unit;
  };
  struct Open {
    UnitId unit;
    bool has_list = false;
  };

  // v1's formats have a unit for each subschema, and the earlier ones for each keyword too.
  bool by_subschema() const { return format_ == OutputFormat::list || format_ == OutputFormat::hierarchical; }

  // The unit itself, and its keywords if it is a subschema, as far as they speak.
  std::vector<UnitId> speakers(UnitId id) const {
    std::vector<UnitId> found;
    if (standings_[id].speaks) found.push_back(id);
    for (UnitId child = standings_[id].first_child; child != no_unit;
         child = standings_[child].next_sibling) {
      if (standings_[child].speaks) found.push_back(child);
    }
    return found;
  }

  bool is_shown(UnitId id) const {
    switch (format_) {
      case OutputFormat::basic: return id == 0 || standings_[id].speaks;
      case OutputFormat::detailed:
        return id == 0 || standings_[id].speaks || standings_[id].telling_children > 1;
      case OutputFormat::list: return !units_[id].is_keyword && !speakers(id).empty();
      case OutputFormat::hierarchical: return !units_[id].is_keyword;
      default: return true;
    }
  }

  UnitId shown_parent(UnitId id) const {
    if (format_ == OutputFormat::list) return no_unit;
    if (format_ == OutputFormat::basic) return 0;
    const UnitId parent = units_[id].parent;
    return standings_[parent].shown ? parent : standings_[parent].shown_above;
  }

  void open_list(Open& parent) {
    if (parent.has_list) return;
    parent.has_list = true;
    const char* name = units_[parent.unit].valid ? "annotations" : "errors";
    write_name(by_subschema() ? "details" : name);
    out_ += '[';
  }

  void close(Open& open) {
    // A failed unit must have one or the other, even where a limit left its errors out.
    if (!by_subschema() && !units_[open.unit].valid && !standings_[open.unit].speaks) open_list(open);
    out_ += open.has_list ? "]}" : "}";
  }

  void write_name(std::string_view name) {
    if (out_.back() != '{') out_ += ',';
    append_quoted(out_, name);
    out_ += ':';
  }

  void write_string(std::string_view name, std::string_view text) {
    write_name(name);
    append_quoted(out_, text);
  }

  void write_locations(UnitId id, Trace::Locations locations) {
    out_ += units_[id].valid ? R"({"valid":true)" : R"({"valid":false)";
    write_string(by_subschema() ? "evaluationPath" : "keywordLocation", locations.keyword);
    write_string(by_subschema() ? "schemaLocation" : "absoluteKeywordLocation",
                 as_absolute_uri(trace_.absolute_location(units_[id])));
    write_string("instanceLocation", locations.instance);
  }

  void write_finding(UnitId id) {
    if (!standings_[id].speaks) return;
    if (units_[id].says == Says::error) {
      write_string("error", trace_.text(units_[id]));
      // The flat list holds every error, that of a root which is `false` too.
      if (id == 0 && format_ == OutputFormat::basic) out_ += R"(,"errors":[)" + out_ + "}]";
    } else if (standings_[id].holds) {
      write_name("annotation");
      out_ += trace_.text(units_[id]);
    }
  }

  void write_keywords(UnitId id) {
    std::map<std::string_view, std::string> errors;
    std::map<std::string_view, std::string> annotations;
    for (const UnitId speaker : speakers(id)) {
      const Unit& unit = units_[speaker];
      if (unit.says == Says::annotation) {
        annotations[unit.keyword] = trace_.text(unit);
      } else {
        std::string& message = errors[unit.is_keyword ? unit.keyword : ""];
        message.append(message.empty() ? "" : "; ").append(trace_.text(unit));
      }
    }
    for (auto& entry : errors) entry.second = quote(entry.second);
    write_object("errors", errors);
    if (standings_[id].holds) write_object("annotations", annotations);
    if (!units_[id].valid) write_object("droppedAnnotations", annotations);
  }

  void write_object(std::string_view name, const std::map<std::string_view, std::string>& members) {
    if (members.empty()) return;
    write_name(name);
    out_ += '{';
    for (const auto& [keyword, json] : members) {
      write_name(keyword);
      out_ += json;
    }
    out_ += '}';
  }

  OutputFormat format_;
  Trace& trace_;
  const std::vector<Unit>& units_;
  std::vector<Standing> standings_;
  std::string& out_;
};

}  // namespace

bool render(OutputFormat format, Trace& trace, std::size_t max_bytes, std::string& text) {
  if (format != OutputFormat::flag) return Renderer(format, trace, text).render(max_bytes);
  text = trace.units()[0].valid ? R"({"valid":true})" : R"({"valid":false})";
  return true;
}

}  // namespace assay::report
