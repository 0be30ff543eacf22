#include "report/messages.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "support/text.h"

namespace assay {
namespace {

constexpr std::size_t longest_shown = 64;

// A sentence is put together on the stack, and so allocates once.
using Text = fmt::memory_buffer;

[[gnu::always_inline]] inline Text& operator<<(Text& out, std::string_view part) {
  const std::size_t size = out.size();
  out.resize(size + part.size());
  std::copy(part.begin(), part.end(), out.data() + size);
  return out;
}

Text& operator<<(Text& out, std::size_t number) { return out << fmt::format_int(number).c_str(); }

// Text from a schema or a document, clipped and quoted.
std::string shown_name(std::string_view text) {
  return text.size() <= longest_shown ? quote(text) : quote(clip(text, longest_shown));
}

// JSON text, clipped. A string keeps its closing quote, and an escape in it counts as one character.
struct Clipped {
  std::string_view json;
};

Text& operator<<(Text& out, Clipped shown) {
  const std::string_view json = shown.json;
  std::size_t end = longest_shown;
  if (json.size() <= end) return out << json;
  if (json[0] != '"') {
    while (!starts_code_point(json[end])) --end;
    return out << json.substr(0, end) << "...";
  }
  end = 1;
  for (std::size_t characters = 0; characters < longest_shown && json[end] != '"'; ++characters) {
    if (json[end] == '\\') end += json[end + 1] == 'u' ? 5 : 1;
    for (++end; !starts_code_point(json[end]);) ++end;
  }
  return out << json.substr(0, end) << (json[end] == '"' ? "\"" : "...\"");
}

// Writes "a, b or c", or "a, b or 7 more" once `has_room` says no.
template <class WriteItem, class HasRoom>
void write_series(Text& out, std::size_t size, std::string_view conjunction, WriteItem write_item,
                  HasRoom has_room) {
  for (std::size_t i = 0; i < size; ++i) {
    const bool fits = has_room(i);
    if (i != 0) out << (fits && i + 1 < size ? ", " : conjunction);
    if (!fits) {
      out << size - i << " more";
      return;
    }
    write_item(i);
  }
}

// one of "a", "b", "c" or 12 more
Text& write_choices(Text& out, const std::vector<std::string>& values) {
  if (values.size() > 2) out << "one of ";
  const std::size_t enough = out.size() + 300;
  write_series(
      out, values.size(), " or ", [&](std::size_t i) { out << Clipped{values[i]}; },
      [&](std::size_t) { return out.size() < enough; });
  return out;
}

Text& write_actual(Text& out, const Error& error) {
  out << ", got ";
  if (error.hidden) return out << "a hidden " << to_string(error.actualType);
  if (error.reason == Reason::type && error.actualType != Type::null)
    out << to_string(error.actualType) << " ";
  return out << Clipped{error.actual};
}

// expected at least 2 characters, got 1 in "a"
Text& write_expectation(Text& out, const Error& error) {
  const Expected& expected = *error.expected;
  const report::ReasonRow& wording = report::row_of(error.reason);
  out << "expected " << wording.lead;
  switch (error.reason) {
    case Reason::pattern: out << shown_name(expected.pattern); break;
    case Reason::format: out << error.keyword << " " << shown_name(expected.format); break;
    case Reason::custom: out << shown_name(error.keyword) << ": " << Clipped{expected.schema}; break;
    case Reason::negation: out << Clipped{expected.schema}; break;
    default: out << Clipped{expected.limit};
  }
  if (wording.one.empty()) return write_actual(out, error);
  out << " " << (expected.limit == "1" ? wording.one : wording.many);
  if (error.hidden) return write_actual(out, error);
  out << ", got " << error.count;
  return error.actual.empty() ? out : out << " in " << Clipped{error.actual};
}

Text& write_no_alternative(Text& out, const Error& error) {
  constexpr std::size_t max_listed = 4;
  if (error.alternatives.empty()) {
    out << "expected a value that matches " << (error.keyword == "oneOf" ? "exactly" : "at least")
        << " one of " << error.expected->branches.size() << " alternatives";
    return write_actual(out, error) << ", which matches none";
  }
  for (std::size_t i = 0; i < error.alternatives.size() && i <= max_listed; ++i) {
    out << (i == 0 ? "no alternative matches: " : "; or ");
    out << (i < max_listed ? error.alternatives[i].message : "others");
  }
  return out;
}

Text& write_several_alternatives(Text& out, const Error& error) {
  constexpr std::size_t max_named = 8;
  const auto write_branch = [&](std::size_t i) {
    const std::string& label = error.expected->branches[error.indices[i]];
    out << error.indices[i];
    if (label != "null") out << (label[0] == '[' ? " (requires " : " (") << Clipped{label} << ")";
  };
  out << "expected exactly one alternative to match, but ";
  write_series(out, error.indices.size(), " and ", write_branch, [](std::size_t i) { return i < max_named; });
  return out << " do";
}

Text& write_fault(Text& out, const Error& error) {
  const std::string_view summary = error.expected->summary;
  switch (error.reason) {
    case Reason::type:
    case Reason::value:
      return write_actual(out << "expected " << (summary.empty() ? "no value here" : summary), error);
    case Reason::unique_items:
      return out << "expected unique items, but items " << error.indices[0] << " and " << error.indices[1]
                 << " are equal";
    case Reason::missing_property: return out << "missing required property " << shown_name(error.property);
    case Reason::missing_tag:
      return out << "missing required property " << shown_name(error.property) << ", which must be "
                 << summary;
    case Reason::missing_dependency:
      return out << "missing property " << shown_name(error.property) << ", which is required when "
                 << shown_name(error.requiredBy) << " is present";
    case Reason::missing_alternative: {
      std::vector<std::string> names = error.expected->properties;
      for (std::string& name : names) name = quote(name);
      return write_choices(out << "missing a required property: ", names);
    }
    case Reason::unexpected_property: return out << "unexpected property " << shown_name(error.property);
    case Reason::unexpected_item: return out << "unexpected item at index " << error.indices[0];
    case Reason::no_alternative: return write_no_alternative(out, error);
    case Reason::several_alternatives: return write_several_alternatives(out, error);
    default: return write_expectation(out, error);
  }
}

}  // namespace

std::string_view to_string(Reason reason) { return report::row_of(reason).name; }

namespace report {

void write_message(Error& error) {
  Text out;
  if (error.aboutName && (error.reason != Reason::unexpected_property || error.keyword == "propertyNames"))
    out << "in a property name, ";
  error.message.empty() ? write_fault(out, error) : out << error.message;
  if (!error.expected->access.empty()) out << ", which is " << error.expected->access;
  if (error.alsoAllowed) out << "; also allowed: " << error.alsoAllowed->summary;
  if (!error.suggestion.empty()) out << "; did you mean " << shown_name(error.suggestion) << "?";
  if (!error.misspelling.empty())
    out << "; did you mean " << shown_name(error.property) << " instead of " << shown_name(error.misspelling)
        << "?";
  if (error.nullableIgnored)
    out << R"(; "nullable" is ignored here, as it only adds null to a "type" beside it, and only in OpenAPI 3.0)";
  error.message = fmt::to_string(out);
}

std::string summarise(const Expected& expected) {
  const std::vector<std::string>& types = expected.types;
  Text out;
  write_series(
      out, types.size(), " or ", [&](std::size_t i) { out << types[i]; }, [](std::size_t) { return true; });
  if (!types.empty() && !expected.values.empty()) out << ", or ";
  return fmt::to_string(write_choices(out, expected.values));
}

void note_repeated_name(Error& error, std::string_view name) {
  error.repeatedName = name;
  error.message +=
      fmt::format(" (for a reader that keeps the first of repeated names, such as {})", shown_name(name));
}

// Causes come from several parsers. Each puts such words in quotes, or after YAML's * or !.
void hide_quotations(std::string& cause) {
  for (std::size_t at = cause.find_first_of("\"'*!"); at != std::string::npos;
       at = cause.find_first_of("\"'*!", at + 1)) {
    if (at != 0 && cause[at - 1] != ' ') continue;
    const std::string_view rest = std::string_view(cause).substr(at + 1);
    const std::string_view quoted =
        rest.substr(0, rest.find(cause[at] == '*' || cause[at] == '!' ? ' ' : cause[at], 1));
    const bool is_syntax = quoted.size() == 1 && std::ispunct(static_cast<unsigned char>(quoted[0])) != 0;
    if (is_syntax || rest.empty() || rest.starts_with(' ')) continue;
    cause.replace(at, std::string::npos, "(hidden)");
    return;
  }
}

Error unknown_error(std::string_view cause) {
  Error error;
  error.message = fmt::format("the document is invalid, but the search for errors stopped: {}", cause);
  error.code = invalid_value;
  error.expected = std::make_shared<Expected>();
  return error;
}

}  // namespace report
}  // namespace assay
