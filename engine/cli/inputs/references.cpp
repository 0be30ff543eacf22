#include "cli/inputs/references.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <stdexcept>

#include "support/uri.h"

namespace assay::cli {
namespace {

// What the file's folder is called by its `$id`: "https://example.com/v1/" for
// "https://example.com/v1/order".
std::string folder_uri_of(const SchemaFile& file) { return file.id().substr(0, file.id().rfind('/') + 1); }

// ".." goes first: after a folder that does not exist, it could hide a link from `real_path`. Empty if the
// path has a NUL, where the system would stop reading it.
Path safe_real_path(const Path& path) {
  return path.native().find('\0') == std::string::npos ? real_path(path.lexically_normal()) : Path();
}

// SchemaStore serves each schema under all of these, and its catalog and schemas mix them.
constexpr std::array<std::string_view, 4> schemastore_addresses = {
    "https://json.schemastore.org/", "https://www.schemastore.org/", "http://json.schemastore.org/",
    "https://raw.githubusercontent.com/SchemaStore/schemastore/master/src/schemas/json/"};

// Zero if the URI starts with none of them.
std::size_t schemastore_address_size(std::string_view uri) {
  for (const std::string_view address : schemastore_addresses) {
    if (uri.starts_with(address)) return address.size();
  }
  return 0;
}

std::runtime_error shared_id(const std::string& one, const std::string& other) {
  return std::runtime_error(fmt::format("both {} and {} have it as their $id", one, other));
}

}  // namespace

References::References(const SchemaOptions& options, SchemaStore& store, Cache& cache)
    : options_(options), store_(store), cache_(cache), library_(options.library), folders_(store) {
  for (const std::string& argument : options.refs) supply(argument);
  const auto is_missing = [this](const std::string& name) {
    return !name.empty() && !library_.registry.contains(registry_key(name));
  };
  // These options do not look into the lazy registry.
  if (library_.match_basename || is_missing(library_.root) || is_missing(library_.default_root)) {
    supply_folders_whole();
  }
  if (is_missing(library_.root) && path_exists(library_.root)) supply(library_.root);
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
    allow(real_path(path));
    return folders_.add({is_whole ? name : name + "/", path, real_path(path)});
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

void References::supply_folders_whole() {
  for (const auto& [folder, relative, file] : folders_.read_all()) {
    library_.registry[file->name] = file->document.json;
    if (folder->prefix.empty()) short_names_.emplace(relative, file);
  }
}

bool References::is_allowed(const Path& path, std::span<const Path> folders) const {
  const auto holds_it = [&](const Path& folder) { return is_inside(path, folder); };
  return std::ranges::any_of(allowed_, holds_it) || std::ranges::any_of(folders, holds_it);
}

std::span<const Path> References::own_schemas(const std::string& id) const {
  const auto found = own_schemas_.find(id);
  return found != own_schemas_.end() ? std::span(found->second) : std::span<const Path>();
}

const SchemaFile* References::with_key(std::string_view key) const {
  const auto& [folder, relative, file] = folders_.with_name(key);
  const bool is_overridden =
      file != nullptr && folder->prefix.empty() && library_.registry.contains(relative);
  return is_overridden ? nullptr : file;
}

// Reading all the files is the last resort, so a reference that leads to a file by its path is spared that.
std::vector<const SchemaFile*> References::may_declare(const Reference& reference) const {
  if (folders_.all().empty()) return {};
  if (find_in_schemastore_copy(reference.uri) != nullptr) return {};
  const bool leads_to_file = std::ranges::any_of(candidates(reference), [this](const Path& candidate) {
    const Path path = safe_real_path(candidate);
    return (options_.file_references || find_supplied(path) != nullptr) && is_regular(path);
  });
  if (leads_to_file && is_file_uri(reference.uri)) return {};
  const std::vector<const SchemaFile*> likely = folders_.likely_to_declare(reference.uri);
  return leads_to_file || !likely.empty() ? likely : folders_.may_declare(reference.uri);
}

bool References::is_from_fetched(const Reference& reference) const {
  const SchemaFile* from = store_.find(reference.from);
  return from != nullptr && from->is_fetched;
}

std::vector<Path> References::candidates(const Reference& reference) const {
  std::vector<Path> paths;
  const auto map_prefix = [&](const std::string& prefix, const Path& folder) {
    if (prefix.empty() || !reference.uri.starts_with(prefix)) return;
    const std::string rest = uri_to_path(reference.uri.substr(prefix.size()));
    for (const char* extension : {"", ".json", ".yaml", ".yml"}) paths.push_back(folder / (rest + extension));
  };
  for (const SchemaFolder& folder : folders_.all()) map_prefix(folder.prefix, folder.path);
  if (is_from_fetched(reference)) return paths;  // a schema from elsewhere has no business with local files
  if (is_file_uri(reference.uri)) paths.push_back(file_uri_to_path(reference.uri));
  if (has_scheme(reference.written)) return paths;

  // Beside the file that refers to it, whatever base that file's `$id` sets.
  const SchemaFile* from = store_.find(reference.from);
  if (from != nullptr) map_prefix(folder_uri_of(*from), from->path.parent_path());
  if (reference.written.starts_with('/')) return paths;
  const std::string written = uri_to_path(reference.written);
  if (from != nullptr) paths.push_back(from->path.parent_path() / written);
  for (const SchemaFolder& folder : folders_.all()) {
    if (folder.prefix.empty()) paths.push_back(folder.path / written);
  }
  return paths;
}

const SchemaFile* References::find_supplied(const Path& path) const {
  const auto supplied = supplied_.find(path);
  return supplied != supplied_.end() ? supplied->second : folders_.at(path);
}

// A --ref folder holds a copy if it stands for one of SchemaStore's addresses, or the file's `$id` is at one.
const SchemaFile* References::find_in_schemastore_copy(const std::string& uri) const {
  const std::size_t start = schemastore_address_size(uri);
  if (start == 0) return nullptr;
  const std::string name = uri.substr(start).append(uri.ends_with(".json") ? "" : ".json");
  for (const std::string_view address : schemastore_addresses) {
    if (const SchemaFile* file = with_key(std::string(address) + name)) return file;
  }
  for (const SchemaFolder& folder : folders_.all()) {
    const SchemaFile* file = folders_.at(safe_real_path(folder.path / uri_to_path(name)));
    if (file != nullptr && schemastore_address_size(file->id()) > 0) return file;
  }
  return nullptr;
}

const SchemaFile* References::find_fetched(const std::string& uri) const {
  if (!options_.file_references || !is_url(uri)) return nullptr;
  const std::optional<Path> path = cache_.find(uri);
  return path ? &store_.load(uri, *path, true) : nullptr;
}

const SchemaFile* References::find(const Reference& reference, std::span<const Path> folders) const {
  const std::vector<Path> paths = candidates(reference);
  const auto load = [this](const Path& path) {
    return &store_.load(path_to_uri(path.native()), short_path(path));
  };
  const bool may_be_local = options_.file_references && !is_from_fetched(reference);
  bool outside = false;
  for (const Path& candidate : paths) {
    const Path path = safe_real_path(candidate);
    // A URI has many spellings, such as "a+b" and "a%2Bb", and the registry knows a supplied file by only
    // one.
    if (const SchemaFile* supplied = find_supplied(path)) return supplied;
    if (!may_be_local) continue;
    // Settled before looking for the file, so that the answer does not tell what exists elsewhere.
    const bool allowed = is_allowed(path, folders);
    outside = outside || (!allowed && !path.empty());
    if (allowed && is_regular(path)) return load(path);
  }
  const auto named = short_names_.find(uri_to_path(reference.written));
  if (named != short_names_.end()) return named->second;
  if (const SchemaFile* copy = find_in_schemastore_copy(reference.uri)) return copy;
  const std::span<const Path> own = may_be_local ? own_schemas(reference.uri) : std::span<const Path>();
  if (own.size() == 1 && !reference.from.empty()) return load(own[0]);
  if (const SchemaFile* fetched = find_fetched(reference.uri)) return fetched;
  if (own.size() > 1) throw shared_id(short_path(own[0]), short_path(own[1]));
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

const SchemaFile* References::find_by_id(const std::string& uri) const {
  std::vector<const SchemaFile*> files = may_declare({uri, uri, {}});
  for (const auto& [name, text] : library_.registry) files.push_back(store_.find(name));
  std::erase_if(files, [&](const SchemaFile* file) { return file->id() != uri; });
  for (const SchemaFile* file : files) {
    if (file->document.json != files[0]->document.json) throw shared_id(files[0]->shown, file->shown);
  }
  return files.empty() ? nullptr : files[0];
}

const SchemaFile* References::find_schema(const std::string& uri) const {
  for (const auto& [name, text] : library_.registry) {
    if (normalize_uri(name) == uri) return store_.find(name);
  }
  if (const SchemaFile* file = with_key(uri)) return file;
  if (const SchemaFile* file = is_file_uri(uri) ? nullptr : find_by_id(uri)) return file;
  return find({uri, uri, {}}, {});
}

}  // namespace assay::cli
