// An error and its facts as JSON. A fact that the error does not have is left out.
#include <vector>

#include "assay/json.h"
#include "assay/report.h"
#include "report/messages.h"

namespace assay {
namespace {

using json::Writer;

void write_text(Writer& out, std::string_view name, const std::string& text) {
  if (!text.empty()) out.member(name, text);
}

void write_literal(Writer& out, std::string_view name, const std::string& json) {
  if (!json.empty()) out.name(name).literal(json);
}

template <class Item, class WriteItem>
void write_list(Writer& out, std::string_view name, const std::vector<Item>& items, WriteItem write_item) {
  if (items.empty()) return;
  out.name(name).open('[');
  for (const Item& item : items) write_item(item);
  out.close(']');
}

void write_expected(Writer& out, std::string_view name, const Expected* expected) {
  if (expected == nullptr) return;
  const auto as_text = [&](const std::string& text) { out.string(text); };
  const auto as_json = [&](const std::string& json) { out.literal(json); };
  out.name(name).open('{');
  write_list(out, "types", expected->types, as_text);
  write_list(out, "values", expected->values, as_json);
  write_literal(out, "limit", expected->limit);
  write_text(out, "pattern", expected->pattern);
  write_text(out, "format", expected->format);
  write_literal(out, "schema", expected->schema);
  write_text(out, "access", expected->access);
  write_list(out, "properties", expected->properties, as_text);
  write_list(out, "branches", expected->branches, as_json);
  out.close('}');
}

bool has_property(Reason reason) {
  return reason == Reason::missing_property || reason == Reason::missing_dependency ||
         reason == Reason::missing_tag || reason == Reason::unexpected_property;
}

}  // namespace

void write_facts(const Error& error, Writer& out) {
  out.member("reason", to_string(error.reason));
  if (error.reason == Reason::unknown) return;
  if (error.aboutName) out.name("aboutName").boolean(true);
  if (has_property(error.reason)) out.member("property", error.property);
  if (error.reason == Reason::missing_dependency) out.member("requiredBy", error.requiredBy);
  write_expected(out, "expected", error.expected.get());
  write_expected(out, "alsoAllowed", error.alsoAllowed.get());
  out.member("actualType", to_string(error.actualType));
  error.actual.ends_with("...") ? write_text(out, "actualStart", error.actual)
                                : write_literal(out, "actual", error.actual);
  if (error.hidden) out.name("hidden").boolean(true);
  if (!report::row_of(error.reason).one.empty() && !error.hidden) out.name("count").number(error.count);
  write_list(out, "indices", error.indices, [&](std::size_t index) { out.number(index); });
  write_text(out, "misspelling", error.misspelling);
  write_text(out, "suggestion", error.suggestion);
  if (error.nullableIgnored) out.name("nullableIgnored").boolean(true);
  if (error.inDefault) out.name("inDefault").boolean(true);
  if (error.repeatedName) out.member("repeatedName", *error.repeatedName);
  write_list(out, "alternatives", error.alternatives, [&](const Error& alternative) {
    out.open('{').member("keyword", alternative.keyword).member("code", alternative.code);
    write_facts(alternative, out.member("message", alternative.message));
    out.close('}');
  });
}

std::string to_json(const Error& error) {
  Writer out;
  out.open('{')
      .member("instanceLocation", error.instanceLocation)
      .member("keywordLocation", error.keywordLocation);
  out.member("absoluteKeywordLocation", error.absoluteKeywordLocation).member("keyword", error.keyword);
  write_facts(error, out.member("code", error.code).member("message", error.message));
  return out.close('}').take();
}

}  // namespace assay
