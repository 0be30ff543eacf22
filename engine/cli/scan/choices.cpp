#include "cli/scan/choices.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <stdexcept>

#include "assay/json.h"
#include "cli/inputs/archives.h"
#include "cli/inputs/batches.h"
#include "cli/inputs/files.h"
#include "cli/inputs/paths.h"
#include "cli/inputs/yaml_stream.h"
#include "schema/dialect.h"
#include "support/text.h"

namespace assay::cli {
namespace {

using Kind = Choice::Kind;

std::string_view without_blanks(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(" \t"), text.size()));
  return text.substr(0, text.find_last_not_of(" \t") + 1);
}

std::string_view last_name(std::string_view path) { return path.substr(path.rfind('/') + 1); }

// Whether the file could name its schema. Most do not, and are then neither held in memory nor parsed.
bool may_name_a_schema(const std::string& path) {
  constexpr std::size_t overlap = 8;
  File file(path);
  std::array<char, 1 << 14> block;
  for (std::size_t kept = 0, count = 0; (count = file.read(&block[kept], block.size() - kept)) > 0;) {
    const std::string_view text(block.data(), kept + count);
    if (kept == 0 && is_utf16(text)) return true;
    if (text.find("$schema") != text.npos || text.find("#:schema") != text.npos) return true;
    kept = std::min(overlap, text.size());
    std::memmove(block.data(), text.data() + text.size() - kept, kept);
  }
  return false;
}

// For text that does not parse. A template's variable `{{ $schema }}` is no member.
bool has_schema_member(std::string_view text) {
  const auto holds = [text](std::string_view sign) { return text.find(sign) != text.npos; };
  return holds("\"$schema\"") || holds("'$schema'") || holds("$schema:");
}

// By the first line that is no comment; nothing for a script or for prose.
std::optional<InputFormat> format_by_content(std::string_view text) {
  if (text.starts_with("#!")) return std::nullopt;
  std::string_view line;
  while (!text.empty() && (line.empty() || line.starts_with('#'))) line = without_blanks(take_line(text));
  const bool is_toml_table = line.starts_with('[') && line.ends_with(']') &&
                             line.find_first_of("{\",") == line.npos && text.find('=') != text.npos;
  if (is_toml_table) return InputFormat::toml;
  if (line.find_first_of("{[") == 0 || line.starts_with("//") || line.starts_with("/*"))
    return InputFormat::jsonc;
  if (line == "---" || line.starts_with("- ") || line.starts_with("%YAML")) return InputFormat::yaml;
  const std::string_view after_name =
      without_blanks(line.substr(std::min(line.find_first_of(" =:"), line.size())));
  if (after_name.starts_with('=')) return InputFormat::toml;
  return after_name.starts_with(':') ? std::optional(InputFormat::yaml) : std::nullopt;
}

// The schema in "# yaml-language-server: $schema=URL" or "#:schema URL", or nothing.
std::string_view schema_in_comment(std::string_view comment, InputFormat format) {
  comment = without_blanks(comment.substr(1));
  const std::string_view key = format == InputFormat::toml ? ":schema" : "$schema=";
  const std::string_view start = format == InputFormat::toml ? key : "yaml-language-server";
  if (!comment.starts_with(start) || comment.find(key) == comment.npos) return {};
  const std::string_view rest = without_blanks(comment.substr(comment.find(key) + key.size()));
  return rest.substr(0, format == InputFormat::toml ? rest.npos : rest.find_first_of(" \t"));
}

Choice choice_of(Choice::Source source, std::string uri, std::string why) {
  const bool is_meta_schema = find_dialect(uri) || schema::is_versionless(uri);
  return {is_meta_schema ? Kind::preflight : Kind::schema, source, std::move(uri), std::move(why)};
}

Choice surprise(std::string why) { return {.why = std::move(why), .is_surprise = true}; }

std::optional<json::Document> parse_if_json(const Document& document) {
  try {
    return json::Document(document.json, SIZE_MAX);
  } catch (const std::runtime_error&) {
    return std::nullopt;
  }
}

// A link in a change under review must not get a file from elsewhere quoted in the log, nor a pipe read.
std::optional<Choice> refuse_link(const FoundFile& file, const References& references) {
  const Path target = real_path(file.absolute);
  if (!references.is_allowed(target))
    return surprise("it is a link that leads out of the folders being scanned");
  if (is_regular(target)) return std::nullopt;
  return surprise("it is a link that leads to no file");
}

}  // namespace

FileChoices::FileChoices(const FoundFile& file, const ChoiceContext& context)
    : format_(format_of(file.absolute)), is_wanted_(file.is_named) {
  if (!context.config.rules.empty()) match_rules(split_path(file.absolute), context.config);
  if (!by_rule_ && last_name(file.absolute) == config_name) {
    add(surprise("only the project's own configuration is read; scan its folder to use this one"));
    return;
  }
  if (file.is_named) by_catalog_.is_surprise = true;
  if (!by_rule_) match_catalogs(file.absolute, context);
  if (!format_ && !is_wanted_) return;
  if (const auto refused = file.is_link ? refuse_link(file, context.references) : std::nullopt) {
    add(*refused);
    return;
  }
  try {
    const bool can_name = !by_rule_ && !is_export() && without_archive_extension(file.path) == file.path;
    if (!format_ || !conditional_.empty() || (can_name && may_name_a_schema(file.path))) {
      uri_ = file_uri(file.absolute);
      read(file.path, context.options);
    }
  } catch (const Refusal&) {
    add({.kind = Kind::unreadable, .why = "it cannot be read"});
  }
  if (all_.empty()) add(by_rule_.value_or(by_catalog_));
}

void FileChoices::add(Choice choice) {
  if (std::find(all_.begin(), all_.end(), choice) == all_.end()) all_.push_back(std::move(choice));
}

void FileChoices::match_rules(const PathNames& names, const Config& config) {
  for (const ConfigRule& rule : config.rules) {
    const Glob* glob = rule.files.match(names);
    // A pattern for a whole folder means its data files, and not its README.
    if (glob == nullptr || (!format_ && !rule.format && glob->names.back().text().ends_with('*'))) continue;
    is_wanted_ = true;
    if (rule.format && !std::exchange(has_fixed_format_, true)) format_ = rule.format;
    if (rule.schema.empty() || by_rule_) continue;
    Choice choice = choice_of(Choice::Source::config, rule.schema,
                              fmt::format("{} has {}", config.path.filename().native(), glob->written));
    if (rule.when) {
      choice.why += " when " + rule.when->to_json();
      conditional_.emplace_back(&rule, std::move(choice));
    } else {
      by_rule_ = std::move(choice);
    }
  }
}

void FileChoices::match_catalogs(std::string_view absolute, const ChoiceContext& context) {
  const PathNames names =
      split_path(absolute.substr(absolute.starts_with(context.project) ? context.project.size() : 0));
  // The catalog has a few names of scripts, such as .groovylintrc.js.
  if (names.back().ends_with(".js") || names.back().ends_with(".cjs")) return;
  for (const Catalog& catalog : context.catalogs) {
    const auto [entry, glob, rival] = catalog.match(names);
    if (entry == nullptr) continue;
    is_doubtful_ = !format_ && !is_wanted_ && !glob->names.back().is_plain();
    is_wanted_ = true;
    const auto source = catalog.is_file() ? Choice::Source::local_catalog : Choice::Source::fetched_catalog;
    by_catalog_ =
        rival == nullptr
            ? choice_of(source, catalog.schema_of(*entry), "the catalog has " + glob->written)
            : surprise(fmt::format("the catalog has {} for both {} and {}; choose in {}", glob->written,
                                   quote(entry->name), quote(rival->name), config_name));
    return;
  }
}

// Says whether the file is to be read. What a rule gives a schema always is, since YAML takes any text.
bool FileChoices::guess_format(std::string_view text) {
  format_ = format_by_content(text);
  if (!format_ && (by_rule_ || !conditional_.empty())) format_ = InputFormat::yaml;
  is_doubtful_ = is_doubtful_ && format_ != InputFormat::jsonc;
  return format_.has_value();
}

void FileChoices::read(const std::string& path, const SchemaOptions& options) {
  bool is_malformed = false;
  const auto visit = [&](const Document& document) {
    const std::optional<json::Document> parsed = parse_if_json(document);
    const Choice choice = choose(parsed ? std::optional(parsed->root()) : std::nullopt, document.line());
    if (parsed && choice.kind == Kind::preflight) id_ = root_id(parsed->root());
    add(choice);
  };
  const auto refuse = [&](std::size_t line) {
    is_malformed = true;
    add(choose(std::nullopt, line));
  };
  if (is_export()) {
    return read_documents(path, format(), options, visit,
                          [&](const Result& refused) { refuse(refused.line); });
  }

  std::string text = File(path).read_all(options.library.limits.document_size);
  decode_utf16(text);
  if (!format_ && !guess_format(without_byte_order_mark(text))) {
    return add({.why = "it is not JSON, YAML or TOML", .is_surprise = !is_doubtful_});
  }
  read_comments(without_byte_order_mark(text));
  try {
    // Whether comments are allowed is for the schema to say, once it is known.
    for_each_document(path, text, format_ == InputFormat::json ? InputFormat::jsonc : format(),
                      options.reading(), visit,
                      [&](const Refusal& refusal) { refuse(refusal.position.line); });
  } catch (const Refusal& refusal) {
    refuse(refusal.position.line);
  }
  // The catalog's `*.patch` means JSON Patch, and a patch from git starts like YAML.
  if (is_doubtful_ && is_malformed) all_ = {surprise("it is not JSON, YAML or TOML")};
  if (conditional_.empty() && !has_schema_member(text)) {
    std::erase_if(all_, [](const Choice& choice) { return choice.kind == Kind::unreadable; });
  }
}

// A comment holds from the start of its document on. One that stands just before a `---` belongs to the
// document after that. An indented one in the midst of a document may be a part of some text, such as an
// embedded file.
void FileChoices::read_comments(std::string_view text) {
  if (format_ != InputFormat::yaml && format_ != InputFormat::toml) return;
  std::size_t document_start = 0;
  bool has_content = false;      // the document, so far
  bool follows_comment = false;  // that names a schema
  for (std::size_t number = 1; !text.empty(); ++number) {
    const std::string_view line = take_line(text);
    const std::string_view words = without_blanks(line);
    if (line.starts_with("---") && format_ == InputFormat::yaml) {
      document_start = number;
      if (std::exchange(follows_comment, false)) by_comment_.back().first = number;
      has_content = false;
    } else if (words.starts_with('#') && (!has_content || line.starts_with('#'))) {
      const std::string_view written = schema_in_comment(words, format());
      if (written.empty()) continue;
      by_comment_.emplace_back(document_start, declared(written, fmt::format("line {} names it", number)));
      follows_comment = true;
    } else if (!words.empty()) {
      has_content = true;
      follows_comment = false;
    }
  }
}

Choice FileChoices::declared(std::string_view written, std::string why) const {
  if (written == "none") return {.why = std::move(why) + " as none"};  // how editors let a file opt out
  return choice_of(Choice::Source::file, resolve_with_fragment(uri_, written), std::move(why));
}

Choice FileChoices::choose(const Document& document) const {
  if (all_.size() == 1) return all_[0];
  const std::optional<json::Document> parsed = parse_if_json(document);
  return choose(parsed ? std::optional(parsed->root()) : std::nullopt, document.line());
}

Choice FileChoices::choose(const std::optional<Value>& root, std::size_t line) const {
  for (const auto& [rule, choice] : conditional_) {
    if (!root) return {.kind = Kind::unreadable, .why = "it is malformed"};
    if (rule->applies_to(*root)) return choice;
  }
  if (by_rule_) return *by_rule_;
  const Value member = root.value_or(Value()).find("$schema").value_or(Value());
  if (member.type() == Type::string && !member.string().empty()) {
    return declared(member.string(), "its $schema names it");
  }
  const auto below = std::partition_point(by_comment_.begin(), by_comment_.end(),
                                          [&](const auto& comment) { return comment.first <= line; });
  if (below != by_comment_.begin()) return std::prev(below)->second;
  return root ? by_catalog_ : Choice{.kind = Kind::unreadable, .why = "it is malformed"};
}

}  // namespace assay::cli
