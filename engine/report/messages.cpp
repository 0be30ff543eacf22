#include "report/messages.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "support/text.h"

namespace assay {
namespace {

// How a reason is put. Those with no `lead` have a sentence of their own.
struct Wording {
  std::string_view name;
  std::string_view lead = {};  // what follows "expected "
  std::string_view one = {};   // what is counted
  std::string_view many = {};
};

Wording wording_of(Reason reason) {
  constexpr std::string_view match = R"(item that matches "contains")";
  constexpr std::string_view matches = R"(items that match "contains")";
  switch (reason) {
    case Reason::unknown: break;
    case Reason::type: return {"type"};
    case Reason::value: return {"value"};
    case Reason::minimum: return {"minimum", "at least "};
    case Reason::exclusive_minimum: return {"exclusive_minimum", "more than "};
    case Reason::maximum: return {"maximum", "at most "};
    case Reason::exclusive_maximum: return {"exclusive_maximum", "less than "};
    case Reason::multiple_of: return {"multiple_of", "a multiple of "};
    case Reason::min_length: return {"min_length", "at least ", "character", "characters"};
    case Reason::max_length: return {"max_length", "at most ", "character", "characters"};
    case Reason::min_items: return {"min_items", "at least ", "item", "items"};
    case Reason::max_items: return {"max_items", "at most ", "item", "items"};
    case Reason::min_contains: return {"min_contains", "at least ", match, matches};
    case Reason::max_contains: return {"max_contains", "at most ", match, matches};
    case Reason::min_properties: return {"min_properties", "at least ", "property", "properties"};
    case Reason::max_properties: return {"max_properties", "at most ", "property", "properties"};
    case Reason::pattern: return {"pattern", "a string that matches "};
    case Reason::format: return {"format", "a string with "};
    case Reason::unique_items: return {"unique_items"};
    case Reason::missing_property: return {"missing_property"};
    case Reason::missing_dependency: return {"missing_dependency"};
    case Reason::missing_tag: return {"missing_tag"};
    case Reason::missing_alternative: return {"missing_alternative"};
    case Reason::unexpected_property: return {"unexpected_property"};
    case Reason::unexpected_item: return {"unexpected_item"};
    case Reason::negation: return {"negation", "a value that does not match "};
    case Reason::custom: return {"custom", "a value that satisfies "};
    case Reason::no_alternative: return {"no_alternative"};
    case Reason::several_alternatives: return {"several_alternatives"};
  }
  return {"unknown"};
}

constexpr std::size_t longest_shown = 64;

// Text from a schema or a document, clipped and quoted.
std::string shown_name(std::string_view text) { return quote(clip(text, longest_shown)); }

// JSON text, clipped. A string keeps its closing quote, and an escape in it counts as one character.
void append_shown(std::string& out, std::string_view json) {
  std::size_t end = longest_shown;
  if (json.size() <= end) {
    out += json;
  } else if (json[0] == '"') {
    end = 1;
    for (std::size_t characters = 0; characters < longest_shown && json[end] != '"'; ++characters) {
      if (json[end] == '\\') end += json[end + 1] == 'u' ? 5 : 1;
      for (++end; !starts_code_point(json[end]);) ++end;
    }
    out.append(json, 0, end) += json[end] == '"' ? "\"" : "...\"";
  } else {
    while (!starts_code_point(json[end])) --end;
    out.append(json, 0, end) += "...";
  }
}

// Appends "a, b or c", or "a, b or 7 more" once `has_room` says no.
template <class AppendItem, class HasRoom>
void append_list(std::string& out, std::size_t size, std::string_view conjunction, AppendItem append_item,
                 HasRoom has_room) {
  for (std::size_t i = 0; i < size; ++i) {
    const bool fits = has_room(i);
    if (i != 0) out += fits && i + 1 < size ? ", " : conjunction;
    if (!fits) {
      out += fmt::format("{} more", size - i);
      return;
    }
    append_item(i);
  }
}

// one of "a", "b", "c" or 12 more
void append_choices(std::string& out, const std::vector<std::string>& values) {
  if (values.size() > 2) out += "one of ";
  const std::size_t enough = out.size() + 300;
  append_list(
      out, values.size(), " or ", [&](std::size_t i) { append_shown(out, values[i]); },
      [&](std::size_t) { return out.size() < enough; });
}

// Writes one error's sentence.
class Sentence {
 public:
  Sentence(const Error& error, std::string& out) : error_(error), expected_(*error.expected), out_(out) {}

  void write() {
    const bool is_refusal = error_.reason == Reason::unexpected_property;
    if (error_.aboutName && (!is_refusal || error_.keyword == "propertyNames"))
      out_ += "in a property name, ";
    out_ += error_.message;
    if (error_.message.empty()) write_fault();
    if (!expected_.access.empty()) out_.append(", which is ") += expected_.access;
    if (error_.alsoAllowed) out_.append("; also allowed: ") += error_.alsoAllowed->summary;
    if (!error_.suggestion.empty()) out_ += fmt::format("; did you mean {}?", shown_name(error_.suggestion));
    if (!error_.misspelling.empty()) {
      out_ += fmt::format("; did you mean {} instead of {}?", shown_name(error_.property),
                          shown_name(error_.misspelling));
    }
    if (error_.nullableIgnored) {
      out_ +=
          R"(; "nullable" is ignored here, as it only adds null to a "type" beside it, and only in OpenAPI 3.0)";
    }
  }

 private:
  void write_fault() {
    switch (error_.reason) {
      case Reason::type:
      case Reason::value:
        out_.append("expected ") +=
            expected_.summary.empty() ? std::string_view("no value here") : expected_.summary;
        return write_actual();
      case Reason::unique_items:
        out_ += fmt::format("expected unique items, but items {} and {} are equal", error_.indices[0],
                            error_.indices[1]);
        return;
      case Reason::missing_property:
      case Reason::missing_tag:
        out_.append("missing required property ") += shown_name(error_.property);
        if (error_.reason == Reason::missing_tag) out_.append(", which must be ") += expected_.summary;
        return;
      case Reason::missing_dependency:
        out_ += fmt::format("missing property {}, which is required when {} is present",
                            shown_name(error_.property), shown_name(error_.requiredBy));
        return;
      case Reason::missing_alternative: return write_missing_alternative();
      case Reason::unexpected_property:
        out_.append("unexpected property ") += shown_name(error_.property);
        return;
      case Reason::unexpected_item:
        out_ += fmt::format("unexpected item at index {}", error_.indices[0]);
        return;
      case Reason::no_alternative: return write_no_alternative();
      case Reason::several_alternatives: return write_several_alternatives();
      default: return write_expectation();
    }
  }

  void write_actual() {
    out_ += ", got ";
    if (error_.hidden) {
      out_.append("a hidden ") += to_string(error_.actualType);
      return;
    }
    if (error_.reason == Reason::type && error_.actualType != Type::null) {
      out_.append(to_string(error_.actualType)) += ' ';
    }
    append_shown(out_, error_.actual);
  }

  // expected at least 2 characters, got 1 in "a"
  void write_expectation() {
    const Wording wording = wording_of(error_.reason);
    out_.append("expected ") += wording.lead;
    switch (error_.reason) {
      case Reason::pattern: out_ += shown_name(expected_.pattern); break;
      case Reason::format: out_ += error_.keyword + ' ' + shown_name(expected_.format); break;
      case Reason::custom: out_ += shown_name(error_.keyword) + ": "; [[fallthrough]];
      case Reason::negation: append_shown(out_, expected_.schema); break;
      default: append_shown(out_, expected_.limit);
    }
    if (wording.one.empty()) return write_actual();
    out_.append(" ") += expected_.limit == "1" ? wording.one : wording.many;
    if (error_.hidden) return write_actual();
    out_.append(", got ") += std::to_string(error_.count);
    if (!error_.actual.empty()) append_shown(out_ += " in ", error_.actual);
  }

  void write_missing_alternative() {
    std::vector<std::string> names;
    names.reserve(expected_.properties.size());
    for (const std::string& name : expected_.properties) names.push_back(quote(name));
    append_choices(out_ += "missing a required property: ", names);
  }

  void write_no_alternative() {
    constexpr std::size_t max_listed = 4;
    const std::vector<Error>& alternatives = error_.alternatives;
    if (alternatives.empty()) {
      out_ += fmt::format("expected a value that matches {} one of {} alternatives",
                          error_.keyword == "oneOf" ? "exactly" : "at least", expected_.branches.size());
      write_actual();
      out_ += ", which matches none";
    }
    for (std::size_t i = 0; i < alternatives.size() && i <= max_listed; ++i) {
      out_ += i == 0 ? "no alternative matches: " : "; or ";
      out_ += i < max_listed ? alternatives[i].message : "others";
    }
  }

  void write_several_alternatives() {
    constexpr std::size_t max_named = 8;
    const auto append_branch = [&](std::size_t i) {
      const std::string& label = expected_.branches[error_.indices[i]];
      out_ += std::to_string(error_.indices[i]);
      if (label == "null") return;
      append_shown(out_ += label[0] == '[' ? " (requires " : " (", label);
      out_ += ')';
    };
    out_ += "expected exactly one alternative to match, but ";
    append_list(out_, error_.indices.size(), " and ", append_branch,
                [](std::size_t i) { return i < max_named; });
    out_ += " do";
  }

  const Error& error_;
  const Expected& expected_;
  std::string& out_;
};

}  // namespace

std::string_view to_string(Reason reason) { return wording_of(reason).name; }

namespace report {

void write_message(Error& error) {
  std::string sentence;
  sentence.reserve(100 + error.expected->summary.size());  // so that most allocate once
  Sentence(error, sentence).write();
  error.message = std::move(sentence);
}

std::string summarise(const Expected& expected) {
  const std::vector<std::string>& types = expected.types;
  std::string text;
  append_list(
      text, types.size(), " or ", [&](std::size_t i) { text += types[i]; }, [](std::size_t) { return true; });
  if (!types.empty() && !expected.values.empty()) text += ", or ";
  append_choices(text, expected.values);
  return text;
}

void note_repeated_name(Error& error, std::string_view name) {
  error.repeatedName = name;
  error.message +=
      fmt::format(" (for a reader that keeps the first of repeated names, such as {})", shown_name(name));
}

void note_default(Error& error) {
  error.inDefault = true;
  error.message += " (this is the schema's default)";
}

// Causes come from several parsers. Each puts such words in quotes, or after YAML's * or !.
void hide_quotations(std::string& cause) {
  const auto is_word = [](unsigned char c) { return c >= 0x80 || std::isalnum(c) != 0; };
  for (std::size_t at = cause.find_first_of("\"'*!"); at != std::string::npos;
       at = cause.find_first_of("\"'*!", at + 1)) {
    if (at != 0 && cause[at - 1] != ' ') continue;
    const std::string_view rest = std::string_view(cause).substr(at + 1);
    const std::string_view quoted =
        rest.substr(0, rest.find(cause[at] == '*' || cause[at] == '!' ? ' ' : cause[at], 1));
    if (std::none_of(quoted.begin(), quoted.end(), is_word)) continue;
    cause.replace(at, std::string::npos, "(hidden)");
    return;
  }
}

Error unknown_error(std::string_view cause) {
  Error error;
  error.message = fmt::format("the document is invalid, but the search for errors stopped: {}", cause);
  error.code = "invalid_value";
  error.expected = std::make_shared<Expected>();
  return error;
}

}  // namespace report
}  // namespace assay
