#include "cli/inputs/paths.h"

#include <uriparser/Uri.h>

#include <cstring>

#include "cli/inputs/files.h"
#include "support/uri.h"

namespace assay::cli {

bool path_exists(const std::string& path) {
  std::error_code error;
  return path == standard_input || std::filesystem::exists(std::filesystem::symlink_status(path, error));
}

bool is_regular(const Path& path) {
  std::error_code error;
  return std::filesystem::is_regular_file(path, error);
}

Path real_path(const Path& path) {
  std::error_code error;
  return std::filesystem::weakly_canonical(std::filesystem::absolute(path, error), error);
}

Path named_path(const std::string& path) {
  const Path folder = Path(path).parent_path();
  return real_path(folder / ".") / Path(path).filename();
}

std::string short_path(const Path& absolute) {
  static const Path working_folder = real_path(".");
  const Path relative = absolute.lexically_relative(working_folder);
  return is_inside(absolute, working_folder) && relative != standard_input ? relative : absolute;
}

bool is_inside(const Path& path, const Path& folder) {
  const Path relative = path.lexically_relative(folder);
  return !relative.empty() && *relative.begin() != "..";
}

std::optional<Path> find_above(Path folder, std::initializer_list<const char*> names) {
  for (; true; folder = folder.parent_path()) {
    for (const char* name : names) {
      if (path_exists(folder / name)) return folder;
    }
    if (!folder.has_relative_path()) return std::nullopt;
  }
}

std::string path_to_uri(std::string_view path) {
  std::string uri(std::strlen("file://") + 3 * path.size() + 1, '\0');
  uriUnixFilenameToUriStringA(std::string(path).c_str(), uri.data());
  return uri.substr(0, uri.find('\0'));
}

std::string uri_to_path(std::string_view uri_path) { return percent_decode(uri_path); }

Path file_uri_to_path(std::string_view uri) { return uri_to_path(uri.substr(std::strlen("file://"))); }

std::string show_uri(std::string_view uri) {
  if (!is_file_uri(uri)) return std::string(uri);
  const std::string_view document = split_fragment(uri).document;
  return short_path(file_uri_to_path(document)).append(uri.substr(document.size()));
}

std::string file_uri(const Path& absolute) { return normalize_uri(path_to_uri(absolute.native())); }

std::string resolve_with_fragment(const std::string& base, std::string_view reference) {
  const std::string_view fragment = split_fragment(reference).fragment;
  return resolve_uri(base, reference).append(fragment.empty() ? "" : "#").append(fragment);
}

}  // namespace assay::cli
