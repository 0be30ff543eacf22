#include "cli/inputs/schema_folders.h"

#include <algorithm>
#include <cstring>

#include "cli/inputs/formats.h"
#include "support/uri.h"

namespace assay::cli {
namespace {

constexpr std::size_t start_bytes = 1'024;

bool may_be_schema(const std::string& path) {
  const std::optional<InputFormat> format = format_of(path);
  return format && format != InputFormat::jsonl && format != InputFormat::toml;
}

// What the paths of a folder's files start with, as `list_files` gives them.
std::string path_prefix(const SchemaFolder& folder) {
  const std::string path = Path(folder.given) / "";
  return path.substr(path.starts_with("./") ? 2 : 0);
}

std::string read_start(const std::string& path) {
  std::string text(start_bytes, '\0');
  try {
    text.resize(File(path).read(text.data(), text.size()));
  } catch (const Refusal&) {
    text.clear();
  }
  return text;
}

// "order" for both "v1/order.schema.json" and "urn:shop:order", and "caf" for "/caf%C3%A9". However an `$id`
// is written, it has these bytes.
std::string_view first_word(std::string_view uri_or_path) {
  const std::string_view name = uri_or_path.substr(uri_or_path.find_last_of("/:") + 1);
  return name.substr(0, name.find_first_of(".%"));
}

bool holds(std::string_view text, std::string_view part) {
  return memmem(text.data(), text.size(), part.data(), part.size()) != nullptr;
}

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

const SchemaFile* SchemaFolders::load(const SchemaFolder& folder, const std::string& relative) const {
  const std::string path = path_prefix(folder) + relative;
  if (path.find('\0') != std::string::npos || relative.starts_with('/') || !may_be_schema(path) ||
      !is_regular(path) || !is_inside(real_path(path), folder.path)) {
    return nullptr;
  }
  const std::string name =
      folder.prefix.empty() ? path_to_uri(named_path(path).native()) : folder.prefix + path_to_uri(relative);
  const SchemaFile& file = store_.load(name, path);
  return file.refusal ? nullptr : &file;
}

// The library asks again for each reference, so the answers are kept.
const SchemaFolders::Held& SchemaFolders::with_name(std::string_view name) const {
  std::unique_lock lock(mutex_);
  if (const auto known = by_name_.find(name); known != by_name_.end()) return known->second;
  lock.unlock();
  Held held;
  for (const SchemaFolder& folder : folders_) {
    const std::string prefix =
        normalize_uri(folder.prefix.empty() ? path_to_uri((folder.path / "").native()) : folder.prefix);
    if (held.file != nullptr || !name.starts_with(prefix)) continue;
    held = {&folder, uri_to_path(name.substr(prefix.size()))};
    held.file = load(folder, held.relative);
  }
  lock.lock();
  return by_name_.emplace(name, std::move(held)).first->second;
}

const SchemaFile* SchemaFolders::at(const Path& real) const {
  const auto folder = std::find_if(folders_.begin(), folders_.end(),
                                   [&](const SchemaFolder& one) { return is_inside(real, one.path); });
  return folder == folders_.end() ? nullptr : load(*folder, real.lexically_relative(folder->path));
}

const std::vector<SchemaFolders::Listed>& SchemaFolders::listed() const {
  std::call_once(is_listed_, [this] {
    for (const SchemaFolder& folder : folders_) {
      const std::size_t prefix_size = path_prefix(folder).size();
      for (const auto& [path, refusal] : list_schemas({&folder.given, 1})) {
        if (!refusal) listed_.push_back({&folder, path.substr(prefix_size), read_start(path)});
      }
    }
  });
  return listed_;
}

const std::vector<SchemaFolders::Held>& SchemaFolders::read_all() const {
  std::call_once(is_read_, [this] {
    for (const Listed& entry : listed()) {
      const SchemaFile* file = load(*entry.folder, entry.relative);
      if (file != nullptr) read_.push_back({entry.folder, entry.relative, file});
    }
  });
  return read_;
}

std::vector<const SchemaFile*> SchemaFolders::likely_to_declare(const std::string& id) const {
  std::vector<const SchemaFile*> files;
  const std::string_view word = first_word(id);
  for (const Listed& entry : listed()) {
    if (first_word(entry.relative) != word && !holds(entry.start, id)) continue;
    const SchemaFile* file = load(*entry.folder, entry.relative);
    if (file != nullptr && file->id() == id) files.push_back(file);
  }
  return files;
}

std::vector<const SchemaFile*> SchemaFolders::may_declare(const std::string& id) const {
  std::vector<const SchemaFile*> files;
  for (const Held& held : read_all()) {
    if (holds(held.file->document.json, first_word(id))) files.push_back(held.file);
  }
  return files;
}

}  // namespace assay::cli
