#include "cli/inputs/shared_files.h"

#include <filesystem>
#include <iterator>
#include <map>
#include <utility>

#include "api/compiled.h"
#include "cli/inputs/paths.h"
#include "kit/files.h"

namespace assay::cli {
namespace {

// By their real paths.
std::map<Path, const SchemaFile*> local_files(const SchemaVersion& version) {
  std::map<Path, const SchemaFile*> files;
  for (const schema::Resource& resource : compiled_of(version.schema).graph.resources) {
    const SchemaFile* file = version.source.find_file(resource.document);
    if (file != nullptr && !file->is_fetched) files.emplace(real_path(file->path), file);
  }
  return files;
}

// Empty for a schema that was fetched or came through a pipe.
Path folder_of(const SchemaVersion& version) {
  const SchemaFile& file = version.source.file();
  return !file.is_fetched && is_regular(file.path) ? file.path.parent_path() : Path();
}

// Where the version that is further from the file would keep it. For v2/part.json, that is v1/part.json.
Path counterpart_of(const Path& file, Path near, Path far) {
  if (near.empty() || far.empty()) return {};
  const auto steps_from = [&file](const Path& folder) {
    const Path way = file.lexically_relative(folder);
    return std::distance(way.begin(), way.end());
  };
  if (steps_from(far) < steps_from(near)) std::swap(near, far);
  return real_path(far / file.lexically_relative(near));
}

}  // namespace

SharedFiles find_shared_files(const SchemaVersion& one, const SchemaVersion& other) {
  SharedFiles shared;
  if (&one.source.file() == &other.source.file()) return shared;  // two entry points of one version
  const std::map<Path, const SchemaFile*> others = local_files(other);
  for (const auto& [path, file] : local_files(one)) {
    if (!others.contains(path)) continue;
    const Path counterpart = counterpart_of(path, folder_of(one), folder_of(other));
    if (counterpart == path) {
      shared.common.push_back(file->shown);
    } else if (!is_regular(counterpart) || read_file(counterpart) != read_file(path)) {
      shared.borrowed.push_back(file->shown);
    }
  }
  return shared;
}

}  // namespace assay::cli
