#include "cli/inputs/references.h"

#include <algorithm>
#include <stdexcept>

#include "cli/inputs/formats.h"
#include "support/uri.h"

namespace assay::cli {
namespace {

bool may_be_schema(const std::string& path) {
  const std::optional<InputFormat> format = format_of(path);
  return format && format != InputFormat::jsonl && format != InputFormat::toml;
}

// What the file's folder is called by its `$id`: "https://example.com/v1/" for
// "https://example.com/v1/order".
std::string folder_uri_of(const SchemaFile& file) { return file.id().substr(0, file.id().rfind('/') + 1); }

}  // namespace

std::vector<ListedFile> list_schemas(std::span<const std::string> paths) {
  const FileFilter filter{may_be_schema,
                          "found no schema: no file in this folder has the extension of JSON or YAML"};
  std::vector<ListedFile> schemas;
  for (const std::string& path : paths) {
    const std::vector<ListedFile> files = list_files(path, filter);
    schemas.insert(schemas.end(), files.begin(), files.end());
  }
  return schemas;
}

References::References(const SchemaOptions& options, SchemaStore& store)
    : options_(options), store_(store), library_(options.library) {
  for (const std::string& argument : options.refs) supply(argument);
  for (const Folder& folder : folders_) supply_folder(folder);
  const std::string& root = library_.root;
  if (path_exists(root) && !library_.registry.contains(registry_key(root))) supply(root);
  // A name given with NAME= holds, even for a schema that has a file of that name beside it.
  for (const auto& [name, file] : short_names_) {
    if (library_.registry.contains(name)) library_.registry.erase(file->name);
  }
  library_.root = registry_key(library_.root);
  library_.default_root = registry_key(library_.default_root);
}

std::string References::registry_key(const std::string& name) const {
  const auto found = short_names_.find(name);
  return found == short_names_.end() || library_.registry.contains(name) ? name : found->second->name;
}

// [NAME=]FILE or [URI-PREFIX=]FOLDER. Either side may hold "=", so the split is before a path that exists.
void References::supply(const std::string& argument) {
  std::size_t start = 0;
  while (!path_exists(argument.substr(start)) && argument.find('=', start) != std::string::npos) {
    start = argument.find('=', start) + 1;
  }
  const std::string name = argument.substr(0, start > 0 ? start - 1 : 0);
  const std::string path = argument.substr(start);
  if (std::error_code error; std::filesystem::is_directory(path, error)) {
    const bool is_whole = name.empty() || name.ends_with('/') || name.ends_with(':');
    return folders_.push_back({is_whole ? name : name + "/", path, real_path(path)});
  }

  const SchemaFile& file = store_.load(name.empty() ? path_to_uri(named_path(path).native()) : name, path);
  if (file.path != named_path(path)) throw std::invalid_argument("--ref gives two files the name " + name);
  if (file.refusal) throw std::invalid_argument("--ref " + file.describe_refusal());
  library_.registry[file.name] = file.document.json;
  if (!name.empty()) return;
  supplied_.emplace(real_path(path), &file);
  short_names_.emplace(path, &file);
  short_names_.emplace(file.path.filename(), &file);
}

// All its schemas are registered, so that they can be found by `$id`. One that cannot be read matters only if
// a reference leads to it, and `find` then says why.
void References::supply_folder(const Folder& folder) {
  for (const auto& [path, refusal] : list_schemas({&folder.given, 1})) {
    const Path real = real_path(path);
    if (refusal || !is_inside(real, folder.path)) continue;
    const Path relative = Path(path).lexically_relative(folder.given);
    const std::string name = folder.prefix.empty() ? path_to_uri(named_path(path).native())
                                                   : folder.prefix + path_to_uri(relative.native());
    const SchemaFile& file = store_.load(name, path);
    if (file.refusal) continue;
    library_.registry[name] = file.document.json;
    supplied_.emplace(real, &file);
    if (folder.prefix.empty()) short_names_.emplace(relative, &file);
  }
}

std::vector<Path> References::candidates(const Reference& reference) const {
  std::vector<Path> paths;
  const auto map_prefix = [&](const std::string& prefix, const Path& folder) {
    if (prefix.empty() || !reference.uri.starts_with(prefix)) return;
    const std::string rest = uri_to_path(reference.uri.substr(prefix.size()));
    for (const char* extension : {"", ".json", ".yaml", ".yml"}) paths.push_back(folder / (rest + extension));
  };
  for (const Folder& folder : folders_) map_prefix(folder.prefix, folder.path);
  if (reference.uri.starts_with("file:///")) {
    paths.emplace_back(uri_to_path(reference.uri.substr(std::string_view("file://").size())));
  }
  if (has_scheme(reference.written)) return paths;

  // Beside the file that refers to it, whatever base that file's `$id` sets.
  const SchemaFile* from = store_.find(reference.from);
  if (from != nullptr) map_prefix(folder_uri_of(*from), from->path.parent_path());
  if (reference.written.starts_with('/')) return paths;
  const std::string written = uri_to_path(reference.written);
  if (from != nullptr) paths.push_back(from->path.parent_path() / written);
  for (const Folder& folder : folders_) {
    if (folder.prefix.empty()) paths.push_back(folder.path / written);
  }
  return paths;
}

bool References::is_allowed(const Path& path, std::span<const Path> folders) const {
  return is_inside(path, working_folder_) ||
         std::ranges::any_of(folders, [&](const Path& folder) { return is_inside(path, folder); }) ||
         std::ranges::any_of(folders_, [&](const Folder& folder) { return is_inside(path, folder.path); });
}

const SchemaFile* References::find(const Reference& reference, std::span<const Path> folders) const {
  const std::vector<Path> paths = candidates(reference);
  bool outside = false;
  for (const Path& candidate : paths) {
    if (candidate.native().find('\0') != std::string::npos) continue;  // the system would stop reading there
    // ".." goes first: after a folder that does not exist, it could hide a link from `real_path`.
    const Path path = real_path(candidate.lexically_normal());
    // A URI has many spellings, such as "a+b" and "a%2Bb", and the registry knows a supplied file by only
    // one.
    if (const auto supplied = supplied_.find(path); supplied != supplied_.end()) return supplied->second;
    if (!options_.file_references) continue;
    // Settled before looking for the file, so that the answer does not tell what exists elsewhere.
    const bool allowed = is_allowed(path, folders);
    outside = outside || (!allowed && !path.empty());
    if (std::error_code error; !allowed || !std::filesystem::is_regular_file(path, error)) continue;
    return &store_.load(path_to_uri(path.native()), short_path(path));
  }
  const auto named = short_names_.find(uri_to_path(reference.written));
  if (named != short_names_.end()) return named->second;
  if (reference.written.find('\\') != std::string::npos) {
    throw std::runtime_error("a reference is a URI, in which folders end with / and not with a backslash");
  }
  if (outside) {
    throw std::runtime_error("it is outside the schema's folder, the working directory and --ref folders");
  }
  if (!options_.file_references && !paths.empty()) {
    throw std::runtime_error("the mcp profile never follows a reference to a file");
  }
  return nullptr;
}

}  // namespace assay::cli
