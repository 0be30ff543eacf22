#include "cli/inputs/schema_store.h"

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>

#include "assay/json.h"
#include "cli/inputs/files.h"
#include "cli/inputs/paths.h"
#include "support/uri.h"

namespace assay::cli {

std::string root_id(Value schema) {
  const Value id = schema.find("$id").value_or(schema.find("id").value_or(Value()));
  return id.type() == Type::string && has_scheme(id.string()) ? normalize_uri(id.string()) : "";
}

const std::string& SchemaFile::id() const {
  std::call_once(id_found_, [this] {
    std::optional<json::Document> parsed;
    try {
      parsed.emplace(document.json);
    } catch (const std::runtime_error&) {
      return;  // the library says what is wrong with it, if it is used
    }
    id_ = root_id(parsed->root());
  });
  return id_;
}

std::string SchemaFile::describe_refusal() const {
  const Position at = refusal->position;
  return fmt::format("{}{}: {}", shown, at.line > 0 ? fmt::format(":{}:{}", at.line, at.column) : "",
                     refusal->what());
}

const SchemaFile& SchemaStore::load(const std::string& name, const std::string& path, bool is_fetched) {
  std::unique_lock lock(mutex_);
  const auto [entry, is_new] = files_.try_emplace(name);
  SchemaFile& file = entry->second;
  if (is_new) {
    file.name = name;
    file.path = named_path(path);
    file.shown = is_fetched ? name : display_name(path);
    file.is_fetched = is_fetched;
  }
  lock.unlock();
  std::call_once(file.read_, [&] {
    try {
      read(file, path);
    } catch (const Refusal& refusal) {
      file.refusal = refusal;
    }
  });
  return file;
}

const SchemaFile* SchemaStore::find(const std::string& name) {
  const std::lock_guard lock(mutex_);
  const auto found = files_.find(name);
  return found != files_.end() ? &found->second : nullptr;
}

std::vector<std::string> SchemaStore::paths() {
  const std::lock_guard lock(mutex_);
  std::vector<std::string> paths;
  for (const auto& [name, file] : files_) paths.push_back(file.path);
  return paths;
}

void SchemaStore::read(SchemaFile& file, const std::string& path) const {
  // Tight limits for documents must not refuse their schema.
  ReadOptions reading = options_.reading();
  reading.depth = std::max(reading.depth, Limits().document_depth);
  file.text = File(path).read_all(
      std::max(options_.library.limits.document_size, Options::mcp().limits.document_size));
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
  for_each_document(file.shown, file.text, format, reading, keep,
                    [](const Refusal& refusal) { throw refusal; });
}

}  // namespace assay::cli
