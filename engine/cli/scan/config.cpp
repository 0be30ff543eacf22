#include "cli/scan/config.h"

#include <fmt/format.h>

#include <stdexcept>

#include "assay/assay.h"
#include "cli/inputs/document.h"
#include "cli/inputs/files.h"
#include "cli/outputs/output.h"
#include "json/pointer.h"
#include "support/text.h"

namespace assay::cli {
namespace {

// A member that is one value or a list of them.
std::vector<std::string> texts_in(const std::optional<Value>& member) {
  const auto text_of = [](Value value) {
    return value.type() == Type::string ? std::string(value.string()) : value.to_json();
  };
  if (!member) return {};
  if (member->type() != Type::array) return {text_of(*member)};
  std::vector<std::string> texts;
  for (const Value item : member->items()) texts.push_back(text_of(item));
  return texts;
}

std::optional<Value> value_at(Value document, std::string_view name_or_pointer) {
  if (!name_or_pointer.starts_with('/')) return document.find(name_or_pointer);
  std::optional<std::string_view> repeated_name;
  return json::find_part(document, name_or_pointer, json::Keep::last, repeated_name);
}

json::Document read_valid_config(const std::string& path) {
  std::optional<json::Document> parsed;
  std::string text;
  const auto reject = [&](const Result& result) {
    print_to_error(result);
    throw std::invalid_argument(path + " is not a usable configuration");
  };
  const auto check = [&](const Document& document) {
    if (parsed)
      throw Refusal(Status::malformed, "a configuration is one document", {.line = document.line()});
    const Result result = document.describe(compile(config_schema()).explain(document.json));
    if (result.status != Status::valid) reject(result);
    parsed.emplace(document.json);
  };
  try {
    text = File(path).read_all(Options::mcp().limits.document_size);
    for_each_document(path, text, InputFormat::yaml, SchemaOptions().reading(), check,
                      [](const Refusal& refusal) { throw refusal; });
  } catch (const Refusal& refusal) {
    reject(refusal.result(path, without_byte_order_mark(text)));
  }
  return std::move(parsed).value();
}

ConfigRule read_rule(Value entry, const Path& config) {
  ConfigRule rule;
  for (const std::string& pattern : texts_in(entry.find("files")))
    rule.files.add_below(config.parent_path(), pattern);
  for (const std::string& uri : texts_in(entry.find("schema")))
    rule.schema = resolve_with_fragment(file_uri(config), uri);
  rule.when = entry.find("when");
  for (const std::string& format : texts_in(entry.find("format"))) {
    rule.format = format == "concatenated" ? InputFormat::concatenated : format_of("." + format);
  }
  return rule;
}

// The path in "[NAME=]PATH" starts in the configuration's folder.
std::string ref_from(const Path& folder, const std::string& ref) {
  const std::size_t start = path_exists(folder / ref) ? 0 : ref.rfind('=') + 1;
  return ref.substr(0, start) + short_path((folder / ref.substr(start)).lexically_normal());
}

}  // namespace

std::string_view config_schema() {
  return
#include "config_schema.inc"
      ;
}

bool ConfigRule::applies_to(Value document) const {
  for (const Member& wanted : when->members()) {
    const std::optional<Value> value = value_at(document, wanted.name);
    if (!value || !json::equal(*value, wanted.value)) return false;
  }
  return true;
}

Config read_config(const std::string& path) {
  Config config;
  config.path = named_path(path);
  const Path folder = config.path.parent_path();
  const Value root = config.document.emplace(read_valid_config(path)).root();
  if (const std::optional<Value> entries = root.find("schemas")) {
    for (const Value entry : entries->items()) config.rules.push_back(read_rule(entry, config.path));
  }
  for (const std::string& pattern : texts_in(root.find("exclude")))
    config.excluded.add_below(folder, pattern);
  if (root.find("catalog")) {
    config.catalogs = texts_in(root.find("catalog"));
    for (std::string& uri : *config.catalogs) uri = resolve_with_fragment(file_uri(config.path), uri);
  }
  config.hosts = texts_in(root.find("hosts"));
  if (const std::optional<Value> options = root.find("options")) {
    for (const Member& option : options->members()) {
      for (const std::string& value : texts_in(option.value)) {
        config.options.emplace_back(fmt::format("--{}", option.name),
                                    option.name == "ref" ? ref_from(folder, value) : value);
      }
    }
  }
  return config;
}

}  // namespace assay::cli
