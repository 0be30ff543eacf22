#include "cli/schema_files.h"

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>

#include "assay/json.h"
#include "cli/files.h"
#include "schema/uri.h"
#include "support/text.h"

namespace assay::cli {
namespace {

namespace fs = std::filesystem;

bool path_exists(const std::string& path) {
  std::error_code error;
  return path == standard_input || fs::exists(fs::symlink_status(path, error));
}

// Absolute, with no link, "." or ".." in the part that exists. Empty if links loop.
fs::path real_path(const fs::path& path) {
  std::error_code error;
  return fs::weakly_canonical(fs::absolute(path, error), error);
}

// Of a file that the user named. If that is a link, its references start where the link is.
fs::path named_path(const std::string& path) {
  return real_path(fs::path(path).parent_path() / ".") / fs::path(path).filename();
}

bool is_inside(const fs::path& path, const fs::path& folder) {
  const fs::path relative = path.lexically_relative(folder);
  return !relative.empty() && *relative.begin() != "..";
}

std::string describe_refusal(const std::string& file, const Refusal& refusal) {
  const Position at = refusal.position;
  return fmt::format("{}{}: {}", file, at.line > 0 ? fmt::format(":{}:{}", at.line, at.column) : "",
                     refusal.what());
}

bool may_be_schema(const std::string& path) {
  const std::optional<InputFormat> format = format_of(path);
  return format && format != InputFormat::jsonl && format != InputFormat::toml;
}

}  // namespace

FileFilter schema_filter() {
  return {may_be_schema, "found no schema: no file in this folder has the extension of JSON or YAML"};
}

SchemaFiles::SchemaFiles(const Arguments& arguments) : arguments_(arguments), options_(arguments.options) {
  for (const std::string& argument : arguments.refs) supply(argument);
  if (const std::string& root = options_.root;
      path_exists(root) && !options_.registry.contains(registry_key(root)))
    supply(root);
  // A name given with NAME= holds, even for a schema that has a file of that name beside it.
  for (const auto& [name, key] : short_names_) {
    if (options_.registry.contains(name)) options_.registry.erase(key);
  }
  options_.root = registry_key(options_.root);
  options_.default_root = registry_key(options_.default_root);
  options_.resolver = [this](const Reference& reference) { return resolve(reference); };
}

std::string SchemaFiles::registry_key(const std::string& name) const {
  const auto found = short_names_.find(name);
  return found == short_names_.end() || options_.registry.contains(name) ? name : found->second;
}

const SchemaFiles::SchemaFile& SchemaFiles::load(const std::string& name, const std::string& path) {
  const auto [entry, added] = files_.try_emplace(name);
  SchemaFile& file = entry->second;
  if (!added) return file;
  file.path = named_path(path);
  file.shown = display_name(path);
  try {
    read(file, path);
  } catch (const Refusal& refusal) {
    file.refusal = refusal;
  }
  return file;
}

void SchemaFiles::read(SchemaFile& file, const std::string& path) const {
  // Tight limits for documents must not refuse their schema.
  const Limits& limits = options_.limits;
  const ReadOptions read_options{std::max(limits.document_depth, Limits().document_depth),
                                 arguments_.alias_growth, arguments_.yaml_1_1};
  file.text = File(path).read_all(std::max(limits.document_size, Options::mcp().limits.document_size));
  InputFormat format = format_of(path).value_or(InputFormat::json);
  if (format == InputFormat::jsonl) format = InputFormat::json;
  const auto keep = [&file](const Document& document) {
    if (file.conversion) {
      throw Refusal(Status::malformed, "a second YAML document starts here; a schema is one document",
                    document.location_of_json({1, 1, 0}).position);
    }
    file.document = document;
    if (document.conversion == nullptr) return;
    Conversion& kept = file.conversion.emplace(*document.conversion);
    kept.json.reserve(kept.json.size() + text_padding);
    file.document.json = kept.json;
    file.document.conversion = &kept;
  };
  for_each_document(file.shown, file.text, format, read_options, keep,
                    [](const Refusal& refusal) { throw refusal; });
}

std::size_t SchemaFiles::written_bytes() const {
  std::size_t bytes = 0;
  for (const auto& [name, file] : files_) bytes += file.text.size();
  return bytes;
}

bool SchemaFiles::are_expanded() const {
  return std::ranges::any_of(files_, [](const auto& named) {
    return named.second.conversion && named.second.conversion->is_expanded();
  });
}

// [NAME=]FILE or [URI-PREFIX=]FOLDER. Either side may hold "=", so the split is before a path that exists.
void SchemaFiles::supply(const std::string& argument) {
  std::size_t start = 0;
  while (!path_exists(argument.substr(start)) && argument.find('=', start) != std::string::npos) {
    start = argument.find('=', start) + 1;
  }
  const std::string name = argument.substr(0, start > 0 ? start - 1 : 0);
  const std::string path = argument.substr(start);
  std::error_code error;
  if (fs::is_directory(path, error)) return supply_folder(name, path);

  const std::string key = name.empty() ? path_to_uri(named_path(path).native()) : name;
  const SchemaFile& file = load(key, path);
  if (file.path != named_path(path)) throw std::invalid_argument("--ref gives two files the name " + name);
  if (file.refusal) throw std::invalid_argument("--ref " + describe_refusal(path, *file.refusal));
  options_.registry[key] = file.document.json;
  if (!name.empty()) return;
  supplied_.emplace(real_path(path), key);
  short_names_.emplace(path, key);
  short_names_.emplace(file.path.filename(), key);
}

// All its schemas are registered, so that they can be found by `$id`. One that cannot be read matters only
// if a reference leads to it, and the resolver then says why.
void SchemaFiles::supply_folder(const std::string& prefix, const std::string& folder) {
  const std::string base =
      prefix.empty() || prefix.ends_with('/') || prefix.ends_with(':') ? prefix : prefix + "/";
  const Path real_folder = real_path(folder);
  ref_folders_.emplace_back(base, real_folder);
  for (const auto& [path, refusal] : list_files(folder, schema_filter())) {
    const Path real = real_path(path);
    if (refusal || !is_inside(real, real_folder)) continue;
    const std::string relative = path_to_uri(Path(path).lexically_relative(folder).native());
    const std::string key = base.empty() ? path_to_uri(named_path(path).native()) : base + relative;
    const SchemaFile& file = load(key, path);
    if (file.refusal) continue;
    options_.registry[key] = file.document.json;
    supplied_.emplace(real, key);
    if (base.empty()) short_names_.emplace(Path(path).lexically_relative(folder), key);
  }
}

// What the file's folder is called by its `$id`: "https://example.com/v1/" for
// "https://example.com/v1/order".
const std::string& SchemaFiles::folder_uri_of(const SchemaFile& file) {
  if (file.folder_uri) return *file.folder_uri;
  const json::Document document(file.document.json, SIZE_MAX);  // the library has read it within its limits
  const Value id = document.root().find("$id").value_or(document.root().find("id").value_or(Value()));
  const std::string uri = id.type() == Type::string ? schema::normalize_uri(id.string()) : "";
  return file.folder_uri.emplace(schema::has_scheme(uri) ? uri.substr(0, uri.rfind('/') + 1) : "");
}

std::vector<fs::path> SchemaFiles::candidates(const Reference& reference) const {
  std::vector<Path> paths;
  const auto map_prefix = [&](const std::string& prefix, const Path& folder) {
    if (prefix.empty() || !reference.uri.starts_with(prefix)) return;
    const std::string rest = uri_to_path(reference.uri.substr(prefix.size()));
    for (const char* extension : {"", ".json", ".yaml", ".yml"}) paths.push_back(folder / (rest + extension));
  };
  for (const auto& [prefix, folder] : ref_folders_) map_prefix(prefix, folder);
  if (reference.uri.starts_with("file:///")) {
    paths.emplace_back(uri_to_path(reference.uri.substr(std::string_view("file://").size())));
  }
  if (schema::has_scheme(reference.written)) return paths;

  // Beside the file that refers to it, whatever base that file's `$id` sets.
  const auto from = files_.find(reference.from);
  if (from != files_.end()) map_prefix(folder_uri_of(from->second), from->second.path.parent_path());
  if (reference.written.starts_with('/')) return paths;
  const std::string written = uri_to_path(reference.written);
  if (from != files_.end()) paths.push_back(from->second.path.parent_path() / written);
  for (const auto& [prefix, folder] : ref_folders_) {
    if (prefix.empty()) paths.push_back(folder / written);
  }
  return paths;
}

bool SchemaFiles::is_allowed(const Path& path) const {
  return is_inside(path, schema_folder_) || is_inside(path, real_path(".")) ||
         std::any_of(ref_folders_.begin(), ref_folders_.end(),
                     [&path](const auto& ref_folder) { return is_inside(path, ref_folder.second); });
}

std::optional<ResolvedDocument> SchemaFiles::resolve(const Reference& reference) {
  const std::vector<Path> paths = candidates(reference);
  bool outside = false;
  for (const Path& candidate : paths) {
    if (candidate.native().find('\0') != std::string::npos) continue;  // the system would stop reading there
    // ".." goes first: after a folder that does not exist, it could hide a link from `real_path`.
    const Path path = real_path(candidate.lexically_normal());
    // A URI has many spellings, such as "a+b" and "a%2Bb", and the registry knows a supplied file by only
    // one.
    if (const auto supplied = supplied_.find(path); supplied != supplied_.end()) {
      return ResolvedDocument{supplied->second, std::string(files_.at(supplied->second).document.json)};
    }
    if (!arguments_.file_references) continue;
    // Settled before looking for the file, so that the answer does not tell what exists elsewhere.
    const bool allowed = is_allowed(path);
    outside = outside || (!allowed && !path.empty());
    std::error_code error;
    if (!allowed || !fs::is_regular_file(path, error)) continue;
    const std::string name = path_to_uri(path.native());
    const Path working_folder = real_path(".");
    const Path shown = is_inside(path, working_folder) ? path.lexically_relative(working_folder) : path;
    const SchemaFile& file = load(name, shown == standard_input ? path : shown);
    if (file.refusal) throw std::runtime_error(describe_refusal(file.shown, *file.refusal));
    return ResolvedDocument{name, std::string(file.document.json)};
  }
  if (const auto supplied = short_names_.find(uri_to_path(reference.written));
      supplied != short_names_.end()) {
    return ResolvedDocument{supplied->second, std::string(files_.at(supplied->second).document.json)};
  }
  if (reference.written.find('\\') != std::string::npos) {
    throw std::runtime_error("a reference is a URI, in which folders end with / and not with a backslash");
  }
  if (outside) {
    throw std::runtime_error("it is outside the schema's folder, the working directory and --ref folders");
  }
  if (!arguments_.file_references && !paths.empty()) {
    throw std::runtime_error("the mcp profile never follows a reference to a file");
  }
  return std::nullopt;
}

Finding SchemaFiles::place(const Problem& problem, const SchemaFile& schema) const {
  Finding finding{{schema.shown}, {}};
  finding.error.instanceLocation = problem.pointer;
  finding.error.keyword = problem.keyword;
  std::string& message = finding.error.message = problem.message;
  // Users know their files by path.
  for (const auto& [name, file] : files_) {
    const std::size_t at = name.starts_with("file:") ? message.find(quote(name)) : std::string::npos;
    if (at != std::string::npos && !file.refusal) message.replace(at, quote(name).size(), quote(file.shown));
  }
  if (const auto file = files_.find(problem.document); file != files_.end()) {
    finding.location = file->second.document.location_of_json(problem.position);
  }
  return finding;
}

Result SchemaFiles::use(const std::string& argument,
                        const std::function<void(const Document&, const Options&)>& compile) {
  std::size_t end = path_exists(argument) ? std::string::npos : argument.find('#');
  while (end < argument.rfind('#') && !path_exists(argument.substr(0, end)))
    end = argument.find('#', end + 1);
  const std::string path = argument.substr(0, end);
  options_.fragment = argument.substr(path.size());
  options_.name = path_to_uri(named_path(path).native());
  schema_folder_ = named_path(path).parent_path();

  const SchemaFile& file = load(options_.name, path);
  Result result{.file = display_name(argument)};
  if (file.refusal) {
    result.findings = file.refusal->result(file.shown, without_byte_order_mark(file.text)).findings;
    result.status = file.refusal->status == Status::unreadable ? Status::unreadable : Status::unusable;
    if (path.starts_with("http://") || path.starts_with("https://")) {
      result.findings[0].error.message = "assay opens no connection; download the schema and name its file";
    }
    return result;
  }
  try {
    compile(file.document, options_);
  } catch (const UnusableSchema& unusable) {
    result.status = Status::unusable;
    for (const Problem& problem : unusable.problems()) result.findings.push_back(place(problem, file));
  }
  return result;
}

}  // namespace assay::cli
