#include "cli/inputs/schema_files.h"

#include <fmt/format.h>

#include "assay/assay.h"
#include "cli/inputs/formats.h"
#include "support/text.h"
#include "support/uri.h"

namespace assay::cli {
namespace {

// The option that does what the problem's message advises, in brackets after a space.
std::string flag_for(const Problem& problem) {
  if (is_url(problem.missing_document)) return " (--ref), or run `assay fetch`";
  if (!problem.missing_document.empty()) return " (--ref)";
  if (problem.suggested_dialect)
    return fmt::format(" (or use --dialect {})", to_string(*problem.suggested_dialect));
  return limit_advice(problem.limit);
}

}  // namespace

OpenSchema::OpenSchema(const SchemaFile& file, const std::string& fragment, const References& references,
                       SchemaStore& store)
    : file_(file),
      references_(references),
      store_(store),
      options_(references.library_options()),
      reached_{&file} {
  if (!file.is_fetched) folders_.push_back(file.path.parent_path());
  options_.name = file.name;
  options_.fragment = fragment;
  options_.resolver = [this](const Reference& reference) { return resolve(reference); };
  options_.lazy_registry.with_key = [this](std::string_view key) {
    const SchemaFile* found = references_.with_key(key);
    return found != nullptr ? std::optional(reach(*found)) : std::nullopt;
  };
  options_.lazy_registry.may_declare = [this](const Reference& reference) {
    std::vector<LazyRegistry::Entry> entries;
    for (const SchemaFile* found : references_.may_declare(reference)) entries.push_back(reach(*found));
    return entries;
  };
  // Users know their files by path.
  options_.display_name = [&store](std::string_view uri) {
    const SchemaFile* known = uri.starts_with("file:") ? store.find(std::string(uri)) : nullptr;
    return known != nullptr ? known->shown : std::string(uri);
  };
}

LazyRegistry::Entry OpenSchema::reach(const SchemaFile& file) {
  reached_.insert(&file);
  return {file.name, file.document.json};
}

std::optional<ResolvedDocument> OpenSchema::resolve(const Reference& reference) {
  const SchemaFile* file = references_.find(reference, folders_);
  if (file == nullptr) return std::nullopt;
  if (file->refusal) throw std::runtime_error(file->describe_refusal());
  reached_.insert(file);
  return ResolvedDocument{file->name, std::string(file->document.json)};
}

const Document* OpenSchema::find_document(const std::string& name) const {
  const SchemaFile* file = store_.find(name);
  return file != nullptr ? &file->document : nullptr;
}

LoadedSchema OpenSchema::load() const {
  LoadedSchema loaded{compile(document().json, options_), allows_comments(document().json)};
  std::set<const SchemaFile*> files = reached_;
  for (const auto& [name, text] : options_.registry) files.insert(store_.find(name));
  for (const SchemaFile* file : files) {
    loaded.written_bytes += file->text.size();
    loaded.is_expanded = loaded.is_expanded || (file->conversion && file->conversion->is_expanded());
  }
  return loaded;
}

Location OpenSchema::locate(const std::string& document, const std::string& pointer) const {
  const SchemaFile* file = store_.find(document);
  if (file == nullptr) return {file_.shown};
  return file->document.location(file->document.locate({&pointer, 1})[0].name);
}

Finding OpenSchema::place(const Problem& problem) const {
  const SchemaFile* file = store_.find(problem.document);
  Finding finding{file != nullptr ? file->document.location_of_json(problem.position) : Location{file_.shown},
                  {}};
  finding.error.instanceLocation = problem.pointer;
  finding.error.keyword = problem.keyword;
  finding.error.message = problem.message + flag_for(problem);
  return finding;
}

Result SchemaFiles::use(const std::string& argument, const Work& work) {
  if (is_url(argument) && !path_exists(argument)) return use_uri(argument, argument, work);
  // A path may hold "#" too, so the fragment starts after one that exists.
  std::size_t end = path_exists(argument) ? std::string::npos : argument.find('#');
  while (end < argument.rfind('#') && !path_exists(argument.substr(0, end)))
    end = argument.find('#', end + 1);
  const std::string path = argument.substr(0, end);

  const SchemaFile& file = store_.load(path_to_uri(named_path(path).native()), path);
  return use_file(file, argument.substr(path.size()), display_name(argument), work);
}

Result SchemaFiles::use_uri(const std::string& uri, std::string_view shown, const Work& work) {
  const SchemaFile* file = nullptr;
  try {
    file = references_.find_schema(normalize_uri(uri));
  } catch (const std::runtime_error& error) {
    return Refusal(Status::unreadable, error.what()).result(shown);
  }
  if (file != nullptr) return use_file(*file, std::string(split_fragment(uri).fragment), shown, work);
  const char* why = is_file_uri(uri) ? "there is no such file"
                    : is_url(uri) ? "it is not in assay.lock; run `assay fetch`, or supply a copy with --ref"
                                  : "no schema has this URI; supply one with --ref";
  return Refusal(Status::unreadable, why).result(shown);
}

Result SchemaFiles::use_file(const SchemaFile& file, const std::string& fragment, std::string_view shown,
                             const Work& work) {
  Result result{.file = shown};
  if (file.refusal) {
    result.findings = file.refusal->result(file.shown, without_byte_order_mark(file.text)).findings;
    result.status = file.refusal->status == Status::unreadable ? Status::unreadable : Status::unusable;
    return result;
  }
  OpenSchema schema(file, fragment, references_, store_);
  try {
    work(schema);
  } catch (const UnusableSchema& unusable) {
    result.status = Status::unusable;
    for (const Problem& problem : unusable.problems()) result.findings.push_back(schema.place(problem));
  }
  return result;
}

}  // namespace assay::cli
